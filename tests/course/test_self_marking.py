"""A learner marks their own written answers. The start page counts that, and the grader does not."""

import pytest
from classes import results_of
from every_kind import cell_of
from support import ROOT, code, read, write

from pgmcourse.checks.catalogue import tasks_of
from pgmcourse.course._workspace import init_workspace
from pgmcourse.course.progress.grade import grade_changed
from pgmcourse.course.progress.overview import overview
from pgmcourse.course.self_marking import mark_yourself, own_mark

SET = "exercises/41_problems_probability.ipynb"
TASK = next(task for task in tasks_of("41_problems_probability") if task.kind == "written")
CHOICE = next(task for task in tasks_of("41_problems_probability") if task.kind == "choice")
FIRST_ITEM = next(iter(TASK.rubric.values()))


def work(answer=None, call=None):
    cells = read(ROOT / SET).cells
    if answer:
        cell_of(cells, TASK.name).source = answer
    if call:
        next(cell for cell in cells if cell.source == f'# mark_yourself("{TASK.id}")').source = call
    return cells


def test_the_model_answer_shows_only_once_an_answer_is_saved(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("IPython.display.display", lambda markdown: print(markdown.data))
    (tmp_path / "damaged.ipynb").write_text("{", encoding="utf-8")
    write(tmp_path / "mine.ipynb", work(call=f'mark_yourself("{TASK.id}")'))
    mark_yourself(TASK.id)
    assert "save the notebook" in capsys.readouterr().out
    mark_yourself(TASK.id, answered=True)
    assert TASK.model_answer in capsys.readouterr().out
    write(tmp_path / "mine.ipynb", work("Because."))
    mark_yourself(TASK.id)
    printed = capsys.readouterr().out
    assert TASK.model_answer in printed
    assert all(f"{number}. {item}" in printed for number, item in enumerate(TASK.rubric, 1))


def test_each_item_counts_once_and_only_if_it_exists(capsys):
    mark_yourself(TASK.id, met=[1, 1])
    assert f"{FIRST_ITEM:g} of {TASK.points} points" in capsys.readouterr().out
    for met in ([0], [99], "1", [1.0]):
        with pytest.raises(ValueError, match="items of the rubric"):
            mark_yourself(TASK.id, met)
    with pytest.raises(ValueError, match="not a written task"):
        mark_yourself(CHOICE.id)


@pytest.mark.parametrize(
    ("arguments", "points"),
    [(", met=[1]", FIRST_ITEM), (",(1,)", FIRST_ITEM), (", met = []", 0), (", [99]", None), ("", None)],
)
def test_the_mark_is_read_from_the_call(arguments, points):
    assert own_mark(TASK, [f"mark_yourself('{TASK.id}'{arguments})"]) == points


def test_the_start_page_follows_a_written_answer_and_withholds_a_right_choice(tmp_path):
    init_workspace(tmp_path)

    def shown(cells):
        write(tmp_path / SET, cells)
        assert grade_changed(tmp_path) == [SET]
        return {task.id: task for each in overview(tmp_path).sets for task in each.tasks}

    assert shown(work("Because."))[TASK.id].status == "pending"
    cells = work("Because.", f'mark_yourself("{TASK.id}", met=[1])')
    cell_of(cells, CHOICE.name).source = f"{CHOICE.name} = {CHOICE.wrong_values[0][1]!r}"
    tasks = shown(cells)
    assert (tasks[TASK.id].status, tasks[TASK.id].score) == ("marked", FIRST_ITEM)
    assert (tasks[CHOICE.id].status, "expected" in tasks[CHOICE.id].feedback) == ("wrong", False)
    assert [each.number for each in overview(tmp_path).sets][3:6] == ["04", "41", "05"]


def test_an_instructors_grader_takes_neither_the_mark_nor_its_cell(tmp_path, launcher):
    cells = work("Because.", f'mark_yourself("{TASK.id}", met=[1])')
    [result] = results_of(write(tmp_path / "ann.ipynb", cells), launcher)
    assert (result.score, result.answers[TASK.id], result.notes) == (0, "Because.", [])
    assert next(each.status for each in result.verdicts if each.task is TASK) == "pending"


def test_trying_a_wrong_value_after_a_right_one_costs_nothing_in_a_public_set(tmp_path, launcher):
    cells = work()
    cell_of(cells, CHOICE.name).source = f"{CHOICE.name} = {CHOICE.right!r}"
    cells.append(code(f'check("{CHOICE.id}", {CHOICE.wrong_values[0][1]!r})'))
    [result] = results_of(write(tmp_path / "ann.ipynb", cells), launcher)
    assert (result.score, result.notes) == (CHOICE.points, [])
