"""`pgmcourse exam`."""

import re
import secrets
from pathlib import Path
from typing import Annotated

import typer

from ..._writing import write_whole
from .._content import lectures
from .._errors import CourseError, require_teach_extra

# The questions are public, so anyone with a paper could find a short seed by trying them all.
_FRESH_SEEDS, _GUESSABLE = range(10**15, 10**16), 10**12


def exam(
    name: Annotated[str, typer.Argument(help="midterm or final.")],
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Draws the numbers and graphs; by default, afresh.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("exams"),
    without: Annotated[
        list[str] | None,
        typer.Option(metavar="LECTURES", help="Leave out the questions on these, such as 9 or 19,25-30."),
    ] = None,
    pdf: Annotated[bool, typer.Option("--pdf", help="Also write each as a PDF. Needs Chromium.")] = False,
    letter: Annotated[bool, typer.Option("--letter", help="Make the PDFs US Letter, and not A4.")] = False,
) -> None:
    """Write a printable exam paper, and its marking scheme as a separate file."""
    if letter and not pdf:
        raise CourseError("--letter needs --pdf: the HTML pages print on either size")
    left_out = [number for each in without or [] for number in _lecture_numbers(each)]
    require_teach_extra("exam", "sphinx-mathjax-offline", "nbconvert", "bs4", *["playwright"] * pdf)
    from ..slides.deck import mathjax
    from .exam import draw_exam
    from .pages import page_html, paper_code

    drawn = draw_exam(name, secrets.choice(_FRESH_SEEDS) if seed is None else seed, left_out)
    pages = {
        out / f"{name}-{kind}.html": page_html(drawn, mathjax(), scheme=kind == "scheme")
        for kind in ("scheme", "paper")  # the scheme first, so that no paper is left without its seed
    }
    files = {path: page.encode() for path, page in pages.items()}
    _refuse_to_replace(files)
    if pdf:
        from ._pdf import printed

        pdfs = printed(list(pages.values()), letter=letter)
        files |= {path.with_suffix(".pdf"): content for path, content in zip(pages, pdfs, strict=True)}
    out.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        write_whole(path, content)
        print(f"wrote {path}")
    print(f"paper {paper_code(drawn)}: {drawn.points} points, {drawn.minutes} minutes, seed {drawn.seed}")
    if drawn.seed < _GUESSABLE:
        print("A student could guess so short a seed. For an exam that counts, leave out --seed.")


def _lecture_numbers(wanted: str) -> list[int]:
    last = int(lectures()[-1].name[:2])
    numbers: list[int] = []
    for each in wanted.split(","):
        found = re.fullmatch(r"([0-9]{1,2})(?:-([0-9]{1,2}))?", each.strip())
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]) <= last:
            raise CourseError(f"--without takes lectures from 1 to {last}, such as 19,25-30, not {wanted!r}")
        numbers += range(int(found[1]), int(found[2] or found[1]) + 1)
    return numbers


def _refuse_to_replace(pages: dict[Path, bytes]) -> None:
    """A PDF counts as the same exam only while its page is beside it."""
    for page, content in pages.items():
        path = page if page.exists() else page.with_suffix(".pdf")
        if path.exists() and path.read_bytes() != content:
            raise CourseError(
                f"{path} is from another exam, or was edited: move it, or choose another folder with --out. "
                "To print an exam again, use the command on the first page of its scheme"
            )
