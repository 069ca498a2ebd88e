"""Print decks, with one page for each slide."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from playwright.sync_api import Browser, Error

from ..._writing import write_whole
from .._errors import CourseError
from .browser import chromium

_PATIENCE_SECONDS = 300
_CUT_OFF = """() => [...document.querySelectorAll(".pdf-page .body")].flatMap((body, index) => {
    const excess = Math.max(body.scrollHeight - body.clientHeight, body.scrollWidth - body.clientWidth);
    return excess > 1 ? [index + 1] : [];
})"""


def require_browser() -> None:
    """Fail now, and not after the lectures have run. Playwright cannot stay open beside their event loop."""
    with chromium():
        pass


def write_pdfs(decks: Iterable[Path]) -> Iterator[str]:
    """Write a PDF beside each deck, and yield lines for the user."""
    with chromium() as browser:
        for deck in decks:
            try:
                content, cut_off = _printed(deck, browser)
            except Error as error:
                raise CourseError(f"could not print {deck}: {error.message.splitlines()[0]}") from None
            write_whole(path := deck.with_suffix(".pdf"), content)
            yield f"wrote {path}"
            yield from (f"  slide {number} does not fit its page, and is cut off" for number in cut_off)


def _printed(deck: Path, browser: Browser) -> tuple[bytes, list[int]]:
    """The PDF, and the numbers of the slides that are too large for their pages."""
    with browser.new_context(offline=True) as context:
        context.set_default_timeout(_PATIENCE_SECONDS * 1000)
        page = context.new_page()
        page.goto(f"{deck.resolve().as_uri()}?print-pdf")
        page.wait_for_selector("html.printable", state="attached")
        cut_off = page.evaluate(_CUT_OFF)
        return page.pdf(prefer_css_page_size=True, print_background=True, tagged=True), cut_off
