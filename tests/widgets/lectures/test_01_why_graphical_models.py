"""The widgets of lecture 01 report values that are known by other means."""

import re

import numpy as np
import pytest
from sklearn.naive_bayes import CategoricalNB

from pgmcourse import datasets, plots, widgets


@pytest.mark.parametrize(("D", "N"), [(1, 100), (3, 1000), (5, 100_000), (6, 100_000), (8, 100)])
def test_histogram_is_as_empty_as_the_formula_says(D, N):
    explorer = widgets.emptying_histogram()
    explorer.set(D=D, N=N)
    points, empty, bins = (int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*", explorer.caption))
    assert (points, bins) == (N, 10**D)
    assert empty / bins == pytest.approx((1 - 1 / bins) ** N, abs=0.03)


@pytest.mark.parametrize(
    ("m", "K", "arrows", "count"),
    [
        (0, 10, 0, 1089),
        (3, 10, 30, 819_999),
        (4, 10, 38, 7_299_999),
        (11, 10, 66, 10**13 - 1),
        (11, 2, 66, 10 * 2**12 - 1),
    ],
)
def test_parameters_run_from_naive_bayes_to_the_full_table(m, K, arrows, count):
    explorer = widgets.price_of_parents()
    explorer.set(m=m, K=K)
    assert explorer.caption == f"{arrows} arrows between cells: {count:,} free parameters."


@pytest.mark.parametrize("uncovered", [1, 5, 12])
def test_evidence_matches_scikit_learn_on_the_uncovered_cells(uncovered):
    images, labels = datasets.load_digits()
    cells = datasets.digit_cells(images)
    model = CategoricalNB(min_categories=10).fit(cells, labels)
    prior, theta = np.exp(model.class_log_prior_), np.exp(np.stack(model.feature_log_prob_, axis=1))
    explorer = widgets.evidence_cell_by_cell(prior, theta, images[:9], labels[:9])
    explorer.set(uncovered=uncovered, number=6)
    [expected] = model.fit(cells[:, :uncovered], labels).predict_proba(cells[[5], :uncovered])
    assert f"class {expected.argmax()} leads with probability {expected.max():.2f}." in explorer.caption
    assert explorer.caption.endswith("The true class is 5.")


def test_evidence_tells_the_lectures_story_of_the_eight_and_the_four():
    images, labels = datasets.load_digits()
    train, test = np.split(np.random.default_rng(0).permutation(len(labels)), [1200])
    model = CategoricalNB(min_categories=10).fit(datasets.digit_cells(images[train]), labels[train])
    prior, theta = np.exp(model.class_log_prior_), np.exp(np.stack(model.feature_log_prob_, axis=1))
    explorer = widgets.evidence_cell_by_cell(prior, theta, images[test[:30]], labels[test[:30]], first=3)
    for uncovered, leader in zip(range(3, 13), [8, 3, 3, 3, 8, 3, 8, 8, 8, 8], strict=True):
        explorer.set(uncovered=uncovered)
        assert f"class {leader} leads" in explorer.caption
        assert explorer.caption.endswith("The true class is 8.")
    explorer.set(number=1)
    assert explorer.caption.endswith("class 1 leads with probability 0.84. The true class is 4.")


def test_evidence_refuses_arguments_that_do_not_match():
    images = np.zeros((2, 8, 8))
    with pytest.raises(ValueError, match=r"theta must have shape \(2, 12, K\)"):
        widgets.evidence_cell_by_cell([0.5, 0.5], np.full((3, 12, 2), 0.5), images, [0, 1])
    with pytest.raises(ValueError, match="2 images, but 1 labels"):
        widgets.evidence_cell_by_cell([0.5, 0.5], np.full((2, 12, 2), 0.5), images, [0])


def test_digit_row_centres_each_picture_on_its_number():
    _, ax = widgets.subplots()
    plots.digit_row(ax, np.zeros((3, 4, 2)))
    assert [np.mean(image.get_extent()[:2]) for image in ax.images] == pytest.approx([0, 1, 2])
