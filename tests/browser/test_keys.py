"""While a control has the focus, plain keys are its own, and JupyterLab does not take them for commands."""

import pytest
from playwright.sync_api import expect
from support import code, prose

pytestmark = pytest.mark.browser

CELLS = [
    code("from pgmcourse import text, topics, widgets\nwidgets.d_separation_quiz()"),
    code("widgets.editable_joint()"),
    code("""controls = {
    "on": widgets.toggle("on"),
    "size": widgets.log_slider("size", 1, 100, 10),
    "words": widgets.text_box("words", ""),
}
draw = lambda on, size, words: f"{on} {size} {words}"
widgets.FigureExplorer(widgets.subplots(figsize=(4, 1))[0], draw, controls, alt="Three controls.")"""),
    code("""texts = ["Ships sail the sea.", "Sea ships!", "Taxes fund the budget.", "Budget: taxes."]
bag = text.BagOfWords().fit(texts)
widgets.topic_browser(topics.PLSI(2, random_state=0).fit(bag.transform(texts)), bag, texts)"""),
    code("import ipywidgets\nipywidgets.ToggleButtons(options=['own', 'widget'])"),
    prose("<details><summary>Answer</summary>\n\nForty-two.\n\n</details>"),
    prose("The end."),
]
CONTROLS = {
    "drop-down": "select",
    "slider": ".noUi-handle",
    "number beside a slider": ".widget-readout",
    "reset button": "button:text('Reset')",
    "node of a graph": ".pgm-graph g[role=button]",
    "number box": "input[type=text]",
    "check box": "input[type=checkbox]",
    "text box": "textarea",
    "list": "[role=listbox]",
    "a learner's own widget": ".widget-toggle-button",
    "folded answer": "summary",
}
# In command mode these delete, cut, add, retype and leave a cell.
COMMAND_KEYS = ["d", "d", "x", "a", "b", "m", "y", "1", "ArrowDown", "ArrowUp", "ArrowUp", "j", "Shift+M"]


@pytest.fixture(scope="module")
def lab(lab_with):
    with lab_with(CELLS, height=720) as lab:
        yield lab


def outline(lab):
    return [(cell["cell_type"], cell["source"]) for cell in lab.cells()]


def test_the_quiz_is_answered_from_the_keyboard(lab):
    quiz = lab.find(".pgm-explorer").first
    quiz.locator("select").focus()
    lab.page.keyboard.press("ArrowDown")
    expect(quiz.locator("select")).to_have_value("d-separated")
    lab.page.keyboard.press("ArrowUp")
    lab.page.keyboard.type("dd")
    expect(quiz.locator("select")).to_have_value("d-connected")
    expect(quiz.get_by_role("status")).to_contain_text(" are d-")


@pytest.mark.parametrize("kind", CONTROLS)
def test_no_key_in_a_control_changes_the_notebook(lab, kind):
    control = lab.find(".jp-Cell :is(.jp-OutputArea, .jp-RenderedMarkdown)").locator(CONTROLS[kind]).first
    control.focus()
    for key in COMMAND_KEYS:
        lab.page.keyboard.press(key)
    expect(control).to_be_focused()
    assert outline(lab) == [(cell.cell_type, cell.source) for cell in CELLS]


def test_enter_opens_an_answer_and_escape_gives_the_keys_back(lab):
    lab.find("summary").focus()
    lab.page.keyboard.press("Enter")
    expect(lab.find("details p")).to_be_visible()
    lab.page.keyboard.press("Escape")
    lab.page.keyboard.press("ArrowDown")
    expect(lab.find(".jp-Cell.jp-mod-active")).to_contain_text("The end.")


def test_saving_works_from_a_control(lab):
    lab.find("select").first.focus()
    with lab.page.expect_request(lambda sent: sent.method == "PUT" and "contents/a.ipynb" in sent.url):
        lab.page.keyboard.press("ControlOrMeta+s")
