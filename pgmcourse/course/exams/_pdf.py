"""Print an exam's pages."""

from playwright.sync_api import Error

from .._errors import CourseError
from ..slides.browser import chromium

_PATIENCE_SECONDS = 300


def printed(pages: list[str], *, letter: bool) -> list[bytes]:
    """A PDF of each HTML page."""
    pdfs = []
    with chromium() as browser, browser.new_context(offline=True) as context:
        context.set_default_timeout(_PATIENCE_SECONDS * 1000)
        for content in pages:
            try:
                page = context.new_page()
                page.set_content(content)
                page.wait_for_selector("html.printable", state="attached")
                pdfs.append(page.pdf(format="Letter" if letter else "A4", tagged=True))
            except Error as error:
                raise CourseError(f"could not print the exam: {error.message.splitlines()[0]}") from None
    return pdfs
