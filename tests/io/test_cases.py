"""Complete rows of a few states, with an account of every change."""

import numpy as np
import pandas as pd
import pytest

from pgmcourse.io import complete_cases

SURVEY = pd.DataFrame({"smokes": ["no", "yes"] * 200, "pet": ["cat", "dog", "none", "cat"] * 100})


def test_an_optional_column_costs_no_rows(capsys):
    table = SURVEY.assign(brand=["a", "b", "c"] * 9 + [None] * 373)
    assert complete_cases(table)["brand"].value_counts().to_dict() == {"(blank)": 373, "a": 9, "b": 9, "c": 9}
    assert capsys.readouterr().out.splitlines() == [
        "'brand' is blank in 373 of 400 rows. To keep those rows, '(blank)' is one of its states.",
        "Kept all 400 rows.",
    ]
    assert complete_cases(table, blank_state=False).astype(str).equals(SURVEY.astype(str))
    assert table["brand"].isna().sum() == 373


def test_a_few_holes_cost_their_rows_and_are_counted_by_column(capsys):
    table = SURVEY.copy()
    table.loc[[0, 1, 2], "pet"] = table.loc[[2, 3], "smokes"] = None
    assert list(complete_cases(table).index) == list(range(4, 400))
    assert (
        capsys.readouterr().out
        == "Kept 396 of 400 rows. The others have holes, in 'pet' (3), 'smokes' (2).\n"
    )


def test_many_columns_with_some_holes_leave_half_of_the_rows():
    table = pd.DataFrame({k: np.where(np.arange(100) // 20 == k, None, "x") for k in range(5)})
    rows = complete_cases(table)
    assert len(rows) == 60
    assert [k for k in rows if "(blank)" in rows[k].cat.categories] == [0, 1, 2]


@pytest.mark.parametrize(
    ("values", "groups"),
    [
        ([0] * 7 + [1, 2, 4], "low is 0 (7 rows), high is 1 to 4 (3 rows)"),
        ([0] * 4 + [1] * 3 + [2, 2, 5], "low is 0 (4 rows), medium is 1 (3 rows), high is 2 to 5 (3 rows)"),
        ([1.5, 2] + [9] * 8, "low is 1.5 to 2 (2 rows), high is 9 (8 rows)"),
        ([3] * 10, "low is 3 (10 rows)"),
    ],
)
def test_cut_starts_from_low_and_shows_its_boundaries(values, groups, capsys):
    rows = complete_cases(SURVEY[:10].assign(children=values), cut="children")
    assert rows["children"][0] == "low"
    assert f"Cut 'children': {groups}.\n" in capsys.readouterr().out


def test_names_that_recur_are_states_and_ids_are_not():
    countries = [f"land {letter}" for letter in "abcdefghijklmnopqrst"] * 20
    assert complete_cases(SURVEY.assign(country=countries))["country"].nunique() == 20
    with pytest.raises(ValueError, match=r"\['id'\]: add each to `drop`$"):
        complete_cases(SURVEY.assign(id=[f"p{n}" for n in range(400)]))


@pytest.mark.parametrize("stray", ["n/a", "#DIV/0!", "23 years"])
def test_the_text_that_spoils_a_measurement_is_named(stray):
    ages = [stray, *(f"{20 + n % 50},5" for n in range(399))]
    with pytest.raises(ValueError, match=f"'age' holds text among its numbers, '{stray}': list the text"):
        complete_cases(SURVEY.assign(age=ages), cut="age")
