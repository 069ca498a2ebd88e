from itertools import product

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, logsumexp
from sklearn.base import clone

from pgmcourse.datasets import load_tagged_sentences
from pgmcourse.sequences import CRF, MEMM, token_accuracy, word_features

K, D = 3, 2
RNG = np.random.default_rng(0)
X = [RNG.normal(size=(T, D)) for T in [3, 1, 0, 4, 2, 3]]
Y = [[0, 1, 2], [1], [], [2, 2, 0, 1], [1, 0], [0, 0, 2]]


def crf_by_enumeration(x, y, W, U):
    def score(y):
        return (x @ W)[range(len(x)), y].sum() + U[list(y[:-1]), list(y[1:])].sum()

    return score(y) - logsumexp([score(other) for other in product(range(K), repeat=len(x))])


def memm_by_steps(x, y, W, U):
    return sum(log_softmax(x[t] @ W + U[y[t - 1] if t else K])[y[t]] for t in range(len(x)))


def weights_of(model):
    start = [model.start_] if isinstance(model, MEMM) else []
    return np.vstack([model.weights_, model.transitions_, *start])


BOTH = pytest.mark.parametrize(("kind", "log_p"), [(CRF, crf_by_enumeration), (MEMM, memm_by_steps)])


@BOTH
def test_the_fit_is_the_top_of_the_stated_objective(kind, log_p):
    def objective(theta):
        W, U = np.split(theta.reshape(-1, K), [D])
        return sum(log_p(x, y, W, U) for x, y in zip(X, Y, strict=True) if y) - 0.7 / 2 * theta @ theta

    model = kind(l2=0.7, tol=1e-9).fit(X, Y)
    theta = weights_of(model).ravel()
    assert model.converged_ and model.history_[-1] == pytest.approx(objective(theta))
    assert approx_fprime(theta, objective) == pytest.approx(0, abs=1e-5)


@BOTH
def test_a_corpus_that_is_fitted_in_parts_counts_each_sequence_once(kind, log_p):
    copies = 12_000  # 156,000 positions, with empty sequences among them
    once = kind(l2=0.7, tol=1e-9).fit(X, Y)
    many = kind(l2=0.7 * copies, tol=1e-9).fit(X * copies, Y * copies)
    assert many.history_[-1] / copies == pytest.approx(once.history_[-1])
    assert weights_of(many) == pytest.approx(weights_of(once), abs=1e-5)


@BOTH
def test_answers_agree_with_enumeration(kind, log_p):
    model, x = kind(l2=0.1).fit(X, Y), np.random.default_rng(1).normal(size=(4, D))
    W, U = np.split(weights_of(model), [D])
    paths = np.array(list(product(range(K), repeat=4)))
    p = np.exp([log_p(x, y, W, U) for y in paths])
    assert model.predict([x]) == [paths[p.argmax()].tolist()]
    assert model.log_probability(x, paths[17]) == pytest.approx(np.log(p[17]))
    assert model.marginals(x).values == pytest.approx(np.array([np.bincount(y_t, p) for y_t in paths.T]))
    assert model.predict(X) == [model.predict([x])[0] for x in X]
    drawn = np.array(model.sample_labels(x, 4000, random_state=0))
    assert np.mean((drawn == paths[p.argmax()]).all(axis=1)) == pytest.approx(p.max(), abs=0.03)


def test_only_the_crf_lets_a_later_position_change_an_earlier_label():
    x, other = X[3], np.vstack([X[3][:-1], [5, -5]])
    memm, crf = MEMM(l2=0.1).fit(X, Y), CRF(l2=0.1).fit(X, Y)
    assert memm.marginals(x).values[:-1] == pytest.approx(memm.marginals(other).values[:-1])
    assert abs(crf.marginals(x) - crf.marginals(other)).values[:-1].max() > 0.01


def test_every_way_to_write_features_gives_the_same_fit():
    as_dicts = [[{"a": u, "b": v, "unset": None} for u, v in x] for x in X]
    nested, as_lists = [[{"in": item} for item in x] for x in as_dicts], [x.tolist() for x in X]
    wanted = weights_of(CRF().fit(X, Y))
    for form in (as_dicts, nested, as_lists):
        assert weights_of(CRF().fit(form, Y)) == pytest.approx(wanted, abs=1e-5)
    words, y = ["a", "b", "a", "c"], [["X", "Y", "X", "X"]]
    forms = (
        [{"w": w} for w in words],
        [{w: True} for w in words],
        [[w] for w in words],
        [{"w": {w}} for w in words],
    )
    assert np.ptp([CRF().fit([form], y).history_[-1] for form in forms]) < 1e-9


def test_weights_are_readable_and_explain_the_evidence():
    x = [{"word": "can", "length": 3}, {"word": "go", "length": 2}]
    model = CRF().fit([x], [["AUX", "VERB"]])
    assert model.weights_.loc["word=can", "AUX"] > 0 == model.weights_.loc["word=can", "VERB"]
    assert CRF(all_pairs=True).fit([x], [["AUX", "VERB"]]).weights_.loc["word=can", "VERB"] < 0
    new = [x[0], {"word": "unseen", "length": 6}]
    assert model.explain(new, 1).index.tolist() == ["length"]
    assert model.explain(new, -1).sum().values == pytest.approx(model.chain(new).log_evidence[1])
    assert len(model.predict([[{}, {"other": "feature"}]])[0]) == 2


@pytest.mark.parametrize("kind", [CRF, MEMM])
def test_extremes_stay_finite(kind):
    model = clone(kind(l2=0, tol=0, max_iter=200)).fit([[{"a": 1e3}, {"b": 1e3}]], [[0, 1]])
    long = [{"a": 1e6}, {"b": 1e6}] * 50_000
    assert model.predict([long]) == [[0, 1] * 50_000]
    assert np.isfinite(model.marginals(long).values).all()
    assert not kind(max_iter=1).fit(X, Y).converged_
    assert kind().fit([[{"a": 1}]], [["only"]]).predict([[{}]]) == [["only"]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CRF().fit([["can", "go"]], [["A", "B"]]), "word_features"),
        (lambda: CRF().fit([{"word": "can"}], ["A"]), r"write \[x\]"),
        (lambda: CRF().fit([[{"a": np.inf}]], [["A"]]), "be finite"),
        (lambda: CRF().fit([[{"a": object()}]], [["A"]]), "'a' must be text or a number"),
        (lambda: CRF().fit(X, Y).predict([np.ones((2, 3))]), "same width"),
        (lambda: CRF().fit(X, Y).log_probability(X[1], ["Z"]), "unknown label"),
        (lambda: CRF().predict(X), "not fitted"),
        (lambda: word_features("the can"), "split the text"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.peer
def test_it_reaches_the_objective_and_the_accuracy_of_crfsuite(tmp_path):
    import pycrfsuite

    sentences, tags, *_ = load_tagged_sentences()
    features = [word_features(words) for words in sentences[::8]]
    (train, test), (y_train, y_test) = ((each[::2], each[1::2]) for each in (features, tags[::8]))
    trainer, tagger = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
    for x, y in zip(train, y_train, strict=True):
        trainer.append(x, y)
    trainer.set_params({"c2": 0.5, "feature.possible_transitions": True})
    trainer.train(str(tmp_path / "model"))
    tagger.open(str(tmp_path / "model"))
    ours = CRF(l2=1, max_iter=300).fit(train, y_train)
    assert ours.n_weights_ == trainer.logparser.featgen_num_features
    assert -ours.history_[-1] == pytest.approx(trainer.logparser.last_iteration["loss"], rel=1e-4)
    assert token_accuracy([tagger.tag(x) for x in test], ours.predict(test)) > 0.999
    assert ours.score(test, y_test) > 0.85
