"""A column's unit, the order of named columns and the spelling of a hole change no answer."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression as Peer

from pgmcourse import classify, mixtures, probability, search, sequences, topics
from pgmcourse.fitting import maximize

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


@pytest.mark.parametrize("n_indicators", [0, 30])  # with them, X is too sparse to be made dense
@pytest.mark.parametrize("offset", [1e6, 1e9])
def test_sparse_least_squares_does_not_fit_the_rounding_of_collinear_columns(data, offset, n_indicators):
    X, y = data
    indicators = np.eye(31)[np.arange(400) % 31, :n_indicators]
    plain = np.column_stack([X, X @ [0.3, 0.7], indicators])
    shifted = plain + np.pad([offset] * 3, (0, n_indicators))
    expected = np.linalg.lstsq(plain - plain.mean(axis=0), y - y.mean())[0]
    for form in (np.asarray, csr_array):
        assert classify.RidgeRegression(0).fit(form(shifted), y).coef_ == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("l2", [0, 3])
@each_form
def test_a_huge_column_drowns_no_other_in_ridge_regression(data, form, l2):
    X, y = data
    X = np.column_stack([X, np.eye(31)[np.arange(400) % 31, :30]])
    centred, penalty = X - X.mean(axis=0), np.diag([0] + [l2] * 31)  # a huge column's weight costs nothing
    expected = np.linalg.solve(centred.T @ centred + penalty, centred.T @ y)
    units, offsets = np.array([1e16] + [1] * 31), np.array([1e8] + [0] * 31)
    assert classify.RidgeRegression(l2).fit(form((X + offsets) * units), y).coef_ * units == pytest.approx(
        expected, abs=1e-5
    )


def fitted_chain(kind, l2, y, **columns):
    X = pd.DataFrame(columns).to_dict("records")
    X, y = [X[n : n + 10] for n in range(0, 400, 10)], y.reshape(40, 10).tolist()
    model = kind(l2=l2).fit(X, y)
    weights = [model.weights_, model.transitions_, getattr(model, "start_", 0)]
    objective = sum(map(model.log_probability, X, y)) - l2 / 2 * sum(
        np.sum(np.array(w) ** 2) for w in weights
    )
    assert model.converged_
    assert model.history_[-1] == pytest.approx(objective, abs=1e-3)
    return objective


@pytest.mark.parametrize("kind", [sequences.CRF, sequences.MEMM])
def test_a_chain_learns_from_the_gap_between_two_timestamps(data, kind):
    X, y = data
    start = 1.7e12 + 1e3 * X[:, 1]
    # Weights on such large numbers cost nothing, and neither does the constant that the start is, nearly.
    expected = fitted_chain(kind, 1, y, constant=1e5, gap=1e3 * X[:, 0])
    assert fitted_chain(kind, 1, y, start=start, end=start + 1e3 * X[:, 0]) == pytest.approx(
        expected, abs=0.01
    )


@pytest.mark.parametrize(
    ("kind", "constant"), [(sequences.CRF, {"half": ["a", "b"] * 200}), (sequences.MEMM, {})]
)
def test_whatever_adds_up_to_a_constant_takes_up_a_chains_offset(data, kind, constant):
    X, y = data
    plain, shifted = (fitted_chain(kind, 0, y, time=1e3 * X[:, 0] + c, **constant) for c in (0, 1.7e12))
    assert shifted == pytest.approx(plain, abs=0.01)


@pytest.mark.parametrize("kind", [sequences.CRF, sequences.MEMM])
def test_an_offset_leaves_a_chains_penalty_on_the_same_weights(data, kind, monkeypatch):
    X, y = data
    found = fitted_chain(kind, 0.5, y, level=12 + X[:, 0], bias=1)
    monkeypatch.setattr("pgmcourse.sequences._offsets._NARROW", 1e-9)
    assert found == pytest.approx(fitted_chain(kind, 0.5, y, level=12 + X[:, 0], bias=1), abs=1e-4)


@pytest.mark.parametrize("kind", [sequences.CRF, sequences.MEMM])
@pytest.mark.parametrize("rare", [True, False])
def test_a_chain_claims_no_convergence_beside_an_offset_that_it_cannot_take_up(data, kind, rare):
    X, y = data
    y = np.where(np.arange(400) % 20 == 1, 2, y)
    timed = np.arange(400) % 20 == 0 if rare else y < 2  # at few positions, or never with one label
    for offset in (0, 1.7e12):
        items = [{"bias": 1, "time": (offset + 1e3 * x) * t} for x, t in zip(X[:, 0], timed, strict=True)]
        assert kind(max_iter=1000).fit([items], [y]).converged_ == (offset == 0)


def test_a_missing_word_is_no_feature_and_a_missing_number_is_refused():
    y = [["a", "b"]]
    holed = sequences.CRF().fit([[{"word": "x"}, {"word": np.nan}]], y)
    assert holed.history_ == sequences.CRF().fit([[{"word": "x"}, {}]], y).history_
    with pytest.raises(ValueError, match="numeric feature 'age' is missing"):
        sequences.CRF().fit([[{"age": 30}, {"age": None}]], y)


def test_a_stall_on_a_slope_is_not_convergence():
    def ridge(w):  # so steep across that the first step gains nothing, and far from its top at w[1] = 1000
        return -((1e12 * w[0] - 1) ** 2) - (w[1] - 1e3) ** 2, np.array(
            [2e12 * (1 - 1e12 * w[0]), 2e3 - 2 * w[1]]
        )

    stalled = maximize(ridge, np.zeros(2), max_iter=100, tol=1e-6)
    assert len(stalled.history_) < 100
    assert not stalled.converged_
    assert maximize(ridge, np.zeros(2), max_iter=100, tol=1e-6, units=np.array([1e12, 1])).converged_


@pytest.mark.parametrize("kind", [classify.LogisticRegression, search.PairwiseRanker])
def test_separable_data_have_no_maximum_without_a_penalty(kind):
    X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    assert [kind(l2=l2).fit(X, y).converged_ for l2 in (0, 1)] == [False, True]


def test_dictionary_learning_stops_at_the_same_place_in_any_unit(data):
    X = np.abs(data[0].reshape(100, 8))
    plain, tiny = (topics.DictionaryLearning(3, l1=0.1 * u, random_state=0).fit(X * u) for u in (1, 1e-6))
    assert tiny.components_ == pytest.approx(plain.components_)


def test_a_linear_gaussian_process_refuses_columns_that_swallow_its_noise(data):
    X, y = data
    with pytest.raises(ValueError, match="too small for columns this large"):
        search.GaussianProcessRanker(kernel="linear").fit(X * [1, 1e6], y)


def test_an_unknown_query_word_is_no_likelier_than_any_known_one():
    *known, unknown = search.query_log_likelihood([[3, 1, 0], [0, 9, 0]], np.eye(3), strength=2)
    assert unknown[0] == unknown[1] <= np.min(known)


def test_an_hmm_does_not_take_a_numbers_text_for_a_new_symbol():
    with pytest.raises(ValueError, match="Give both the same type"):
        sequences.HMM().fit([[0, 1]], [["a", "b"]]).predict([["0", "1"]])


@each_form
@pytest.mark.parametrize("kind", [classify.LogisticRegression, search.PairwiseRanker])
def test_a_linear_model_learns_from_the_gap_between_two_timestamps(data, kind, form):
    X, y = data
    start, gap = 1.7e12 + 1e10 * X[:, 1], 1e3 * X[:, 0]
    model = kind().fit(form(np.column_stack([start, start + gap, start])), y)
    assert model.converged_
    assert model.history_[-1] == pytest.approx(kind(l2=0).fit(X, y).history_[-1], rel=1e-5)


@each_form
def test_what_a_querys_rows_share_does_not_stall_the_pairwise_ranker(data, form):
    (X, y), queries = data, np.arange(400) % 20
    plain, dated = (
        search.PairwiseRanker().fit(form(X + np.outer(queries, [gap, 0])), y, queries) for gap in (0, 1e10)
    )
    assert dated.coef_ == pytest.approx(plain.coef_, rel=1e-3)


@each_form
@pytest.mark.parametrize("kind", [classify.LogisticRegression, search.PairwiseRanker])
def test_a_zero_among_timestamps_does_not_hide_their_spread(data, kind, form):
    X, y = data
    stamps = X * [1e3, 1] + [1.7e12, 0]
    stamps[0, 0], y[0] = 0, 0  # so far on its own side that it adds nothing to the objective
    expected = kind(l2=0).fit(X[1:], y[1:]).history_[-1]
    assert kind(l2=0).fit(form(stamps), y).history_[-1] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("model", [classify.LogisticRegression(), classify.GaussianNaiveBayes()], ids=repr)
@pytest.mark.parametrize("beside", [{}, {"x": 1.5}])
def test_dates_are_not_taken_for_their_ticks(model, beside):
    table = pd.DataFrame({"day": pd.date_range("2020", periods=10)} | beside)
    with pytest.raises(ValueError, match="Count them in a unit"):
        model.fit(table, np.arange(10) >= 5)


def test_imaginary_parts_are_not_dropped():
    with pytest.raises(ValueError, match="must be real numbers"):
        sequences.GaussianHMM().fit([np.arange(10) * (1 + 1j)])


def test_text_among_measurements_is_refused_by_its_column():
    table = pd.DataFrame({"age": [30, 41, 52], "smokes": ["y", "n", "y"]})
    with pytest.raises(ValueError, match="column 'smokes' must be numbers"):
        mixtures.GaussianMixture().fit(table)


@pytest.mark.parametrize("values", [np.arange(160) / 7, np.arange(160) * 13], ids=["fractions", "whole"])
def test_measurements_are_not_taken_for_labels(values):
    with pytest.raises(ValueError, match="160 different numbers"):
        classify.CategoricalNaiveBayes().fit(values[:, None], values > 9)
    with pytest.raises(ValueError, match="160 different numbers"):
        sequences.HMM(2).fit([values.tolist()])


def test_truth_values_as_text_are_no_new_states():
    model = classify.CategoricalNaiveBayes().fit([[True], [False]], ["a", "b"])
    with pytest.raises(ValueError, match="Give both the same type"):
        model.predict([["TRUE"]])


@pytest.mark.parametrize(("last", "has_maximum"), [(1, False), (0, True)])
def test_a_fit_has_not_converged_if_only_some_of_its_weights_run_away(last, has_maximum):
    model = classify.LogisticRegression(l2=0).fit([[0], [0], [0], [0], [1], [1]], [0, 1, 0, 1, 1, last])
    assert model.converged_ == has_maximum
