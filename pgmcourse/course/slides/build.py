"""Run lectures, and write their decks, their PDFs and the index."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from ..._writing import write_whole
from .._answer_pictures import draw_answers
from .._errors import CourseError, require_teach_extra
from .._files import read_notebook
from .._kernel import Kernel, KernelLost, error_in, for_each, launch
from ..authoring.refresh import stable_outputs
from ._index import INDEX, write_index
from ._stand_in import STAND_IN
from ._widgets import replace, request, shown_widgets
from .deck import deck_html

_FRAMES_SECONDS = 600
_LARGE_MEGABYTES = 10


def write_slides(lectures: Sequence[Path], folder: Path, *, pdf: bool) -> Iterator[str]:
    """Write everything, and yield lines for the user. A notebook that fails does not stop the others."""
    if pdf:
        require_teach_extra("slides --pdf", "playwright")
        from ._pdf import require_browser, write_pdfs

        require_browser()
    folder.mkdir(parents=True, exist_ok=True)
    decks: list[Path] = []
    failures: list[str] = []

    async def attempt(lecture: Path) -> list[str]:
        deck = folder / f"{lecture.stem}.html"
        try:
            remarks = await write_deck(lecture, deck)
        except CourseError as error:
            failures.append(f"{error}; {deck} was {'left as it was' if deck.exists() else 'not written'}")
            return []
        decks.append(deck)
        return [f"wrote {deck}", *(f"  {remark}" for remark in remarks)]

    for lines in for_each(attempt, lectures):
        yield from lines
    if pdf:
        yield from write_pdfs(sorted(decks))
    else:
        earlier = filter(Path.is_file, (deck.with_suffix(".pdf") for deck in sorted(decks)))
        yield from (f"kept {path}, which is now older than its deck: --pdf renews it" for path in earlier)
    if decks and write_index(folder):
        yield f"wrote {folder / INDEX}"
    elif decks:
        yield f"kept {folder / INDEX}, which was written or edited elsewhere: move it to get a list of decks"
    if failures:
        raise CourseError("\n".join(sorted(failures)))


async def write_deck(lecture: Path, deck: Path) -> list[str]:
    """Return remarks for its author."""
    notebook, remarks = await run_with_frames(lecture)
    write_whole(deck, content := deck_html(notebook, lecture).encode("utf-8"))
    if (megabytes := len(content) / 1e6) >= _LARGE_MEGABYTES:
        remarks.append(f"it is large, at {megabytes:.0f} MB: shrink its pictures, or split the notebook")
    return remarks


async def run_with_frames(lecture: Path) -> tuple[NotebookNode, list[str]]:
    """The lecture run afresh, so that an edited copy shows its edits, and remarks on its widgets."""
    notebook, remarks = read_notebook(lecture), []
    async with launch(lecture.parent) as kernel:
        async for cell in kernel.run_notebook(notebook, lecture):
            number = next(k for k, other in enumerate(notebook.cells, 1) if other is cell)
            await draw_answers(notebook, cell, kernel, lecture)
            # Now, before a later cell can change what the widget draws from.
            for output in shown_widgets(cell):
                try:
                    replace(cell, output, stand_in := await _stand_in(output, kernel))
                except (KernelLost, CourseError) as error:
                    raise CourseError(
                        f"{lecture}: the frames of the widget in cell {number} {error}"
                    ) from None
                if stand_in["lost"]:
                    remarks.append(f"cell {number}: only explorers from pgmcourse.widgets move in a deck")
            cell.outputs = stable_outputs(cell.outputs)
    return notebook, list(dict.fromkeys(remarks))


async def _stand_in(output: NotebookNode, kernel: Kernel) -> dict[str, Any]:
    replies = await kernel.run(request(output), _FRAMES_SECONDS)
    if error := error_in(replies):
        raise CourseError(f"raised {error}")
    for reply in replies:
        if STAND_IN in reply.get("data", {}):
            return reply.data[STAND_IN]
    raise CourseError("did not arrive")
