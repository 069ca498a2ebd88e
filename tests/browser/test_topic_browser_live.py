"""The topic browser under the mouse and the keyboard, in a real JupyterLab."""

import re

import pytest
from playwright.sync_api import expect
from support import code

pytestmark = pytest.mark.browser

MARKUP = "<script>window.ran = true</script> <img src=x onerror='window.ran = true'> $x$"
TEXTS = ["Ships sail the sea.", "Sea ships!", "Taxes fund the budget.", f"Budget: taxes. {MARKUP}"]
SEA, MONEY = re.compile("%(sea|ships)"), re.compile("%(budget|taxes)")  # a size, then the top word
FIT = f"""texts = {TEXTS!r}
bag = text.BagOfWords(min_documents=2, stop_words=["the"]).fit(texts)
model = topics.PLSI(2, n_init=3, random_state=0).fit(bag.transform(texts))"""
CELLS = [
    "from pgmcourse import text, topics, widgets",
    FIT,
    "widgets.topic_browser(model, bag, texts, names=texts, document=0)",
]


@pytest.fixture(scope="module")
def view(lab_with):
    with lab_with(map(code, CELLS)) as lab:
        yield lab.find(".pgm-topics")


def choose(view, control, holding):
    option = view.get_by_role("listbox", name=control).get_by_role("option").filter(has_text=holding)
    option.click()
    expect(option).to_have_attribute("aria-selected", "true")


def test_a_click_and_an_arrow_key_change_the_document(view):
    choose(view, "topic", MONEY)
    expect(view.locator(".pgm-text")).to_contain_text("taxes", ignore_case=True)
    choose(view, "topic", SEA)
    expect(view.locator(".pgm-text")).to_have_text(TEXTS[0])
    choose(view, "rank", TEXTS[1])
    expect(view.locator(".pgm-text")).to_have_text(TEXTS[1])
    view.page.keyboard.press("ArrowUp")
    expect(view.locator(".pgm-text")).to_have_text(TEXTS[0])
    expect(view.get_by_role("listbox", name="rank")).to_be_focused()


def test_markup_and_maths_in_a_document_and_its_name_stay_text(view):
    choose(view, "topic", MONEY)
    choose(view, "rank", "<script>")
    expect(view.locator(".pgm-text mark")).to_have_text(["Budget", "taxes"])
    for part in (".pgm-title", ".pgm-text"):
        expect(view.locator(part)).to_have_text(TEXTS[3])
    expect(view.locator("script, img, mjx-container")).to_have_count(0)
    assert view.page.evaluate("window.ran") is None
