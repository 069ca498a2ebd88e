"""`pgmcourse progress`, and the overview that the start page shows."""

import os
import shutil

import pytest
from support import EXERCISES, ROOT, SOLUTIONS, TOTAL, code, pgmcourse, prose, read, write

from pgmcourse.checks.catalogue import tasks_of
from pgmcourse.course._workspace import init_workspace
from pgmcourse.course.progress._marks import MARKS_FILE, read_marks
from pgmcourse.course.progress.grade import grade_changed
from pgmcourse.course.progress.overview import overview

FIRST, THIRD = (f"exercises/{EXERCISES[n].name}" for n in (0, 2))
RIGHT = "def bernoulli_mle(sample):\n    return sample.mean()"
WRONG = "def bernoulli_mle(sample):\n    return 1 - sample.mean()"


@pytest.fixture
def workspace(tmp_path):
    init_workspace(tmp_path / "my course")
    return tmp_path / "my course"


def answer(workspace, source, name=THIRD):
    cells = read(EXERCISES[2]).cells
    next(cell for cell in cells if cell.source.startswith("def bernoulli_mle")).source = source
    return write(workspace / name, cells)


def test_the_overview_has_every_task_with_its_points_and_its_cell(workspace):
    sets = sorted(overview(workspace).sets, key=lambda each: each.number)
    for exercise_set, path in zip(sets, EXERCISES, strict=True):
        tasks = [(task.id, task.points) for task in exercise_set.tasks]
        assert tasks == [(task.id, task.points) for task in tasks_of(path.stem)]
        text = {cell.id: cell.source for cell in read(path).cells}
        for number, task in enumerate(exercise_set.tasks, 1):
            assert f"## {number}. {task.title}" in text[task.cell]


def test_a_new_workspace_has_nothing_to_grade_and_begins_with_the_first_lecture(workspace):
    assert grade_changed(workspace) == []
    printed = pgmcourse("progress", cwd=workspace / "lectures").stdout
    assert (
        f"Total: 0 of {TOTAL} points\nNext: read lectures/01_why_graphical_models.ipynb, and then" in printed
    )


def test_the_marks_are_the_graders_and_the_next_task_follows_the_latest_work(workspace):
    os.utime(shutil.copy(SOLUTIONS[0], workspace / FIRST), (1e9, 1e9))
    answer(workspace, WRONG)
    printed = pgmcourse("progress", workspace).stdout
    rows = {line[:2]: " ".join(line.split()) for line in printed.splitlines()}
    assert rows["01"].endswith("20 / 20 ✓ ✓ ✓ ✓ ✓ ✓")
    assert rows["02"].endswith("not begun")
    assert rows["03"].endswith("0 / 20 ✗ ○ ○ ○ ○ ○")
    assert f"Total: 20 of {TOTAL} points\nNext: task 1" in printed
    assert "That is the share of zeros" in printed


def test_only_sets_whose_code_changed_are_graded_again(workspace):
    answer(workspace, WRONG)
    assert overview(workspace).changed == grade_changed(workspace) == [THIRD]
    write(workspace / THIRD, [*read(workspace / THIRD).cells, prose("A note to myself"), code("")])
    assert overview(workspace).changed == grade_changed(workspace) == []
    answer(workspace, RIGHT)
    assert grade_changed(workspace) == [THIRD]
    assert (overview(workspace).score, overview(workspace).next) == (1, "03.poisson_rate")
    (workspace / THIRD).unlink()
    assert overview(workspace).score == 0


def test_a_renamed_copy_counts_until_the_set_is_begun_afresh_and_a_damaged_file_is_named(workspace):
    answer(workspace, RIGHT, "exercises/first try.ipynb")
    (workspace / FIRST).write_text('{"cells": [', encoding="utf-8")
    grade_changed(workspace)
    found = overview(workspace)
    assert (found.score, found.sets[2].path) == (1, "exercises/first try.ipynb")
    assert EXERCISES[0].name in "".join([*found.problems, *found.sets[0].notes])
    answer(workspace, WRONG)
    grade_changed(workspace)
    found = overview(workspace)
    assert (found.score, found.sets[2].path, found.sets[2].notes) == (
        0,
        THIRD,
        [f"these are the marks of {THIRD}"],
    )


@pytest.mark.parametrize("stored", ["{ damaged", "[]", '{"format": 2, "notebooks": {"a": 1}}'])
def test_marks_that_cannot_be_read_are_given_again(workspace, stored):
    answer(workspace, RIGHT)
    (workspace / MARKS_FILE).parent.mkdir()
    (workspace / MARKS_FILE).write_text(stored, encoding="utf-8")
    assert overview(workspace).changed == [THIRD]


def test_marks_in_format_1_are_read(workspace):
    (workspace / MARKS_FILE).parent.mkdir()
    shutil.copy(ROOT / "tests/released/progress-1.json", workspace / MARKS_FILE)
    marks = read_marks(workspace)[THIRD]
    assert (marks.exercise, marks.tasks["03.bernoulli_mle"].score) == (EXERCISES[2].stem, 1)
    assert marks.tasks["03.poisson_rate"].status == "untried"


def test_outside_a_workspace_it_says_so_and_grades_nothing(tmp_path):
    for arguments, message in [((), "is not in a workspace"), (("absent",), "there is no folder absent")]:
        run = pgmcourse("progress", *arguments, cwd=tmp_path)
        assert (run.returncode, run.stdout) == (1, "")
        assert message in run.stderr
