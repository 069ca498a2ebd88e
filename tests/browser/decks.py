"""What the deck of a lecture must be like."""

import json

import nbformat
from support import read

from pgmcourse.course._answer_pictures import WIDGET_VIEW
from pgmcourse.course.authoring.refresh import stable_outputs
from pgmcourse.course.slides._stand_in import STAND_IN
from pgmcourse.course.slides._widgets import replace, request, shown_widgets
from pgmcourse.course.slides.browser import open_deck, slide_faults, small_text
from pgmcourse.course.slides.pictures import FRAMES
from pgmcourse.widgets._explorer import MAX_FRAMES

# Drawing every frame of every lecture would take minutes, so each widget draws its two ends and one more.
FEW_FRAMES = """
import ipywidgets, pgmcourse.widgets
pgmcourse.widgets._explorer.MAX_FRAMES = pgmcourse.widgets._graph_explorer.MAX_FRAMES = 3
display({{"application/json": {{
    "main": getattr(ipywidgets.widget_serialization["from_json"]("IPY_MODEL_{model_id}", None), "main", None)
}}}}, raw=True)
"""
EXECUTE = """async code => {
    const future = jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code});
    const shown = {};
    future.onIOPub = message => Object.assign(shown, message.content.data);
    const {content} = await future.done;
    if (content.status !== "ok") throw new Error(`${content.ename}: ${content.evalue}`);
    return JSON.stringify(shown);
}"""
UNDRAWN_BYTES = """most => [...document.querySelectorAll(".moving")].map(widget => {
    const others = [...widget.querySelector("template").content.children].map(frame => frame.value.length);
    return Math.max(0, most - others.length) * Math.max(widget.querySelector("img").src.length, ...others);
}).reduce((a, b) => a + b, 0)"""


def as_run(lab):
    """The notebook in front, with the outputs that `pgmcourse slides` would get, but fewer frames."""
    notebook = nbformat.reads(lab.page.evaluate("jupyterapp.shell.currentWidget.context.model.toString()"), 4)
    for cell in notebook.cells:
        for output in shown_widgets(cell):
            code = FEW_FRAMES.format(model_id=output.data[WIDGET_VIEW]["model_id"]) + request(output)
            shown = json.loads(lab.page.evaluate(EXECUTE, code))
            replace(cell, output, shown[STAND_IN])
            if shown["application/json"]["main"]:
                assert FRAMES in shown[STAND_IN]["outputs"][0]["data"], f"no frames for {cell.source}"
        if cell.cell_type == "code":
            cell.outputs = stable_outputs(cell.outputs)
    return notebook


def n_moving(notebook):
    return sum(
        FRAMES in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    )


def assert_sound(page, deck, lecture, *, n_sliders):
    """Every slide fits, every picture and slider is there, and the file is small."""
    page.set_viewport_size({"width": 1280, "height": 720})  # A wide screen, like the PDF, has least height.
    assert open_deck(page, deck) >= 20
    # Each frame that was not drawn counts as much as its widget's largest.
    assert deck.stat().st_size + page.evaluate(UNDRAWN_BYTES, MAX_FRAMES) < 10e6
    assert slide_faults(page) == []
    assert page.locator(".body mjx-container svg").count() > 10
    shown = [
        cell for cell in read(lecture).cells if cell.metadata.get("slideshow", {}).get("slide_type") != "skip"
    ]
    pictures = [o for cell in shown for o in cell.get("outputs", []) if "image/png" in o.get("data", {})]
    answers = [cell for cell in shown if "answer.png" in cell.get("attachments", {})]
    assert page.locator("img.figure").count() == len(pictures) + len(answers)
    assert page.locator(".body input[type=range]").count() == n_sliders
    assert small_text(page) == []
    assert "assert " not in "".join(page.locator(".body .input").all_text_contents())
