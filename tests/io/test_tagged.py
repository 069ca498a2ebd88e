"""Finding the words and the labels in a CoNLL file."""

import pytest

from pgmcourse.io import read_tagged


@pytest.fixture
def read(tmp_path):
    def read(content, *columns):
        (tmp_path / "tagged.txt").write_bytes(content.encode())
        return read_tagged(tmp_path / "tagged.txt", *columns)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "in O\nOslo B-X\n\nnow O\n",
        "\ufeffWord\tTag\r\nin\tO\r\nOslo\tB-X\r\n\t\r\nnow\tO\r\n",
        "O in\nB-X Oslo\n\nO now\n",
        "in IN O\nOslo NNP B-X\n\nnow RB O\n",
        "1 in O _\n2 Oslo B-X _\n\n1 now O _\n",
        "1 in in O IN _ 2 case _ _\n2 Oslo oslo B-X NNP _ 0 root _ _\n\n1 now now O RB _ 0 root _ _\n",
        "# global.columns = ID UPOS FORM HEAD\n1-2 _ x _\n1 O in 2\n2 B-X Oslo 0\n\n1 O now 0\n",
        "in O in\nOslo B-X oslo\n\nnow O now\n",
        "ner_tags tokens\nO in\nB-X Oslo\n\nner_tags tokens\nO now\n",
    ],
    ids=["two", "Excel", "label first", "three", "numbered", "CoNLL-U", "Plus", "lemmas", "headers"],
)
def test_the_usual_layouts_need_no_setting(read, content):
    assert read(content) == ([["in", "Oslo"], ["now"]], [["O", "B-X"], ["O"]])


def test_a_first_column_of_few_values_is_the_labels(read):
    words, labels = read("".join(f"{'NV'[n % 2]} word{n}\n\n" for n in range(60)))
    assert (words[1], labels[1]) == (["word1"], ["V"])


def test_the_choice_is_printed_and_can_be_overruled(read, capsys):
    assert read("in IN O\nOslo NNP B-X\n\nnow RB O\n", 0, 1)[1] == [["IN", "NNP"], ["RB"]]
    assert capsys.readouterr().out.splitlines() == [
        "2 sentences, with words in column 0 and 3 different labels in column 1.",
        "They begin: in/IN Oslo/NNP",
    ]


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ("in,O\n\nOslo,B-X\n", (), "'in,O' is one column; put a tab or a space"),
        ("in O\nOslo B-X\n", (), "leave a blank line after each"),
        ("N owls\nV hunt\n\nN mice\n", (), "either may be the words; set word_column"),
        ("in O\n\nnow O\n", (), "no column looks like labels"),
        ("in O\n\nOslo B-X\n", (0, 2), "no column 2; set label_column to one of 0 for 'in', 1 for 'O'"),
        ("in O\n\nOslo B-X\n", (1, 1), "column 1 cannot be the labels"),
    ],
)
def test_a_refusal_says_what_to_change(read, content, columns, message):
    with pytest.raises(ValueError, match=message):
        read(content, *columns)
