import math
from collections import Counter
from itertools import islice, product

import numpy as np
import pytest
from planted_topics import never_falls

from pgmcourse.alignment import IBMModel1, IBMModel2, alignment_error_rate, link_scores, symmetrize

SOURCES = [["a", "b", "a"], ["b", "c"], [], ["c"], ["d"]]
TARGETS = [["x", "y"], ["y", "z", "z"], ["x"], ["z", "w"], []]


def table(model):
    return {(e, f): t for e in [None, *model.source_words_] for f, t in model.translations(e).items()}


def every_alignment(model, source, target):
    t, prior, padded = table(model), model.alignment_prior(len(source), len(target)), [None, *source]
    return {
        a: math.prod(prior[i, j] * t[padded[i], target[j]] for j, i in enumerate(a))
        for a in product(range(len(padded)), repeat=len(target))
    }


@pytest.mark.parametrize("model", [IBMModel1(), IBMModel2(model1_iter=1)])
def test_a_step_agrees_with_a_sum_over_all_alignments(model):
    before, after = islice(model.steps(SOURCES, TARGETS), 2, 4)
    counts, totals, log_likelihood = Counter(), Counter(), 0
    for source, target in zip(SOURCES, TARGETS, strict=True):
        joint = every_alignment(before, source, target)
        log_likelihood += math.log(total := sum(joint.values()))
        assert before.log_probability(source, target) == pytest.approx(math.log(total))
        assert before.align(source, target) == {
            (i - 1, j) for j, i in enumerate(max(joint, key=joint.get)) if i
        }
        for a, p in joint.items():
            for i, word in zip(a, target, strict=True):
                counts[[None, *source][i], word] += p / total
                totals[[None, *source][i]] += p / total
    assert before.history_[-1] == pytest.approx(log_likelihood)
    assert table(after) == pytest.approx({(e, f): count / totals[e] for (e, f), count in counts.items()})


def test_a_repeated_word_counts_each_time_and_the_direction_is_source_to_target():
    model = IBMModel1(max_iter=1).fit([["house"]], [["la", "la", "casa"]])
    assert model.translations("house").to_dict() == pytest.approx({"la": 2 / 3, "casa": 1 / 3})
    assert not model.converged_
    with pytest.raises(ValueError, match="'casa' is not among the 1 source words"):
        model.translations("casa")


def planted(seed):
    """Each target is its source in capitals, word for word, with a stray word now and then."""
    rng = np.random.default_rng(seed)
    sources = [rng.choice(list("abcdefghijkl"), rng.integers(2, 9)).tolist() for _ in range(300)]
    return sources, [[word.upper() if rng.random() > 0.05 else "UM" for word in source] for source in sources]


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_lexicon_is_recovered_and_only_model_2_tells_repeats_apart(seed):
    sources, targets = planted(seed)
    gold = [{(j, j) for j, word in enumerate(target) if word != "UM"} for target in targets]
    errors = []
    for model in (IBMModel1(max_iter=15), IBMModel2(max_iter=15)):
        assert never_falls(model.fit(sources, targets).history_)
        assert all(model.translations(word).idxmax() == word.upper() for word in model.source_words_)
        errors.append(alignment_error_rate(list(map(model.align, sources, targets)), gold))
    assert errors[1] < 0.05 < errors[0]
    assert model.offset_weights_.idxmax() == 0


@pytest.mark.parametrize("seed", range(5))
def test_model_2_never_lowers_the_likelihood_on_noise(seed):
    rng = np.random.default_rng(seed)
    sources, targets = ([rng.integers(9, size=rng.integers(50)).tolist() for _ in range(6)] for _ in "st")
    assert never_falls(IBMModel2(max_iter=60, tol=0).fit(sources, targets).history_)


def test_unknown_words_are_left_unaligned_and_search_agrees_with_the_model():
    model = IBMModel1().fit(*planted(0))
    assert model.align(["?", "a"], ["A", "!"]) == {(1, 0)}
    assert model.posteriors(["?", "a"], ["A", "!"])["!"].tolist() == [1, 0, 0]
    assert model.align([], ["A"]) == model.align(["a"], []) == set()
    sources, query = [["a", "b", "a"], ["c", "?"], []], ["A", "A", "B"]
    expected = [model.log_probability(source, query) for source in sources]
    np.testing.assert_allclose(model.search(sources, [query], background=0), [expected])
    known, with_unknown = model.search(sources, [query, [*query, "!"]])
    assert np.ptp(with_unknown - known) < 1e-12


@pytest.mark.parametrize(
    ("sources", "targets", "message"),
    [
        (["the house"], [["la"]], "tokenize it"),
        ([["a"]], [], "1 sources, but 0 targets"),
        ([["a"]], [[]], "no words"),
        ([["a"] * 10**4], [["b"] * 10**4], "the limit is"),
    ],
)
def test_bad_input_is_named(sources, targets, message):
    with pytest.raises((TypeError, ValueError), match=message):
        IBMModel1().fit(sources, targets)


def test_symmetrising():
    forward, backward = {(0, 0), (1, 1), (1, 2), (1, 3), (5, 7)}, {(0, 0), (1, 1), (0, 1)}
    assert symmetrize(forward, backward, "intersection") == {(0, 0), (1, 1)}
    assert symmetrize(forward, backward, "union") == forward | {(1, 0)}
    assert symmetrize(forward, backward) == {(0, 0), (1, 1), (1, 2), (1, 3)}


def test_scores_pool_the_sentences():
    predicted, sure, possible = [{(0, 0), (1, 1), (2, 2)}, set()], [{(0, 0)}, {(0, 0)}], [{(1, 1)}, set()]
    assert link_scores(predicted, sure, possible) == pytest.approx((2 / 3, 1 / 2, 1 - 3 / 5))
    assert alignment_error_rate(set(), set()) == 0
    with pytest.raises(ValueError, match="the same sentences"):
        link_scores(predicted, sure[:1])
