"""Every task of the course whose answer is no function: numbers, choices, models, predictions and prose."""

from itertools import compress, product

import pytest
from support import each_task

from pgmcourse.checks import CheckFailed, check

VALUES = ("number", "choice", "model", "scored")


@each_task(*VALUES, "written")
def test_has_hints(task):
    assert len(task.hints) >= 2


@each_task(*VALUES)
def test_the_solution_passes_and_the_blank_is_untried(task, capsys):
    check(task.id, task.solution)
    assert f"{task.points} of {task.points} point" in capsys.readouterr().out
    with pytest.raises(CheckFailed, match="not tried yet"):
        check(task.id, ...)


@each_task("number", "choice")
def test_each_wrong_value_is_named_and_the_right_one_withheld(task):
    assert len(task.wrong_values) >= 2
    for message, wrong in task.wrong_values:
        with pytest.raises(CheckFailed) as failure:
            check(task.id, wrong)
        assert " ".join(message.split()) in " ".join(str(failure.value).split())
        assert "\n  expected " not in str(failure.value)


@each_task("choice")
def test_every_wrong_list_gets_the_message_of_one_of_its_errors(task):
    if not task.several:
        pytest.skip("it takes one option")
    right = set(task.right)
    nudge = {option: task.faults(sorted(right ^ {option})) for option in task.options}
    assert [option for option in nudge if not nudge[option]] == []
    for wrong in product([False, True], repeat=len(nudge)):
        if errors := set(compress(nudge, wrong)):
            assert task.faults(sorted(right ^ errors)) in [nudge[option] for option in errors]


@each_task("model")
def test_each_wrong_model_breaks_a_sentence(task):
    assert len(task.wrong_values) >= 2
    for message, wrong in task.wrong_values:
        assert task.faults(wrong), message


@each_task("scored")
def test_the_statement_gives_each_baseline(task):
    cells = task.notebook.cells
    statement = " ".join(cells[n][1] for n in task.notebook.sections[task.id].cells if cells[n][0] != "code")
    assert [name for name, (bar, _) in task.baselines.items() if f"{bar:g}" not in statement] == []


@each_task("written")
def test_has_a_model_answer_and_a_rubric(task):
    assert len(task.model_answer.split()) >= 30
    assert len(task.rubric) >= 2
    assert sum(task.rubric.values()) == pytest.approx(task.points)


def test_a_failed_counterexample_is_not_shown_the_solutions():
    with pytest.raises(CheckFailed, match="does not meet every condition") as failure:
        check("41.two_clues", lambda prior, alone: [[[prior, 0], [0, 0]], [[0, 0], [0, alone]]])
    assert "expected" not in str(failure.value)
