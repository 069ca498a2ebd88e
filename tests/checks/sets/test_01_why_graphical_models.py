"""The solutions of set 01, against enumeration and other independent calculations."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from sklearn.naive_bayes import CategoricalNB
from support import ROOT, read, tasks_in

from pgmcourse import datasets
from pgmcourse.probability import condition, free_parameters, marginal

tasks = tasks_in("01_why_graphical_models")


def cases(task):
    return pytest.mark.parametrize("case", [tuple(case.values()) for case in task.cases(seed=0)])


@cases(tasks.ink_levels)
@pytest.mark.parametrize("number", [Fraction, float])
def test_ink_levels_match_loops_in_exact_and_in_floating_arithmetic(case, number):
    image, height, width, K = case
    corners = itertools.product(range(0, image.shape[0], height), range(0, image.shape[1], width))
    inks = [int(image[top : top + height, left : left + width].sum()) for top, left in corners]
    expected = [min(math.floor(number(ink) / (16 * height * width) * K), K - 1) for ink in inks]
    assert tasks.ink_levels.solution(*case).tolist() == expected


def test_ink_levels_give_the_lectures_cells():
    images = datasets.load_digits()[0][:50]
    found = [tasks.ink_levels.solution(image[:, 1:7], 2, 2, 10) for image in images]
    np.testing.assert_array_equal(found, datasets.digit_cells(images))


@cases(tasks.model_size)
def test_model_size_matches_the_library(case):
    states, parents = case
    tables = [free_parameters(K, [states[j] for j in parents[i]]) for i, K in enumerate(states)]
    assert tasks.model_size.solution(*case) == sum(tables)


def test_model_size_of_a_complete_graph_is_the_full_table():
    assert tasks.model_size.solution([3, 5, 2, 7], [list(range(i)) for i in range(4)]) == 3 * 5 * 2 * 7 - 1


@pytest.mark.parametrize("N", [0, 1, 4])
def test_empty_and_unseen_match_enumeration(N):
    p, expected = np.array([0.5, 0.0, 0.35, 0.15]), np.zeros(2)
    for points in itertools.product(range(len(p)), repeat=N):
        empty = np.array([b not in points for b in range(len(p))])
        expected += math.prod(p[b] for b in points) * np.array([empty.mean(), p[empty].sum()])
    np.testing.assert_allclose(tasks.empty_and_unseen.solution(p, N), expected)


@cases(tasks.read_with_gaps)
def test_read_with_gaps_matches_the_joint_table(case):
    prior, theta, x = case
    joint = np.array([share * math.prod(np.ix_(*rows)) for share, rows in zip(prior, theta, strict=True)])
    observed = {i + 1: level for i, level in enumerate(x) if level >= 0}
    np.testing.assert_allclose(tasks.read_with_gaps.solution(*case), marginal(condition(joint, observed), 0))


@cases(tasks.fit_chain)
def test_fit_chain_matches_scikit_learn_with_the_parent_as_class(case):
    X, K = case
    first, steps = tasks.fit_chain.solution(X, K)
    np.testing.assert_allclose(first, [(np.sum(X[:, 0] == k) + 1) / (len(X) + K) for k in range(K)])
    for i, step in enumerate(steps):
        model = CategoricalNB(min_categories=K).fit(X[:, [i + 1]], X[:, i])
        expected = np.full((K, K), 1 / K)
        expected[model.classes_] = np.exp(model.feature_log_prob_[0])
        np.testing.assert_allclose(step, expected)


@cases(tasks.chain_probability)
def test_chain_probability_matches_enumeration(case):
    first, steps, x = case
    fillings = itertools.product(*(range(len(first)) if level < 0 else [level] for level in x))
    total = sum(
        first[z[0]] * math.prod(step[z[i], z[i + 1]] for i, step in enumerate(steps)) for z in fillings
    )
    assert tasks.chain_probability.solution(*case) == pytest.approx(total)


def test_worked_examples_of_the_statements():
    def result(task, position):
        return task.solution(*task.cases()[position].values())

    assert result(tasks.ink_levels, 1).tolist() == [3, 1, 1, 3]
    assert result(tasks.model_size, 0) == 39
    assert result(tasks.empty_and_unseen, 0) == pytest.approx((0.34, 0.16))
    assert result(tasks.read_with_gaps, 0) == pytest.approx([2 / 3, 1 / 3])
    first, steps = result(tasks.fit_chain, 0)
    assert [*first, *steps.ravel()] == pytest.approx([5 / 7, 2 / 7, 2 / 6, 4 / 6, 2 / 3, 1 / 3])
    assert [result(tasks.chain_probability, position) for position in (0, 1)] == pytest.approx([0.036, 0.198])


def chain_evidence(first, steps, X):
    """`chain_probability` for every row of X at once."""
    allowed = (X[..., None] == np.arange(len(first))) | (X[..., None] == -1)
    so_far = first * allowed[:, 0]
    for i, step in enumerate(steps):
        so_far = so_far @ step * allowed[:, i + 1]
    return so_far.sum(axis=1)


def closing_comparison(K, hidden, seeds):
    """The percentages right of the independent reader and of the chains, with a row for each split."""
    images, labels = datasets.load_digits()
    cells, seen = datasets.digit_cells(images, K), np.setdiff1d(range(12), hidden)
    scores = []
    for seed in seeds:
        train, test = np.split(np.random.default_rng(seed).permutation(len(labels)), [1200])
        X, y, X_new = cells[train], labels[train], cells[test]
        X_new[:, hidden] = -1
        independent = CategoricalNB(min_categories=K).fit(X[:, seen], y).predict(X_new[:, seen])
        joint = np.tile(np.bincount(y) / len(y), (len(test), 1))
        for c, column in itertools.product(range(10), range(3)):
            chain = tasks.fit_chain.solution(X[y == c, column::3], K)
            joint[:, c] *= chain_evidence(*chain, X_new[:, column::3])
        scores.append([100 * np.mean(guess == labels[test]) for guess in (independent, joint.argmax(axis=1))])
    return np.array(scores)


@pytest.mark.parametrize(("K", "wins", "losses", "mean_lead"), [(3, 20, 0, 3), (10, 3, 17, -1)])
def test_chains_pay_with_three_levels_and_seldom_with_ten(K, wins, losses, mean_lead):
    independent, chains = closing_comparison(K, [], range(20)).T
    assert (sum(chains > independent), sum(chains < independent)) == (wins, losses)
    assert round(np.mean(chains - independent)) == mean_lead


@pytest.mark.parametrize("K", [3, 10])
def test_readers_are_close_under_the_blot(K):
    independent, chains = closing_comparison(K, [3, 4, 5], range(20)).T
    assert np.mean(np.abs(chains - independent)) < 1.5


def test_closing_comparison_is_the_one_in_the_notebook():
    notebook = read(ROOT / "solutions" / "01_why_graphical_models.ipynb")
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and "show_total(" not in cell.source]
    table = code[-1].outputs[-1].data["text/plain"]
    rows = [line.split()[-2:] for line in table.splitlines()[1:]]
    columns = [np.ravel([closing_comparison(K, hidden, [0]) for K in (3, 10)]) for hidden in ([], [3, 4, 5])]
    np.testing.assert_allclose(np.array(rows, dtype=float), np.transpose(columns), atol=0.05)
