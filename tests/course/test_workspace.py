import json
import shlex

import nbformat
import pytest
from support import EXERCISES, KERNEL, PAGES, SOLUTIONS, code, pgmcourse, prose, read, sources, write

from pgmcourse.course._errors import CourseError
from pgmcourse.course._workspace import MANIFEST, init_workspace
from pgmcourse.course._workspace_report import describe

NAME = "lectures/01_first.ipynb"
BESIDE = "lectures-new/01_first.ipynb"
# As the first release wrote it, for the files of `test_a_workspace_of_the_first_release_opens_whole`.
FIRST_MANIFEST = """{
 "format": 1,
 "pgmcourse": "0.1.0",
 "files": {
  "docs/notation.md": "9c56ff3b4925c42ef26c38e46e9bf6be42ff5ef99922c88b52fde9ae4361e238",
  "lectures/01_first.ipynb": "32d7811d4cedb0c0f9cb28c32ec087cd28e75417f7e6a2b35f709b5d4547c4e2",
  "lectures/02_second.ipynb": "32d7811d4cedb0c0f9cb28c32ec087cd28e75417f7e6a2b35f709b5d4547c4e2"
 }
}
"""


@pytest.fixture
def course(tmp_path):
    write(tmp_path / "course" / NAME, [code("1 + 1")])
    (tmp_path / "course" / "docs").mkdir()
    (tmp_path / "course" / "docs" / "notation.md").write_text("symbols\n", encoding="utf-8")
    return tmp_path / "course"


@pytest.fixture
def workspace(tmp_path, course):
    init_workspace(tmp_path / "mine", course)
    return tmp_path / "mine"


def test_init_copies_everything_but_the_solutions(tmp_path):
    assert pgmcourse("init", cwd=tmp_path).returncode == 0
    folder = tmp_path / "pgm-workspace"
    expected = {f"{path.parent.name}/{path.name}" for path in PAGES + EXERCISES}
    expected |= {"docs/notation.md", "docs/glossary.md"}
    manifest = json.loads((folder / MANIFEST).read_bytes())
    assert (manifest["format"], set(manifest["files"])) == (1, expected)
    copied = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    assert copied == expected | {MANIFEST}


@pytest.mark.parametrize("manifest", ["kept", None, "{ damaged", "[]"])
def test_an_edit_survives_every_later_init_and_upgrade(course, workspace, manifest):
    mine = write(workspace / NAME, [code("my answer")]).read_bytes()
    if manifest is None:
        (workspace / MANIFEST).unlink()
    elif manifest != "kept":
        (workspace / MANIFEST).write_text(manifest, encoding="utf-8")
    for version in ("1 + 1", "2 + 2", "2 + 2", "3 + 3"):
        write(course / NAME, [code(version)])
        assert init_workspace(workspace, course).edited == [NAME]
        assert (workspace / NAME).read_bytes() == mine


def test_running_a_notebook_is_no_edit(course, workspace):
    notebook = read(workspace / NAME)
    notebook.cells[0].outputs = [nbformat.v4.new_output("stream", text="2")]
    ran = write(workspace / NAME, [*notebook.cells, code("")]).read_bytes()
    assert init_workspace(workspace, course).edited == []
    assert (workspace / NAME).read_bytes() == ran
    write(course / NAME, [code("2 + 2")])
    assert init_workspace(workspace, course).updated == [NAME]
    assert sources(workspace / NAME, "code") == ["2 + 2"]


ADDITIONS = {
    "tag": lambda notebook: notebook.cells[0].metadata.update(tags=["revise"]),
    "slide type": lambda notebook: notebook.cells[0].metadata.update(slideshow={"slide_type": "skip"}),
    "cell metadata": lambda notebook: notebook.cells[0].metadata.update(note="ask about this"),
    "notebook metadata": lambda notebook: notebook.metadata.update(authors=[{"name": "me"}]),
    "attachment": lambda notebook: notebook.cells.append(
        nbformat.v4.new_markdown_cell("", attachments={"sketch.png": {"image/png": "AAAA"}})
    ),
}


@pytest.mark.parametrize("addition", ADDITIONS)
@pytest.mark.parametrize("first_release", [False, True])
def test_whatever_a_learner_adds_survives_an_upgrade(course, workspace, addition, first_release):
    notebook = read(workspace / NAME)
    ADDITIONS[addition](notebook)
    nbformat.write(notebook, workspace / NAME)
    mine = (workspace / NAME).read_bytes()
    if first_release:
        manifest = json.loads((workspace / MANIFEST).read_bytes())
        del manifest["extras"]
        (workspace / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    for version in ("1 + 1", "2 + 2", "2 + 2"):
        write(course / NAME, [code(version)])
        assert init_workspace(workspace, course).edited == [NAME]
        assert (workspace / NAME).read_bytes() == mine
    assert init_workspace(workspace, course, newer=True).beside == {NAME: BESIDE}


def test_what_jupyter_adds_by_itself_is_no_edit(course, workspace):
    automatic = {"trusted": True, "scrolled": True, "editable": True, "jupyter": {"source_hidden": True}}
    write(workspace / NAME, [code("1 + 1", tags=[], **automatic)], KERNEL)
    write(course / NAME, [code("2 + 2")])
    assert init_workspace(workspace, course).updated == [NAME]


def test_a_change_to_the_courses_own_tags_reaches_an_untouched_copy(course, workspace):
    for tags in (["first"], ["second"]):
        write(course / NAME, [code("1 + 1", tags=tags)])
        assert init_workspace(workspace, course).updated == [NAME]


def test_a_damaged_notebook_is_kept_and_a_deleted_one_comes_back(course, workspace):
    (workspace / NAME).write_bytes(b'{"cells": [half of my wor')
    assert init_workspace(workspace, course).edited == [NAME]
    assert (workspace / NAME).read_bytes().endswith(b"my wor")
    (workspace / NAME).unlink()
    assert init_workspace(workspace, course).added == [NAME]


def test_a_newer_workspace_is_left_alone(course, workspace):
    (workspace / MANIFEST).write_text('{"format": 2}', encoding="utf-8")
    with pytest.raises(CourseError, match="made by a newer pgmcourse"):
        init_workspace(workspace, course)
    assert (workspace / MANIFEST).read_bytes() == b'{"format": 2}'


def test_a_workspace_of_the_first_release_opens_whole(course, tmp_path):
    folder, second = tmp_path / "old", "lectures/02_second.ipynb"
    cells = [prose("# The rate θ\nof clicks"), code("1 + 1")]
    write(folder / NAME, cells)
    mine = write(folder / second, [*cells, code("my answer")]).read_bytes()
    (folder / "docs").mkdir()
    (folder / "docs" / "notation.md").write_text("symbols\n", encoding="utf-8")
    (folder / MANIFEST).write_text(FIRST_MANIFEST, encoding="utf-8")
    write(course / second, [code("2 + 2")])
    (course / "docs" / "notation.md").write_text("more symbols\n", encoding="utf-8")

    changes = init_workspace(folder, course)
    assert (changes.updated, changes.outdated) == ([NAME, "docs/notation.md"], [second])
    assert (folder / NAME).read_bytes() == (course / NAME).read_bytes()
    assert (folder / second).read_bytes() == mine


def test_a_workspace_is_not_made_again_inside_its_own_lectures(course, workspace):
    with pytest.raises(CourseError, match="is a part of the workspace"):
        init_workspace(workspace / "lectures", course)
    assert list((workspace / "lectures").iterdir()) == [workspace / NAME]
    assert NAME in init_workspace(workspace / "second try", course).added


def test_an_edited_file_is_named_only_once_it_has_a_newer_version(course, workspace):
    write(workspace / NAME, [code("my answer")])
    for newer in (False, True):
        assert NAME not in describe(init_workspace(workspace, course, newer=newer), workspace)
    write(course / NAME, [code("2 + 2")])
    for _ in range(2):
        assert f"has a newer version:\n  {NAME}\n" in describe(init_workspace(workspace, course), workspace)
    assert not (workspace / BESIDE).exists()


def test_the_newer_version_goes_beside_mine_and_can_take_its_place(course, workspace):
    mine = write(workspace / NAME, [code("my answer")]).read_bytes()
    for version in ("2 + 2", "3 + 3"):
        write(course / NAME, [code(version)])
        assert init_workspace(workspace, course, newer=True).beside == {NAME: BESIDE}
        assert sources(workspace / BESIDE, "code") == [version]
        assert (workspace / NAME).read_bytes() == mine
    write(workspace / BESIDE, [code("3 + 3"), code("my answer")]).replace(workspace / NAME)
    assert init_workspace(workspace, course).outdated == []
    assert init_workspace(workspace, course, newer=True).beside == {}


def test_work_in_the_copy_beside_mine_is_kept_too(course, workspace):
    write(workspace / NAME, [code("my answer")])
    write(course / NAME, [code("2 + 2")])
    init_workspace(workspace, course, newer=True)
    write(workspace / BESIDE, [code("my second answer")])
    write(course / NAME, [code("3 + 3")])
    assert init_workspace(workspace, course, newer=True).beside == {NAME: "lectures-new2/01_first.ipynb"}
    held = [sources(path, "code") for path in sorted(workspace.glob("*/01_first.ipynb"))]
    assert held == [["my answer"], ["my second answer"], ["3 + 3"]]


def test_without_a_record_no_newer_version_is_claimed(course, workspace):
    write(workspace / NAME, [code("my answer")])
    (workspace / MANIFEST).unlink()
    changes = init_workspace(workspace, course)
    assert (changes.outdated, changes.unrecorded) == ([], [NAME])
    assert "--newer" in describe(changes, workspace)
    assert init_workspace(workspace, course, newer=True).beside == {NAME: BESIDE}


def test_the_printed_command_works_and_costs_no_marks(tmp_path):
    name, folder = f"exercises/{EXERCISES[0].name}", tmp_path / "my course"
    write(folder / name, read(SOLUTIONS[0]).cells)
    older = {"format": 1, "pgmcourse": "0.0.1", "files": {name: "0" * 64}}
    (folder / MANIFEST).write_text(json.dumps(older), encoding="utf-8")
    _, *arguments = shlex.split(pgmcourse("init", folder).stdout.splitlines()[-1])
    assert "Only exercises/ is graded" in pgmcourse(*arguments).stdout
    assert (folder / "exercises-new" / EXERCISES[0].name).read_bytes() == EXERCISES[0].read_bytes()

    for other in EXERCISES[1:]:  # they would only make the test slow
        (folder / "exercises" / other.name).unlink()
    pgmcourse("grade", folder, "--csv", tmp_path / "grades.csv")
    [_, row] = (tmp_path / "grades.csv").read_text(encoding="utf-8-sig").splitlines()
    assert row.startswith(f"my course,{EXERCISES[0].stem},20,20,graded")
