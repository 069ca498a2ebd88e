import gzip
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pgmcourse.io import read_conll

SAMPLE = "# SYM\n40 NUM\n\nOwls NOUN\nhunt VERB\n"
SENTENCES = [[("#", "SYM"), ("40", "NUM")], [("Owls", "NOUN"), ("hunt", "VERB")]]


def word(number, form):
    return f"{number}\t{form}" + "\t_" * 8


CONLLU = "\n".join(
    ["# any remark", word("1-2", "im"), word(1, "in"), word(2, "dem"), word(2.1, "x"), word(3, "10 000"), ""]
)


def read(folder, content, name="tagged.txt", **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_conll(folder / name, **options)


@pytest.mark.parametrize(
    "content",
    [
        SAMPLE.rstrip(),
        "\ufeff" + SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\n", " \r"),
        SAMPLE.replace(" ", "\t").replace("\n\n", "\n\t\n\n"),
        SAMPLE.replace(" ", "   "),
        SAMPLE.encode("utf-16"),
        "-DOCSTART- -X- O\n\n" + SAMPLE.replace("\n\n", "\n-DOCSTART-\n"),
        "# sent_id = 1\n" + SAMPLE,
    ],
)
def test_layout_does_not_matter_and_a_hash_is_a_token(tmp_path, content):
    assert read(tmp_path, content) == SENTENCES


def test_tokens_keep_their_text(tmp_path):
    assert read(tmp_path, 'New York\tB\n10\xa0000 O\n" O\n#owls O\n') == [
        [("New York", "B"), ("10\xa0000", "O"), ('"', "O"), ("#owls", "O")]
    ]
    assert read(tmp_path, "año N\n".encode("latin-1"), encoding="latin-1") == [[("año", "N")]]
    assert read(tmp_path, "1 NUM\n3-4 NUM\n5.1 NUM\n") == [[("1", "NUM"), ("3-4", "NUM"), ("5.1", "NUM")]]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('""""\tP\n","\tP\nowl\tN\n', ['"', ",", "owl"]),
        ('"owl"\t"N"\n', ["owl"]),
        ('"owl"\tN\n', ['"owl"']),
        ('"\tP\n","\tP\n', ['"', '","']),
    ],
)
def test_quotes_are_tokens_unless_a_spreadsheet_added_them(tmp_path, content, words):
    assert [row[0] for row in read(tmp_path, content)[0]] == words


def test_conllu_keeps_only_words(tmp_path):
    sentences = read(tmp_path, gzip.compress(f"{CONLLU}\n{CONLLU}".encode()), "a.gz")
    assert [[row[1] for row in rows] for rows in sentences] == [["in", "dem", "10 000"]] * 2


CUT = "# any remark\n1-2 im _\n1 in ADP\n2 dem DET\n2.1 x X\n3 # SYM\n"


@pytest.mark.parametrize("header", ["# global.columns = ID FORM UPOS\n", ""])
@pytest.mark.parametrize("sep", " \t")
def test_conllu_with_other_columns_keeps_only_words(tmp_path, header, sep):
    sentences = read(tmp_path, header + CUT.replace(" ", sep), "a.conllup")
    assert sentences == [[("1", "in", "ADP"), ("2", "dem", "DET"), ("3", "#", "SYM")]]


def test_conllu_plus_may_have_its_ids_anywhere(tmp_path):
    text = "# global.columns = FORM ID\n# a remark\nim\t1-2\nin\t1\n#\t2\n"
    assert read(tmp_path, text) == [[("in", "1"), ("#", "2")]]


def test_among_tabbed_rows_a_hash_line_without_a_tab_is_a_comment(tmp_path):
    assert read(tmp_path, "# checked\n" + SAMPLE.replace(" ", "\t")) == SENTENCES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SAMPLE + "mice\n", r"line 6: 'mice' has 1 column\(s\), but line 1 has 2"),
        (CONLLU + "4\tshort\n", "line 7: .* but CoNLL-U has 10"),
        (CONLLU + CONLLU, "line 9: word 4 should come here"),
        ("Owl corpus\t\n\nOwls\tNOUN\n", "line 1: .*if it is a title"),
        ("-DOCSTART-\n", "no sentences"),
        pytest.param("a " * 20_000, "line 1: .*limit of 16,384 columns", id="wide"),
    ],
)
def test_damage_is_named(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content)


CELL = st.text('ab#1-.é_"', min_size=1, max_size=4)


@given(st.lists(st.lists(st.tuples(CELL, CELL, CELL), min_size=1), min_size=1), st.sampled_from(" \t"))
def test_any_sentences_survive(tmp_path_factory, sentences, sep):
    sentences = [[('"', "a", "a")], *sentences]  # a lone quote shows that no spreadsheet added the others
    text = "\n\n".join("\n".join(map(sep.join, rows)) for rows in sentences)
    assert read(tmp_path_factory.getbasetemp(), text, encoding="utf-8") == sentences


@settings(max_examples=200)
@given(st.sampled_from([SAMPLE, CONLLU, ""]), st.integers(0, 120), st.integers(0, 4), st.binary(max_size=8))
def test_any_mutation_gives_even_rows_or_names_the_file(tmp_path_factory, sample, at, cut, insert):
    try:
        sentences = read(
            tmp_path_factory.getbasetemp(), sample[:at].encode() + insert + sample[at + cut :].encode()
        )
    except ValueError as error:
        assert re.search(r"tagged\.txt(, line \d+)?: ", str(error))
    else:
        assert all(sentences) and len({len(row) for rows in sentences for row in rows}) == 1


@pytest.mark.parametrize(("folder", "size"), [("conll2000", (2000, 47_589)), ("ud-english-ewt", (610, 6750))])
def test_real_corpora(outside_data, folder, size):
    sentences = read_conll(next((outside_data / folder).iterdir()))
    assert (len(sentences), sum(map(len, sentences))) == size
