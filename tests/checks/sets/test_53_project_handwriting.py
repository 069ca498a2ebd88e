"""The handwriting project: its keys against enumeration, its baselines, and other sound readers."""

from itertools import product

import numpy as np
import pytest
from scipy import stats
from support import tasks_in

from pgmcourse import classify, sequences
from pgmcourse._locations import content_root
from pgmcourse.checks import notebook_beside

tasks = tasks_in("53_project_handwriting")
given = notebook_beside(str(content_root() / "solutions" / "53_project_handwriting.py"))


@pytest.fixture(scope="module")
def rows():
    return given.split_words()


@pytest.fixture(scope="module")
def logistic(rows):
    return given.letter_posteriors(classify.LogisticRegression(l2=3, tol=1e-4), *rows)


@pytest.fixture(scope="module")
def english():
    return given.count_chain(given.english_words())


def right(codes, held_out):
    return np.equal(codes, [ord(letter) - ord("a") for letter in "".join(held_out.word)])


def evidence(posteriors, rows, weight=1):
    counts = np.bincount(given.letter_codes("".join(rows[0].word)))
    return given.by_word(weight * np.log(posteriors / counts), rows[1])


def viterbi(words, chain):
    return np.concatenate([sequences.viterbi(*chain, log_b).path for log_b in words])


def test_half_of_the_held_out_words_are_new_and_the_split_hides_them(rows):
    train, held_out = rows
    new = ~held_out.word.isin(train.word)
    assert (held_out.word[new].nunique(), train.word.nunique()) == (18, 37)
    assert new.mean() == pytest.approx(0.5, abs=0.05)
    assert not {*train.fold} & {*held_out.fold} and 4 not in {*train.fold, *held_out.fold}
    assert len(set("".join(train.word))) == 26
    assert sum("j" in word for word in set(train.word)) == 2
    assert list(given.held_out) == ["images"]
    assert (held_out.word == held_out.word.shift()).mean() < 0.05


def test_the_gap_by_hand_and_against_the_standard_error_of_a_mean():
    gap = tasks.reading_gap.solution
    assert gap(["ab", "ab", "cdx"], ["ax", "xb", "cde"], ["ab", "ab", "cde"]) == pytest.approx(
        (1 / 7, 20 / 49)
    )
    first, second, truth = ["ab", "cx", "xx"], ["xx", "xx", "ex"], ["ab", "cd", "ef"]
    assert gap(first * 5, second * 5, truth * 5) == pytest.approx((1 / 3, stats.sem([1, 0.5, -0.5])))


def test_evidence_recovers_planted_likelihoods():
    b, shares = np.array([[0.1, 0.4, 0.2], [0.5, 0.1, 0.3]]), np.array([0.7, 0.1, 0.2])
    found = tasks.letter_evidence.solution(b * shares / (b @ shares)[:, None], shares, 2)
    assert np.exp(found) == pytest.approx((b / [[0.4], [0.5]]) ** 2)


def test_the_mixture_against_a_sum_over_every_word():
    for case in tasks.mixed_marginals.cases(seed=0):
        log_b, log_pi, log_A, lexicon, trust = case.values()
        (T, K), b, expected = log_b.shape, np.exp(log_b - log_b.max()), np.zeros(log_b.shape)
        listed = [tuple(word) for word in lexicon if len(word) == T]
        for y in product(range(K), repeat=T):
            prior = (1 - trust) * np.exp(log_pi[y[0]] + sum(log_A[y[t - 1], y[t]] for t in range(1, T)))
            expected[range(T), y] += (prior + (y in listed and trust / len(listed))) * b[range(T), y].prod()
        assert tasks.mixed_marginals.solution(**case) == pytest.approx(expected / expected[0].sum())


def test_the_interval_against_a_posterior_on_a_grid():
    m = np.linspace(0, 1, 20_001)
    for case in tasks.match_interval.cases(seed=0):
        styles, style, tolerance = case.values()
        below = np.prod([m if sum(row != style) <= tolerance else 1 - m for row in styles], axis=0).cumsum()
        ends = m[np.searchsorted(below / below[-1], [0.05, 0.95])]
        assert tasks.match_interval.solution(**case) == pytest.approx(ends, abs=2e-4)


def test_each_baseline_is_as_stated_and_does_not_beat_itself(rows, logistic):
    naive = given.letter_posteriors(classify.BernoulliNaiveBayes(), *rows)
    chained = viterbi(evidence(logistic, rows), given.count_chain(rows[0].word))
    readings = [naive.argmax(axis=1), logistic.argmax(axis=1), chained]
    for codes, (bar, _) in zip(readings, tasks.held_out_words.baselines.values(), strict=True):
        assert bar - 0.003 < right(codes, rows[1]).mean() <= bar


def test_the_training_chain_helps_familiar_spellings_and_harms_new_ones(rows, logistic):
    train, held_out = rows
    new = np.repeat(~held_out.word.isin(train.word).to_numpy(), held_out.word.str.len())
    chained = right(viterbi(evidence(logistic, rows), given.count_chain(train.word)), held_out)
    gain = chained.astype(int) - right(logistic.argmax(axis=1), held_out)
    assert gain[new].mean() < -0.03 and gain[~new].mean() > 0.03


@pytest.mark.parametrize("design", ["logistic, English", "Gaussian, English", "logistic, English, lexicon"])
def test_other_sound_readers_beat_every_baseline_with_room(rows, logistic, english, design):
    if design == "Gaussian, English":
        codes = viterbi(evidence(given.gaussian_posteriors(*rows), rows, 0.4), english)
    elif design == "logistic, English":
        codes = viterbi(evidence(logistic, rows), english)
    else:
        lexicon, mixed = [*map(given.letter_codes, set(rows[0].word))], tasks.mixed_marginals.solution
        codes = np.vstack([mixed(b, *english, lexicon, 0.5) for b in evidence(logistic, rows)]).argmax(axis=1)
    assert (
        right(codes, rows[1]).mean() > max(bar for bar, _ in tasks.held_out_words.baselines.values()) + 0.015
    )


def test_the_worked_solution_scores_as_its_report_says(rows):
    share = right(given.letter_codes("".join(tasks.held_out_words.right)), rows[1]).mean()
    assert f"{share:.1%}" in tasks.report_reader.model_answer
    assert f"is {share:.4g};" in tasks.held_out_words.standing(tasks.held_out_words.right)[1]


def test_a_word_of_the_wrong_length_or_in_capitals_is_refused(rows):
    words = rows[1].word.tolist()
    assert "entry 1 needs" in tasks.held_out_words.faults([words[0], words[1] + "s", *words[2:]])[0]
    assert "small letters" in tasks.held_out_words.faults([word.upper() for word in words])[0]
