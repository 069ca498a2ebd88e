"""The captions of lecture 23's widgets, against closed forms and sums over the user's stories."""

import pytest
from widgets.reading import decimals

from pgmcourse import widgets


def bar(page, node):
    (p,) = page.scene.bars[node].values()
    return p


@pytest.mark.parametrize(("gamma", "a", "s"), [(0.8, 0.4, 0.5), (1, 0.4, 0.5), (1, 0.4, 0), (0.5, 0.9, 1)])
def test_the_click_rate_falls_geometrically(gamma, a, s):
    user = widgets.simulated_user()
    user.set(gamma=gamma, a=a, s=s)
    assert decimals(user) == pytest.approx([a * (gamma * (1 - a * s)) ** i for i in (0, 4, 9)], abs=0.03)


def test_the_rates_that_the_lecture_quotes():
    user = widgets.simulated_user()
    user.set(gamma=1)
    assert decimals(user) == [0.39, 0.16, 0.06]


def test_only_the_results_can_be_clicked_and_a_second_click_undoes_the_first():
    page = widgets.clickable_results()
    assert page.targets == ["1. Owl facts", "2. Owl SHOCK!", "3. Owl shop", "4. Field guide", "5. Owl calls"]
    page.click("1. Owl facts")
    assert page.caption.startswith("No click")
    assert (bar(page, "E1"), bar(page, "A1"), bar(page, "S1")) == (1, 0, 0)


@pytest.mark.parametrize(("gamma", "quoted"), [(0.8, 0.69), (1, 0.94), (0.1, 0.42)])
def test_perseverance_makes_silence_a_sign_of_satisfaction(gamma, quoted):
    page = widgets.clickable_results()
    page.set(gamma=gamma)
    skips = [1, 0.3, 0.3 * 0.7, 0.3 * 0.7 * 0.4]
    gives_up = sum(gamma**n * skipped * (1 - gamma) for n, skipped in enumerate(skips))
    reads_all = gamma**4 * skips[-1] * 0.5
    assert bar(page, "S1") == pytest.approx(0.4 / (0.4 + 0.6 * (gives_up + reads_all)))
    assert decimals(page)[0] == quoted


def test_a_lower_click_settles_everything_above_it():
    page = widgets.clickable_results()
    page.click("5. Owl calls")
    assert [bar(page, f"E{i}") for i in range(1, 6)] == [1] * 5
    assert [bar(page, f"A{i}") for i in range(1, 6)] == [1, 0, 0, 0, 1]
    assert [bar(page, f"S{i}") for i in range(1, 6)] == pytest.approx([0, 0, 0, 0, 0.8])


def test_the_last_satisfaction_is_learned_only_from_shuffled_pages():
    log = widgets.growing_log()
    for size in log.controls["size"].options:
        log.set(size=size)
        assert decimals(log) == [0.8, 0.5]
    log.set(size=10000, shuffled=True)
    assert decimals(log) == [0.8, 0.8]
