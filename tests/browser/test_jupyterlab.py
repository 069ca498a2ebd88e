"""A learner's first hour, in a real JupyterLab."""

import re
from types import SimpleNamespace

import pytest
from browser.decks import as_run, assert_sound, n_moving
from playwright.sync_api import expect
from support import LECTURES, PAGES, each, pgmcourse, read

from pgmcourse.course.slides.deck import deck_html
from scripts.jupyterlab_driver import changing, click_on, keep_all_cells

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def user(tmp_path_factory):
    keep_all_cells(home := tmp_path_factory.mktemp("user"))
    return SimpleNamespace(home=home, height=900)


def test_it_needs_its_token(lab, window):
    stranger = lab.page.context.browser.new_context()
    assert stranger.request.get(window.address.partition("?")[0] + "api/contents").status == 403
    stranger.close()


def test_nbgrader_is_out_of_sight(lab, window):
    menus = lab.page.locator("#jp-MainMenu .lm-MenuBar-itemLabel")
    expect(menus.filter(has_text="Help")).to_have_count(1)
    assert "Nbgrader" not in menus.all_inner_texts()
    commands = lab.page.evaluate("jupyterapp.commands.listCommands()")
    assert [name for name in commands if "nbgrader" in name] == []
    assert lab.page.request.get(window.address.replace("/?", "/formgrader?")).status == 404


@each(PAGES)
def test_a_lecture_runs_and_its_widgets_answer_and_its_slides_fit(lab, path, tmp_path):
    outputs = [output for cell in read(path).cells for output in cell.get("outputs", [])]
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    # A widget is its cell's result, whereas `plots.show` displays a figure.
    n_widgets = sum(picture.output_type == "execute_result" for picture in pictures)
    assert n_widgets, "the lecture shows no widget"
    lab.open(f"lectures/{path.name}")
    expect(lab.find(".jp-RenderedImage img")).to_have_count(len(pictures))

    lab.run_all()
    expect(lab.find(".pgm-explorer:has(> img, svg.pgm-graph g, .pgm-topics mark)")).to_have_count(n_widgets)
    expect(lab.find('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
    expect(lab.find("mjx-merror")).to_have_count(0)
    expect(lab.find(".pgm-graph")).to_have_count(lab.find(".pgm-graph-explorer").count())
    notebook = as_run(lab)  # before the clicks below move the widgets from their defaults
    if own_check := OWN_CHECKS.get(path.stem):
        own_check(lab)
    for graph in lab.find(".pgm-graph").all():
        with changing(graph):
            click_on(graph.get_by_role("button").first)
    for explorer in lab.find(".pgm-explorer:has(.noUi-handle)").all():
        handle = explorer.locator(".noUi-handle").first
        at_top = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        with changing(explorer):
            handle.press("ArrowLeft" if at_top else "ArrowRight")
    expect(lab.find(".pgm-explorer").get_by_role("alert")).to_have_count(0)

    if path in LECTURES:
        deck = tmp_path / "deck.html"
        deck.write_text(deck_html(notebook, path), encoding="utf-8")
        assert_sound(lab.page.context.new_page(), deck, path, n_sliders=n_moving(notebook))


def assert_the_evidence_follows_what_is_typed(lab):
    cells = lab.find(".jp-Cell").count()
    widget = lab.find(".pgm-explorer:has(textarea)")
    box = widget.get_by_role("textbox", name="your message")
    expect(widget).to_contain_text("to +6.8, so the verdict is spam")

    box.click()
    box.press("ControlOrMeta+a")
    with changing(widget):
        box.press("Backspace")
    expect(widget).to_contain_text("Known words: 0 of 0")

    # Outside a text box, a, b, d, m, x and Enter are the notebook's own shortcuts.
    message = "Dear Sir, please find my application\nfor the job xxdd"
    with changing(widget):
        lab.page.keyboard.type(message, delay=30)
    expect(widget).to_contain_text("to +11.5, so the verdict is spam. Known words: 9 of 10")
    expect(box).to_have_value(message)
    expect(box).to_be_focused()
    expect(lab.find(".jp-Cell")).to_have_count(cells)
    expect(widget.get_by_role("alert")).to_have_count(0)


def assert_the_result_page_follows_the_mouse_and_the_keyboard(lab):
    explorer, keyboard = lab.find(".pgm-graph-explorer"), lab.page.keyboard
    results = explorer.locator(".pgm-graph").get_by_role("button")

    def expect_page(clicked, *bars):
        expect(explorer.get_by_role("button", pressed=True)).to_have_text(
            [re.compile(rf"{rank}\. ") for rank in clicked]
        )
        for bar in bars:
            expect(explorer.get_by_role("img", name=bar)).to_be_visible()

    # The posteriors follow from the lecture's formulas for β, Z and α.
    expect_page([1], "S₁ 0.689", "E₂ 0.104", "A₂ 0.627")
    click_on(results.nth(1))
    expect_page([1, 2], "S₁ 0.000", "A₂ 1.000", "S₂ 0.209", "E₃ 0.414")

    explorer.get_by_role("button", name="Reset").focus()
    keyboard.press("Enter")
    expect_page([1], "S₁ 0.689")
    explorer.get_by_role("slider").press("ArrowRight")
    expect_page([1], "S₁ 0.790")
    keyboard.press("ArrowLeft")
    keyboard.press("Tab")
    expect(explorer.locator(".widget-readout")).to_be_focused()
    for result in results.all()[:4]:
        keyboard.press("Tab")
        expect(result).to_be_focused()
    keyboard.press("Enter")
    expect_page([1, 4], "E₃ 1.000", "A₃ 0.000", "S₄ 0.870", "E₅ 0.087")
    expect(explorer.get_by_role("status")).to_contain_text("Result 4 satisfied with probability 0.87.")
    keyboard.press("Space")
    expect_page([1], "S₁ 0.689", "S₄ 0.000")
    expect(results.nth(3)).to_be_focused()


OWN_CHECKS = {
    "10_naive_bayes": assert_the_evidence_follows_what_is_typed,
    "23_click_models": assert_the_result_page_follows_the_mouse_and_the_keyboard,
}


def test_a_task_is_untried_then_wrong_then_right_then_graded(lab, window):
    lab.open("exercises/03_maximum_likelihood.ipynb")
    feedback = lab.find(".jp-CodeCell:has-text('check(\"03.bernoulli_mle\"') .jp-OutputArea")
    lab.run_all()
    expect(feedback).to_contain_text("not tried yet")

    lab.replace_cell("def bernoulli_mle", "def bernoulli_mle(sample):\n    return 1 - sample.mean()")
    lab.run_all()
    expect(feedback).to_contain_text("✗ bernoulli_mle")
    expect(feedback).to_contain_text("expected")
    expect(feedback).not_to_contain_text("Traceback")

    lab.replace_cell("def bernoulli_mle", "def bernoulli_mle(sample):\n    return sample.mean()")
    lab.run_all()
    expect(feedback).to_contain_text("✓ bernoulli_mle")
    points = feedback.inner_text().split()[2]
    lab.execute("docmanager:save")
    assert f" {points} / 20 " in pgmcourse("grade", window.workspace / lab.path).stdout
