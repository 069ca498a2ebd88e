"""Labelled texts for a classifier, and passages for a topic model."""

import pandas as pd
import pytest

from pgmcourse.io import labelled_texts, read_passages


def test_each_kind_of_unusable_text_is_named(capsys):
    rows = [("a", "", "ham"), ("b", "hi", None), ("c", "hi", "sapm")]
    rows += [("d", "hi", "Ham"), ("e", "yo", "ham "), ("f", "win", "spam"), ("g", "cash", "SPAM")]
    texts, labels = labelled_texts(pd.DataFrame(rows, columns=["name", "text", "Kind"]), "kind", min_texts=2)
    assert (list(texts), list(labels)) == (["hi", "yo", "win", "cash"], ["ham", "ham", "spam", "spam"])
    assert capsys.readouterr().out.splitlines() == [
        "Left out 1 with no text: 'a'.",
        "Left out 1 with no label: 'b'.",
        "Left out 1 in classes of fewer than 2 texts: 'sapm'.",
    ]


@pytest.mark.parametrize(
    ("column", "message"), [("name", "a folder subfolders"), ("Kind", "set label_column to one of 'Kind'")]
)
def test_missing_labels_are_explained(column, message):
    with pytest.raises(ValueError, match=message):
        labelled_texts(pd.DataFrame({"text": ["hi"], column: ["a"]}))


@pytest.mark.parametrize(
    ("text", "lengths"),
    [("owl " * 500, [1499, 499]), ("字" * 3100, [1500, 1500, 100]), ("a" + " " * 4000 + "b", [1, 1])],
    ids=["words", "no spaces", "a long gap"],
)
def test_passages_are_short_and_lose_nothing(tmp_path, text, lengths):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    passages = read_passages(tmp_path)["text"]
    assert passages.str.len().tolist() == lengths
    assert "".join(passages).replace(" ", "") == text.replace(" ", "")


def test_wrapped_paragraphs_stay_whole_unless_lines_are_asked_for(tmp_path, capsys):
    path = tmp_path / "book.txt"
    path.write_text("An owl sat\nin an oak.\n\n" * 3, encoding="utf-8")
    assert read_passages(path)["text"].tolist() == ["An owl sat\nin an oak."] * 3
    assert "For lines, pass per='line'." in capsys.readouterr().out
    assert read_passages(path, per="line")["text"].tolist() == ["An owl sat", "in an oak."] * 3


def test_passages_keep_their_titles_and_dates(tmp_path, capsys):
    path = tmp_path / "papers.csv"
    path.write_text(
        "Title,date,text\nOwls,2020,hoot\nBats,,squeak\nCats,2021,\n,2022,woof\n", encoding="utf-8"
    )
    passages = read_passages(path, date="date")
    assert passages["name"].tolist() == ["Owls, part 1", "document 4, part 1"]
    assert passages["date"].dt.year.tolist() == [2020, 2022]
    assert "Left out 1 with no text: 'Cats'.\nLeft out 1 with no date: 'Bats'." in capsys.readouterr().out
