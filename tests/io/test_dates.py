import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pgmcourse.io import read_documents, read_table
from pgmcourse.io.tables.dates import NoDate, read_dates
from pgmcourse.topics import DynamicTopics

pytestmark = pytest.mark.filterwarnings("error")


def saved(tmp_path, dates, column="Date"):
    path = tmp_path / "dated.csv"
    pd.DataFrame({column: dates, "text": "some words"}).to_csv(path, index=False)
    return path


def iso(documents):
    return [
        None if pd.isna(date) else date.isoformat(" ").removesuffix(" 00:00:00") for date in documents.date
    ]


@pytest.mark.parametrize(
    "dates",
    [
        ["1812-02-01", "1942-01-25"],
        ["1812/2/1", "1942/01/25"],
        ["18120201", "19420125"],
        ["01.02.1812", "25. 1. 1942"],
        ["1/2/1812", "25/1/1942"],
        ["2/1/1812", "1/25/1942 12:00 AM"],
        ["1 Feb 1812", "JANUARY 25, 1942"],
        ["01-Feb-1812", "Sun, 25 Jan 1942 01:00:00 +0100"],
        ["February 1812", "1942-01-24T19:00:00.000-05:00"],
    ],
)
def test_every_spelling_gives_the_same_dates(tmp_path, dates):
    assert iso(read_documents(saved(tmp_path, dates))) == ["1812-02-01", "1942-01-25"]


def test_years_with_a_hole_and_another_column_name(tmp_path):
    documents = read_documents(saved(tmp_path, ["1812", "", "2002"], "Year"), date="year")
    assert iso(documents) == ["1812-01-01", None, "2002-01-01"]
    assert DynamicTopics(1).fit([[1], [2]], documents.date.dropna()).times_.tolist() == [1812, 2002]
    with pytest.raises(ValueError, match="no one column is 'when'"):
        read_documents(saved(tmp_path, ["1812"]), date="when")


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (
            ["05/05/2024", "01/02/2024"],
            "line 3: .*'01/02/2024' may have its day or its month first; pass day_first",
        ),
        (["25/01/12"], "line 2: .*does not show its century"),
        (["25-Jan-12"], "does not show its century"),
        (
            ["25/01/2024", "01/25/2024"],
            "line 3: .*month first, but '25/01/2024' has its day first; write the",
        ),
        (["2024-02-30"], "not in the calendar"),
        (["2024-25-01"], "not in the calendar"),
        (["45316"], "'45316' is not a date"),
        (["March 3"], "not a date"),
        (["25 Jan 01:00:00 -0500"], "not a date"),
        (["today"], "not a date"),
    ],
)
def test_doubtful_dates_are_reported_and_never_guessed(tmp_path, dates, message):
    path = saved(tmp_path, dates)
    with pytest.raises(ValueError, match=message):
        read_documents(path, date="date")
    with pytest.raises(ValueError, match=message + r".*types=\{'Date': str\}"):
        read_documents(path)
    assert read_documents(path, types={"Date": str}).Date.tolist() == dates


def test_times_a_millisecond_apart_stay_apart(tmp_path):
    path = saved(tmp_path, ["2024-01-25 10:00:00.001", "2024-01-25 10:00:00.002"])
    times = ["2024-01-25 10:00:00.001000", "2024-01-25 10:00:00.002000"]
    assert read_table(path).Date.tolist() == iso(read_documents(path)) == times


def test_day_first_settles_it_and_is_checked(tmp_path):
    path = saved(tmp_path, ["01/02/2024"])
    assert [iso(read_documents(path, day_first=first)) for first in (True, False)] == [
        ["2024-02-01"],
        ["2024-01-02"],
    ]
    assert read_table(path).Date.tolist() == ["01/02/2024"]
    with pytest.raises(ValueError, match="not a date with day_first=True"):
        read_documents(saved(tmp_path, ["01/25/2024"]), day_first=True)


def test_dates_in_json_lines_and_in_the_names_of_files(tmp_path):
    records = [{"text": "a", "date": 1812}, {"text": "b"}, {"text": "c", "date": "1942-01-06 12:30"}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    assert iso(read_documents(tmp_path / "a.jsonl")) == ["1812-01-01", None, "1942-01-06 12:30:00"]
    (folder := tmp_path / "speeches" / "1942").mkdir(parents=True)
    (folder / "union_1942_01_06.txt").write_text("a", encoding="utf-8")
    (folder.parent / "madison-1812.txt").write_text("b", encoding="utf-8")
    assert iso(read_documents(folder.parent, date="name")) == ["1942-01-06", "1812-01-01"]
    (folder.parent / "notes.txt").write_text("c", encoding="utf-8")
    with pytest.raises(ValueError, match=r"'notes\.txt' must hold one date"):
        read_documents(folder.parent, date="name")


@given(
    st.dates(pd.Timestamp("1700").date()),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %B %Y"]),
)
def test_a_date_is_read_rightly_or_reported(date, form):
    try:
        assert read_dates([date.strftime(form)])[0].date() == date
    except NoDate:
        assert "/" in form and date.day <= 12
