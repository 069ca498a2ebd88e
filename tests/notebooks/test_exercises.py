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
    checks = [(source, marks.points) for source, marks in marked if marks.grade]
    assert checks == [(f'check("{task.id}", {task.name})', task.points) for task in tasks]
    answers = [source for source, marks in marked if marks.solution]
    for task, answer in zip(tasks, answers, strict=True):
        assert f"def {task.name}(" in answer
        assert re.search(r"### BEGIN SOLUTION\n\s+# \w", answer), "the solution does not explain itself"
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
    assert [line for line in secrets if line in visible] == []
