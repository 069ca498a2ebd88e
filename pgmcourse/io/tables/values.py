"""What the cells of a column stand for: numbers, truth values or plain text. No other column has a say."""

import re
from decimal import Decimal

import pandas as pd

from ..files import FormatError, brief, listing
from .options import Options

# No leading zeros, which mark a code. Thousands come in threes, with the same mark throughout.
_NUMBER = {
    point: re.compile(
        rf"[-+−]?(?=\{point}?\d)(0|[1-9]\d*|[1-9]\d{{0,2}}([{other} '’\xa0\u202f])\d{{3}}(\2\d{{3}})*)?"
        rf"(\{point}\d+)?([eE](\+?\d\d?|-\d{{1,3}}))?",
        re.ASCII,
    )
    for point, other in (".,", ",.")
}
_PLAIN = {point: str.maketrans(f"{point}−", ".-", f"{other} '’\xa0\u202f") for point, other in (".,", ",.")}
# Excel writes truth values in its own language, in capitals.
TRUE = {"TRUE", "WAHR", "VRAI", "VERDADERO", "VERDADEIRO", "VERO", "WAAR", "PRAWDA", "PRAVDA", "ИСТИНА"}
FALSE = {"FALSE", "FALSCH", "FAUX", "FALSO", "ONWAAR", "FAŁSZ", "NEPRAVDA", "ЛОЖЬ"}
NOT_A_NUMBER = {"NaN", "nan", "NULL"}  # what programs write for a hole among numbers
EXCEL_ERRORS = {"#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
_ANSWERS = {"NO", "SI", "JA", "OK"}  # two capitals that need not be a code
_VERSION = re.compile(r"(?i:(.*[\W_])?version|release)|.*[a-z]Version")


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())


def number_in(cell: str, point: str) -> Decimal | None:
    return Decimal(cell.translate(_PLAIN[point])) if _NUMBER[point].fullmatch(cell) else None


def is_phrase(value: object) -> bool:
    return isinstance(value, str) and len(value.split(maxsplit=3)) > 3


def meanings(cells: pd.Series, options: Options) -> dict[str, object]:
    """The value of each distinct cell that is not missing."""
    texts = [cell for cell in cells.unique() if cell and cell not in options.missing]
    if (kind := options.types.get(cells.name)) is str:
        return dict(zip(texts, texts, strict=True))
    if broken := [text for text in texts if text in EXCEL_ERRORS]:
        cause = f"is a formula's error; correct it, or pass missing={broken} if it is a hole"
        raise cell_error(cells, broken[0], cause)
    others = [text for text in texts if text not in ("NA", "#N/A")]
    numbers = [text for text in others if text not in NOT_A_NUMBER]
    if numbers and (point := _decimal_mark(cells, numbers, options)):
        holes = set(pd.to_numeric(list(options.missing), errors="coerce"))  # missing=-99 also means -99.0
        pairs = zip(numbers, _numbers(cells, numbers, point, kind is float), strict=True)
        return {text: value for text, value in pairs if value not in holes}
    if kind is float and numbers:
        odd = next(text for text in numbers if not _NUMBER[options.decimal or "."].fullmatch(text))
        raise cell_error(cells, odd, "is not a number; correct it, or pass missing= or decimal=")
    if all(text in TRUE or text in FALSE or text.lower() in ("true", "false") for text in others):
        return {text: text.upper() in TRUE for text in others}
    # Among EU and AS, NA is a code. Anywhere else it is R's hole.
    if "NA" in texts:
        codes = [bool(re.fullmatch("[A-Z]{2}", text)) for text in others if text not in _ANSWERS]
        others += ["NA"] * (2 * sum(codes) > len(codes))
    return {text: text for text in others}


def cell_error(cells: pd.Series, cell: str, cause: str) -> FormatError:
    return FormatError(int((cells == cell).idxmax()), f"{brief(cell)} in column {brief(cells.name)} {cause}")


def _as_text(cells: pd.Series) -> str:
    return f"types={{{cells.name!r}: str}} to keep the column as text"


def _decimal_mark(cells: pd.Series, texts: list[str], options: Options) -> str | None:
    """None if these are not numbers. Where the column leaves the mark open, only the separator may tell."""
    fits = [point for point in options.decimal or ".," if all(map(_NUMBER[point].fullmatch, texts))]
    marks = {mark for mark in ".," if any(mark in text for text in texts)} if fits else set()
    if options.decimal or not marks or fits == ["."]:
        return next(iter(fits), None)
    usual = {",": ".", ";": ","}.get(options.sep or "")
    if fits == [","]:
        if usual == "," or "." in marks or cells.name in options.types:
            return ","
        if usual == ".":  # the choices 1 and 2
            return None
    elif marks == {usual}:
        return usual
    marked = next(text for text in texts if "." in text or "," in text)
    other = "a list" if fits == [","] else "have a thousands mark"
    cause = f"may be a decimal or {other}; pass decimal='.' or decimal=',', or {_as_text(cells)}"
    raise cell_error(cells, marked, cause)


def _numbers(cells: pd.Series, texts: list[str], point: str, confirmed: bool) -> list:
    exact = [Decimal(text.translate(_PLAIN[point])) for text in texts]
    if all(number == int(number) and abs(number) < 2**63 for number in exact):
        return [int(number) for number in exact]
    if not confirmed and all(text.lstrip("-").isdecimal() for text in texts):
        return texts  # so long a row of digits is a code
    values = [float(number) for number in exact]
    first: dict[float, int] = {}
    for at, value in enumerate([] if confirmed else values):
        twin = first.setdefault(value, at)
        # 3 and 3.0 are one number, but 3.1 and 3.10 may be two versions.
        differ = exact[at] != exact[twin] if value.is_integer() else exact[at].compare_total(exact[twin])
        if differ:
            cause = f"and {brief(texts[twin])} would be one number; pass {_as_text(cells)}"
            raise cell_error(cells, texts[at], f"{cause}, or types={{{cells.name!r}: float}} to merge them")
    if not confirmed and _VERSION.fullmatch(cells.name) and any(re.search(r"\.\d+0$", t) for t in texts):
        return texts  # version 3.10 is not 3.1
    return values


def require_no_stray_text(cells: pd.Series, texts: list[str]) -> None:
    """A word or two among measurements, such as "n/a", would turn them all into text."""
    numbers = [text for text in texts if is_number(text)]
    words = [text for text in texts if not is_number(text) and text.strip("0123456789,; ")]  # no code or list
    points = [text for text in numbers if not _NUMBER[","].fullmatch(text)]
    if points and (commas := [text for text in numbers if not _NUMBER["."].fullmatch(text)]):
        cause = f"and {brief(points[0])} have different decimal marks; correct one, or pass {_as_text(cells)}"
        raise cell_error(cells, commas[0], cause)
    # A few whole numbers beside a word, as in 1, 2, "more", are ordinary categories.
    measured = len(numbers) >= 10 or points
    holes = all(re.fullmatch(r"(?i)[-–?.]+|n/?a|null|#.+[!?]", word) for word in words)
    if words and numbers and (holes or (measured and len(words) < min(4, len(numbers)))):
        cause = f"is no number, unlike {brief(numbers[0])}; pass missing=[{listing(words)}] if it is a hole"
        raise cell_error(cells, words[0], f"{cause}, or {_as_text(cells)}")
