"""A page of the topic browser as HTML, and as a still picture."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from ...plots import colors, display
from ...plots.display import SHARPNESS
from .._controls import drawable
from ._pages import Page, Piece, Row

# A tint, and an underline that tells the topics apart without colour. The last is for all other topics.
_TINTS = ("#BFE0F5", "#FADFA0", "#B5E6D3", "#F2CFE2", "#E8E8E8")
_INKS = (*colors.CYCLE[:4], "transparent")
_LINES = ("solid", "dashed", "dotted", "double", "none")
_DASHES = ((1, 0), (6, 3), (2, 2), (1, 0))  # the same underlines in the picture: pixels on, pixels off
TOPICS_HEADING, OTHERS = "Topics, their sizes and their top words", "other topics"
_FOUND = "outline: 2px solid #222; outline-offset: 1px"
# In pixels. A picture of this width fills a slide, where its text is then over 18 px high.
_WIDTH, _HEIGHT, _MARGIN, _ROW, _FONT = 800, 400, 6, 27, 17


def as_html(page: Page) -> str:
    """Everything that came from the reader passes through `escape`."""
    legend = [
        f"<div class='pgm-line'>{_marked(page, Piece(f'topic {k}', k))} {escape(f'{amount} · {words}')}</div>"
        for k, amount, words in page.legend
    ]
    if _has_others(page):
        legend.append(f"<div><span style='background: {_TINTS[-1]}'>{OTHERS}</span></div>")
    text = "".join(_marked(page, piece) for piece in page.pieces)
    return (
        f"<section><b>{TOPICS_HEADING}</b>{_list('topic', page.topics, page.topic)}</section>"
        f"<section><b>{page.heading}</b>{_list('rank', page.documents, page.rank)}"
        f"<b class='pgm-line pgm-title'>{escape(page.title)}</b>{''.join(legend)}"
        f"<div class='pgm-text' dir='auto' tabindex='0'>{text}</div><i>{page.note}</i></section>"
    )


def _list(control: str, rows: Sequence[Row], chosen: int) -> str:
    options = "".join(
        f"<div role='option' data-value='{number}' aria-selected='{str(number == chosen).lower()}' "
        f"title='{escape(text)}'><span>{number}</span><span>{escape(amount)}</span>"
        f"<span class='pgm-line'>{escape(text)}</span></div>"
        for number, amount, text in rows
    )
    return f"<div role='listbox' tabindex='0' aria-label='{control}' data-control='{control}'>{options}</div>"


def _marked(page: Page, piece: Piece) -> str:
    if piece.topic is None:
        return f"<span style='{_FOUND}'>{escape(piece.text)}</span>" if piece.found else escape(piece.text)
    style = mark_style(_slot(page, piece.topic))
    if piece.found:
        style += f"; {_FOUND}"
    return f"<mark style='{style}' title='topic {piece.topic}'>{escape(piece.text)}</mark>"


def mark_style(slot: int) -> str:
    return f"background: {_TINTS[slot]}; border-bottom: 3px {_LINES[slot]} {_INKS[slot]}"


def _slot(page: Page, topic: int) -> int:
    return next((slot for slot, row in enumerate(page.legend) if row.number == topic), -1)


def _has_others(page: Page) -> bool:
    return any(piece.topic is not None and _slot(page, piece.topic) < 0 for piece in page.pieces)


class _Sheet:
    """A picture to write on, measured in the pixels of the page. Matplotlib is too slow for so many words."""

    def __init__(self) -> None:
        self.image = Image.new("RGB", (round(_WIDTH * SHARPNESS), round(_HEIGHT * SHARPNESS)), "white")
        self._pen = ImageDraw.Draw(self.image)
        self._fonts = [
            ImageFont.truetype(font_manager.findfont(f"DejaVu Sans:weight={weight}"), _FONT * SHARPNESS)
            for weight in ("normal", "bold")
        ]

    def width(self, text: str, bold: bool = False) -> float:
        return self._fonts[bold].getlength(text) / SHARPNESS

    def box(self, x: float, y: float, width: float, height: float, fill: str) -> None:
        self._pen.rectangle([edge * SHARPNESS for edge in (x, y, x + width, y + height)], fill)

    def write(self, x: float, y: float, text: str, bold: bool = False) -> None:
        self._pen.text((x * SHARPNESS, y * SHARPNESS), text, "#222222", self._fonts[bold])

    def line(self, x: float, y: float, text: str, bold: bool = False) -> None:
        text = drawable(text, 110)
        while self.width(text, bold) > _WIDTH - x - 8:
            text = text[:-3] + "…"
        self.write(x, y, text, bold)

    def frame(self, x: float, y: float, text: str) -> None:
        edges = (x - 3, y - 3, x + self.width(text) + 2.5, y + _ROW - 2)
        self._pen.rectangle([edge * SHARPNESS for edge in edges], outline="#222222", width=3)

    def mark(self, x: float, y: float, text: str, slot: int) -> None:
        width = self.width(text)
        self.box(x - 1, y - 1, width + 2, _FONT + 4, _TINTS[slot])
        if slot >= 0:
            on, off = _DASHES[slot]
            for start in range(0, int(width), on + off):
                for down, thickness in [(19, 0.5), (22, 0.5)] if _LINES[slot] == "double" else [(20, 1.5)]:
                    self.box(x + start, y + down, min(on, width - start) - 0.5, thickness, _INKS[slot])
        self.write(x, y, text)


def as_png(page: Page) -> bytes:
    """The document and its topics, large enough for a room. Letters that the font lacks become □."""
    sheet = _Sheet()
    sheet.line(_MARGIN, y := 4, page.heading)
    for slot, (k, amount, words) in enumerate(page.legend):
        sheet.mark(_MARGIN, y := y + _ROW, f"topic {k}", slot)
        sheet.line(_MARGIN + max(80, sheet.width(f"topic {k}  ")), y, f"{amount} · {words}")
    if _has_others(page):
        sheet.mark(_MARGIN, y := y + _ROW, OTHERS, -1)
    sheet.box(_MARGIN, y + _ROW + 3, _WIDTH - 2 * _MARGIN, 0.5, "#BBBBBB")
    sheet.line(_MARGIN, y := y + _ROW + 10, page.title, bold=True)
    whole = _write_text(sheet, page, y + _ROW + 2)
    notes = [page.note if whole else "Only part of the text fits."]
    if word := next((piece for piece in page.pieces if piece.found and piece.topic is not None), None):
        top_words = next(row.text for row in page.legend if row.number == word.topic).split(", ")[:3]
        notes.insert(0, f"Here “{word.text}” is in topic {word.topic} ({', '.join(top_words)}).")
    sheet.line(_MARGIN, _HEIGHT - _ROW, " ".join(notes), bold=word is not None)
    return display.as_png(sheet.image, {"Smallest text": _FONT * SHARPNESS})


def _write_text(sheet: _Sheet, page: Page, top: float) -> bool:
    """Write the lines that fit, with the first match among them, and say whether that was all of them."""
    placed, room = list(_wrapped(sheet, page.pieces)), int(_HEIGHT - _ROW - top) // _ROW
    match = next((row for row, _, word in placed if word.found), 0)
    first = 0 if match < room else match - room // 2
    for row, x, word in placed:
        if first <= row < first + room:
            y = top + (row - first) * _ROW
            if word.topic is None:
                sheet.write(x, y, word.text)
            else:
                sheet.mark(x, y, word.text, _slot(page, word.topic))
            if word.found and word.text != " ":
                sheet.frame(x, y, word.text)
    return all(row < room for row, _, _ in placed)


def _wrapped(sheet: _Sheet, pieces: Sequence[Piece]) -> Iterator[tuple[int, float, Piece]]:
    """Each word or space, after its row and its distance from the left."""
    row, x = 0, float(_MARGIN)
    for piece in pieces:
        for word in re.findall(r"\s+|\S{1,40}", piece.text):
            text = drawable(word, 40) or " "
            width = sheet.width(text)
            room = 4 if piece.topic is None and len(text) < 3 else 26  # punctuation may hang in the margin
            if x + width > _WIDTH - room and text != " ":
                row, x = row + 1, _MARGIN
            yield row, x, piece._replace(text=text)
            x += width
