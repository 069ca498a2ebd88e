"""Time every widget of the lectures from a control to the new picture, in JupyterLab.

python -m benchmarks.widgets [LECTURE...]
"""

import json
import re
import statistics
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import Locator

from pgmcourse.course._content import find_lecture, lectures
from pgmcourse.course.authoring.refresh import WIDGET_VIEW
from pgmcourse.course.slides.browser import chromium
from scripts.jupyterlab_driver import Lab, offline_page, serve

from ._widget_controls import Delay, NoPictureError, time_trips, trips

SLIDER_REPEATS = 9
OTHER_REPEATS = 5
SEARCHES = ("war", "tax", "peace")  # for a text box that has no examples

# For each figure with a slider, `interact` shows the same figure through the inline backend. It is spared
# the building of a new figure, which it usually does at every change, so the comparison leans its way.
LAST_CELL = """
import json

import ipywidgets
from IPython.display import display

from pgmcourse.widgets import Explorer, FigureExplorer


def interact_twin(explorer, name):
    control = explorer.controls[name]
    traits = ["options"] if hasattr(control, "options") else ["min", "max", "step"]
    slider = type(control)(**{trait: getattr(control, trait) for trait in [*traits, "value"]})

    def redraw(value):
        for artist in explorer._moving():
            artist.remove()
        print(explorer._draw(**explorer.values | {name: value}))
        display(explorer.figure)

    return ipywidgets.interactive(redraw, value=slider)


%matplotlib inline
examples = {}
for count, shown in list(Out.items()):
    if isinstance(shown, Explorer):
        examples[count] = [text for c in shown.controls.values() for text in getattr(c, "examples", ())[1:]]
        sliders = [name for name, c in shown.controls.items() if "Slider" in type(c).__name__]
        if sliders and isinstance(shown, FigureExplorer):
            display(interact_twin(shown, sliders[0]).add_class(f"twin-{count}"))
display(ipywidgets.Textarea(json.dumps(examples)).add_class("examples"))
"""


@dataclass
class Timings:
    """One widget's delays and failures, by the kind of control."""

    name: str
    delays: dict[str, Delay] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    ratio: float | None = None


def time_widget(name: str, widget: Locator, twin: Locator, texts: Sequence[str]) -> Timings:
    timings, found = Timings(name), trips(widget, texts)
    if not found:
        timings.failures.append("no control was found")
    for kind, trip in found.items():
        repeats = SLIDER_REPEATS if kind == "slider" else OTHER_REPEATS
        try:
            ours = timings.delays[kind] = time_trips(widget, trip, repeats)
        except (NoPictureError, BrowserError) as error:
            timings.failures.append(f"{kind}: {str(error).splitlines()[0]}")
            continue
        row = f"{name:28}{kind:10}{ours.first:9.0f}{ours.again:9.0f}"
        if kind == "slider" and twin.count():
            twin.locator("img").wait_for()
            theirs = time_trips(twin, trips(twin)["slider"], repeats)
            timings.ratio = theirs.again / ours.again
            row += f"{theirs.again:12.0f}{timings.ratio:7.1f}"
        print(row, flush=True)
    return timings


def time_lecture(lab: Lab, workspace: Path, lecture: Path) -> list[Timings]:
    notebook = nbformat.read(lecture, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL))
    nbformat.write(notebook, workspace / lecture.name)
    lab.open(lecture.name)
    lab.run_all()
    cells = lab.page.evaluate("jupyterapp.shell.currentWidget.content.model.toJSON().cells")
    if errors := [output for cell in cells for output in cell.get("outputs", []) if "evalue" in output]:
        sys.exit(f"{lecture.name} stopped at {errors[0]['ename']}: {errors[0]['evalue']}")
    # A cell can finish before its widget is in the page. Widgets appear in order, and this one is last.
    examples = json.loads(lab.find(".examples textarea").input_value())
    timings = []
    # Widgets are counted in the outputs, so that one which fails to appear is reported.
    for position, cell in enumerate(cells[:-1]):
        shown = sum(WIDGET_VIEW in output.get("data", {}) for output in cell.get("outputs", []))
        for number in range(shown):
            called = re.findall(r"widgets\.(\w+)\(", cell["source"]) or [f"cell {position}"]
            widget = lab.find(".jp-Cell").nth(position).locator(".pgm-explorer").nth(number)
            count = cell["execution_count"]
            twin, texts = lab.find(f".twin-{count}"), examples.get(str(count)) or SEARCHES
            timings.append(time_widget(f"{lecture.name[:2]} {called[-1]}", widget, twin, texts))
    lab.execute("docmanager:save")
    lab.execute("notebook:shutdown-kernel")  # idle kernels hold memory
    lab.execute("application:close")  # open notebooks slow the page down
    return timings


def summarise(widgets: Sequence[Timings]) -> None:
    timed = [widget for widget in widgets if widget.delays]
    print(f"\nThe lectures have {len(widgets)} widgets, and {len(timed)} were timed.")
    for widget in widgets:
        for failure in widget.failures:
            print(f"not timed: {widget.name}, {failure}")
    print(f"\n{'control':10}{'widgets':>8}{'first ms':>9}{'again ms':>9}  slowest again; slowest first")
    for kind in dict.fromkeys(kind for widget in timed for kind in widget.delays):
        having = [(widget.delays[kind], widget.name) for widget in timed if kind in widget.delays]
        first = [(delay.first, name) for delay, name in having]
        again = [(delay.again, name) for delay, name in having]
        medians = "".join(f"{statistics.median(ms for ms, _ in visits):9.0f}" for visits in (first, again))
        slowest = "; ".join(f"{name} {ms:.0f}" for ms, name in (max(again), max(first)))
        print(f"{kind:10}{len(having):8}{medians}  {slowest}")
    if ratios := [widget.ratio for widget in timed if widget.ratio]:
        print(
            f"\nmedian ratio {statistics.median(ratios):.1f}, lowest {min(ratios):.1f}, "
            f"highest {max(ratios):.1f}; {sum(ratio < 2 for ratio in ratios)} of {len(ratios)} are under 2"
        )


if __name__ == "__main__":
    chosen = [find_lecture(wanted) for wanted in sys.argv[1:]] or lectures()
    print(f"{'widget':28}{'control':10}{'first ms':>9}{'again ms':>9}{'interact ms':>12}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder)) as address, chromium() as browser:
        lab = Lab(offline_page(browser, blocked=[]), address)
        summarise([timings for lecture in chosen for timings in time_lecture(lab, Path(folder), lecture)])
