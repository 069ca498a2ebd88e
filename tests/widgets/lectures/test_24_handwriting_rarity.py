"""The captions of lecture 24's widgets give values that are known by other means, and that it quotes."""

import re
from functools import reduce

import numpy as np
import pytest
from widgets.reading import numbers

from pgmcourse.datasets import load_th_network
from pgmcourse.networks import enumerate_joint
from pgmcourse.widgets import compose_a_style, match_in_a_room, weight_of_a_match


@pytest.fixture(scope="module")
def rooms():
    return match_in_a_room()


@pytest.fixture(scope="module")
def case():
    return weight_of_a_match()


def test_a_style_is_a_product_of_six_entries():
    explorer = compose_a_style()
    rest = 0.8 * 0.72 * 0.66 * 0.13
    assert numbers(explorer) == [round(1 / (rest * 0.74 * 0.37)), 10] == [74, 10]
    assert numbers(explorer, T="tented")[0] == round(1 / (rest * 0.02 * 0.08), -2) == 12_600


def test_the_notes_style_is_halfway_down_the_ranking():
    odd = {"R": "shorter", "L": "both curved", "A": "rounded", "C": "upper", "B": "even", "T": "tented"}
    one_in, rank = numbers(compose_a_style(), **odd)
    assert one_in == 84_700
    assert rank / 4800 == pytest.approx(0.5, abs=0.02)


def test_equal_styles_are_the_birthday_problem(rooms):
    odds, _, formula, simulated = numbers(rooms, population="all styles equal", n=80)[1:]
    assert odds == 4800
    assert [formula, simulated] == pytest.approx([1 - np.prod(1 - np.arange(80) / 4800)] * 2, abs=0.025)


def test_the_formula_is_too_high_when_one_style_is_common(rooms):
    def all_differ(n):
        return np.prod(0.95 * (1 - np.arange(n) / 4799))

    formula, simulated = numbers(rooms, population="one style has 5%", n=40)[-2:]
    assert simulated == pytest.approx(1 - all_differ(40) - 40 * 0.05 * all_differ(39), abs=0.025)
    assert [formula, simulated] == [0.88, 0.66]


def test_the_formula_is_a_little_high_for_th(rooms):
    formula, simulated = numbers(rooms, population='the "th" network', n=25)[-2:]
    assert 0.01 < formula - simulated < 0.05


@pytest.mark.parametrize(
    ("epsilon", "sample", "written", "quoted"),
    [
        (0, "the same", (0, 3, 0, 0, 2, 0), 84_700),
        (0, "another arch", (0, 3, 1, 0, 2, 0), 0),
        (0.05, "the same", (0, 3, 0, 0, 2, 0), 12_800),
        (0.05, "another arch", (0, 3, 1, 0, 2, 0), 545),
    ],
)
def test_the_ratio_is_a_sum_over_habits(case, epsilon, sample, written, quoted):
    p = enumerate_joint(load_th_network()).values

    def given_each_habit(style):
        rows = [
            np.where(np.arange(K) == k, 1 - epsilon, epsilon / (K - 1))
            for K, k in zip(p.shape, style, strict=True)
        ]
        return reduce(np.multiply.outer, rows)

    x, y = given_each_habit((0, 3, 0, 0, 2, 0)), given_each_habit(written)
    exact = np.sum(p * x * y) / (np.sum(p * x) * np.sum(p * y))
    ratio, town, posterior = numbers(case, epsilon=epsilon, sample=sample)
    assert ratio == pytest.approx(exact, rel=0.005)
    assert ratio == quoted
    assert posterior == pytest.approx(exact / (exact + town), abs=0.0005)


def test_a_tiny_posterior_is_told_from_a_true_zero(case):
    case.set(epsilon=0, sample="a common style")
    assert case.caption.endswith("the posterior is 0.000.")
    case.set(epsilon=0.01)
    assert re.search(r"the posterior is <0\.001 \(1 in \d{1,3}(,\d{3}){2,}\)\.$", case.caption)
