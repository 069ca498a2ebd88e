"""Sliders, the PDF and the index, all from one run of `pgmcourse slides --pdf`."""

import re

import pytest
from playwright.sync_api import expect
from support import code, pgmcourse, prose, write

from pgmcourse.course.slides.browser import open_deck, slide_faults, turn_to

pytestmark = pytest.mark.browser

SET_UP = """
from pgmcourse import widgets

def line(main):
    figure, ax = widgets.subplots(figsize=(6, 2))
    ax.set(xlim=(0, 1), ylim=(0, 4))

    def draw(rise):
        ax.plot([0, 1], [0, rise])
        return "A caption that runs on and on. " * 4 * rise

    controls = {"rise": widgets.slider("$<b>rise</b>$", 0, 4, 2)}
    return widgets.FigureExplorer(figure, draw, controls, main=main, alt="A line.")
"""
CELLS = [
    prose("# Lines <b>& all</b>\n\nSome rise.\n\n**Is $10^{16}$ steep?**", "slide"),
    code(SET_UP, "skip"),
    prose("Predict.", "slide"),
    code("line('rise')"),
    prose("Say this.", "notes"),
    prose("after", "slide"),
    prose("<details><summary>Answer</summary>\n\nSteeper.\n\n</details>", "fragment"),
    code("line(None)", "fragment"),
    code("print('far too tall\\n' * 80)", "slide"),
]


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moving")
    result = pgmcourse("slides", write(folder / "wöche #4.1.ipynb", CELLS), "--out", folder, "--pdf")
    assert result.returncode == 0, result.stderr
    assert re.findall(r"slide (\d+) does not fit", result.stdout) == ["4"]
    return folder / "wöche #4.1.html"


@pytest.fixture
def slider(page, deck):
    open_deck(page, deck)
    turn_to(page, 1)
    return page.get_by_role("slider")


def label(rise):
    return f"$<b>rise</b>$: {rise}"


def slide_number(page):
    return page.evaluate("Reveal.getIndices().h")


def test_the_mouse_moves_the_picture_and_nothing_else(page, slider):
    picture, shown = page.locator(".moving img"), page.locator(".moving output")
    expect(shown).to_have_text(label(2))
    boxes, looks = (picture.bounding_box(), slider.bounding_box()), []
    for share, rise in [(0.01, 0), (0.5, 2), (0.99, 4)]:
        slider.click(position={"x": share * boxes[1]["width"], "y": 10})
        expect(shown).to_have_text(label(rise))
        picture.evaluate("picture => picture.decode()")
        looks.append(picture.screenshot())
        assert (picture.bounding_box(), slider.bounding_box()) == boxes
    assert len(set(looks)) == 3
    assert [fault.split()[1] for fault in slide_faults(page)] == ["4"]
    assert page.locator("input").count() == 1


def test_arrows_move_the_slider_and_then_turn_the_page(page, slider):
    page.keyboard.press("Tab")
    for key, rise in [("ArrowLeft", 1), ("Home", 0), ("ArrowRight", 1), ("End", 4)]:
        page.keyboard.press(key)
        expect(slider).to_have_attribute("aria-valuetext", label(rise))
        assert slide_number(page) == 1
    page.keyboard.press("ArrowRight")
    assert slide_number(page) == 2


def test_e_and_r_need_no_focus_and_never_turn_the_page(page, slider):
    for key, rise in zip("errrre", [1, 2, 3, 4, 4, 3], strict=True):
        page.keyboard.press(key)
        expect(page.locator(".moving output")).to_have_text(label(rise))
        assert slide_number(page) == 1
    slider.press("e")
    turn_to(page, 2)
    page.keyboard.press("e")
    expect(page.locator(".moving output")).to_have_text(label(2))


def test_a_slide_that_is_too_full_scrolls(page, slider):
    turn_to(page, 3)
    page.mouse.move(400, 300)
    page.mouse.wheel(0, 500)
    page.wait_for_function("document.querySelector('.present .body').scrollTop > 0")


def test_a_clicker_is_not_trapped(page, slider):
    for key, reached in [("PageDown", 2), ("Space", 2), ("PageUp", 0)]:
        turn_to(page, 1)
        slider.focus()
        page.keyboard.press(key)
        assert slide_number(page) == reached
        expect(page.locator(".moving output")).to_have_text(label(2))


def test_the_speakers_slider_and_the_audiences_move_together(page, slider):
    slider.press("ArrowLeft")
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    copy = popup.value.frame_locator("#current-slide iframe")
    expect(copy.locator(".moving output")).to_have_text(label(1), timeout=60_000)
    copy.get_by_role("slider").press("End")
    expect(page.locator(".moving output")).to_have_text(label(4))
    popup.value.locator(".speaker-controls-notes").click()
    popup.value.keyboard.press("e")
    expect(page.locator(".moving output")).to_have_text(label(3))


def test_the_pdf_has_one_page_for_each_slide(deck):
    assert len(re.findall(rb"/Type\s*/Page\b", deck.with_suffix(".pdf").read_bytes())) == 4


def test_the_printed_view_shows_everything_but_sliders(page, deck):
    page.goto(f"{deck.as_uri()}?print-pdf")
    page.wait_for_selector("html.printable", state="attached")
    expect(page.get_by_text("Steeper.")).to_be_visible()
    expect(page.locator(".moving img")).to_be_visible()
    expect(page.locator(".moving input")).to_be_hidden()
    expect(page.get_by_text("Say this.")).to_be_hidden()


def test_the_index_leads_to_the_deck_and_its_pdf(page, deck):
    page.goto(deck.with_name("index.html").as_uri())
    expect(page.locator(".question mjx-container svg")).to_be_visible()
    assert page.get_by_text("PDF").evaluate("link => link.href") == deck.with_suffix(".pdf").as_uri()
    page.get_by_text("PDF").click(trial=True)  # the link to the deck covers its card, but not this
    page.get_by_role("link", name="Lines <b>& all</b>", exact=True).click()
    expect(page.locator("section.present h1")).to_be_visible(timeout=60_000)
