"""Text that may be too long to hold in memory, a block of whole lines at a time."""

from collections.abc import Iterator
from pathlib import Path

from .files import MAX_BYTES, FormatError, decode, decode_any, opened, read_bytes

Block = tuple[int, str]  # the line on which it starts, and its text
BLOCK_BYTES = 4_000_000
MAX_LINE_BYTES = 128_000_000
_LINES_IN_A_CELL = 100


def read_blocks(path: Path, encoding: str | None, max_bytes: int, max_lines: int) -> Iterator[Block]:
    """A file of the usual size is one block, in any encoding. A longer one must be UTF-8."""
    if _checked_size(path, max_bytes, max_lines) <= MAX_BYTES:
        yield 1, decode_any(read_bytes(path), encoding)
        return
    start = 1
    with opened(path) as file:
        while block := file.read(BLOCK_BYTES):
            quotes = block.count(b'"')
            for _ in range(_LINES_IN_A_CELL):  # to the end of a line that is outside quotes
                block += (rest := file.readline(MAX_LINE_BYTES))
                if len(block) > MAX_LINE_BYTES + BLOCK_BYTES or len(rest) == MAX_LINE_BYTES:
                    line = start + block.count(b"\n", 0, -len(rest))
                    raise FormatError(line, f"the line is over the limit of {MAX_LINE_BYTES // 10**6} MB")
                if (quotes := quotes + rest.count(b'"')) % 2 == 0:
                    break
            try:
                text = decode(block)
            except FormatError as damage:
                raise damage.below(start - 1) from None
            yield start, text
            start += text.count("\n")


def _checked_size(path: Path, max_bytes: int, max_lines: int) -> int:
    """Counting is far quicker than parsing, so a file that is too long is refused before that starts."""
    size = lines = 0
    with opened(path) as file:
        while block := file.read(BLOCK_BYTES):
            size, lines = size + len(block), lines + block.count(b"\n")
            if size > max_bytes:
                raise FormatError(None, f"the text is over the limit of {max_bytes // 10**6:,} MB")
            if lines > max_lines:
                raise FormatError(None, f"the text is over the limit of {max_lines:,} lines")
    return size
