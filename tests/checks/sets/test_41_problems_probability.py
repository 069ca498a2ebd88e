"""The keys and model answers of set 41 against simulation, exact fractions and SciPy."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy import stats
from support import tasks_in

from pgmcourse import datasets
from pgmcourse.checks import CheckFailed, check
from pgmcourse.probability import conditional_mutual_information, mutual_information

tasks = tasks_in("41_problems_probability")


def test_the_hosts_table_matches_simulated_nights():
    prior, liking, picked, forgets = tasks.host_joint.cases()[3].values()
    rng, nights = np.random.default_rng(0), 100_000
    car, forgot = rng.choice(4, nights, p=prior), rng.random(nights) < forgets
    opened, undecided = np.zeros(nights, int), np.ones(nights, bool)
    while undecided.any():  # he thinks of a door, and thinks again if he may not open it
        opened[undecided] = rng.choice(4, undecided.sum(), p=liking / liking.sum())
        undecided = (opened == picked) | ((opened == car) & ~forgot)
    shares = np.bincount(4 * car + opened, minlength=16).reshape(4, 4) / nights
    assert tasks.host_joint.solution(prior, liking, picked, forgets) == pytest.approx(shares, abs=0.005)


@pytest.mark.parametrize(("forgets", "switching_wins"), [(0, 2 / 3), (1, 1 / 2)])
def test_switching_depends_on_the_hosts_memory(forgets, switching_wins):
    column = tasks.host_joint.solution(np.full(3, 1 / 3), np.ones(3), 0, forgets)[:, 1]
    assert column[2] / (column[0] + column[2]) == pytest.approx(switching_wins)


def test_any_share_of_operations_that_the_letter_allows_passes():
    def with_share(berg):
        def answer(rates, overall):
            mix = np.array([np.linalg.solve([rates[s], [1, 1]], [overall[s], 1]) for s in (0, 1)])
            return np.einsum("s,sc,osc->sco", [1 - berg, berg], mix, [1 - rates, rates])

        return answer

    for berg in (0.1, 0.2, 1 / 3):
        check("41.two_surgeons", with_share(berg))
    for berg in (0.05, 0.4):
        with pytest.raises(CheckFailed):
            check("41.two_surgeons", with_share(berg))
    patients = tasks.two_surgeons.solution(**tasks.two_surgeons.cases()[0]).sum(axis=2)
    assert patients[:, 1] / patients.sum(axis=1) == pytest.approx([0.8, 0.1])


def test_the_chance_of_a_record_in_exact_fractions():
    for case in tasks.taxi_record.cases():
        seen, top = case["seen"].tolist(), int(case["seen"].max())
        fleets = [
            (n, Fraction(p)) for n, p in zip(case["sizes"].tolist(), case["prior"], strict=True) if n >= top
        ]
        weights = {n: p * Fraction(top, n) ** len(seen) for n, p in fleets}
        record = sum(float(weight * (n - top) / n) for n, weight in weights.items())
        assert tasks.taxi_record.solution(**case) == pytest.approx(record / sum(map(float, weights.values())))


def test_the_forecast_is_scipys_and_keeps_the_contract_that_the_draft_breaks():
    def beta_binomial(a, b, clicks, views, future):
        return stats.betabinom.pmf(np.arange(future + 1), future, a + clicks, b + views - clicks)

    check("41.click_forecast", beta_binomial)
    audit, draft = map(tasks.click_forecast.notebook.load, ["audit", "forecast_draft"])
    assert audit(draft, 1000)["inside the range"] < 0.4
    assert audit(tasks.click_forecast.solution, 1000)["inside the range"] == pytest.approx(0.9, abs=0.02)


def test_the_fair_lead_compares_the_probabilities_of_one_event():
    def by_intervals(train, test):
        logarithmic = stats.lognorm(np.log(train).std(), scale=stats.gmean(train))
        plain = stats.norm(train.mean(), train.std())
        first, second = (each.sf(test * 0.99999) - each.sf(test * 1.00001) for each in (logarithmic, plain))
        return np.log(first / second).mean()

    waits = datasets.load_old_faithful().to_numpy(float)[:, 1]
    lead = by_intervals(waits[::2], waits[1::2])
    for unit in (1, 60, 1 / 1440):
        assert tasks.fair_lead.solution(unit * waits[::2], unit * waits[1::2]) == pytest.approx(
            lead, abs=1e-6
        )


def test_the_eight_claims_on_every_small_table_and_prior():
    def independent(joint):
        return conditional_mutual_information(joint if joint.ndim == 3 else joint[..., None]) < 1e-12

    holds = dict.fromkeys("abcde", True)
    for cells in list(product([0, 1], repeat=8))[1:]:
        p = np.reshape(cells, (2, 2, 2)) / sum(cells)
        xy, xz, yz = p.sum(axis=2), p.sum(axis=1), p.sum(axis=0)
        holds["a"] &= not (independent(xy) and independent(yz)) or independent(xz)
        holds["b"] &= not (independent(p) and independent(xz)) or independent(xy)
        holds["c"] &= not (independent(p) and independent(p.swapaxes(1, 2))) or independent(xy)
        holds["d"] &= abs(xy[1, 1] - xy[1].sum() * xy[:, 1].sum()) > 1e-12 or independent(xy)
        holds["e"] &= (
            mutual_information(p.reshape(2, 4)) <= mutual_information(xy) + mutual_information(xz) + 1e-9
        )
    holds["f"] = stats.beta.var(2, 10) < stats.beta.var(1, 10)
    grid = np.linspace(-10, 20, 3001)
    posterior = stats.norm.pdf(grid) * stats.norm.pdf(15, grid)
    holds["g"] = np.cov(grid, aweights=posterior, ddof=0) < 1
    squares = np.linspace(0, 1, 401)
    holds["h"] = np.isclose(squares[stats.binom.pmf(3, 20, np.sqrt(squares)).argmax()], 0.15**2)
    assert [claim for claim in holds if holds[claim]] == tasks.true_of_probability.solution


def test_a_lopsided_refutation_of_the_prosecutor_passes():
    def lopsided(prior, alone):
        mud, ticket = np.array([0.1, 0.2]) * prior
        innocent = (1 - alone) / alone * np.array([[0, ticket - mud / 2], [mud / 2, mud / 2]])
        innocent[0, 0] = 1 - prior - innocent.sum()
        return [innocent, [[0.7 * prior, ticket], [mud, 0]]]

    check("41.two_clues", lopsided)


def test_a_report_splits_the_scans_information_in_two():
    rng = np.random.default_rng(0)
    joint = rng.dirichlet(np.ones(12)).reshape(3, 4, 1) * rng.dirichlet(np.ones(2), 4)
    parts = mutual_information(joint.sum(axis=1)) + conditional_mutual_information(joint)
    assert mutual_information(joint.sum(axis=2)) == pytest.approx(parts)


def test_peeking_adopts_an_ordinary_advertisement_less_than_once_in_twenty():
    running = np.ones(1)  # the chance of each number of clicks, with the trial still going
    for views in range(1, 2001):
        running, clicks = np.convolve(running, [0.5, 0.5]), np.arange(views + 1)
        running[clicks * np.log(1.2) + (views - clicks) * np.log(0.8) >= np.log(20)] = 0
    assert 0.04 < 1 - running.sum() <= 0.05


def test_a_fit_flatters_itself_on_average_but_not_always():
    heads = np.arange(4)
    fitted = np.clip(heads / 3, 0.05, 0.95)  # a family without certainties keeps the scores finite
    own, fresh = (rate * np.log(fitted) + (1 - rate) * np.log(1 - fitted) for rate in (heads / 3, 0.9))
    assert (own[2], fresh[2]) == pytest.approx((-0.64, -0.47), abs=0.005)
    assert stats.binom.pmf(heads, 3, 0.9) @ (own - fresh) > 0
