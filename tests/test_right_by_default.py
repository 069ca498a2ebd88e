"""A column's unit, the order of named columns and the spelling of a hole change no answer."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression as Peer

from pgmcourse import classify, mixtures, probability, search, sequences, topics

UNITS = [(1e-9, 0), (1e6, 0), (1e10, 1.7e12), (1e3, 1.7e12)]  # the last two are timestamps
each_unit = pytest.mark.parametrize(("unit", "offset"), UNITS)
each_form = pytest.mark.parametrize("form", [np.asarray, csr_array])


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 2))
    return X, (X @ [3, 1] + rng.logistic(size=400) > 0).astype(int)


@each_form
@each_unit
def test_logistic_regression_finds_the_same_probabilities_in_any_unit(data, unit, offset, form):
    X, y = data
    changed = form(X * [1, unit] + [0, offset])
    model = classify.LogisticRegression(l2=0).fit(changed, y)
    assert model.converged_
    expected = Peer(C=1e12, tol=1e-10).fit(X, y).predict_proba(X)
    assert model.predict_proba(changed) == pytest.approx(expected, abs=1e-3)


@each_form
@each_unit
def test_the_pairwise_ranker_finds_the_same_weights_in_any_unit(data, unit, offset, form):
    X, y = data
    model = search.PairwiseRanker(l2=0).fit(form(X * [1, unit] + [0, offset]), y)
    assert model.coef_ * [1, unit] == pytest.approx(search.PairwiseRanker(l2=0).fit(X, y).coef_, rel=1e-3)


@each_unit
def test_gaussian_naive_bayes_finds_the_same_probabilities_in_any_unit(data, unit, offset):
    X, y = data
    plain, changed = (
        classify.GaussianNaiveBayes().fit(Z, y).predict_proba(Z) for Z in (X, X * [1, unit] + [0, offset])
    )
    assert changed == pytest.approx(plain, abs=1e-4)


@pytest.mark.parametrize("kind", [sequences.CRF, sequences.MEMM])
@pytest.mark.parametrize(("unit", "offset"), UNITS[:3])
def test_a_chain_reaches_the_same_optimum_in_any_unit(data, kind, unit, offset):
    X, y = data
    plain, changed = (
        kind(l2=0, max_iter=1000).fit(list(Z.reshape(40, 10, 2)), y.reshape(40, 10).tolist()).history_[-1]
        for Z in (X + np.array([0, offset / unit]), X * [1, unit] + [0, offset])
    )
    assert changed == pytest.approx(plain, abs=0.01)


def test_the_default_prior_of_a_walk_carries_no_weight():
    assert topics.kalman_filter([5e9] * 3, 1e8, 1e4).means == pytest.approx([5e9] * 3, rel=1e-9)


@pytest.mark.parametrize(
    "holed",
    [
        np.ma.masked_equal([1, 999, 3], 999),
        [1, None, 3],
        [1, np.nan, 3],
        [1, pd.NA, 3],
        pd.Series([1, None, 3], dtype="Int64"),
    ],
)
def test_every_kind_of_hole_is_handled_or_refused(holed):
    assert topics.kalman_smoother(holed, 1, 1).means == pytest.approx([1.5, 2, 2.5])
    with pytest.raises(ValueError, match="must be finite"):
        probability.gaussian_mle(holed)


def test_a_collapsed_mixture_never_beats_a_sound_one():
    X = load_iris().data
    streams = np.random.default_rng(0)  # each fit takes the next of the restarts' streams
    runs = [mixtures.GaussianMixture(6, random_state=streams).fit(X) for _ in range(10)]
    sound = [run.history_[-1] for run in runs if not run.collapsed_.any()]
    assert max(run.history_[-1] for run in runs) > max(sound)
    assert mixtures.GaussianMixture(6, n_init=10, random_state=0).fit(X).history_[-1] == max(sound)


@pytest.mark.parametrize(
    "score",
    [
        search.cosine_scores,
        lambda documents, queries: search.BM25().fit(documents).scores(queries),
        lambda documents, queries: search.query_log_likelihood(documents, queries, 1),
    ],
)
def test_named_words_are_matched_by_name(score):
    documents = pd.DataFrame({"ship": [3, 0], "tax": [0, 3]})
    assert score(documents, pd.Series({"tax": 0, "ship": 1})).argmax() == 0
    assert score(documents, pd.DataFrame({"tax": [0, 1], "ship": [1, 0]})).argmax(axis=1).tolist() == [0, 1]
    with pytest.raises(ValueError, match="only one has 'sea'"):
        score(documents, pd.Series({"sea": 0, "ship": 1}))


@pytest.mark.parametrize(("fitted", "given"), [([0, 1], ["0", "1"]), (["0", "1"], [0.0, 1.0])])
def test_numbers_and_their_text_are_not_taken_for_different_states(fitted, given):
    model = classify.CategoricalNaiveBayes().fit([[value] for value in fitted], ["a", "b"])
    with pytest.raises(ValueError, match="Give both the same type"):
        model.predict([[value] for value in given])


def test_an_hmm_refuses_measurements_and_a_column():
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="160 different numbers"):
        sequences.HMM().fit([rng.normal(size=160)])
    with pytest.raises(ValueError, match="60 sequences of one"):
        sequences.HMM().fit(rng.integers(3, size=(60, 1)))


def test_an_unknown_symbol_is_no_likelier_than_any_known_one_and_a_hole_is_summed_out():
    model = sequences.HMM().fit([list("aabac")], [list("xxyxy")])
    known = [model.log_likelihood([["a", symbol]]) for symbol in "abc"]
    assert model.log_likelihood([["a", "z"]]) <= min(known)
    assert model.log_likelihood([["a", None]]) == pytest.approx(np.logaddexp.reduce(known))


@pytest.mark.parametrize("pseudocount", [0, 0.01, 5])
def test_baum_welch_keeps_what_its_start_forbids(pseudocount):
    start = sequences.HMM.from_tables([1, 0], [[0.7, 0.3], [0, 1]], [[0.6, 0.4], [0.3, 0.7]])
    X = np.random.default_rng(0).integers(2, size=(5, 8)).tolist()
    model = sequences.HMM(pseudocount=pseudocount).fit(X, start=start)
    assert (model.start_[1], model.transitions_.loc[1, 0]) == (0, 0)
    assert np.diff(model.history_).min() >= -1e-9
