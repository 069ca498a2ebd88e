from itertools import islice, pairwise, product

import numpy as np
import pandas as pd
import pytest

from pgmcourse.networks import BayesianNetwork
from pgmcourse.sequences import HMM

PI, A = np.array([0.7, 0.3]), np.array([[0.9, 0.1], [0.2, 0.8]])
B = np.array([[0.7, 0.25, 0.05], [0.1, 0.2, 0.7]])
PLANTED = HMM.from_tables(PI, A, B)


def joint(x, y):
    return PI[y[0]] * np.prod([A[step] for step in pairwise(y)]) * B[y, x].prod()


def test_it_agrees_with_the_unrolled_bayesian_network():
    x, T = [0, 2, 1, 2, 2], range(5)
    net = BayesianNetwork(
        {("y", t): range(2) for t in T} | {("x", t): range(3) for t in T},
        {("y", t): [("y", t - 1)] for t in T[1:]} | {("x", t): [("y", t)] for t in T},
        {("y", t): A if t else PI for t in T} | {("x", t): B for t in T},
    )
    seen = {("x", t): x[t] for t in T}
    assert PLANTED.log_likelihood([x]) == pytest.approx(net.log_probability(seen))
    assert PLANTED.predict([x]) == [list(net.most_probable(seen).values())]
    assert PLANTED.marginals(x).values == pytest.approx(
        np.array([net.posterior([("y", t)], seen) for t in T])
    )
    y = (0, 1, 1, 0, 1)
    assert np.exp(PLANTED.log_probability(x, y)) == pytest.approx(joint(x, y) / net.probability(seen))
    del seen["x", 2]
    assert PLANTED.log_likelihood([[0, 2, None, 2, 2]]) == pytest.approx(net.log_probability(seen))
    assert PLANTED.marginals([0, 2, "new", 2, 2]).values[2] == pytest.approx(
        net.posterior([("y", 2)], seen).values
    )


@pytest.mark.parametrize("alpha", [0, 0.5])
def test_one_step_of_baum_welch_agrees_with_enumeration(alpha):
    X, counts = (
        [[0, 2, 1, 2], [1], [], [2, 2, 0]],
        [np.full(table.shape, float(alpha)) for table in (PI, A, B)],
    )
    for x in filter(None, X):
        paths = list(product(range(2), repeat=len(x)))
        for y in paths:
            weight = joint(x, y) / sum(joint(x, other) for other in paths)
            counts[0][y[0]] += weight
            np.add.at(counts[1], (list(y[:-1]), list(y[1:])), weight)
            np.add.at(counts[2], (y, x), weight)
    model = HMM(pseudocount=alpha, max_iter=1).fit(X, start=PLANTED)
    for table, N in zip([model.start_, model.transitions_, model.emissions_], counts, strict=True):
        assert table.values == pytest.approx(N / N.sum(axis=-1, keepdims=True))
    assert not model.converged_


def test_counting():
    model = HMM(pseudocount=1).fit([["a", "b", "a"], [], ["b"]], [["X", "Y", "Y"], [], ["X"]])
    assert model.start_.to_dict() == {"X": 0.75, "Y": 0.25}
    assert model.transitions_.values == pytest.approx(np.array([[1, 2], [1, 2]]) / 3)  # not from Y on to X
    assert model.emissions_.loc["X"].to_dict() == {"a": 0.5, "b": 0.5}


@pytest.mark.parametrize("seed", range(3))
def test_planted_tables_are_recovered_and_the_objective_never_falls(seed):
    rng = np.random.default_rng(seed)
    X = [PLANTED.sample(100, rng)[0] for _ in range(200)]
    model = HMM(2, max_iter=500, tol=1e-8, n_init=3, random_state=seed).fit(X)
    order = np.argsort(model.emissions_[2].values)
    assert model.emissions_.values[order] == pytest.approx(B, abs=0.04)
    assert model.transitions_.values[np.ix_(order, order)] == pytest.approx(A, abs=0.04)
    assert np.diff(model.history_).min() > -1e-7


def test_steps_replay_the_fit():
    X, model = [PLANTED.sample(30, 0)[0]], HMM(3, max_iter=4, tol=0, random_state=1)
    replayed = next(islice(model.steps(X), 4, None))
    assert replayed.history_ == model.fit(X).history_


def test_a_state_that_is_never_visited_keeps_rows_that_sum_to_one():
    start = HMM.from_tables([1, 0], [[1, 0], [0.5, 0.5]], B)
    model = HMM(pseudocount=0, max_iter=3).fit([[0, 1, 2, 0]], start=start)
    assert model.transitions_.values.tolist() == [[1, 0], [0.5, 0.5]]
    assert model.emissions_.sum(axis=1).values == pytest.approx(1)


def test_baum_welch_learns_symbols_that_its_start_lacks():
    model = HMM(max_iter=2).fit([[0, 0, "new", 0]], start=PLANTED)
    assert model.emissions_.columns.tolist() == [0, 1, 2, "new"]
    assert model.emissions_.loc[0, "new"] > 0.1


def test_any_length_and_any_batch():
    X = [[2], [], PLANTED.sample(7, 0)[0], [0, 1], []]
    assert PLANTED.predict(X) == [PLANTED.predict([x])[0] for x in X]
    assert PLANTED.predict([[]]) == [[]] and PLANTED.predict([]) == []
    assert PLANTED.log_likelihood(X) == pytest.approx(sum(PLANTED.log_likelihood([x]) for x in X))
    long = np.random.default_rng(0).integers(3, size=100_000)
    assert -2e5 < PLANTED.log_likelihood([long]) < -1e5
    assert PLANTED.marginals(long).values.sum(axis=1) == pytest.approx(np.ones(100_000))


def test_an_impossible_sequence():
    model = HMM(pseudocount=0).fit([["a", "b"]], [["X", "Y"]])
    assert model.log_likelihood([["b"]]) == -np.inf
    with pytest.raises(ValueError, match="sequence 2 is impossible"):
        model.predict([["a"], [], ["b"]])


def test_tables_are_matched_by_label():
    names = ["u", "v"]
    turned = pd.DataFrame(A, names, names).iloc[::-1]
    model = HMM.from_tables(pd.Series(PI, names)[::-1], turned, pd.DataFrame(B, names))
    assert model.log_likelihood([[0, 2]]) == pytest.approx(PLANTED.log_likelihood([[0, 2]]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: HMM().fit(["the can"], [["A", "B"]]), "Split text into words"),
        (lambda: HMM().fit([["a"]], [["A", "B"]]), "sequence 0 has 1 positions, but 2 labels"),
        (lambda: HMM().fit([["a"]], [["A"], ["B"]]), "y has 2"),
        (lambda: HMM().fit([["a", "b"]], [["A", None]]), "y has a missing label"),
        (lambda: HMM().fit([[]]), "no sequence with anything"),
        (lambda: HMM(pseudocount=-1).fit([["a"]]), "pseudocount"),
        (lambda: HMM.from_tables(PI, A.T, B), "each row of transitions must sum to 1"),
        (lambda: HMM.from_tables([1], A, B), r"start must have shape \(2,\)"),
        (lambda: PLANTED.marginals([]), "at least one position"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.peer
def test_it_agrees_with_hmmlearn():
    from hmmlearn.hmm import CategoricalHMM

    rng = np.random.default_rng(0)
    X = [rng.integers(3, size=n) for n in rng.integers(1, 40, size=30)]
    stacked, lengths = np.concatenate(X)[:, None], [len(x) for x in X]
    peer = CategoricalHMM(2, n_iter=10, tol=0, init_params="")
    peer.startprob_, peer.transmat_, peer.emissionprob_ = PI, A, B
    assert np.concatenate(PLANTED.predict(X)).tolist() == peer.predict(stacked, lengths).tolist()
    ours = HMM(pseudocount=0, max_iter=10, tol=0).fit(X, start=PLANTED)
    peer.fit(stacked, lengths)
    assert ours.transitions_.values == pytest.approx(peer.transmat_)
    assert ours.emissions_.values == pytest.approx(peer.emissionprob_)
    assert ours.history_[-1] == pytest.approx(peer.score(stacked, lengths))
