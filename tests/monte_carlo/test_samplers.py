"""Both samplers against closed forms, and against quadrature on the eight schools."""

import itertools
import math

import autograd.numpy as anp
import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

from pgmcourse.datasets import load_eight_schools
from pgmcourse.monte_carlo import Run, hamiltonian, metropolis_hastings
from pgmcourse.monte_carlo._missed import missed_mode
from pgmcourse.monte_carlo.chains import State
from pgmcourse.monte_carlo.hmc import hamiltonian_step
from pgmcourse.networks import TooLarge, UnreliableEstimate

Y, SIGMA = load_eight_schools().to_numpy().T
both = pytest.mark.parametrize("sampler", [metropolis_hastings, hamiltonian])


def sample(sampler, log_p, gradient, start, draws=500):
    """A gradient by hand, since autograd would take ten times as long."""
    options = {"gradient": gradient} if sampler is hamiltonian else {}
    return sampler(log_p, start, draws, random_state=0, **options)


def standard(x):
    return -(x @ x) / 2


@both
@pytest.mark.parametrize(
    ("mean", "root"),
    [
        ([1e-8, 5e9, 1e9], np.diag([1e-9, 1e9, 1])),
        ([1e3, -1e3], [[1e6, 0], [1e6, 1]]),
        ([1, -2, 3], [[1, 0, 0], [-2, 0.5, 0], [1, 3, 0.2]]),
    ],
    ids=["units and an offset", "a ridge", "correlated"],
)
def test_a_gaussian_of_any_shape(sampler, mean, root):
    W = np.linalg.inv(root)
    run = sample(sampler, lambda x: standard(W @ (x - mean)), lambda x: W.T @ W.dot(mean - x), [0] * len(W))
    assert (abs(run.mean() - mean) < 4 * run.standard_error()).all()
    assert np.cov(W @ (np.vstack(run.draws) - mean).T) == pytest.approx(np.eye(len(W)), abs=0.2)


@both
@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_an_unknown_mean_and_variance_give_students_t(sampler, unit, offset):
    data = offset + unit * np.random.default_rng(0).normal(size=20)

    def log_p(x):
        return -20 * x[1] + standard((data - x[0]) * np.exp(-x[1]))

    def gradient(x):
        z = (data - x[0]) * np.exp(-x[1])
        return [z.sum() * np.exp(-x[1]), z @ z - 20]

    found = sample(sampler, log_p, gradient, [0, 0]).quantile([0.1, 0.5, 0.9])[:, 0]
    assert stats.t(19, data.mean(), stats.sem(data)).cdf(found) == pytest.approx([0.1, 0.5, 0.9], abs=0.06)


@both
@pytest.mark.parametrize("shape", [1, 2, 5])
def test_a_support_with_an_edge(sampler, shape):
    def log_p(x):  # NaN below 0
        return (shape - 1) * np.log(x[0]) - x[0]

    run = sample(sampler, log_p, lambda x: (shape - 1) / x - 1, 1.0, draws=1500)
    assert run.draws.min() > 0
    assert abs(run.mean()[0] - shape) < 4 * run.standard_error()[0]


@both
def test_eight_schools_agree_with_quadrature(sampler):
    def log_p(x):
        return x[1] + standard(x[2:]) + standard((Y - x[0] - np.exp(x[1]) * x[2:]) / SIGMA)

    def gradient(x):
        tau = np.exp(x[1])
        r = (Y - x[0] - tau * x[2:]) / SIGMA**2
        return np.concatenate([[r.sum(), 1 + tau * r @ x[2:]], tau * r - x[2:]])

    def wanted(x):
        return [x[0], np.exp(x[1]), x[0] + np.exp(x[1]) * x[2]]

    mu, tau = np.meshgrid(np.arange(-80, 100), np.arange(0.1, 120, 0.2))
    weight = stats.norm.pdf(Y, mu[..., None], np.hypot(SIGMA, tau[..., None])).prod(axis=-1)
    theta = mu + (Y[0] - mu) * tau**2 / (tau**2 + SIGMA[0] ** 2)
    exact = [np.average(each, weights=weight) for each in (mu, tau, theta)]
    run = sample(sampler, log_p, gradient, np.zeros(10), draws=700)
    assert (abs(run.mean(wanted) - exact) < 4 * run.standard_error(wanted)).all()


def test_autograd_gives_the_same_draws_as_a_gradient_by_hand():
    def log_p(x):
        return -anp.sum(anp.sqrt(1 + x**2)) if x[0] > -1 else -np.inf

    by_hand = hamiltonian(log_p, [0, 0], 4, gradient=lambda x: -x / np.sqrt(1 + x**2), random_state=0)
    assert hamiltonian(log_p, [0, 0], 4, random_state=0).draws == pytest.approx(by_hand.draws, abs=1e-3)


def test_a_coarse_hamiltonian_step_still_keeps_the_target():
    """Without the acceptance test, this step would double the variance."""
    rng, axes = np.random.default_rng(0), np.array([[1.5, 0], [0.3, 0.7]])
    states = [
        hamiltonian_step(State(x, standard(x)), lambda x: (standard(x), -x), axes, 1.1, 2, rng)
        for x in rng.normal(size=(4000, 2))
    ]
    assert 0.3 < np.mean([state.acceptance for state in states]) < 0.8
    assert np.cov([state.x for state in states], rowvar=False) == pytest.approx(np.eye(2), abs=0.08)


def test_a_proposal_of_ones_own_is_corrected():
    def rescale(x, rng):
        step = rng.normal()
        return x * np.exp(step), step

    run = metropolis_hastings(lambda x: 2 * np.log(x[0]) - x[0], [1], 500, propose=rescale, random_state=0)
    assert run.mean()[0] == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize("start", [3, 600])
def test_a_proposal_may_keep_to_the_integers(start):
    def log_p(x):
        return x[0] * np.log(4) - math.lgamma(x[0] + 1) if x[0] >= 0 else -np.inf

    run = metropolis_hastings(
        log_p, [start], propose=lambda x, rng: (x + 2 * rng.integers(2) - 1, 0), random_state=0
    )
    assert run.mean(lambda x: x[0] == 4) == pytest.approx(stats.poisson.pmf(4, 4), abs=0.03)


@pytest.mark.parametrize(("faces", "moves"), [(6, [-1, 1]), (4, [1]), (6, [1, 4])], ids=["2", "4", "3"])
def test_a_chain_with_a_period_shows_all_its_states(faces, moves):
    def turn(x, rng):  # the target is flat, so every move is accepted
        return (x + moves[rng.integers(len(moves))]) % faces, 0

    run = metropolis_hastings(lambda x: 0.0, [0], propose=turn, random_state=0)
    assert run.mean(lambda x: x[0] == np.arange(faces)) == pytest.approx([1 / faces] * faces, abs=0.04)


def test_a_coordinate_that_is_all_but_certain_is_no_failure_to_mix():
    def run(start, odds):
        def flip(x, rng):
            return abs(x - (np.arange(3) == rng.integers(3))), 0

        return metropolis_hastings(lambda x: x @ odds, start, propose=flip, random_state=0)

    assert run([0, 0, 0], [0, 1, 40]).mean() == pytest.approx([0.5, 1 / (1 + math.exp(-1)), 1], abs=0.04)
    for start, odds in [([0, 0, 1], [0, 1, 40]), ([0, 0, 0], [40, 40, 40])]:
        with pytest.raises(UnreliableEstimate, match="never moved"):
            run(start, odds).mean()


def test_a_proposal_may_keep_to_a_simplex_or_to_one_sign():
    def transfer(x, rng):
        step = rng.normal(0, 0.2, 3)
        return x + step - step.mean(), 0

    def rescale(x, rng):
        return x * np.exp(step := rng.normal()), step

    run = metropolis_hastings(
        lambda x: np.log(x) @ [1, 2, 4], [0.3, 0.3, 0.4], 400, propose=transfer, random_state=0
    )
    assert run.mean() == pytest.approx([0.2, 0.3, 0.5], abs=0.02)
    run = metropolis_hastings(standard, [1], propose=rescale, random_state=0)
    assert run.mean()[0] == pytest.approx(stats.halfnorm.mean(), abs=0.06)


def test_a_mode_that_ones_own_proposal_leaves_for_good_is_refused():
    calls = itertools.count()

    def propose(x, rng):  # one jump, late in the warm-up
        return (np.abs(x) if 600 < next(calls) < 800 else x + rng.normal(0, 2)), 0

    run = metropolis_hastings(
        lambda x: standard(abs(x) - 50), [[50], [-50]], 500, propose=propose, n_chains=2, random_state=0
    )
    with pytest.raises(UnreliableEstimate, match=r"found a mode near \[-"):
        run.mean()


@both
@pytest.mark.parametrize(("gap", "start"), [(8, [8, 8]), (1000, [[1000, 1000], [-1000, -1000]])])
def test_two_modes_are_refused(sampler, gap, start):
    def log_p(x):
        return np.logaddexp(standard(x - gap), standard(x + gap))

    run = sample(sampler, log_p, lambda x: gap * np.tanh(gap * x.sum()) - x, start, draws=200)
    for estimate in (run.mean, run.standard_error, lambda: run.quantile(0.5)):
        with pytest.raises(UnreliableEstimate, match="did not mix: R-hat"):
            estimate()
    assert run.diagnostics().r_hat.min() > 2
    assert np.ptp(run.draws) > 2 * gap


def spike_and_slab(width, centre=5, weight=1.0):
    return lambda x: np.logaddexp(standard((x - centre) / width) + np.log(weight / width), standard(x))


def test_chains_that_all_fall_into_one_mode_are_refused():
    refusals = ""
    for seed in range(4):
        run = metropolis_hastings(spike_and_slab(0.1), [[5], [0]], 400, n_chains=2, random_state=seed)
        try:
            assert run.mean()[0] == pytest.approx(2.5, abs=0.7)
        except UnreliableEstimate as refusal:
            refusals += str(refusal)
    assert "found a mode near" in refusals


@pytest.mark.parametrize(("width", "centre"), [(0.01, 5), (1e-5, 0.5)], ids=["beside", "within"])
@pytest.mark.parametrize("in_spike", [0, 500, 1000])
def test_a_mode_is_missed_unless_it_has_its_share_of_the_draws(width, centre, in_spike):
    log_p, rng = spike_and_slab(width, centre), np.random.default_rng(0)
    x = np.append(rng.normal(centre, width, in_spike), rng.normal(size=1000 - in_spike))[:, None]
    draws = np.column_stack([x, list(map(log_p, x))])
    found = missed_mode(log_p, np.array([[centre], [0.0]]), np.eye(1), draws, rng)
    if in_spike == 500:
        assert found is None
    else:
        assert (abs(found[0] - centre) < 3 * width) == (in_spike == 0)


def test_a_start_in_a_mode_of_little_mass_is_no_reason_to_refuse():
    log_p = spike_and_slab(1e-3, weight=1e-4)
    assert metropolis_hastings(log_p, [[5], [0]], 400, random_state=0).mean()[0] == pytest.approx(0, abs=0.15)


@pytest.mark.parametrize(("rows", "n_chains", "chains"), [(2, 4, 4), (2, 7, 7), (5, 4, 5)])
def test_the_chains_take_the_starts_in_turn(rows, n_chains, chains):
    starts = np.arange(rows)[:, None]
    run = metropolis_hastings(standard, starts, 4, propose=lambda x, rng: (x, 0), n_chains=n_chains)
    assert run.draws[:, 0, 0].tolist() == [c % rows for c in range(chains)]


def test_a_refusal_names_the_edge_of_the_support():
    run = sample(hamiltonian, lambda x: -x[0] if x[0] > 0 else -np.inf, lambda x: [-1], [1], draws=150)
    with pytest.raises(UnreliableEstimate, match=r"edge of the support.*logarithm"):
        run.mean()


def test_a_funnel_diverges_and_is_refused():
    def log_p(x):
        return -(x[0] ** 2) / 18 - x[0] / 2 - x[1] ** 2 * np.exp(-x[0]) / 2

    def gradient(x):
        return [-x[0] / 9 - 0.5 + x[1] ** 2 * np.exp(-x[0]) / 2, -x[1] * np.exp(-x[0])]

    run = sample(hamiltonian, log_p, gradient, [0, 0])
    with pytest.raises(UnreliableEstimate, match="diverged"):
        run.mean()
    assert np.median(run.draws[run.divergent, 0]) < np.median(run.draws[..., 0])


def run_of(draws, labels=None):
    return Run(draws, 1.0, np.zeros(draws.shape[:2], bool), labels)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x: x * np.array([1, 1, 1, 0.01])[:, None, None], "the spread of coordinate 0"),
        (lambda x: x[:, :40], "effective size|R-hat"),
        (lambda x: 0 * x, "never moved"),
    ],
)
def test_other_signs_of_poor_mixing(change, message):
    with pytest.raises(UnreliableEstimate, match=message):
        run_of(change(np.random.default_rng(0).normal(size=(4, 500, 1)))).mean()


def test_the_standard_error_is_that_of_an_autoregression():
    draws = signal.lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=(4, 10_000, 1)), axis=1)
    assert run_of(draws).standard_error()[0] == pytest.approx(1 / 0.2 / math.sqrt(draws.size), rel=0.1)


def test_labels_and_shapes():
    run = metropolis_hastings(standard, pd.Series({"b": 0, "a": 1}), 400, n_chains=3, random_state=0)
    assert run.draws.shape == (3, 400, 2)
    assert list(run.mean().index) == list(run.diagnostics().index) == ["b", "a"]
    assert run.quantile([0.1, 0.9]).loc[0.9, "a"] == np.quantile(run.draws[..., 1], 0.9)
    assert run.quantile([0.1, 0.5, 0.9], sum).shape == (3,)
    assert run.quantile([0.1, 0.5, 0.9], abs).shape == (3, 2)
    assert run.mean(sum) == pytest.approx(run.mean().sum())


def test_a_seed_repeats_and_log_p_may_change_its_argument():
    def careless(x):
        x *= 2
        return standard(x)

    first, second = (
        metropolis_hastings(f, [0], 10, random_state=1) for f in (careless, lambda x: standard(2 * x))
    )
    assert np.array_equal(first.draws, second.draws)


@pytest.mark.parametrize(
    "log_p",
    [
        lambda x: stats.norm.logpdf(x).sum(),
        lambda x: -math.cosh(x[0]) - math.cosh(x[1]),
        lambda x: -np.sum(np.asarray(x, float) ** 2),
        lambda x: -np.sum(np.cosh(np.array([x[0], x[1]]))),
        lambda x: -(np.linalg.norm(x) ** 2),
        lambda x: -np.dot(x, x),
        lambda x: -np.sum(np.logaddexp(x, -x)),
        lambda x: -((pd.Series([0.0, 0.0]) - x) ** 2).sum(),
    ],
)
def test_plain_numpy_works_or_says_what_to_change(log_p):
    """Which of the two depends on the version of autograd."""
    try:
        run = hamiltonian(log_p, [0.5, 0.5], 20, n_chains=2, random_state=0)
    except ValueError as error:
        assert "import autograd.numpy as np" in str(error)
    else:
        assert run.acceptance > 0.7


@both
@pytest.mark.parametrize(
    ("log_p", "start", "options", "message"),
    [
        (standard, [np.nan], {}, "start must be finite"),
        (standard, [], {}, "start is empty"),
        (standard, np.zeros(1001), {}, "limit"),
        (standard, [0], {"draws": 0}, "draws must be"),
        (standard, [0], {"n_chains": 1}, "n_chains must be"),
        (lambda x: -(x**2), [0, 0], {}, "one number"),
        (lambda x: None, [0], {}, "one number"),
        (lambda x: anp.log(x[0]), [-1], {}, "not finite at the start"),
        (lambda x: x @ x, [1], {}, "Check its sign"),
        (lambda x: anp.logaddexp(-(x[0] ** 2) / 2, -20), [0], {}, "does not fall off along coordinate 0"),
        (lambda x: -(x[0] ** 2), [0, 0], {}, "does not fall off along coordinate 1"),
    ],
)
def test_bad_input(sampler, log_p, start, options, message):
    with pytest.raises(ValueError, match=message):
        sampler(log_p, start, random_state=0, **options)


def test_bad_gradients_proposals_and_sizes():
    with pytest.raises(ValueError, match="does not match"):
        hamiltonian(standard, [0, 0], gradient=lambda x: x, random_state=0)
    with pytest.raises(ValueError, match=r"must return shape \(2,\)"):
        hamiltonian(standard, [0, 0], gradient=lambda x: 1.0)
    with pytest.raises(ValueError, match="must return a pair"):
        metropolis_hastings(standard, [0, 0], propose=lambda x, rng: x + 1)
    with pytest.raises(ValueError, match="propose gave nan"):
        metropolis_hastings(standard, [0], propose=lambda x, rng: (x + 1, np.nan))
    with pytest.raises(ValueError, match=r"^log_p failed at x = \[-.*return -np\.inf$"):
        metropolis_hastings(lambda x: math.log(x[0]) - x[0], [1])
    with pytest.raises(TooLarge):
        metropolis_hastings(standard, [0], draws=10**10)
