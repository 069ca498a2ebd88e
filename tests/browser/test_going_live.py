"""Any cell of the course can be the first that a learner runs."""

import pytest
from playwright.sync_api import expect
from support import KERNEL, code, write

pytestmark = pytest.mark.browser

OWN = "lectures/99_counting.ipynb"


def errors(lab):
    outputs = (output for cell in lab.cells() for output in cell.get("outputs", []))
    return [output["ename"] for output in outputs if output["output_type"] == "error"]


def printed(cell):
    return cell.locator(".jp-OutputArea-output")


@pytest.fixture
def counting(window):
    cells = ["seen = ['a']", "seen.append('b')", "print('so far', *seen)", "print('in all', *seen)"]
    write(window.workspace / OWN, map(code, cells), KERNEL)


def test_a_widget_far_down_a_lecture_comes_alive_with_shift_and_enter(lab):
    lab.open("lectures/06_d_separation.ipynb")
    cell = lab.go_to("d_separation_quiz()")
    cell.locator(".cm-content").click()
    lab.page.keyboard.press("Shift+Enter")
    expect(lab.page.get_by_text("cells above first")).to_be_visible()
    expect(cell.locator(".pgm-graph")).to_be_visible()
    expect(cell.locator(".pgm-explorer")).to_be_in_viewport()
    assert errors(lab) == []


def test_running_from_here_on_works_in_a_fresh_kernel(lab):
    lab.open("lectures/13_structure_learning.ipynb")
    lab.go_to("and run the code from here on")
    lab.execute("notebook:run-all-below")
    assert errors(lab) == []
    code_cells = [cell for cell in lab.cells() if cell["cell_type"] == "code"]
    [first] = [n for n, cell in enumerate(code_cells) if "self-contained" in cell["metadata"].get("tags", [])]
    assert code_cells[first]["execution_count"] == 1  # no cell above it had to run


def test_each_cell_above_runs_once_for_each_kernel(lab, counting):
    lab.open(OWN)
    expect(printed(lab.run("so far"))).to_have_text("so far a b")
    lab.run("append")
    lab.execute("docmanager:save")

    lab.page.reload()
    lab.wait_for(OWN)
    expect(printed(lab.run("in all"))).to_have_text("in all a b b")

    lab.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.wait_for(OWN)
    expect(printed(lab.run("in all"))).to_have_text("in all a b")


def test_a_hint_that_was_not_asked_for_is_not_run_first(lab, window):
    write(window.workspace / OWN, map(code, ["# hint('01.a')\n", "print('answer')"]), KERNEL)
    lab.open(OWN)
    expect(printed(lab.run("answer"))).to_have_text("answer")
    assert [cell["execution_count"] for cell in lab.cells()] == [None, 1]


def test_a_cell_that_failed_above_is_pointed_out(lab, counting):
    lab.open(OWN)
    lab.replace_cell("seen = ", "seen = [1 / 0]")
    lab.run("in all")
    lab.page.get_by_role("button", name="Show that cell").click()
    expect(lab.find(".jp-Cell.jp-mod-active")).to_contain_text("ZeroDivisionError")

    lab.replace_cell("seen = ", "seen = ['c']")
    lab.run("seen = ")
    expect(lab.page.get_by_text("A cell further up")).to_have_count(0)
    expect(printed(lab.run("in all"))).to_have_text("in all c b")


def test_a_total_asked_for_early_brings_no_stack_trace(lab):
    lab.open("exercises/01_why_graphical_models.ipynb")
    expect(lab.run("show_total(")).to_contain_text("Total: 0 of 20 points")
    outputs = [output for cell in lab.cells() for output in cell.get("outputs", [])]
    traces = [output["traceback"] for output in outputs if output.get("ename") == "NotImplementedError"]
    assert traces
    assert all(line.startswith("○ This cell needs ") for trace in traces for line in trace)
