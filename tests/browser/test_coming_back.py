"""A learner who stops and comes back, in a real JupyterLab with its default settings."""

import shutil

import pytest
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect
from support import ROOT, read

from pgmcourse.course._workspace import START_PAGE
from scripts.jupyterlab_driver import changing

pytestmark = pytest.mark.browser

LECTURE = "lectures/08_exact_inference.ipynb"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WAKE = "Run all cells to bring it to life"


def with_widgets(lab):
    outputs = ((cell, output) for cell in lab.cells() for output in cell.get("outputs", []))
    return [cell["source"] for cell, output in outputs if WIDGET_VIEW in output.get("data", {})]


def assert_still(cell):
    expect(cell).to_contain_text("This is a still picture")
    expect(cell.locator(".jp-RenderedImage img")).to_be_visible()
    expect(cell).not_to_contain_text("Error")


def assert_live(cell):
    expect(cell.locator(".pgm-explorer")).to_be_visible()
    expect(cell).not_to_contain_text("still picture")


def assert_slider_answers(cell):
    expect(cell.locator(".pgm-explorer > img")).to_be_visible()
    with changing(cell.locator(".pgm-explorer")):
        cell.get_by_role("slider").press("ArrowRight")


def test_run_save_restart_and_reopen(start, tmp_path):
    with start() as lab:
        lab.open(LECTURE)
        lab.run_all()
        widgets = with_widgets(lab)
        assert len(widgets) > 1
        assert_live(lab.go_to(widgets[1]))
        lab.save_and_leave()
    saved = (tmp_path / "my course" / LECTURE).read_bytes()
    assert WIDGET_VIEW.encode() in saved
    # The tabs belong to this workspace, and not to all of the user's projects.
    [tabs] = tmp_path.rglob("*.jupyterlab-workspace")
    assert tabs.parent == tmp_path / "my course/.pgmcourse/tabs"

    with start() as lab:
        assert lab.path == LECTURE
        expect(lab.find(".jp-Cell.jp-mod-active")).to_be_in_viewport()
        assert (
            lab.page.evaluate("jupyterapp.shell.currentWidget.content.activeCell.model.toJSON().source")
            == widgets[1]
        )
        for source in widgets:
            assert_still(lab.go_to(source))
        assert (tmp_path / "my course" / LECTURE).read_bytes() == saved

        cell = lab.go_to(widgets[1])
        cell.get_by_role("button", name=WAKE).click()
        assert_live(cell)
        lab.wait_for(LECTURE)
        expect(cell.locator(".pgm-explorer")).to_be_in_viewport()
        for source in widgets:
            assert_live(lab.go_to(source))


def test_a_cell_is_held_for_as_long_as_the_page_goes_on_changing(lab):
    lab.open(LECTURE)
    drift = """async () => {
        const notebook = jupyterapp.shell.currentWidget.content, view = notebook.outerNode;
        const cell = notebook.widgets[notebook.activeCellIndex = 20];
        const {holdInView} = await import("/pgmcourse/static/places.js");
        await holdInView(notebook, cell, () => notebook.scrollToCell(cell, "start"), {atTop: true});
        const filler = view.appendChild(document.createElement("div"));
        for (let frame = 0, end = performance.now() + 2500; frame < 100 || performance.now() < end; frame++) {
            filler.style.height = `${frame}px`;
            view.scrollTop += 10;
            await new Promise(requestAnimationFrame);
        }
        return cell.node.getBoundingClientRect().top - view.getBoundingClientRect().top;
    }"""
    assert abs(lab.page.evaluate(drift)) < 50


def test_reading_leaves_nothing_to_save_but_an_edit_does(lab):
    is_unsaved = "jupyterapp.shell.currentWidget.context.model.dirty"
    lab.open(LECTURE)
    lab.page.wait_for_function("jupyterapp.shell.currentWidget.model.metadata.language_info.version")
    lab.page.wait_for_function(f"!{is_unsaved}")
    lab.replace_cell("import", "mine = 1")
    lab.page.evaluate("() => jupyterapp.shell.currentWidget.model.deleteMetadata('language_info')")
    lab.page.wait_for_timeout(200)
    assert lab.page.evaluate(is_unsaved)


def test_a_notebook_that_the_first_release_saved_shows_its_picture(lab, user, window):
    mine = shutil.copy(ROOT / "tests/released/run_start_page.ipynb", window.workspace / "lectures/mine.ipynb")
    NotebookNotary(data_dir=str(user.home)).sign(read(mine))  # a dead widget is tried only if trusted
    lab.open("lectures/mine.ipynb")
    [cell] = [cell for cell in lab.cells() if cell["cell_type"] == "code"]
    assert cell["metadata"]["trusted"]
    assert_still(lab.go_to("FigureExplorer"))


def test_a_reload_keeps_live_widgets_and_a_new_kernel_brings_back_the_pictures(lab):
    cell = lab.go_to("FigureExplorer")
    assert_still(cell)
    cell.get_by_role("button", name=WAKE).click()
    assert_slider_answers(cell)
    lab.execute("docmanager:save")

    lab.page.reload()
    lab.wait_for(START_PAGE)
    assert_slider_answers(lab.go_to("FigureExplorer"))

    lab.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    cell = lab.go_to("FigureExplorer")
    assert_still(cell)
    cell.get_by_role("button", name=WAKE).click()
    assert_slider_answers(cell)
