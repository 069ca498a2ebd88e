"""Work each kind of control in a browser, and time it until the picture changes."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from playwright.sync_api import Locator

from scripts.jupyterlab_driver import click_on

STEPS = 3  # away from the opening setting
SETTLING_MS = 150
PAUSE_MS = 60
PATIENCE_MS = 10_000

_APPROACH = """widget => {
    widget.querySelector("[tabindex], input, select, textarea, button")?.focus({preventScroll: true});
    widget.scrollIntoView({block: "center"});
}"""
# The clock runs in the page, from the reader's first event until an image has loaded or a view is rewritten.
_WATCH = """async (widget, [pause, patience]) => {
    await new Promise(resolve => setTimeout(resolve, pause));
    const listening = new AbortController(), options = {capture: true, signal: listening.signal};
    let started, rewrites;
    window.milliseconds = new Promise(resolve => {
        const stop = () => started && resolve(performance.now() - started);
        for (const event of ["keydown", "click", "input"])
            widget.addEventListener(event, () => started ??= performance.now(), options);
        widget.addEventListener("load", stop, options);
        rewrites = new MutationObserver(stop);
        for (const view of widget.querySelectorAll(".pgm-graph, .pgm-topics"))
            rewrites.observe(view, {subtree: true, childList: true, attributes: true});
        setTimeout(resolve, patience, null);
    }).finally(() => { listening.abort(); rewrites.disconnect() });
}"""
_OUTCOME = 'async widget => [await window.milliseconds, widget.querySelector("[role=alert]")?.textContent]'


class Move(NamedTuple):
    outward: bool
    make: Callable[[], object]


# A trip leaves the opening setting and comes back. Each move is made before the next is chosen.
Trip = Callable[[], Iterator[Move]]


class Delay(NamedTuple):
    """Median milliseconds to reach a setting for the first time, and to return to one."""

    first: float
    again: float


class NoPictureError(Exception):
    """A control was worked, and no new picture came."""


def time_trips(widget: Locator, trip: Trip, repeats: int) -> Delay:
    element = widget.element_handle()  # found once, since a search of the page is slow
    # Scrolling to a cell and making it the active one are JupyterLab's work, so they are not timed.
    element.evaluate(_APPROACH)
    widget.page.wait_for_timeout(SETTLING_MS)
    first: list[float] = []
    again: list[float] = []
    while len(again) < repeats:
        fresh = not first
        for move in trip():
            element.evaluate(_WATCH, [PAUSE_MS, PATIENCE_MS])
            move.make()
            delay, alert = element.evaluate(_OUTCOME)
            if alert:
                raise NoPictureError(alert)
            if delay is not None:
                (first if fresh and move.outward else again).append(delay)
        if not first or not again:
            raise NoPictureError(f"the picture did not change within {PATIENCE_MS / 1000:g} s")
    return Delay(statistics.median(first), statistics.median(again))


def trips(widget: Locator, texts: Sequence[str] = ()) -> dict[str, Trip]:
    """A trip for the first control of each kind in `widget`. A text box is given the `texts`."""
    kinds: dict[str, tuple[str, Callable[[Locator], Iterator[Move]]]] = {
        "slider": (".noUi-handle", _slide),
        "graph": (".pgm-graph:has([role=button])", partial(_click, widget.locator("button").first)),
        "list": ("[role=listbox]", partial(_press, "ArrowDown", "ArrowUp")),
        "number": ("input[type=text]", partial(_paste, ["60", "40", "20"])),
        "text": ("textarea", partial(_paste, texts)),
        "drop-down": ("select", _select),
        "check box": ("input[type=checkbox]", _tick),
    }
    return {
        kind: partial(trip, widget.locator(selector).first)
        for kind, (selector, trip) in kinds.items()
        if widget.locator(selector).count()
    }


def _slide(handle: Locator) -> Iterator[Move]:
    def place(which: str) -> float:
        return float(handle.get_attribute(f"aria-value{which}") or 0)

    out, back, end = "ArrowRight", "ArrowLeft", place("max")
    if place("now") - place("min") > end - place("now"):
        out, back, end = back, out, place("min")
    steps = 0
    while steps < STEPS and place("now") != end:
        steps += 1
        yield Move(True, partial(handle.press, out))
    yield from [Move(False, partial(handle.press, back))] * steps


def _click(reset: Locator, graph: Locator) -> Iterator[Move]:
    buttons = graph.locator("[role=button]")
    for step in range(STEPS):
        if step < buttons.count():
            yield Move(True, partial(click_on, buttons.nth(step)))
    yield Move(False, reset.click)


def _press(out: str, back: str, control: Locator) -> Iterator[Move]:
    yield from [Move(True, partial(control.press, out))] * STEPS
    yield from [Move(False, partial(control.press, back))] * STEPS


def _paste(texts: Sequence[str], box: Locator) -> Iterator[Move]:
    """Whole texts, since one more letter need not change the picture."""
    return _visit(box.fill, box.input_value(), texts)


def _select(menu: Locator) -> Iterator[Move]:
    options = menu.evaluate("menu => [...menu.options].map(option => option.value)")
    return _visit(menu.select_option, menu.input_value(), options)


def _tick(box: Locator) -> Iterator[Move]:
    yield from (Move(True, box.click), Move(False, box.click))


def _visit(choose: Callable[[str], object], start: str, values: Sequence[str]) -> Iterator[Move]:
    for value in [value for value in values if value != start][:STEPS]:
        yield Move(True, partial(choose, value))
    yield Move(False, partial(choose, start))
