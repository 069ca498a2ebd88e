"""Open a deck in Chromium, and find the slides that an audience could not read."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Error, Page, sync_playwright

from .._errors import CourseError

# The shell comes first, since a whole browser spends two seconds on the toolbar of each window.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

_SHOW_WHOLE_SLIDE = """index => {
    Reveal.slide(index, 0, 1000);
    Reveal.getCurrentSlide().querySelectorAll("details").forEach(answer => answer.open = true);
}"""
_FAULTS = r"""() => {
    const slide = Reveal.getCurrentSlide(), body = slide.querySelector(".body"), faults = [];
    const tall = body.scrollHeight - body.clientHeight, wide = body.scrollWidth - body.clientWidth;
    if (tall > 1) faults.push(`is ${tall} px too tall`);
    if (wide > 1) faults.push(`is ${wide} px too wide`);
    if (!body.textContent.trim() && !body.querySelector("img, svg")) faults.push("is empty");
    for (const bad of slide.querySelectorAll("[data-mjx-error]"))
        faults.push(`has bad TeX: ${bad.getAttribute("data-mjx-error")}`);
    const prose = slide.cloneNode(true);
    prose.querySelectorAll("pre, code, style, mjx-container").forEach(part => part.remove());
    const raw = prose.textContent.match(/\$\$.*|\\[a-zA-Z]{2,}.*/);
    if (raw) faults.push(`has raw TeX: ${raw[0].slice(0, 40)}`);
    if ([...body.querySelectorAll("img")].some(image => !image.naturalWidth || !image.alt))
        faults.push("has a picture that is broken or has no alt text");
    return faults;
}"""
# The size on the screen of the smallest text on a slide, and of that inside its figures.
_SMALLEST = """() => {
    const slide = Reveal.getCurrentSlide(), found = [];
    for (const part of slide.querySelectorAll("header, .body *:not(sub, sup, style, mjx-container *)")) {
        const words = [...part.childNodes].filter(node => node.nodeType === Node.TEXT_NODE);
        const text = words.map(node => node.data).join("").trim();
        if (text) found.push([parseFloat(getComputedStyle(part).fontSize), `"${text.slice(0, 20)}"`]);
    }
    for (const image of slide.querySelectorAll(".body img[data-text]:not([data-text='0'])")) {
        const scales = [image.clientWidth / image.naturalWidth, image.clientHeight / image.naturalHeight];
        found.push([image.dataset.text * Math.min(...scales), "a figure"]);
    }
    const [size, where] = found.sort((one, other) => one[0] - other[0])[0] ?? [99, ""];
    return [size * Reveal.getScale(), where];
}"""
PROJECTOR, LEAST_TEXT = (1024, 768), 18


@contextmanager
def chromium() -> Iterator[Browser]:
    """The browser named by PGMCOURSE_CHROMIUM, or else one on the path, or else Playwright's own."""
    names = (os.environ.get("PGMCOURSE_CHROMIUM", ""), *_PROGRAMS)
    program = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        except Error as error:
            missing = not program and "Executable doesn't exist" in error.message
            cause = "found no Chromium" if missing else f"could not start {program or 'Chromium'}"
            raise CourseError(
                f'{cause}: get one with "{sys.executable}" -m playwright install chromium, '
                "or set PGMCOURSE_CHROMIUM to the path of Chrome or Edge"
            ) from None
        yield browser


def open_deck(page: Page, deck: Path) -> int:
    """Load a deck, wait for its maths, and return its number of slides."""
    page.goto(deck.resolve().as_uri())
    page.wait_for_function("window.Reveal && Reveal.isReady()")
    page.add_style_tag(content=".fragment { transition: none !important }")
    return page.evaluate("Reveal.getTotalSlides()")


def turn_to(page: Page, index: int) -> None:
    """Show a slide, counted from 0, with all its fragments and folded answers."""
    page.evaluate(_SHOW_WHOLE_SLIDE, index)


def small_text(page: Page) -> list[str]:
    """One line for each slide of the open deck with text that is too small on an old projector."""
    page.set_viewport_size({"width": PROJECTOR[0], "height": PROJECTOR[1]})
    page.wait_for_function("Reveal.getConfig().height === slideHeight()")
    return [
        f"slide {number} has text of {size:.1f} px, in {where}"
        for number, (size, where) in _on_each_slide(page, _SMALLEST)
        if round(size, 1) < LEAST_TEXT
    ]


def slide_faults(page: Page) -> list[str]:
    """One line for each overflow, empty slide, bad formula or broken picture in the open deck."""
    return [f"slide {number} {fault}" for number, faults in _on_each_slide(page, _FAULTS) for fault in faults]


def _on_each_slide(page: Page, measure: str) -> Iterator[tuple[int, Any]]:
    """In one call, so that the browser lays each slide out without painting it."""
    one = f"(_, index) => {{ ({_SHOW_WHOLE_SLIDE})(index); return ({measure})() }}"
    return enumerate(page.evaluate(f"Array.from({{length: Reveal.getTotalSlides()}}, {one})"), 1)
