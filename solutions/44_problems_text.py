"""Tasks of set 44: problems on text."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import Any

import numpy as np

from pgmcourse.checks import Case, choice, edit, model, notebook_beside, number, task, then, written

notebook = notebook_beside(__file__)


def _tokens(net: Any) -> np.ndarray:
    """The joint table [first, second, third], with sport first."""
    from pgmcourse.networks import enumerate_joint

    joint, states = enumerate_joint(net), product(["sport", "money"], repeat=3)
    cells = [joint[dict(zip(["first", "second", "third"], each, strict=True))] for each in states]
    return np.reshape(cells, (2, 2, 2))


def _near(got: Any, wanted: Any) -> bool:
    """With room for three probabilities that are each off by 0.001."""
    return bool(np.allclose(got, wanted, rtol=0, atol=0.003))


def _order_does_not_matter(net: Any) -> bool:
    joint = _tokens(net)
    return all(_near(joint, joint.transpose(order)) for order in permutations(range(3)))


def _third_follows_a_dirichlet(net: Any) -> bool:
    joint, sports_so_far = _tokens(net), np.array([[2, 1], [1, 0]])
    pairs = joint.sum(axis=2)
    return bool(pairs.all()) and _near(joint[:, :, 0] / pairs, (0.12 + sports_so_far) / 2.4)


gazette = model(
    requirements={
        "In 30% of articles, the first token is about sport.": lambda net: _near(_tokens(net)[0].sum(), 0.3),
        "When the first token is about sport, the second is too in 80% of articles.": lambda net: _near(
            net.probability({"second": "sport", "first": "sport"}) / max(_tokens(net)[0].sum(), 1e-9), 0.8
        ),
        "All tokens draw from the same shares, so their order cannot matter.": _order_does_not_matter,
        "The shares come from the one Dirichlet that fits both facts.": _third_follows_a_dirichlet,
    },
    hints=[
        "After some tokens, what is the posterior of the shares? Its mean predicts the next token.",
        "Write both facts in terms of the two pseudo-counts, and solve. Which tokens does the "
        "third depend on?",
    ],
    mistakes=[
        edit("after_one[:, None] + np.eye(2)", "np.array([after_one, after_one])"),
        edit("0.4 * np.array", "1.0 * np.array"),
        edit("[0.3, 0.7]", "[0.5, 0.5]"),
    ],
)


def _chorus_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"birds": np.array([[2, 1]]), "calls": np.array([[10]]), "rates": np.array([[1.0], [3.0]])}
    for mornings, species, kinds in [(3, 2, 4), (5, 3, 2), (9, 4, 6)]:
        birds = rng.integers(1, 5, size=(mornings, species))
        birds[0, 0] = 0
        rates = rng.uniform(0.2, 4, size=(species, kinds)).round(1)
        yield {"birds": birds, "calls": rng.integers(0, 20, size=(mornings, kinds)), "rates": rates}


_ALL_BIRDS = "birds.sum(axis=0)[:, None]"

chorus_round = task(
    cases=_chorus_cases,
    hints=[
        "Share each morning's calls of one kind among the species. How many does each expect to make?",
        "If you knew who made each call, a rate's log-likelihood would be calls × log(rate) − birds × rate.",
    ],
    mistakes=[
        "Your rows sum to 1, as in Model 1. That makes every species equally talkative.",
        edit(_ALL_BIRDS, "credited.sum(axis=1, keepdims=True)"),
        "You divided by a number of mornings. A rate belongs to a single bird.",
        edit(_ALL_BIRDS, "len(birds)"),
        edit(_ALL_BIRDS, "(birds > 0).sum(axis=0)[:, None]"),
        "Those are the expected numbers of calls. The M step has yet to turn them into rates.",
        edit(_ALL_BIRDS, "1"),
        "Your E step asks only whether a species is there. Two birds make twice the calls of one.",
        edit("birds @ rates", "(birds > 0) @ rates") + edit("birds.T", "(birds > 0).T"),
    ],
)

level_in_1900 = number(
    within=0.005,
    hints=[
        "Write each belief as a product of what the other years say and what 1900 says.",
        "Multiplying Gaussians adds their precisions, and their precisions times means. What does "
        "dividing do?",
    ],
    mistakes={
        -3.9: "That is the plain mean of the two beliefs. Beliefs from separate evidence are multiplied.",
        -3.8889: "You treated the two beliefs as independent evidence. Which volumes did each "
        "archivist read?",
        -4.2727: "You added the observation of 1900 as fresh evidence. How often has it now been counted?",
        -2.2: "You took the observation of 1900 out of both beliefs. It is still evidence.",
    },
)

committee_fault = choice(
    list("abcdef"),
    hints=[
        "Print `phis[0].argmax(axis=1)` and `phis[1].argmax(axis=1)`.",
        "Is the product of two means the mean of the products?",
    ],
    mistakes={
        "a": "Look at the first line of the output. Which run is the bad one?",
        "b": "Add up a row of the mean. Each of the rows that went into it sums to 1.",
        "c": "The committee's tables are the size of one run's. Try scoring it on `seen`: it is "
        "bad there too.",
        "e": "The logarithm is concave, so a mean of predictions scores at least their mean log-probability.",
        "f": "Each run is smoothed once, and a mean of eight equal tables would be that same table.",
    },
)


def _committee_cases(rng: np.random.Generator) -> Iterator[Case]:
    for runs, documents, n_topics, words in [(2, 6, 2, 7), (3, 12, 2, 9), (2, 11, 4, 14)]:
        yield {
            "thetas": rng.dirichlet(np.ones(n_topics), (runs, documents)),
            "phis": rng.dirichlet(np.ones(words), (runs, n_topics)),
        }


def _are_distributions(rows: np.ndarray) -> bool:
    return rows.ndim == 2 and bool((rows >= 0).all()) and np.allclose(rows.sum(axis=1), 1)


def _predicts_the_mean(got: Any, expected: Any, thetas: np.ndarray, phis: np.ndarray) -> bool:
    try:
        theta, phi = (np.array(table, float) for table in got)
        predicted = theta @ phi
    except (TypeError, ValueError):
        return False
    mean = (thetas @ phis).mean(axis=0)
    is_small = _are_distributions(theta) and _are_distributions(phi) and len(phi) < min(mean.shape)
    return is_small and predicted.shape == mean.shape and np.allclose(predicted, mean)


committee = task(
    cases=_committee_cases,
    accept=_predicts_the_mean,
    withhold=True,
    hints=[
        "Tell the story of how the mean prediction writes one token. Which choices are hidden?",
        "The mean is a sum over runs of a sum over topics. Write it as a single sum.",
    ],
    mistakes=[
        "These are the draft's tables. Their product pairs the shares of one run with the topics of another.",
        lambda thetas, phis: notebook.committee_draft(thetas, phis),
        "Each document's shares add up to the number of runs.",
        edit(" / len(thetas)", ""),
        "That is the first run alone. Every run should have an equal vote.",
        lambda thetas, phis: (thetas[0], phis[0]),
    ],
)

search_fault = choice(
    list("abcdef"),
    hints=[
        "What is the cosine of any vector with itself? Compare that with the mean scores.",
        "Put page d in as the query, and use X = U S Wᵀ to work out `asked`.",
    ],
    mistakes={
        "a": "It forgets the same words of the page and of the query. What should their cosine then be?",
        "b": "Lecture 16 does not centre either. Would centring make two equal rows differ?",
        "c": "When an atom flips, its column of U flips with it, and the product is unchanged.",
        "d": "A cosine ignores length. Besides, these pages all have 100 tokens.",
        "e": "The rows of `Wt` are orthonormal: try `Wt @ Wt.T`.",
    },
)


def _search_cases(rng: np.random.Generator) -> Iterator[Case]:
    for pages, words, rank in [(4, 3, 2), (6, 4, 4), (5, 8, 3), (9, 6, 2)]:
        X: np.ndarray = np.zeros((pages, words))
        while -np.diff(np.linalg.svd(X, compute_uv=False), append=0).max() < 0.1:  # no tied or empty layers
            X = rng.integers(1, 9, size=(pages, words))
        yield {"X": X, "query": rng.permutation(np.arange(words) % 3), "K": rank}


_CODES = "X @ atoms.T, query @ atoms.T"

search_mended = task(
    cases=_search_cases,
    hints=[
        "Whatever you do to the query, do to each page.",
        "At full rank, which ways of making codes leave all the angles as they were?",
    ],
    mistakes=[
        "These are the draft's scores. A page does not get 1 as its own query.",
        lambda X, query, K: notebook.search_draft(X, query, K),
        "A page now matches itself, but every layer counts equally. At full rank these are not the "
        "plain cosines.",
        edit(_CODES, "(rows @ atoms.T / np.linalg.norm(X @ atoms.T, axis=0) for rows in (X, query))"),
        "These are the plain cosines, whatever K is. The search should still use K atoms.",
        edit(_CODES, "X, query"),
        "You divided by the length of the query's counts. Use the length of its code.",
        edit("norm(asked)", "norm(query)"),
    ],
)

true_of_text = choice(
    list("abcdefgh"),
    several=True,
    hints=[
        "For (a), find the rank of pLSI's table. For (b), ask what the SVD minimises.",
        "For (e) and (h), look for a symmetry. For (f) and (g), read the formulas for the variances.",
    ],
    mistakes={
        tuple("egh"): "A product of two thin tables has a low rank, whichever method found it.",
        tuple("abegh"): "A total can fall while one of its terms rises.",
        tuple("acegh"): "Recall the rings in lecture 15's triangle. How many triangles hold the same points?",
        tuple("adegh"): "A sampler must visit every state in proportion to its probability.",
        tuple("agh"): "An exact posterior covers all of its peaks, and not only the one that a chain finds.",
        tuple("aefgh"): "Where does the observed value enter the filter's formulas?",
        tuple("aeh"): "The smoother sees more observations. Can one of those ever take precision away?",
        tuple("aeg"): "What does Model 1 know of a source word, apart from the sentences that hold it?",
    },
)


def _count_cases(rng: np.random.Generator) -> Iterator[Case]:
    for count in (1, 3, int(rng.integers(4, 100)), int(rng.integers(100, 10_000))):
        yield {"count": count}


def _buries_the_page(got: Any, expected: Any, count: int) -> bool:
    try:
        X = np.array(got, float)
    except (TypeError, ValueError):
        return False
    if X.ndim != 2 or not all(3 <= size <= 6 for size in X.shape) or not np.isfinite(X).all():
        return False
    if X[0, 0] != count or (X < 0).any() or (X % 1).any():
        return False
    _, s, Wt = np.linalg.svd(X)
    page, asked = Wt[:2] @ X[0], Wt[:2, 0]
    lengths = np.linalg.norm(page) * np.linalg.norm(asked)
    is_defined = s[2] <= 0.99 * s[1] and s[1] > 1e-12 * s[0] and lengths > 1e-9 * np.linalg.norm(X[0])
    return bool(is_defined and page @ asked < -0.01 * lengths)


buried_page = task(
    cases=_count_cases,
    accept=_buries_the_page,
    withhold=True,
    hints=[
        "The score has the sign of one entry of the copy. First find a table whose copy has a "
        "negative entry.",
        "Try three pages in a chain, whose ends have little in common. Then make `count` small "
        "by comparison.",
    ],
    mistakes=[
        "Page 0 never says word 0. It must say it `count` times.",
        edit("X[0, 0] = count", "pass"),
        "Word 0 is so large a part of page 0 that the copy keeps it. What if the other counts were larger?",
        edit("100 * count", "count"),
        "Your table has a negative count.",
        then(lambda X: X * [1, -1, 1]),
    ],
)

blend_argument = written(
    rubric={
        "For claim 1, bounds the mixture's probability of a document by that under its best single topic": 1,
        "Shows that pLSI reaches that bound, by giving each document all its share on that topic": 1,
        "For claim 2, writes the probability of w twice as E[u²], where u is p(w | θ), or as an equal sum": 1,
        "Concludes that claim 2 is true, from E[u²] ≥ E[u]² or an equivalent inequality": 1,
        "Refutes claim 3 with topics and a prior, and gives the probability of v before and after": 1,
    },
    hints=[
        "For claim 1, pLSI may choose each document's shares after reading it. Can it copy the "
        "mixture's best?",
        "For claim 2, condition on the shares, and look for a variance. For claim 3, think of 'treasury'.",
    ],
)

translator_argument = written(
    rubric={
        "Says that all the target tokens of a pair are drawn from one distribution, the mean of "
        "its rows of t": 1,
        "Says that no distribution beats the target's own frequencies": 1,
        "Shows that t* gives those frequencies in every pair, so that claim 1 is true": 1,
        "For claim 2, gives a dictionary and a corpus, and computes the likelihood of t*": 1,
        "Gives another table whose rows sum to 1, and shows with numbers that its likelihood is larger": 1,
    },
    hints=[
        "Within one pair, Model 1 is a unigram model. What is the best that any unigram model can do?",
        "What share of a target does Model 1 expect from each source word? Make lists of very "
        "unequal lengths.",
    ],
)
