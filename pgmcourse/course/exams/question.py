"""Draw one question, and set its numbers into its text.

A text opens with `# Title` and the story. `## 4` opens a part that is worth 4 points. What follows its
prompt is for the scheme alone: `+2` opens a step worth 2, `Accept:` other good answers, and `Usual:` the
usual wrong ones. Values stand between « and », and a line that starts with % is a Jinja statement.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import jinja2

from . import _typeset
from ._draws import Draws, Facts

_TEXTS = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "texts"),
    variable_start_string="«",
    variable_end_string="»",
    block_start_string="<%",
    block_end_string="%>",
    comment_start_string="<#",
    comment_end_string="#>",
    line_statement_prefix="%",
    undefined=jinja2.StrictUndefined,
    finalize=_typeset.shown,
)
_TEXTS.filters.update(
    signed=_typeset.signed, joined=_typeset.joined, braces=_typeset.braces, maths="${}$".format
)
_TEXTS.globals.update(
    conditional=_typeset.conditional,
    log=math.log,
    matrix=_typeset.matrix,
    picture=_typeset.picture,
    route=_typeset.route,
    table=_typeset.table,
    zip=zip,
)


@dataclass(frozen=True)
class Part:
    points: int
    prompt: str
    steps: list[tuple[int, str]]
    notes: list[tuple[str, str]]


@dataclass(frozen=True)
class Question:
    title: str
    story: str
    parts: list[Part]
    facts: Facts

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)


def draw_question(source: Callable[[Draws], Facts], seed: int) -> Question:
    """Each question has its own stream of numbers, so leaving one out changes no other."""
    facts = Draws(f"{source.__name__}/{seed}").suitable(source)
    opening, *parts = re.split(r"(?m)^## ", _TEXTS.get_template(f"{source.__name__}.jinja").render(facts))
    title, story = opening.removeprefix("# ").split("\n", 1)
    return Question(title, _paragraphs(story), [_part(part) for part in parts], facts)


def _part(text: str) -> Part:
    points, rest = text.split("\n", 1)
    prompt, *marking = re.split(r"(?m)^(\+\d+|Accept:|Usual:) ", rest)
    blocks = list(zip(marking[::2], map(_paragraphs, marking[1::2]), strict=True))
    steps = [(int(mark), words) for mark, words in blocks if mark.startswith("+")]
    notes = [(mark, words) for mark, words in blocks if not mark.startswith("+")]
    return Part(int(points), _paragraphs(prompt), steps, notes)


def _paragraphs(text: str) -> str:
    """A paragraph that opens with a table or a picture is a row of those."""
    return "".join(
        f'<div class="{"figures" if block.startswith(("<table", "<svg")) else "words"}">{block}</div>'
        for block in re.split(r"\n\n+", text.strip())
    )
