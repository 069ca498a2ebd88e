"""The last section of lecture 13, run on the files that a learner brings."""

import numpy as np
import pandas as pd
import pytest
from notebooks import own_section

SURVEY = pd.DataFrame({"café": ["no", "yes"] * 30, "pet": ["None", "dog"] * 30})


def run(path, **settings):
    names = own_section.run("13", path, **settings)
    assert names["answer"].sum() == pytest.approx(1, abs=1e-9)
    return names


def states(names):
    return {name: set(own) for name, own in names["net"].states.items()}


@pytest.fixture
def csv(tmp_path):
    def write(table):
        table.to_csv(tmp_path / "survey.csv", index=False)
        return tmp_path / "survey.csv"

    return write


def test_a_csv_from_excel_with_a_title(tmp_path):
    path = tmp_path / "survey.csv"
    text = SURVEY.assign(year=2024).to_csv(sep=";", index=False, lineterminator="\r\n")
    path.write_bytes(f"Survey;;\r\n{text}".encode("utf-8-sig"))
    names = run(path)
    assert states(names) == {"café": {"no", "yes"}, "pet": {"None", "dog"}, "year": {2024}}
    assert list(names["net"].graph.edges) == [("café", "pet")]


def test_a_workbook_with_an_id_and_a_measurement(tmp_path):
    path = tmp_path / "survey.xlsx"
    SURVEY.assign(id=range(60), height=np.linspace(150, 190, 60)).to_excel(path, index=False)
    with pytest.raises(ValueError, match=r"\['id', 'height'\]: add each to `drop` or `cut`"):
        run(path)
    for drop, cut in [(["id"], ["height"]), ("id", "height")]:
        counts = run(path, drop=drop, cut=cut)["rows"].height.value_counts()
        assert counts.to_dict() == {"low": 20, "medium": 20, "high": 20}


def test_a_measurement_that_is_mostly_zero_keeps_two_levels(csv):
    path = csv(SURVEY.assign(cigarettes=[0] * 45 + list(range(1, 16))))
    assert sorted(run(path, cut="cigarettes")["rows"].cigarettes.value_counts()) == [15, 45]


def test_optional_and_empty_columns_are_named_and_cost_no_rows(csv, capsys):
    names = run(csv(SURVEY.assign(breed=["pug"] * 4 + [None] * 56, comments="")))
    assert len(names["rows"]) == 60
    assert states(names)["breed"] == {"pug", "(blank)"}
    printed = capsys.readouterr().out
    assert "Left out the empty column(s) 'comments'.\n'breed' is blank in 56 of 60 rows." in printed


def test_letter_case_is_merged_and_a_constant_stands_alone(csv):
    names = run(csv(SURVEY.assign(café=["no", "yes", "no", "Yes"] * 15, year=2024)))
    assert len(states(names)["café"]) == 2
    assert names["net"].graph.degree["year"] == 0


def test_only_names_that_cannot_be_drawn_are_numbered(csv):
    table = pd.DataFrame(dict.fromkeys(["$ or $_", "line\nbreak", "天气", "long " * 5 + "name"], SURVEY.pet))
    assert list(run(csv(table))["labels"].values()) == ["#2", "#3", "#4"]


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        (SURVEY, {"drop": "Pet"}, r"no columns called \['Pet'\]"),
        (SURVEY, {"drop": "pet"}, "two columns or more"),
        (SURVEY, {"cut": "pet"}, "'pet' holds text"),
        (SURVEY[:24], {}, "need 25 complete rows, but there are 24: add rows$"),
    ],
)
def test_a_refusal_says_what_to_change(csv, table, settings, message):
    with pytest.raises(ValueError, match=message):
        run(csv(table), **settings)
