"""Reading a table changes no meaning: it is right, or it is refused with an option that works."""

import csv
import re

import openpyxl
import pytest

from pgmcourse.io import read_table

pytestmark = pytest.mark.filterwarnings("error")

WARDS = "ward,beds\nA,3\nB,4\nC,5\n"
THREE = {"ward": ["A", "B", "C"], "beds": [3, 4, 5]}
PETS = "pet,home\ncat,flat\ndog,house\ncat,house\n"
HOMES = {"pet": ["cat", "dog", "cat"], "home": ["flat", "house", "house"]}
IMPORT_IDS = '"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n'


def save(path, text):
    """`text` is CSV. A workbook gets whole numbers as numbers, and all else as text."""
    if path.suffix == ".csv":
        path.write_text(text, encoding="utf-8")
        return path
    rows = list(csv.reader(text.splitlines()))
    if path.suffix == ".tsv":
        path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
        return path
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
    book.save(path)
    return path


def values(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.fixture
def read(tmp_path):
    return lambda text, **options: values(read_table(save(tmp_path / "t.csv", text), **options))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (WARDS + "Total,12\n", THREE),
        (WARDS + "\nGrand total:,12\nMean,4\n", THREE),
        (WARDS + "All,12\n", THREE),
        ("ward,beds\nTotal,12\nA,3\nB,4\nC,5\n", THREE),
        ("ward,beds\nA,3\nB,4\nSubtotal,7\nC,5\nSubtotal,5\nTotal,12\n", THREE),
        ("ward,beds\nA,3\nB,4\nEast Total,7\nC,5\nWest Total,5\n", THREE),
        (WARDS + "Total,12\n\nSource: the total of 2024\nBeds are counted in May\n", THREE),
        (WARDS + "\nBeds are counted in May,\n", THREE),
        (WARDS + "(3 rows)\n", THREE),
        (WARDS + "Total,13\n", {"ward": ["A", "B", "C", "Total"], "beds": [3, 4, 5, 13]}),
        ("firm,n\nShell,5\nTotal,5\n", {"firm": ["Shell", "Total"], "n": [5, 5]}),
        (PETS + "Total,3\n", HOMES),
        (PETS + "Note: one pet,per home\n", HOMES),
        ("# exported 2024\n# by the tool\n" + PETS, HOMES),
        (PETS.replace("\n", "\nWhich pet?,Where?\n" + IMPORT_IDS, 1), HOMES),
        ("ResponseId,Q1\nResponse ID,Pet?\nR_1,cat\n", {"ResponseId": ["R_1"], "Q1": ["cat"]}),
        ("id,Tea?\n,Response\n101,Yes\n102,No\n", {"id": [101, 102], "Tea?": ["Yes", "No"]}),
        (
            "Respondent ID,Pets?,\n,Cat,Dog\n7,Cat,\n8,,Dog\n",
            {"Respondent ID": [7, 8], "Pets?: Cat": ["Cat", None], "Pets?: Dog": [None, "Dog"]},
        ),
        ("id,trial\n1,Response\n2,None\n", {"id": [1, 2], "trial": ["Response", "None"]}),
        ("# of pets,home\n2,flat\n", {"# of pets": [2], "home": ["flat"]}),
        ("a,b,b,b (2)\n1,x,y,z\n", {"a": [1], "b": ["x"], "b (3)": ["y"], "b (2)": ["z"]}),
        ("a,b\nyes,31\nNA,NA\nNone,NaN\n", {"a": ["yes", None, "None"], "b": [31, None, None]}),
        ("a,b\nEU,YES\nNA,NA\nAS,NO\n", {"a": ["EU", "NA", "AS"], "b": ["YES", None, "NO"]}),
        ("a,b\nYes,AA\nyes,Aa\nYes,aa\n", {"a": ["Yes"] * 3, "b": ["AA", "Aa", "aa"]}),
    ],
)
def test_the_records_are_the_same_in_every_format(tmp_path, suffix, text, expected):
    assert values(read_table(save(tmp_path / f"t.{suffix}", text))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('a,b\n1.250,"1,2"\n2.125,"1,3"\n3.375,2\n', {"a": [1.25, 2.125, 3.375], "b": ["1,2", "1,3", "2"]}),
        ("a;b\n1,250;1.5\n", {"a": [1.25], "b": [1.5]}),
        ("a\n1700000000.000001\n1700000000.000002\n", {"a": [1700000000.000001, 1700000000.000002]}),
        ("a,b\n007,1e-300\n7,3\n", {"a": ["007", "7"], "b": [1e-300, 3]}),
        ('"","a","b"\n"1","EU",31\n"2",NA,NA\n', {"a": ["EU", None], "b": [31, None]}),
        ("# exported 2024, by the survey tool\n" + PETS, HOMES),
        ('a,b\nx,"$1,200"\ny,$35\nTotal,"$1,235"\n', {"a": ["x", "y"], "b": ["$1,200", "$35"]}),
        ("a;b\nx;33,3\ny;66,6\nSumme;100,0\n", {"a": ["x", "y"], "b": [33.3, 66.6]}),
        ("y,a,b\n2020,m,3\n2020,f,4\n2020,Total,7\n", {"y": [2020, 2020], "a": ["m", "f"], "b": [3, 4]}),
    ],
)
def test_text_files(read, text, expected):
    assert read(text) == expected


def test_total_as_an_answer_is_kept_though_it_is_sometimes_a_sum(read):
    text = "loss,cars\npart,1\npart,2\ntotal,3\npart,4\ntotal,2\npart,5\ntotal,1\n"
    assert read(text)["cars"] == [1, 2, 3, 4, 2, 5, 1]


def test_merge_case_decides_for_every_column(read):
    text = "a,b\nYes,m\nyes,M\nYes,m\n"
    assert read(text, merge_case=True) == {"a": ["Yes"] * 3, "b": ["m"] * 3}
    assert read(text, merge_case=False) == {"a": ["Yes", "yes", "Yes"], "b": ["m", "M", "m"]}


@pytest.mark.parametrize(
    ("text", "cell", "results"),
    [
        ("v\n3.1\n3.10\n", "line 3: '3.10' in column 'v' and '3.1'", [["3.1", "3.10"], [3.1, 3.1]]),
        ("a;v\n1,5;1.200\n", "line 2: '1.200'", [[1.2], [1200], ["1.200"]]),
        ('a,v\n1.5,"1,200"\n', "line 2: '1,200'", [[1200], [1.2], ["1,200"]]),
        ("a\tv\nx\t1,2\n", "line 2: '1,2'", [["1,2"], [1.2], ["1,2"]]),
        ("a;v\nx;1.5\ny;2,5\n", "line 3: '2,5'", [["1.5", "2,5"]]),
        ("v\n1\nn/a\n3\n", "line 3: 'n/a'", [[1, None, 3], ["1", "n/a", "3"]]),
        ("a,v\nx,1\ny,2\n,3\n", "line 4: ['', '3'] may be a total", [[1, 2], [1, 2, 3]]),
        ("a,b,v\nx,1,5\ny,2,6\nTotal,3,9\n", "line 4: ['Total', '3', '9']", [[5, 6], [5, 6, 9]]),
        ("a,v\n,mm\nx,1\ny,2\n", "line 2: ['', 'mm'] may be a second header", [[1, 2], ["mm", "1", "2"]]),
        ("a,v\nx,1\ny,2\n\nz,\n", "line 5: ['z', ''] may be a note", [[1, 2], [1, 2, None]]),
        ("a,b,v\nx,y,z\nx,y\n", "line 3: the row ['x', 'y']", [["z"]]),
        ("# a,b\nc,d\ne,f\n", "line 1: '# a'", [["f"], ["d", "f"]]),
        ("# a,b\nrain,v\nrain,f\n", "line 1: '# a'", [["f"], ["v", "f"]]),
        ("a v\nx 1\n", "line 1: 'a v'", [[1], ["x 1"]]),
        ("Ann,Oslo,31\nBo,Rome,45\n", "line 1: ['Ann', 'Oslo', '31']", [[45]]),
    ],
)
def test_each_option_that_a_message_names_settles_the_file(read, text, cell, results):
    with pytest.raises(ValueError, match=re.escape(cell)) as refusal:
        read(text)
    named = re.findall(r"(\w+)=(\{.*?\}|\[[^.]*?\]|'.'|\d+)", str(refusal.value))
    options = [{name: eval(value)} for name, value in named]
    assert [list(read(text, **option).values())[-1] for option in options] == results


def test_a_row_of_dashes_under_the_header_is_not_taken_for_holes(read):
    with pytest.raises(ValueError, match=r"line 2: .* may be a second header"):
        read("a,b,v\n-,-,-\nx,1,2\ny,3,4\n")


def test_columns_replace_the_names_in_a_header(read):
    assert read("a,,c\nx,y,z\n", header=1, columns=["p", "q", "r"]) == {"p": ["x"], "q": ["y"], "r": ["z"]}


def test_types_are_checked(read):
    assert read('a\n"1,5"\n', types={"a": float}) == {"a": [1.5]}
    with pytest.raises(ValueError, match=r"types= names 'b', but the columns are \['a'\]"):
        read("a\nx\n", types={"b": str})
    with pytest.raises(ValueError, match="line 3: 'x' in column 'a' is not a number"):
        read("a\n1\nx\n", types={"a": float})
