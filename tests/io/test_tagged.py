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
    ],
    ids=["two columns", "from Excel", "label first", "three columns", "numbered", "CoNLL-U"],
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
        ("in O\n\nnow O\n", (), "no column looks like labels"),
        ("in O\n\nOslo B-X\n", (0, 2), "no column 2; set label_column to one of 0 for 'in', 1 for 'O'"),
        ("in O\n\nOslo B-X\n", (1, 1), "column 1 cannot be the labels"),
    ],
)
def test_a_refusal_says_what_to_change(read, content, columns, message):
    with pytest.raises(ValueError, match=message):
        read(content, *columns)
