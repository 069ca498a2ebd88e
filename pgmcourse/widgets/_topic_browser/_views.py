"""A page of the topic browser as HTML, and as a still picture."""

import io
import re
from collections.abc import Iterator, Sequence
from html import escape

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from ...plots import colors
from ...plots.display import SHARPNESS
from .._controls import drawable
from ._pages import Page, Piece, Row

# A tint, and an underline that tells the topics apart without colour. The last is for all other topics.
_TINTS = ("#BFE0F5", "#FADFA0", "#B5E6D3", "#F2CFE2", "#E8E8E8")
_INKS = (*colors.CYCLE[:4], "transparent")
_LINES = ("solid", "dashed", "dotted", "double", "none")
_DASHES = ((1, 0), (6, 3), (2, 2), (1, 0))  # the same underlines in the picture: pixels on, pixels off
_TOPICS_HEADING, _OTHERS = "Topics, their sizes and their top words", "other topics"
_WIDTH, _HEIGHT, _SPLIT, _ROW, _TEXT_ROW, _MAX_TOPICS = 960, 440, 350, 19, 23, 20


def as_html(page: Page) -> str:
    """Everything that came from the reader passes through `escape`."""
    legend = [
        f"<div class='pgm-line'>{_marked(page, Piece(f'topic {k}', k))} {escape(f'{amount} · {words}')}</div>"
        for k, amount, words in page.legend
    ]
    if _has_others(page):
        legend.append(f"<div><span style='background: {_TINTS[-1]}'>{_OTHERS}</span></div>")
    text = "".join(_marked(page, piece) for piece in page.pieces)
    return (
        f"<section><b>{_TOPICS_HEADING}</b>{_list('topic', page.topics, page.topic)}</section>"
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
        return escape(piece.text)
    slot = _slot(page, piece.topic)
    style = f"background: {_TINTS[slot]}; border-bottom: 3px {_LINES[slot]} {_INKS[slot]}"
    return f"<mark style='{style}' title='topic {piece.topic}'>{escape(piece.text)}</mark>"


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
            ImageFont.truetype(font_manager.findfont(f"DejaVu Sans:weight={weight}"), 13 * SHARPNESS)
            for weight in ("normal", "bold")
        ]

    def width(self, text: str, bold: bool = False) -> float:
        return self._fonts[bold].getlength(text) / SHARPNESS

    def box(self, x: float, y: float, width: float, height: float, fill: str) -> None:
        self._pen.rectangle([edge * SHARPNESS for edge in (x, y, x + width, y + height)], fill)

    def write(self, x: float, y: float, text: str, bold: bool = False, anchor: str = "la") -> None:
        self._pen.text((x * SHARPNESS, y * SHARPNESS), text, "#222222", self._fonts[bold], anchor)

    def line(self, x: float, y: float, text: str, right: float = _WIDTH, bold: bool = False) -> None:
        text = drawable(text, 110)
        while self.width(text, bold) > right - x - 8:
            text = text[:-3] + "…"
        self.write(x, y, text, bold)

    def mark(self, x: float, y: float, text: str, slot: int) -> None:
        width = self.width(text)
        self.box(x - 1, y - 1, width + 2, 17, _TINTS[slot])
        if slot >= 0:
            on, off = _DASHES[slot]
            for start in range(0, int(width), on + off):
                for down, thickness in [(15, 0.5), (18, 0.5)] if _LINES[slot] == "double" else [(16, 1.5)]:
                    self.box(x + start, y + down, min(on, width - start) - 0.5, thickness, _INKS[slot])
        self.write(x, y, text)

    def rows(self, left: float, right: float, rows: Sequence[Row], chosen: int) -> None:
        for place, (number, amount, text) in enumerate(rows):
            y = 28 + place * _ROW
            if number == chosen:
                self.box(left, y - 2, right - left - 6, _ROW, "#DDE6EE")
            self.write(left + 32, y, str(number), bold=True, anchor="ra")
            self.write(left + 80, y, amount, anchor="ra")
            self.line(left + 88, y, text, right)


def as_png(page: Page) -> bytes:
    """As much of the page as fits a picture of one size. Letters that the font lacks become □."""
    sheet, left = _Sheet(), _SPLIT + 14
    place = [row.number for row in page.topics].index(page.topic)
    topics = page.topics[max(0, place + 1 - _MAX_TOPICS) :][:_MAX_TOPICS]
    sheet.line(4, 4, _TOPICS_HEADING, bold=True)
    sheet.rows(0, _SPLIT, topics, page.topic)
    if len(topics) < len(page.topics):
        sheet.line(4, _HEIGHT - 22, f"{len(topics)} of {len(page.topics)} topics")
    sheet.line(left, 4, page.heading, bold=True)
    sheet.rows(left, _WIDTH, page.documents, page.rank)
    sheet.line(left, y := 38 + len(page.documents) * _ROW, page.title, bold=True)
    for slot, (k, amount, words) in enumerate(page.legend):
        sheet.mark(left, y := y + 21, f"topic {k}", slot)
        sheet.line(left + 66, y, f"{amount} · {words}")
    if _has_others(page):
        sheet.mark(left, y := y + 21, _OTHERS, -1)
    whole = _write_text(sheet, page, left, y + 28)
    sheet.line(left, _HEIGHT - 22, page.note if whole else "… The rest does not fit in this picture.")
    png = io.BytesIO()
    sheet.image.save(png, format="png")
    return png.getvalue()


def _write_text(sheet: _Sheet, page: Page, left: float, y: float) -> bool:
    """Wrap the document's words, and say whether all of them fitted."""
    x = left
    for text, topic in _words(page.pieces):
        width = sheet.width(text)
        room = 4 if topic is None and len(text) < 3 else 22  # punctuation may hang in the margin
        if x + width > _WIDTH - room and text != " ":
            x, y = left, y + _TEXT_ROW
        if y > _HEIGHT - 42:
            return False
        if topic is None:
            sheet.write(x, y, text)
        else:
            sheet.mark(x, y, text, _slot(page, topic))
        x += width
    return True


def _words(pieces: Sequence[Piece]) -> Iterator[Piece]:
    for text, topic in pieces:
        for word in re.findall(r"\s+|\S{1,40}", text):
            yield Piece(drawable(word, 40) or " ", topic)
