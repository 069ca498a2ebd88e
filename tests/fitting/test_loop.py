import itertools
import math
from types import SimpleNamespace as State

import pytest

from pgmcourse.fitting import fit, fit_best, loop


def states(*objectives):
    return (State(objective=objective) for objective in objectives)


def test_stopping_at_the_limit_is_not_convergence_and_does_no_extra_work():
    counter = itertools.count()
    result = fit((State(objective=n) for n in counter), max_iter=3, tol=1e-9)
    assert (result.history_, result.converged_, result.state.objective, next(counter)) == (
        [0, 1, 2],
        False,
        2,
        3,
    )


def test_coming_to_rest_on_the_last_allowed_iteration_counts():
    assert fit(states(1, 2, 2), max_iter=3, tol=0).converged_


def test_a_fall_or_an_infinite_objective_is_not_rest():
    assert not fit(states(5, 1, -3), max_iter=3, tol=1e-3).converged_
    assert not fit(states(-math.inf, -math.inf), max_iter=2, tol=1e-3).converged_


def test_an_algorithm_with_no_more_moves_has_converged():
    assert fit(states(1, 2), max_iter=9, tol=0).converged_


def test_a_state_that_still_moves_overrules_a_still_objective():
    assert not fit(itertools.repeat(State(objective=0, change=1)), max_iter=5, tol=1e-3).converged_


def test_nan_is_an_error():
    with pytest.raises(FloatingPointError, match="NaN after iteration 2"):
        fit(states(1, math.nan), max_iter=5, tol=0)


def test_the_best_restart_is_kept_with_its_own_history_and_a_seed_repeats_it():
    runs = []

    def start(rng):
        runs.append(sorted(rng.random(3).tolist()))
        return states(*runs[-1])

    best = fit_best(start, n_init=6, max_iter=9, tol=0, random_state=1)
    assert len({tuple(run) for run in runs}) == 6
    assert best.history_ == max(runs, key=lambda run: run[-1])
    assert fit_best(start, n_init=6, max_iter=9, tol=0, random_state=1) == best


def test_only_a_long_fit_shows_progress(capsys, monkeypatch):
    monkeypatch.delenv("PGMCOURSE_QUIET", raising=False)
    monkeypatch.setattr(loop, "_QUIET_SECONDS", 1e6)
    fit(states(1, 2), max_iter=2, tol=0, name="climbing")
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(loop, "_QUIET_SECONDS", 0)
    fit(states(1, 2), max_iter=2, tol=0, name="climbing")
    assert "climbing" in capsys.readouterr().err
