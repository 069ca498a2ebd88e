"""Widgets appear and follow the kernel however long the browser takes to load their scripts."""

import pytest
from playwright.sync_api import expect
from support import code

from scripts.jupyterlab_driver import click_on

pytestmark = pytest.mark.browser

# anywidget imports a script from a Blob, and gives up on its model after two seconds.
SLOW_IMPORTS = """window.slowImports = 0;
window.Blob = class extends Blob {
    constructor(parts = [], options) {
        const wait = "await new Promise((done) => setTimeout(done, 4000)); window.slowImports++;";
        super(options?.type === "text/javascript" ? [wait, ...parts] : parts, options);
    }
};"""
CELLS = [
    """from pgmcourse import text, topics, widgets
texts = ["Ships sail the sea.", "Sea ships!", "Taxes fund the budget.", "Budget: taxes."]
bag = text.BagOfWords(min_documents=2, stop_words=["the"]).fit(texts)
model = topics.PLSI(2, n_init=3, random_state=0).fit(bag.transform(texts))""",
    """widgets.GraphExplorer(
    lambda seen: widgets.Scene([("rain", "grass")], observed=seen),
    {"seen": widgets.node_clicks("observed")},
    alt="Rain wets the grass.",
)""",
    "widgets.topic_browser(model, bag, texts, document=0)",
]


@pytest.fixture(scope="module")
def lab(lab_with):
    with lab_with(map(code, CELLS), run=False, init_script=SLOW_IMPORTS) as lab:
        page, start_page = lab.page, lab.path
        lab.open("a.ipynb")
        page.evaluate("() => { window.running = jupyterapp.commands.execute('notebook:run-all-cells') }")
        lab.open(start_page)
        page.context.new_page().bring_to_front()
        page.evaluate("async () => { await window.running }")
        page.wait_for_function("window.slowImports >= 2", polling=200)
        page.bring_to_front()
        lab.open("a.ipynb")
        yield lab


def test_a_graph_appears_and_answers_a_click(lab):
    rain = lab.find(".pgm-graph").get_by_role("button", name="rain")
    expect(rain).to_have_attribute("aria-pressed", "false")
    click_on(rain)
    expect(rain).to_have_attribute("aria-pressed", "true")


def test_the_topic_browser_appears_and_answers_a_click(lab):
    document = lab.find(".pgm-topics .pgm-text")
    expect(document).to_have_text("Ships sail the sea.")
    lab.find(".pgm-topics").get_by_role("option").filter(has_text="document 1").click()
    expect(document).to_have_text("Sea ships!")
