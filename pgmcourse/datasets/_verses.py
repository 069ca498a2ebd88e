"""A parallel text, and model-labelled links between the words of a few of its verses."""

import re

import pandas as pd

from ._tables import DATA


def load_verses() -> pd.DataFrame:
    """The New Testament in English (King James, 1769) and Spanish (Reina-Valera, 1909), one verse to a row.

    Columns: `book`, `chapter`, `verse`, and `english` and `spanish`, which are lists of tokens.

    >>> verses = load_verses()
    >>> verses.shape, verses.english[0][:2], verses.spanish[0][:2]
    ((7957, 5), ['the', 'book'], ['libro', 'de'])
    """
    table = pd.read_csv(DATA / "verses.csv.gz", keep_default_na=False)
    for language in ("english", "spanish"):
        table[language] = [text.split() for text in table[language]]
    return table


def load_verse_links() -> pd.DataFrame:
    """50 short rows of `load_verses`, with their index there, and model-labelled links between their words.

    The columns `sure` and `possible` hold sets of pairs: an English position and a Spanish one, both from 0.
    Every sure link is also possible. A language model chose the links, and no person has checked them; see
    docs/data.md.

    >>> row = load_verse_links().iloc[2]
    >>> [(row.english[i], row.spanish[j]) for i, j in sorted(row.sure)[:3]]
    [('in', 'en'), ('those', 'aquellos'), ('days', 'días')]
    """
    text = (DATA / "verse_links.txt").read_text(encoding="utf-8")
    rows = [
        (book, int(chapter), int(verse), _positions(links, "="), _positions(links, "=~"))
        for book, chapter, verse, links in re.findall(r"^([\w ]+) (\d+):(\d+) \| (.*)", text, re.MULTILINE)
    ]
    labelled = pd.DataFrame(rows, columns=["book", "chapter", "verse", "sure", "possible"])
    return load_verses().reset_index().merge(labelled).set_index("index").rename_axis(None)


def _positions(links: str, signs: str) -> set[tuple[int, int]]:
    return {(int(i), int(j)) for i, j in re.findall(rf":(\d+)[{signs}]\S+:(\d+)", links)}
