"""The last section of lecture 10, run on the files that a learner brings."""

import pytest
from notebooks import own_section

ROWS = [("ham", "lunch at the café today"), ("spam", "win free money right now")] * 6


def run(path, columns=None, **settings):
    names = own_section.run("10", path, columns=columns, **settings)
    assert names["right"].all()
    return names["sizes"].to_dict()


def write(path, rows, sep=",", encoding="utf-8"):
    path.write_text("".join(sep.join(row) + "\n" for row in rows), encoding=encoding)
    return path


def test_a_csv_from_excel(tmp_path):
    path = write(tmp_path / "mail.csv", [("Label", "Message"), *ROWS], ";", "utf-8-sig")
    assert run(path) == {"ham": 6, "spam": 6}


@pytest.mark.parametrize("heading", ["Label", "Category"])
def test_the_labels_are_found_by_their_heading_as_typed(tmp_path, heading):
    path = write(tmp_path / "mail.csv", [(heading, "Message"), *ROWS])
    assert run(path, label_column=heading) == {"ham": 6, "spam": 6}


def test_a_file_with_no_header_takes_the_columns_that_it_asks_for(tmp_path):
    path = write(tmp_path / "mail.txt", ROWS, "\t")
    with pytest.raises(ValueError, match="columns="):
        run(path)
    assert run(path, ["label", "text"]) == {"ham": 6, "spam": 6}


def test_untidy_labels_are_merged_and_rare_ones_are_named(tmp_path, capsys):
    rows = [("label", "text"), *ROWS, ("Spam", "free money"), ("spam ", "win"), ("sapm", "win")]
    assert run(write(tmp_path / "mail.csv", rows)) == {"ham": 6, "spam": 8}
    assert "Left out 1 in classes of fewer than 5 texts: 'sapm'." in capsys.readouterr().out


def test_numbered_labels_stay_whole_beside_a_blank(tmp_path):
    rows = [(str(int(label == "spam")), text) for label, text in ROWS]
    assert run(write(tmp_path / "mail.csv", [("label", "text"), *rows, ("", "hello")])) == {"0": 6, "1": 6}


def test_too_few_texts_are_refused(tmp_path):
    with pytest.raises(ValueError, match="at least 5 texts"):
        run(write(tmp_path / "mail.csv", [("label", "text"), *ROWS[:9]]))
