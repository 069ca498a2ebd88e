"""`refresh` and `release`."""

import re
import shutil

import pytest
from support import SOLUTIONS, code, pgmcourse, read, write

from pgmcourse.course._errors import CourseError
from pgmcourse.course._kernel import for_each
from pgmcourse.course.authoring.refresh import refresh
from pgmcourse.course.authoring.release import exercise_from, pending_exercises

WIDGET = """
from pgmcourse import widgets
figure, ax = widgets.subplots()
widgets.FigureExplorer(figure, lambda n: str(n), {"n": widgets.slider("n", 0, 3, 1)}, alt="Bare axes.")
"""


def test_refresh_stores_a_picture_of_a_widget_and_is_stable(tmp_path):
    path = write(tmp_path / "page.ipynb", [code("print(1, flush=True); print(2)"), code(WIDGET)])
    assert pgmcourse("refresh", path).stdout == f"refreshed {path}\n"
    printed, widget = read(path).cells
    assert [output.text for output in printed.outputs] == ["1\n2\n"]
    assert set(widget.outputs[0].data) == {"image/png", "text/plain"}
    assert for_each(refresh, [path]) == [False]


def test_a_failing_notebook_is_named_and_left_alone(tmp_path):
    paths = [write(tmp_path / f"{name}.ipynb", [code("1"), code("1 / 0")]) for name in "ab"]
    before = paths[0].read_bytes()
    result = pgmcourse("refresh", *paths)
    [line] = result.stderr.splitlines()
    assert line.endswith(".ipynb: cell 2 raised ZeroDivisionError: division by zero")
    assert (result.returncode, paths[0].read_bytes()) == (1, before)


@pytest.fixture
def checkout(tmp_path):
    for folder in ("lectures", "solutions"):
        (tmp_path / folder).mkdir()
    for suffix in (".ipynb", ".py"):
        shutil.copy(SOLUTIONS[0].with_suffix(suffix), tmp_path / "solutions")
    return tmp_path


def test_a_lecture_number_means_the_checkout_that_we_are_in(checkout):
    path = write(checkout / "lectures" / "04_mine.ipynb", [code("print(6 * 7)")])
    assert pgmcourse("refresh", "4", cwd=checkout).returncode == 0
    assert read(path).cells[0].outputs[0].text == "42\n"


def test_release_check_fails_until_release_has_run(checkout):
    stale = pgmcourse("release", "--check", cwd=checkout)
    assert stale.returncode == 1
    assert SOLUTIONS[0].name in stale.stderr
    assert not (checkout / "exercises").exists()
    assert pgmcourse("release", cwd=checkout).returncode == 0
    assert pending_exercises(checkout) == {}


def test_points_change_in_the_heading_alone_and_the_stored_outputs_stay(checkout):
    path = checkout / "solutions" / SOLUTIONS[0].name
    path.write_text(re.sub(r"(## 1\. .*)\(\d+ points?\)", r"\1(17 points)", path.read_text("utf-8")), "utf-8")
    assert pgmcourse("release", cwd=checkout).returncode == 0
    for changed in (path, checkout / "exercises" / path.name):
        marks = [cell.metadata.get("nbgrader", {}) for cell in read(changed).cells]
        assert next(each["points"] for each in marks if "points" in each) == 17
    assert [cell.get("outputs") for cell in read(path).cells] == [
        cell.get("outputs") for cell in read(SOLUTIONS[0]).cells
    ]


@pytest.mark.parametrize(
    ("added", "words"),
    [
        ("tsk()", r"\.py, line \d+: name 'tsk' is not defined"),
        ("del model_size", r"\.py has no task for 01\.model_size"),
        ("spare = task(cases=list, hints=[], mistakes=[])", r"\.ipynb has no check cell for 01\.spare"),
        ("task(cases=list, hints=[], mistakes=['Lonely.'])", r"line \d+: mistakes must list a message, then"),
        ("model_size.wrong_solutions.append(('', edit('no such text', '')))", "once, not 0 times"),
        (
            "model_size.wrong_solutions.append(('', edit('return', 'retrn')))",
            "cannot be loaded with the edits",
        ),
    ],
)
def test_a_slip_in_a_set_is_named(checkout, added, words):
    with (checkout / "solutions" / SOLUTIONS[0].with_suffix(".py").name).open("a", encoding="utf-8") as tasks:
        tasks.write(added)
    with pytest.raises(CourseError, match=words):
        pending_exercises(checkout)


def test_an_exercise_without_a_solution_is_reported(checkout):
    write(checkout / "exercises" / "99_orphan.ipynb", [])
    with pytest.raises(CourseError, match=r"99_orphan\.ipynb has no solution"):
        pending_exercises(checkout)


def test_an_answer_in_an_unmarked_cell_is_not_released(tmp_path):
    path = write(tmp_path / "01_leaky.ipynb", [code("### BEGIN SOLUTION\n42\n### END SOLUTION")])
    with pytest.raises(CourseError, match=r"01_leaky\.ipynb: .*non-solution cell"):
        exercise_from(path)


def test_hidden_tests_are_not_released(tmp_path):
    cell = code("assert True\n### BEGIN HIDDEN TESTS\nassert secret == 42\n### END HIDDEN TESTS")
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": "tests", "points": 1}
    cell.metadata.nbgrader.update(grade=True, solution=False, locked=True)
    released = exercise_from(write(tmp_path / "01_tested.ipynb", [cell]))
    assert b"assert True" in released
    assert b"secret" not in released
