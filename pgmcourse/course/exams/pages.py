"""An exam as two self-contained HTML pages."""

import hashlib
from pathlib import Path

import jinja2

from .exam import Exam

_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent), undefined=jinja2.StrictUndefined, trim_blocks=True
)


def paper_code(exam: Exam) -> str:
    """Pairs a paper with its scheme. It is made from what the paper shows, so it gives nothing away."""
    questions = exam.required + exam.electives
    words = "".join(each.story + "".join(part.prompt for part in each.parts) for each in questions)
    return hashlib.sha256(words.encode()).hexdigest()[:6].upper()


def page_html(exam: Exam, mathjax: str, *, scheme: bool) -> str:
    page = _PAGES.get_template("scheme.html" if scheme else "paper.html")
    return page.render(exam=exam, code=paper_code(exam), mathjax=mathjax)
