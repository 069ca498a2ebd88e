"""A learner sees their marks and their next task, on the start page and in the terminal."""

import json

import pytest
from playwright.sync_api import expect
from support import TOTAL, code, read, write

from pgmcourse.checks.catalogue import find_task
from pgmcourse.course._workspace import MANIFEST, START_PAGE, init_workspace

pytestmark = pytest.mark.browser

SET = "exercises/03_maximum_likelihood.ipynb"


def go_home(lab):
    lab.find(".jp-NotebookPanel-toolbar").get_by_text("Start page").click()
    lab.wait_for(START_PAGE)
    return lab.find(".pgm-progress")


def test_the_start_page_follows_the_work_and_leads_to_the_next_task(start):
    with start() as lab:
        view = lab.find(".pgm-progress")
        expect(view).to_contain_text(f"0 of {TOTAL} points")
        expect(view.locator(".pgm-next")).to_contain_text("task 1 of set 01")

        lab.open(SET)
        lab.replace_cell("def bernoulli_mle", "def bernoulli_mle(sample):\n    return 1 - sample.mean()")
        view = go_home(lab)  # without saving
        view.get_by_text("What the grader said").click()
        expect(view.locator("pre")).to_contain_text("That is the share of zeros")

        view.get_by_role("link", name="task 1 of set 03").click()
        lab.wait_for(SET)
        lab.replace_cell("def bernoulli_mle", "def bernoulli_mle(sample):\n    return sample.mean()")
        expect(lab.run('show_total("03")')).to_contain_text("Total: 1 of 20 points. Next is task 2")
        view = go_home(lab)
        expect(view).to_contain_text(f"1 of {TOTAL} points")
        expect(view).to_be_in_viewport()

    with start() as lab:
        lab.open(START_PAGE)
        view = lab.find(".pgm-progress")
        expect(view.get_by_role("row").filter(has_text="03 · Maximum likelihood")).to_contain_text("1 / 20")
        view.get_by_role("link", name="task 2 of set 03").click()
        lab.wait_for(SET)
        expect(lab.find("h2").filter(has_text="2. ")).to_be_in_viewport()


def test_fresh_copies_come_beside_edited_files_and_in_place_of_deleted_ones(start, tmp_path):
    workspace = tmp_path / "my course"
    init_workspace(workspace)
    mine = write(workspace / SET, [*read(workspace / SET).cells, code("'mine'")]).read_bytes()
    manifest = json.loads((workspace / MANIFEST).read_bytes())
    manifest["files"][SET] = "0" * 64  # it began as an older version
    (workspace / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    with start() as lab:
        view = lab.find(".pgm-progress")
        expect(view).to_contain_text(f"a newer version of what you edited in {SET}")
        lab.page.evaluate("() => jupyterapp.serviceManager.contents.delete('docs/glossary.md')")
        expect(view).to_contain_text("Missing from your folder: docs/glossary.md")
        view.get_by_role("button", name="Get fresh copies").click()
        expect(view.get_by_role("link", name="exercises-new/03_")).to_be_visible()
        expect(view.get_by_role("button", name="Get fresh copies")).to_have_count(0)
    assert (workspace / SET).read_bytes() == mine
    assert (workspace / "docs/glossary.md").exists()


def test_the_terminal_opens_in_the_workspace_and_finds_the_command(start, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")  # as when the program is started by its full path
    with start() as lab:
        screen = lab.in_terminal("pgmcourse progress")
    assert f"Your marks in {tmp_path / 'my course'}" in screen
    assert f"Total: 0 of {TOTAL} points" in screen


def test_a_learner_marks_a_written_answer_and_the_start_page_counts_it(start):
    task = find_task("41.report_argument")
    with start() as lab:
        lab.open("exercises/41_problems_probability.ipynb")
        lab.replace_cell(f'mark_yourself("{task.id}")', call := f'mark_yourself("{task.id}")')
        expect(lab.run(call)).to_contain_text("save the notebook")

        cells = "[...jupyterapp.shell.currentWidget.model.cells]"
        answer = f"{cells}.find(cell => cell.metadata.nbgrader?.grade_id === id)"
        lab.page.evaluate(f"id => {answer}.sharedModel.setSource('Both hold.')", task.name)
        lab.execute("docmanager:save")
        guide = lab.run(call)
        expect(guide.locator("mjx-container").first).to_be_visible()
        expect(guide.get_by_role("listitem")).to_have_count(len(task.rubric))

        lab.replace_cell(call, call := f'mark_yourself("{task.id}", met=[1])')
        mark = f"{next(iter(task.rubric.values())):g}"
        expect(lab.run(call)).to_contain_text(f"by your own mark, {mark} of {task.points} points")
        row = go_home(lab).get_by_role("row").filter(has_text="41 · Problems I")
        expect(row).to_contain_text(f"{mark} / 40")
        expect(row.get_by_label("marked by you")).to_have_text("✎")
