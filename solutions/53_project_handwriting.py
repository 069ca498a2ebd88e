"""Tasks of set 53, the project on handwriting."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

import numpy as np
import pandas as pd

from pgmcourse.checks import Case, choice, edit, notebook_beside, scored, task, written

notebook = notebook_beside(__file__)

trial_claims = choice(
    list("abcdefg"),
    several=True,
    hints=[
        "For each trial, ask what the training and the validation words have in common, and what is unknown.",
        "List all that a classifier learns, its prior included. What does a chain say of an unseen pair?",
    ],
    mistakes={
        ("a", "c", "d", "g"): "Which spellings does the fourth fold have that the other three lack?",
        ("b", "c", "d", "g"): "What does the data say about who wrote the words of each fold?",
        ("d", "g"): "A classifier also learns how common each letter is. Where does it learn that?",
        ("c", "g"): "What does a counted chain do to a clear picture of a pair that it has never seen?",
        ("c", "d", "e", "g"): "Which pairs of letters do a CRF's transitions learn to reward?",
        ("c", "d", "f", "g"): "Is the likeliest whole path made of each position's likeliest letter?",
        (
            "c",
            "d",
        ): "Some spellings are harder than others. How many would you have tried, after the copying?",
    },
)


def _misread(rng: np.random.Generator, word: str, rate: float) -> str:
    return "".join("x" if rng.random() < rate else letter for letter in word)


def _reading_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"first": ["ab", "ab", "cdx"], "second": ["ax", "xb", "cde"], "truth": ["ab", "ab", "cde"]}
    for spellings in (["ump", "olcanic", "ero"], ["ake", "hadow", "uff", "eography", "obble"]):
        truth = [str(word) for word in rng.permutation([*spellings, *rng.choice(spellings, 7)])]
        first, second = ([_misread(rng, word, rate) for word in truth] for rate in (0.2, 0.5))
        yield {"first": first, "second": second, "truth": truth}


reading_gap = task(
    cases=_reading_cases,
    hints=[
        "First find, for each written word, how many more letters the first reader has right.",
        "Add those counts, and the lengths, in a dict whose keys are the true spellings.",
    ],
    mistakes=[
        "You treat each written word as an observation. All the copies of a spelling are one.",
        edit("totals[word] = totals.get(word, 0) +", "totals[len(totals)] ="),
        "You give each spelling the same weight in the gap. The score gives each letter the same weight.",
        edit("d.sum() / n.sum(),", "np.mean(d / n),"),
        "The factor S / (S − 1) is missing from the standard error.",
        edit("S / (S - 1) * ", ""),
    ],
)


def _posterior_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"posteriors": np.array([[0.5, 0.5]]), "shares": np.array([0.8, 0.2]), "weight": 0.5}
    for T, K, weight in [(2, 3, 1.0), (5, 4, 0.3), (3, 6, 1.5)]:
        yield {
            "posteriors": rng.dirichlet(np.full(K, 2.0), T),
            "shares": rng.dirichlet(np.full(K, 3.0)),
            "weight": weight,
        }


_LOG_B = "weight * (np.log(posteriors) - np.log(shares))"

letter_evidence = task(
    cases=_posterior_cases,
    hints=[
        "Solve Bayes' rule for p(x | k). Which of its terms is the same for every k?",
        "`max(axis=1, keepdims=True)` gives each row's largest entry, in a shape that you can subtract.",
    ],
    mistakes=[
        "The classifier's prior is still in your evidence, so the chain would count it a second time.",
        edit(_LOG_B, "weight * np.log(posteriors)"),
        "You multiply by the prior, which the posterior already holds once.",
        edit("- np.log(shares)", "+ np.log(shares)"),
        "The weight applies to the whole log evidence, and not only to the posterior.",
        edit(_LOG_B, "weight * np.log(posteriors) - np.log(shares)"),
        "Each row needs its own constant.",
        edit("log_b.max(axis=1, keepdims=True)", "log_b.max()"),
    ],
)


def _lexicon_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {
        "log_b": np.log([[0.2, 0.6]]),
        "log_pi": np.log([0.5, 0.5]),
        "log_A": np.log([[0.5, 0.5], [0.5, 0.5]]),
        "lexicon": [[0], [1, 1]],
        "trust": 0.5,
    }
    lexicon = [[0, 2], [1, 0, 2, 2], [2, 1], [1, 1, 0, 2], [2, 0, 1, 0], [1]]
    for T, trust, offset in [(2, 0.3, 0), (4, 0.6, 0), (5, 0.8, 0), (4, 0.2, -300)]:
        yield {
            "log_b": np.log(rng.uniform(0.05, 1, (T, 3))) + offset,
            "log_pi": np.log(rng.dirichlet(np.full(3, 2.0))),
            "log_A": np.log(rng.dirichlet(np.full(3, 2.0), 3)),
            "lexicon": lexicon,
            "trust": trust,
        }


mixed_marginals = task(
    cases=_lexicon_cases,
    hints=[
        "Take one hypothesis for each listed word and one for the chain. Find each one's prior × likelihood.",
        "The chain's likelihood is its Z. Normalise in logs, then average what each says about position t.",
    ],
    mistakes=[
        "The trust is shared among the listed words of this length only.",
        edit("trust / len(listed)", "trust / len(lexicon)"),
        "Each listed word gets the whole trust from you, so the prior sums to more than 1.",
        edit("trust / len(listed)", "trust"),
        "You mix the two answers by the prior. The pictures also say whether the word is on the list.",
        edit(
            "special.softmax([np.log(1 - trust) + chain.log_z, *by_list])",
            "[1 - trust, *(trust * special.softmax(by_list))]",
        ),
        "Your chain uses only the pictures up to each position. The later ones count too.",
        edit("weights[0] * chain.smoothed", "weights[0] * chain.filtered"),
    ],
)


def _share_right(readings: Sequence[str], words: Sequence[str]) -> float:
    for position, (reading, word) in enumerate(zip(readings, words, strict=True)):
        if len(reading) != len(word):
            raise ValueError(
                f"entry {position} needs a letter for each of its {len(word)} pictures, not {len(reading)}"
            )
        if not set(reading) <= set(ascii_lowercase):
            raise ValueError(f"entry {position} must have only the small letters a to z")
    return float(np.mean(np.array(list("".join(readings))) == np.array(list("".join(words)))))


def _spellings() -> pd.Series:
    return notebook.split_words()[1].word


held_out_words = scored(
    truth=_spellings,
    score=_share_right,
    measure="share of right letters",
    each=str,
    baselines={
        "Naive Bayes": (0.621, 3),
        "Logistic regression": (0.761, 4),
        "The same with a chain": (0.78, 7),
    },
    hints=[
        "Validate on spellings that you left out. If a chain does harm there, what else could you count?",
        "Neighbouring pixels go together. Try features or a density that know it, and then tune the weight.",
    ],
)


def _style_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"styles": np.array([[0, 2]]), "style": np.array([0, 0]), "tolerance": 1}
    yield {"styles": np.array([[0, 1], [1, 1], [2, 0]]), "style": np.array([1, 0]), "tolerance": 0}
    for N, D, tolerance in [(30, 2, 0), (40, 3, 1), (60, 5, 2)]:
        yield {
            "styles": rng.integers(3, size=(N, D)),
            "style": rng.integers(3, size=D),
            "tolerance": tolerance,
        }


match_interval = task(
    cases=_style_cases,
    hints=[
        "Count the features in which each row differs from the style, and then the rows that match.",
        "The uniform prior is Beta(1, 1). A central 90% interval leaves out 5% at each end.",
    ],
    mistakes=[
        "A style that differs in exactly `tolerance` features still matches.",
        edit("<= tolerance", "< tolerance"),
        "The codes are names of states. Count the features that differ, and not how far apart the codes are.",
        edit("(styles != style)", "np.abs(styles - style)"),
        "The Beta's second parameter counts the letters that do not match, and not all of them.",
        edit("1 + len(styles) - matches", "1 + len(styles)"),
        "That interval holds 95%.",
        edit("[0.05, 0.95]", "[0.025, 0.975]"),
    ],
)

court_claims = choice(
    list("abcdefg"),
    several=True,
    hints=[
        "Write the likelihood ratio as a fraction. Which part is 1 in 50, and what do you know of the other?",
        "For each claim, ask what is being conditioned on, and whether it needs a prior.",
    ],
    mistakes={
        ("a", "b", "d", "f"): "1 in 50 is the chance of a match given another writer. Can you turn it round?",
        ("d", "f"): "How large can the probability of a match be, if one hand wrote both letters?",
        ("b", "c", "d", "f"): "Would two of your own g's always match? Where does that enter the ratio?",
        ("b", "f"): "What is the expected number of successes in many trials with the same chance?",
        ("b", "d", "e", "f"): "Compare the odds before and after the match. Must they be the same?",
        ("b", "d"): "What did the Beta posterior assume about the reference letters?",
        ("b", "d", "f", "g"): "How often would a stranger match by at least one of ten sets of features?",
    },
)

report_reader = written(
    rubric={
        "States the features and the model of a letter, with a reason": 1,
        "States the model of a word and how the answer is picked from it, with a reason": 1,
        "Validates on training words only, with all the copies of some spellings left out of the fitting": 1,
        "Says how each setting was chosen, and gives the scores of two values of one setting": 1,
        "Gives validation scores for three models of single letters or more": 1,
        "Gives standard errors of their gaps by spelling, and calls no gap under two of them a clear win": 1,
        "Names two common confusions or more, with counts and a possible cause": 1,
        "Gives the held-out score, says how often it was looked at, and compares it with validation": 1,
    },
    hints=[
        "Keep each reader's validation readings as a column of one table, beside the true spelling.",
        "For the confusions, count the pairs of a true letter and the letter that was read.",
    ],
)

report_chain = written(
    rubric={
        "Compares no chain, a training chain, an English chain and a lexicon, on one model of the pixels": 1,
        "Gives each score on familiar and on new spellings separately": 1,
        "Gives each gain over no chain with a standard error by spelling": 1,
        "Explains why the training chain or the lexicon does differently on the two kinds of word": 1,
        "Uses the gain on new spellings, and not on familiar ones, as what a chain adds on open text": 1,
        "Tells the archivist what to expect, and names a way in which her cards may differ from these": 1,
        "Says that writers are not marked, so that no score here is known to be for new writers": 1,
        "Proposes a trial in which whole writers are held out": 1,
    },
    hints=[
        "Count the training chain and make the lexicon afresh in each turn, without the spellings left out.",
        "Read again what the data records for each word. Could one person be on both sides of your split?",
    ],
)

report_court = written(
    rubric={
        "Defines the features and the tolerance, and says whether they were fixed before the result": 1,
        "Gives the match probability by counting and by a network, and a reason for relying on one": 1,
        "Gives the figure under another choice of features or tolerance": 1,
        "The statement gives a frequency in plain words, with an interval and the size of the sample": 1,
        "The statement says that it counted letters, not people, and that the true range may be wider": 1,
        "The statement says that the sample is not known to represent the possible writers of the note": 1,
        "The statement says that a writer's own variation was not measured, and how that limits a match": 1,
        "The statement gives no probability of authorship or guilt, and warns against reading one into it": 1,
    },
    hints=[
        "Few, coarse features give a figure that you can check by counting. Many give one that you cannot.",
        "Read each sentence as the prosecutor would quote it. Is it about the letters, or about the suspect?",
    ],
)
