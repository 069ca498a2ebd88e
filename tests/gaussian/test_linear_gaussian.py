"""Linear-Gaussian networks against the dense joint Gaussian, d-separation and least squares."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression

from pgmcourse.gaussian import GaussianNetwork
from pgmcourse.graphs import d_separated, moralize

seeds = pytest.mark.parametrize("seed", range(5))
CHAIN = GaussianNetwork({("a", "b"): 1, ("b", "c"): 1}, dict.fromkeys("abc", 1))


def random_network(seed):
    """A network whose variables are listed in no useful order, and its moments by recursion."""
    rng, names = np.random.default_rng(seed), list("abcdefg")
    weights = {edge: rng.normal() for edge in combinations(names, 2) if rng.random() < 0.35}
    psi, b = pd.Series(rng.uniform(0.5, 2, 7), names), pd.Series(rng.normal(size=7), names)
    mu, Sigma = b.copy(), pd.DataFrame(0.0, names, names)
    for child in names:
        w = pd.Series({parent: weights.get((parent, child), 0.0) for parent in names})
        mu[child] += w @ mu
        Sigma[child] = Sigma.loc[child] = shared = Sigma @ w
        Sigma.loc[child, child] = psi[child] + w @ shared
    net = GaussianNetwork(weights, psi.iloc[rng.permutation(7)], b.iloc[rng.permutation(7)])
    return net, mu[net.variables], Sigma.loc[net.variables, net.variables]


@seeds
def test_the_joint_its_density_and_its_samples(seed):
    net, mu, Sigma = random_network(seed)
    pd.testing.assert_series_equal(net.mean(), mu)
    pd.testing.assert_frame_equal(net.covariance(), Sigma)
    assert np.allclose(net.precision() @ Sigma, np.eye(7))
    rows = net.sample(20_000, random_state=seed)
    shuffled = rows.iloc[:, ::-1].assign(note="ignored")
    assert np.allclose(net.log_probabilities(shuffled), stats.multivariate_normal(mu, Sigma).logpdf(rows))
    white = np.linalg.solve(np.linalg.cholesky(Sigma), (rows - mu).T)
    assert np.allclose(white @ white.T / len(rows), np.eye(7), atol=0.05)


@seeds
@pytest.mark.parametrize(("Q", "E"), [("fa", "gc"), ("d", ""), ("gfedcba", ""), ("b", "acdefg")])
def test_the_posterior_is_that_of_the_dense_joint(seed, Q, E):
    (net, mu, Sigma), Q, E = random_network(seed), list(Q), list(E)
    seen = pd.Series(np.arange(len(E)) - 1.5, E)
    gain = Sigma.loc[Q, E].to_numpy() @ np.linalg.inv(Sigma.loc[E, E])
    found = net.posterior(Q, seen)
    assert np.allclose(found.mean(), mu[Q] + gain @ (seen - mu[E]))
    assert np.allclose(found.covariance(), Sigma.loc[Q, Q] - gain @ Sigma.loc[E, Q].to_numpy())


@seeds
def test_zeros_are_what_the_graph_says(seed):
    net, *_ = random_network(seed)
    moral, Lambda = moralize(net.graph), net.precision()
    for x, y in combinations("abcdef", 2):
        assert (Lambda.loc[x, y] != 0) == moral.has_edge(x, y)
        shared = net.posterior([x, y], {"g": 1}).covariance()[0, 1]
        assert (abs(shared) < 1e-12) == d_separated(net.graph, x, y, "g")


def test_a_nearly_exact_sensor_loses_no_digits():
    net = GaussianNetwork({("a", "b"): 1, ("b", "c"): 1}, {"a": 1, "b": 1e-18, "c": 1})
    assert net.posterior("a", {"b": 3}).covariance()[0, 0] == pytest.approx(1e-18, abs=0)
    assert net.posterior("a", {"c": 3}).mean() == pytest.approx([1.5])
    assert net.posterior("a", {"c": 3}).covariance()[0, 0] == pytest.approx(0.5)


@seeds
def test_the_estimate_is_least_squares_in_any_unit(seed):
    net, *_ = random_network(seed)
    rows = net.sample(50, random_state=seed)
    found = GaussianNetwork.estimate(net.graph, rows)
    for child in (child for child in net.variables if net.graph.pred[child]):
        parents = list(net.graph.pred[child])
        line = LinearRegression().fit(rows[parents], rows[child])
        assert np.allclose([found.weights[parent, child] for parent in parents], line.coef_)
        assert found.intercepts[child] == pytest.approx(line.intercept_)
        assert found.variances[child] == pytest.approx(np.var(rows[child] - line.predict(rows[parents])))
    units = pd.Series([1e-9, 1e9, 1e3, 1, 1, 1, 1e3], list("abcdefg"))
    offsets = pd.Series([0, 0, 1.7e12, 0, 0, 0, 0], units.index)
    moved = GaussianNetwork.estimate(net.graph, rows * units + offsets)
    logs = moved.log_probabilities(rows * units + offsets) + np.log(units).sum()
    assert np.allclose(logs, found.log_probabilities(rows), atol=1e-4)
    mean = moved.posterior("a", {"g": 2e3, "b": 1e9}).mean() * 1e9
    assert mean == pytest.approx(found.posterior("a", {"g": 2, "b": 1}).mean(), abs=1e-4)


def test_a_sparse_graph_needs_fewer_rows_than_variables():
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(10, 60)).cumsum(axis=1))
    net = GaussianNetwork.estimate(nx.path_graph(60, nx.DiGraph), rows)
    assert np.allclose(np.diag(net.covariance()), rows.var(ddof=0))


ROWS, COLLIDER = CHAIN.sample(9, random_state=0), nx.DiGraph(["ac", "bc"])
REFUSALS = {
    "no cycle": lambda: GaussianNetwork({("a", "b"): 1, ("b", "a"): 1}, {"a": 1, "b": 1}),
    "be positive": lambda: GaussianNetwork({}, {"a": 0}),
    "unknown variable: 'z'": lambda: GaussianNetwork({("a", "z"): 1}, {"a": 1}),
    "unknown variable: 'y'": lambda: GaussianNetwork({}, {"a": 1}, {"y": 2}),
    "a pair": lambda: GaussianNetwork({"a": 1}, {"a": 1}),
    "repeats a label": lambda: GaussianNetwork({}, pd.Series([1, 2], ["a", "a"])),
    "at most 3,000": lambda: GaussianNetwork({}, dict.fromkeys(range(3001), 1)),
    "overflow": lambda: GaussianNetwork({(n, n + 1): 1e9 for n in range(40)}, dict.fromkeys(range(41), 1)),
    "none in the evidence": lambda: CHAIN.posterior("a", {"a": 1}),
    "be finite": lambda: CHAIN.posterior("a", {"b": np.nan}),
    "unknown column: 'c'": lambda: CHAIN.log_probabilities(ROWS[["a", "b"]]),
    "two columns": lambda: CHAIN.log_probabilities(ROWS[list("abcc")]),
    "'c' is an exact function": lambda: GaussianNetwork.estimate(COLLIDER, ROWS[:3]),
    "collinear": lambda: GaussianNetwork.estimate(COLLIDER, ROWS.assign(b=2 * ROWS.a)),
    "'b' is constant": lambda: GaussianNetwork.estimate(COLLIDER, ROWS.assign(b=0.1)),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals(message):
    with pytest.raises(ValueError, match=message):
        REFUSALS[message]()


@pytest.mark.parametrize(("n", "w"), [(60, 2), (400, 1.1)])
def test_variances_that_grow_along_a_chain_lose_no_digits(n, w):
    chain = GaussianNetwork({(i, i + 1): w for i in range(n)}, dict.fromkeys(range(n + 1), 1))
    far = sum(w ** (2 * i) for i in range(n + 1))
    for asked, evidence, mean, variance in [
        (0, {}, 0, 1),
        (1, {0: 1}, w, 1),
        (n, {}, 0, far),
        (n, {0: 1}, w**n, far - w ** (2 * n)),
        (0, {n: float(w**n)}, w ** (2 * n) / far, 1 - w ** (2 * n) / far),
    ]:
        found = chain.posterior(asked, evidence)
        assert np.ravel(found.mean()) == pytest.approx([mean], rel=1e-9)
        assert np.ravel(found.covariance()) == pytest.approx([variance], rel=1e-9)


@pytest.mark.parametrize(("n", "w", "first"), [(59, 2, 1), (399, 1.1, 100), (699, 1.05, 100)])
def test_a_mean_that_grows_along_a_chain_does_not_swamp_the_evidence(n, w, first):
    chain = GaussianNetwork({(i, i + 1): w for i in range(n)}, dict.fromkeys(range(n + 1), 1), {0: first})
    assert np.ravel(chain.posterior(n, {n - 1: 3}).mean()) == pytest.approx([3 * w])
    between = chain.posterior(n - 1, {n - 2: 1, n: 2})
    assert np.ravel(between.mean()) == pytest.approx([3 * w / (1 + w**2)])


@pytest.mark.parametrize(("offset", "kind"), [(1.7e9, "float64"), (273.15, "float32")])
def test_parents_that_differ_only_by_rounding_are_collinear(offset, kind):
    t, noise = np.random.default_rng(0).uniform(0, 60, (2, 2000))
    rows = pd.DataFrame({"a": t, "b": t + offset, "y": 2 * t + noise}, dtype=kind)
    with pytest.raises(ValueError, match="collinear"):
        GaussianNetwork.estimate(nx.DiGraph(["ay", "by"]), rows)
    assert GaussianNetwork.estimate(nx.DiGraph(["by"]), rows).weights["b", "y"] == pytest.approx(2, abs=0.1)
