"""What is typed into a widget means what was typed, and a reader's text stays text."""

import re

import pytest
from playwright.sync_api import expect
from support import code

pytestmark = pytest.mark.browser

MARKUP = "Win $500 now, only $5 to <b>enter</b>"
LONG_LABEL = "the number of documents in the whole collection, M"
CELLS = [
    "from pgmcourse import widgets\nwidgets.editable_joint()",
    f"""controls = {{
    "rate": widgets.slider("rate", 0, 1, 0.5, 0.05),
    "size": widgets.slider({LONG_LABEL!r}, 1, 2000, 7),
    "scale": widgets.log_slider("scale", 1, 1000, 10),
}}
draw = lambda rate, size, scale: f"{{rate}} and {{size}}."
widgets.FigureExplorer(widgets.subplots(figsize=(4, 1))[0], draw, controls, alt="Sliders.")""",
    f"""text = {MARKUP!r}
draw = lambda seen, pick: widgets.Scene([(text, "b")], caption=pick)
widgets.GraphExplorer(
    draw, {{"seen": widgets.node_clicks("seen"), "pick": widgets.choice("pick", [text])}}, alt=text
)""",
]


@pytest.fixture(scope="module")
def explorers(lab_with):
    with lab_with(map(code, CELLS)) as lab:
        expect(lab.find(".pgm-readout-note")).to_have_count(1)
        yield lab.find(".pgm-explorer")


def retype(box, text):
    box.click()
    box.press("ControlOrMeta+a")
    box.press_sequentially(text, delay=40)


def test_the_table_reads_decimals_and_fractions(explorers):
    table = explorers.nth(0)
    typed = ["0.5", "0", "0", "0", "0.25", "1/4"]
    for box, text in zip(table.get_by_role("textbox").all(), typed, strict=True):
        retype(box, text)
    # M is a fair coin and S gives it away, so I = H(M) = log 2, and H(S) = 1.5 log 2.
    expect(table.get_by_role("status")).to_have_text(
        "I(M; S) = 0.693 nats, with H(M) = 0.693 and H(S) = 1.040."
    )
    assert [box.input_value() for box in table.get_by_role("textbox").all()] == typed
    retype(table.get_by_role("textbox").nth(1), "0,5")
    expect(table.get_by_role("status")).to_contain_text("The weight of M = 0, S = 1 must be a number")


def test_a_number_typed_beside_a_slider_is_used_or_the_widget_says_why_not(explorers):
    sliders = explorers.nth(1)
    for slider, text, caption, note in [
        (0, "0.35", "0.35 and 7.", ""),
        (1, "1e3", "0.35 and 1000.", ""),
        (
            1,
            "1,500",
            "0.35 and 1000.",
            "“1,500” is not a plain number like 0.5 or 1000, so the slider stays at 1000.",
        ),
        (1, "2.5", "0.35 and 2.", "The slider has no stop at 2.5, so it is at 2."),
        (0, "7", "1.0 and 2.", "The slider has no stop at 7, so it is at 1.00."),
        (0, "0.33", "0.35 and 2.", "The slider has no stop at 0.33, so it is at 0.35."),
        (1, "12", "0.35 and 12.", ""),
    ]:
        retype(sliders.locator(".widget-readout").nth(slider), text)
        sliders.page.keyboard.press("Enter")
        expect(sliders.get_by_role("status")).to_have_text(caption)
        expect(sliders.locator(".pgm-readout-note")).to_have_text(note)


def test_a_slider_through_a_list_speaks_its_value_and_not_its_place(explorers):
    handle = explorers.nth(1).get_by_role("slider").nth(2)
    handle.press("ArrowRight")
    expect(handle).to_have_attribute("aria-valuetext", "20")


def test_a_long_label_is_not_cut(explorers):
    label = explorers.nth(1).locator(".widget-label").filter(has_text=LONG_LABEL)
    assert label.evaluate("label => label.scrollWidth - label.clientWidth") == 0


def test_dollars_and_tags_stay_text(explorers):
    graph = explorers.nth(2)
    expect(graph.get_by_role("status")).to_have_text(MARKUP)
    expect(graph.get_by_role("option")).to_have_text(re.compile(re.escape(MARKUP).replace(r"\ ", r"\s")))
    expect(graph.locator("svg text").first).to_have_text(MARKUP)
    expect(graph.locator("b, mjx-container")).to_have_count(0)
