"""Whether cells that differ only in letter case are one word, as Yes and yes, or two codes, as Aa and aa."""

import re
import unicodedata
from collections import defaultdict

import pandas as pd

from ..files import brief
from .values import cell_error

_TOKEN = re.compile(r"(?i:\bn/a\b)|[^\W_]+(?:['’][^\W_]+)*")
_GENOTYPE = re.compile(r"(?:[\W_]*([a-z])[/|]?\1++)+", re.IGNORECASE)  # Aa, A/a, AaBb
# Any other pair of letters may be a symbol, as CO and Co are.
_SHORT_WORDS = re.compile(r"n/a|no|ok|s[iíì]|ja|да|mr|dr|of|to|in|on|at|or|by|up|de")


def spellings(cells: pd.Series, texts: list[str], merge_case: bool | None) -> dict[str, str]:
    """One spelling for each category of text: the commonest."""
    # Spellings that look the same on the screen are the same.
    tidy = {text: unicodedata.normalize("NFC", " ".join(text.split())) for text in texts}
    if merge_case is False or (merge_case is None and all(len(text) <= 2 for text in tidy.values())):
        return tidy
    alike = defaultdict(list)
    for spelling in dict.fromkeys(tidy.values()):
        alike[spelling.lower()].append(spelling)
    if not (groups := [group for group in alike.values() if len(group) > 1]):
        return tidy
    cells = cells.map(tidy)
    counts = cells.value_counts().to_dict()
    usual: dict[str, str] = {}
    for group in groups:
        if merge_case or _is_one_word(group, cells):
            usual |= dict.fromkeys(group, max(sorted(group), key=counts.__getitem__))
    return {text: usual.get(spelling, spelling) for text, spelling in tidy.items()}


def _is_one_word(group: list[str], cells: pd.Series) -> bool:
    """Whether every two of the spellings differ in an ordinary word. If they may be codes, it is an error."""
    tokens = [_TOKEN.findall(spelling) for spelling in group]
    ordinary = [_is_ordinary(set(forms)) for forms in zip(*tokens, strict=False)]
    seen: dict[tuple[str, ...], str] = {}
    for spelling, own in zip(group, tokens, strict=True):
        words = tuple(token for token, is_word in zip(own, ordinary, strict=False) if is_word)
        if (twin := seen.setdefault(words, spelling)) == spelling:
            continue
        if any(map(_is_code, group)):
            return False
        apart, merged = (f"merge_case={{{cells.name!r}: {choice}}}" for choice in (False, True))
        cause = f"and {brief(twin)} may be two codes or one word; pass {apart} for two, or {merged} for one"
        raise cell_error(cells, spelling, cause)
    return True


def _is_ordinary(forms: set[str]) -> bool:
    """Whether these are one word. A name may have one odd spelling, as McDonald has, but mPa and MPa two."""
    word = min(forms).lower()
    if _SHORT_WORDS.fullmatch(word):
        return True
    odd = [form for form in forms if not (form.isupper() or form[1:].islower())]
    return len(word) > 2 and len(odd) < 2 and not re.search(r"\d", word) and not _GENOTYPE.fullmatch(word)


def _is_code(spelling: str) -> bool:
    """A genotype, or a capital after a small letter where there is no word, as in mW and aX9k."""
    inner_capital = re.search("[a-z][A-Z]", spelling) and not re.search(r"[^\W\d]{3}", spelling)
    return bool(inner_capital or _GENOTYPE.fullmatch(spelling))
