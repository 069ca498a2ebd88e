"""The captions of lecture 22's widgets give values that are known by other means, and that it quotes."""

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.metrics import ndcg_score
from widgets.reading import numbers

from pgmcourse.widgets import error_against_order, kernel_settings, reorder_results


def test_reordering_gives_the_quoted_ndcg_and_shares_out_ties():
    explorer = reorder_results()
    for scores, quoted in [
        ((9, 7, 5, 3, 1), 0.647),
        ((9, 10, 5, 3, 1), 0.922),
        ((9, 7, 5, 3, 6), 0.676),
        ((9, 7, 5, 3, 8), 0.620),
        ((5, 5, 5, 5, 5), 0.691),
    ]:
        dcg, ideal, ratio = numbers(explorer, **dict(zip("ABCDE", scores, strict=True)))
        assert ratio == quoted == round(ndcg_score([[0, 7, 1, 0, 3]], [scores]), 3)
        assert dcg / ideal == pytest.approx(ratio, abs=0.002)


@pytest.mark.parametrize(("h", "noise"), [(0.1, 0.5), (1.5, 0.5), (10, 0.2)])
def test_the_gaussian_process_agrees_with_scikit_learn(h, noise):
    x = np.array([[0.5, 1.2, 2.0, 2.6, 3.3, 4.0, 4.6, 8.2, 9.2]]).T
    y = np.array([0, 0, 1, 3, 2, 3, 2, 1, 0])
    fit = GaussianProcessRegressor(RBF(h), alpha=noise**2, optimizer=None).fit(x, y - y.mean())
    at, mean, std, evidence = numbers(kernel_settings(), length_scale=h, noise=noise)
    expected_mean, expected_std = fit.predict([[at]], return_std=True)
    assert [mean, std] == pytest.approx([y.mean() + expected_mean[0], expected_std[0]], abs=0.0051)
    assert evidence == pytest.approx(fit.log_marginal_likelihood(), abs=0.051)


def test_a_short_length_scale_leaves_the_prior_in_the_gap():
    assert numbers(kernel_settings(), length_scale=0.1)[1:3] == [1.33, 1.0]


def test_least_squares_reverses_both_queries_from_a_shift_of_two():
    explorer = error_against_order()
    assert numbers(explorer, shift=1.5)[1] == 1
    assert numbers(explorer, shift=2)[1] == 0.63
    assert numbers(explorer, shift=3) == [0.87, 0.63, 0.5, 2.31, 1.0]
    grades = [1, 2, 2, 3, 0, 0, 1, 1]
    residual = np.polyfit([0, 1, 2, 3, 3, 4, 5, 6], grades, 1, full=True)[1][0]
    assert round(residual / 8, 2) == 0.87
