"""Solutions, exercises and tasks agree with each other."""

import re

from support import ROOT, SOLUTIONS, each, read, sources

from pgmcourse.checks.catalogue import set_names, tasks_of
from pgmcourse.course.authoring.release import exercise_from


def test_sets_of_tasks_and_notebooks_pair_up():
    assert [path.stem for path in SOLUTIONS] == set_names()


@each(SOLUTIONS)
def test_exercise_is_in_step(path):
    assert (ROOT / "exercises" / path.name).read_bytes() == exercise_from(path), "run pgmcourse release"


@each(SOLUTIONS)
def test_each_task_has_an_answer_a_check_and_a_hint(path):
    cells, tasks = read(path).cells, tasks_of(path.stem)
    marked = [(cell.source, cell.metadata.nbgrader) for cell in cells if "nbgrader" in cell.metadata]
    assert [marks.points for _, marks in marked if marks.grade] == [task.points for task in tasks]
    answers = [source for source, marks in marked if marks.solution]
    for task, answer in zip(tasks, answers, strict=True):
        if task.kind == "written":
            assert {f'check("{task.id}")', f'# mark_yourself("{task.id}")'} <= set(sources(path, "code"))
        else:
            assert f'check("{task.id}", {task.name})' in sources(path, "code")
            assert re.search(r"### BEGIN SOLUTION\n\s*# \w", answer), "the solution does not explain itself"
        assert f'# hint("{task.id}")' in sources(path, "code")


@each(SOLUTIONS)
def test_exercise_leaks_no_answer(path):
    exercise = read(ROOT / "exercises" / path.name)
    assert not any(cell.get("outputs") for cell in exercise.cells)
    visible = "\n".join(cell.source for cell in exercise.cells)
    assert "SOLUTION" not in visible
    regions = re.findall(r"BEGIN SOLUTION\n(.*?)### END", "\n".join(sources(path, "code")), re.S)
    secrets = [line.strip() for region in regions for line in region.splitlines() if len(line.strip()) > 30]
    assert secrets
    # A program to mend is mostly right, so its cell has the tag "broken".
    visible = "\n".join(c.source for c in exercise.cells if "broken" not in c.metadata.get("tags", []))
    assert [line for line in secrets if line in visible] == []
