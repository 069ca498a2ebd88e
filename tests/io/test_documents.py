"""Documents from folders, text files, tables and JSON Lines."""

import gzip
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from pgmcourse.io import read_documents, read_table

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def read(tmp_path):
    def read(content, name="d.csv", **options):
        (tmp_path / name).write_bytes(content.encode())
        return read_documents(tmp_path / name, **options).to_dict("list")

    return read


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_a_folder(tmp_path):
    files = {"spam/old/1": b"Win\r\nnow\r\n", "ham/b.txt": b"", "ham/a.txt.gz": gzip.compress("é".encode())}
    litter = [".DS_Store", "__MACOSX/ham/a", "ham/.ipynb_checkpoints/a.txt", "ham/Thumbs.db"]
    fill(tmp_path, files | dict.fromkeys(litter, b"\0"))
    assert read_documents(tmp_path).to_dict("list") == {
        "name": ["ham/a.txt.gz", "ham/b.txt", "spam/old/1"],
        "label": ["ham", "ham", "spam"],
        "text": ["é", "", "Win\nnow"],
    }
    assert list(read_documents(tmp_path / "ham")) == ["name", "text"]


def test_bad_folders(tmp_path):
    with pytest.raises(ValueError, match="no files"):
        read_documents(tmp_path)
    with pytest.raises(ValueError, match="no files of text"):
        read_documents(fill(tmp_path, {"a.png": bytes(range(256))}))
    for name in "bc":
        with (tmp_path / name).open("wb") as file:
            file.truncate(33_000_000)
    with pytest.raises(ValueError, match="limit of 64 MB"):
        read_documents(tmp_path)


def test_only_pictures_and_the_like_are_passed_over_unasked(tmp_path):
    fill(tmp_path, {"a.txt": b"hoot", "b.PNG": b"", "old/c.pdf": b"%PDF", "d.html": b"<p>hoot"})
    with pytest.raises(ValueError, match=r"'d\.html', 'old/c\.pdf'.*skip=\['\*\.html', '\*\.pdf'\]"):
        read_documents(tmp_path)
    assert read_documents(tmp_path, skip=["*.html", "*.pdf"])["name"].tolist() == ["a.txt"]


@pytest.mark.parametrize(("name", "encoding"), [("b.txt", None), ("b", None), ("b", "utf-8")])
def test_a_document_that_cannot_be_decoded_is_not_passed_over(tmp_path, name, encoding):
    with pytest.raises(ValueError, match=f"{name}: .*encoding="):
        read_documents(fill(tmp_path, {"a.txt": b"hoot", name: bytes(range(256))}), encoding=encoding)


def test_lines_and_paragraphs(read):
    text = 'One, "two\r\n\tthree\r\n \r\nNA\r\n'
    assert read(text, "d.TXT") == {"text": ['One, "two', "three", "NA"]}
    assert read(text, "d.txt", per="paragraph") == {"text": ['One, "two\n\tthree', "NA"]}
    assert read("a\tb\n", "d.txt", per="line") == {"text": ["a\tb"]}
    assert read("label;text\nham;Hi\n", "d.txt") == {"label": ["ham"], "text": ["Hi"]}


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl"])
def test_awkward_texts_survive(tmp_path, suffix):
    texts = ['a, "b";\n\tc', "NA", "123", "", '"open', "é " * (10 if suffix == "xlsx" else 100_000) + "end"]
    table = pd.DataFrame({"Label": [0, 1] * 3, "MESSAGE": texts, "day": "01/02/2024"})
    path = tmp_path / f"d.{suffix}"
    if suffix == "xlsx":
        table.to_excel(path, index=False)
    elif suffix == "jsonl":
        table.to_json(path, orient="records", lines=True)
    else:
        table.to_csv(path, index=False, sep="," if suffix == "csv" else "\t")
    assert_frame_equal(read_documents(path), table.set_axis(["label", "text", "day"], axis="columns"))


def test_stray_quotes_are_text(read):
    texts = ['"Hi" she said', 'a 5" screen']
    assert read("label,text\n" + "".join(f"ham,{text}\n" for text in texts))["text"] == texts
    texts += ['"opens', 'closes"']
    assert read("label\ttext\n" + "".join(f"ham\t{text}\n" for text in texts), "d.tsv")["text"] == texts


@pytest.mark.parametrize("name", ["d.tsv", "d.txt", "messages"])
@pytest.mark.parametrize("first", ["ham\tOk", "spam\tWin a big prize now"])
def test_a_file_with_no_header_keeps_its_first_row(read, name, first):
    text = f"{first}\nham\tSee you at noon, then\n"
    with pytest.raises(ValueError, match=r"line 1.*columns=\['label', 'text'\]"):
        read(text, name)
    assert read(text, name, columns=["label", "text"])["text"][0] == first.split("\t")[1]


def test_a_first_row_that_could_be_either_is_refused(read):
    text = "spam\tWin\nham\tSee you at noon, then\n"
    with pytest.raises(ValueError, match=r"line 1.*header or a document.*header=1"):
        read(text, "d.tsv")
    assert read(text, "d.tsv", header=1) == {"spam": ["ham"], "text": ["See you at noon, then"]}
    assert read("kind,story\n" + "a,It was a fine day\n" * 2)["kind"] == ["a", "a"]


def test_quotes_inside_a_cell_are_kept(read):
    text = 'label\ttext\nham\t"Hello there you all"\nspam\t"Win" the cash "now"\n'
    assert read(text, "d.tsv")["text"] == ["Hello there you all", '"Win" the cash "now"']


def test_long_ids_beside_a_hole_are_exact(read):
    ids = [1234567890123456789, None, 1234567890123456788]
    assert read("id,text\n" + "".join(f"{id_ or ''},a note\n" for id_ in ids))["id"] == ids
    lines = [json.dumps({"text": "a"} | ({"id": id_} if id_ else {})) for id_ in ids]
    assert read("\n".join(lines), "d.jsonl")["id"] == ids


def test_a_last_document_is_never_dropped_as_a_note(read):
    text = "text,label\nSee you at noon,ham\nWin a big prize,spam\nNote: we need more milk,ham\n"
    assert read(text)["label"] == ["ham", "spam", "ham"]
    assert read("text\nhi\nyo\nNote: milk\n# 1 fan\n")["text"] == ["hi", "yo", "Note: milk", "# 1 fan"]


@pytest.mark.parametrize("last", ["Note: call me back", "* free entry"])
def test_a_last_document_that_may_be_a_note_is_asked_about(read, last):
    text = f"text,label\nhi,ham\nwin,spam\n{last},ham\n"
    with pytest.raises(ValueError, match=r"line 4.*keep=\[4\]"):
        read(text)
    assert read(text, keep=[4])["text"] == ["hi", "win", last]


def test_a_formulas_error_can_be_made_a_hole(read):
    text = "text,stars\nhi,1\nyo,#REF!\n"
    with pytest.raises(ValueError, match=r"missing=\['#REF!'\]"):
        read(text)
    assert read(text, missing=["#REF!"])["stars"] == [1, None]


def test_documents_under_no_name_are_not_taken_for_row_names(read):
    with pytest.raises(ValueError, match="column 1 has no name"):
        read(",label\nSee you at noon,ham\nWin a big prize,spam\n")


def test_the_text_column(read):
    prose = "It was a fine film"
    assert read(f"id,who,opinion\n1,Ann,{prose}\n") == {"id": [1], "who": ["Ann"], "text": [prose]}
    assert read("text,Body\na,b\n", text="body") == {"text_": ["a"], "text": ["b"]}
    for names, row in [("'id', 'pro', 'con'", f"1,{prose},{prose}"), ("'review', 'why'", f"5,{prose}")]:
        with pytest.raises(ValueError, match=f"text= with one of {names}"):
            read(names.replace("'", "") + f"\n{row}\n")


def test_json_values(read):
    records = [{"body": 123, "tags": ["a"]}, {"body": None, "tags": []}, {"body": "a\u2028b", "tags": []}]
    text = "\n\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    assert read(text, "d.jsonl") == {"text": ["123", "", "a\u2028b"], "tags": [["a"], [], []]}


@pytest.mark.parametrize("line", ['{"text": "a', "[1]", '{"text": "a", "text": "b"}', "[" * 5000], ids=len)
def test_bad_json_names_its_line(read, line):
    with pytest.raises(ValueError, match="line 2"):
        read(f'{{"text": "a"}}\n{line}\n', "d.jsonl")


PIECES = [*',;\t\n\n"" .-e019é', "text", "a b c d", "sep=", "TRUE", "1/2/2024", '{"text":', "}", "[]", "null"]


@settings(max_examples=150)
@given(
    st.binary() | st.lists(st.sampled_from(PIECES), min_size=8).map(lambda pieces: "".join(pieces).encode()),
    st.sampled_from([b"", b"text\n", b"label,text\n"]),
    st.sampled_from(["csv", "csv", "txt", "jsonl", "xlsx", "csv.gz"]),
)
def test_any_bytes_give_a_result_or_an_error_that_names_the_file(tmp_path_factory, content, head, suffix):
    path = tmp_path_factory.getbasetemp() / f"fuzz.{suffix}"
    path.write_bytes(head + content)
    for reader in (read_table, read_documents):
        try:
            assert len(reader(path))
        except ValueError as error:
            assert str(error).startswith(str(path))


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1))
def test_utf8_is_never_misread(tmp_path_factory, text):
    folder = fill(tmp_path_factory.getbasetemp() / "utf8", {"a.txt": f"a{text}a".encode()})
    assert read_documents(folder)["text"][0] == f"a{text}a"
