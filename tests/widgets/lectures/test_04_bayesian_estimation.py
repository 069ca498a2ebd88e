"""The widgets of lecture 04 report values that can be worked out by hand."""

import re

import numpy as np
import pytest

from pgmcourse.datasets import load_speeches
from pgmcourse.text import count_words
from pgmcourse.widgets import beta_updating, dirichlet_draws, smoothing_strength


def test_one_click_gives_a_ramp():
    explorer = beta_updating([1, 0, 0])
    assert next(iter(explorer.controls)) == "views"
    explorer.set(views=1)
    # The distribution function of Beta(2, 1) is θ², so the ends are √0.025 and √0.975.
    assert "Beta(2, 1), with mean 0.67" in explorer.caption
    assert "from 0.16 to 0.99" in explorer.caption
    explorer.set(views=3, a=2, b=5)
    assert "Beta(3, 7), with mean 0.30" in explorer.caption


def test_the_lectures_interval_halves_between_30_and_120_views():
    explorer = beta_updating(np.random.default_rng(0).random(140) < 0.3)
    assert "width 0.31" in explorer.caption
    explorer.set(views=120)
    assert "width 0.16" in explorer.caption


@pytest.mark.parametrize("clicks", [[0] * 20, [1, 0, 0] * 10])
def test_no_density_leaves_the_axes(clicks):
    explorer = beta_updating(clicks)
    ax = explorer.figure.axes[0]
    for setting in explorer.settings():
        explorer.set(**setting)
        assert max(line.get_ydata().max() for line in ax.lines) < ax.get_ylim()[1]


def test_clicks_must_be_zeros_and_ones():
    with pytest.raises(ValueError, match="clicks must hold only 0 and 1"):
        beta_updating([0, 2])


def test_a_flat_dirichlet_adds_one():
    explorer = dirichlet_draws()
    explorer.set(strength=3, words=4)
    assert "α = (1, 1, 1), counts (3, 1, 0), posterior mean (0.57, 0.29, 0.14)" in explorer.caption


def test_the_dots_have_the_spread_of_the_dirichlet():
    explorer = dirichlet_draws()
    explorer.set(strength=5, mean="leans to war")
    war = explorer.figure.axes[0].lines[0].get_ydata() / (np.sqrt(3) / 2)
    assert war.mean() == pytest.approx(0.6, abs=0.03)
    assert war.std() == pytest.approx(np.sqrt(0.6 * 0.4 / 6), abs=0.02)


def test_perplexity_is_one_over_the_probability_of_the_only_held_out_word():
    explorer = smoothing_strength(train=[18, 0], held_out=[0, 4], background=[0.75, 0.25])
    explorer.set(strength=2)
    assert explorer.caption.startswith("Perplexity 20. Unseen words get 5.00%")
    explorer.set(mean="background")
    assert explorer.caption.startswith("Perplexity 40. Unseen words get 2.50%")


def test_unseen_words_get_about_their_share_in_the_lectures_valleys_and_never_nothing():
    speeches = load_speeches()
    earlier = count_words(speeches.text[speeches.year < 2010])
    address = speeches.text[speeches.year == 2010]

    def with_other(counts):
        known = counts.reindex(earlier.index[earlier >= 2], fill_value=0)
        return np.append(known, counts.sum() - known.sum())

    train, held_out = (with_other(count_words(address.iloc[start::2])) for start in (0, 1))
    explorer = smoothing_strength(train, held_out, with_other(earlier) / earlier.sum())

    def percentages(**setting):
        explorer.set(**setting)
        return [float(number) for number in re.findall(r"([\d.]+)%", explorer.caption)]

    for mean, strength in (("uniform", 1000), ("background", 5000)):
        given, taken = percentages(mean=mean, strength=strength)
        assert given == pytest.approx(taken, abs=4)
        assert percentages(mean=mean, strength=1)[0] > 0


def test_a_background_with_a_zero_is_refused():
    with pytest.raises(ValueError, match="background must be positive"):
        smoothing_strength(train=[18, 0], held_out=[0, 4], background=[1, 0])
