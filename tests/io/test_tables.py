"""Tables as people save and type them."""

import csv
import gzip
import zipfile
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from pgmcourse.io import read_table

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = """sky,rain,people,wet,day,code
grey,1.5,1200,True,2024-01-25,007
None,1234.75,,False,2024-02-03,012
"blue, clear",2,35.0,True,2024-03-14,120
"""
GERMAN = """sky;rain;people;wet;day;code
grey;1,5;1.200,0;WAHR;25.01.2024;007
None;1.234,75;;FALSCH;03.02.2024;012
blue, clear;2;35;WAHR;14.03.2024;120
"""
AMERICAN = """sky,rain,people,wet,day,code
grey,1.50,"1,200.0",TRUE,1/25/2024,007
None,"1,234.75",,FALSE,2/3/2024,012
"blue, clear",2.00,35,TRUE,3/14/2024,120
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            page = book.create_sheet(name)
            for row in rows:
                page.append(row)
        book.save(tmp_path / "t.XLSX")
        return tmp_path / "t.XLSX"

    return workbook


def categories(table):
    return {name: table[name].cat.categories.tolist() for name in table}


def test_categories_are_typed_and_sorted(read):
    table = read(CLEAN)
    assert categories(table) == {
        "sky": ["None", "blue, clear", "grey"],
        "rain": [1.5, 2.0, 1234.75],
        "people": [35, 1200],
        "wet": [False, True],
        "day": ["2024-01-25", "2024-02-03", "2024-03-14"],
        "code": ["007", "012", "120"],
    }
    assert table["people"].cat.categories.dtype == "int64"
    assert table["people"].isna().tolist() == [False, True, False]
    assert pd.qcut(table["rain"].astype(float), 3).cat.codes.tolist() == [0, 2, 1]


def test_long_whole_numbers_stay_distinct(read):
    table = read(f"a,b\n{2**53},{10**20}\n{2**53 + 1},{10**20 + 1}\n")
    assert categories(table) == {"a": [2**53, 2**53 + 1], "b": [str(10**20), str(10**20 + 1)]}


def test_huge_measurements_are_numbers(read):
    assert categories(read("a\n1e20\n2\n")) == {"a": [2.0, 1e20]}


def test_what_is_listed_is_missing(read):
    text = "a,b\nNA,-99.0\nnull,2\nnan,?\n?,-99\n"
    assert categories(read(text, missing=["?", -99])) == {"a": ["nan", "null"], "b": [2]}
    assert read("a,b\n,x\n?,y\n", missing="?")["a"].isna().all()
    assert categories(read("a,b\nNA,N\nA,1\n", missing="NA"))["a"] == ["A"]


SAVED = {
    "american.csv": AMERICAN,
    "german.csv": GERMAN,
    "french.csv": GERMAN.replace(";1.2", ";1\u202f2").replace("WAHR", "VRAI").replace("FALSCH", "FAUX"),
    "declared.csv": "\ufeffsep=;\r\n" + GERMAN.replace("\n", "\r\n"),
    "unicode.TXT": GERMAN.replace(";", "\t").encode("utf-16"),
    "packed.TSV.GZ": gzip.compress(GERMAN.replace(";", "\t").encode()),
    "padded.csv": "\n" + GERMAN.replace("\n", ";;\n\n") + ";;;;;;;\n",
    "spaced.csv": GERMAN.replace(";", " ; ").replace(", ", ",\xa0").replace("grey", '"grey"'),
    "mac.csv": CLEAN.replace("\n", "\r"),
}


@pytest.mark.parametrize("name", SAVED)
def test_another_way_of_saving_gives_the_same_table(read, name):
    assert_frame_equal(read(SAVED[name], name), read(CLEAN))


@pytest.mark.parametrize("title", ["Garden log\n", "Log;;;;;\n;;;;;\n", "Garden log\nSaved;May\n\n"])
def test_a_title_is_skipped(read, title):
    line = title.count("\n") + 1
    assert_frame_equal(read(title + GERMAN), read(CLEAN))
    assert_frame_equal(read(title + GERMAN, header=line), read(CLEAN))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Größe;Farbe\ngroß;grün\nklein;weiß\n"),
        ("cp1250", "miasto;pogoda\nŁódź;słońce\nKraków;śnieg\nGdańsk;deszcz\n"),
        ("cp1251", "город;погода\nМосква;снег\nСочи;солнце\n"),
    ],
)
def test_a_code_page_is_never_guessed(read, encoding, text):
    with pytest.raises(ValueError, match=r"line \d: .*CSV UTF-8.*encoding="):
        read(text.encode(encoding))
    assert_frame_equal(read(text.encode(encoding), encoding=encoding), read(text))


@pytest.mark.parametrize("name", ["BMI", "MZ", "ID3", "RIFF", "£"])
def test_utf8_is_not_mistaken_for_something_else(read, name):
    assert read(f"{name},b\nx,é\n").to_dict("list") == {name: ["x"], "b": ["é"]}


def test_a_workbook_equals_its_csv(read, workbook):
    rows = [
        ["sky", "rain", "people", "wet", "day", "code"],
        ["grey", 1.5, 1200.0, True, date(2024, 1, 25), "007"],
        [],
        ["None", 1234.75, None, False, datetime(2024, 2, 3), 12],
        ["blue, clear", 2, 35, True, date(2024, 3, 14), 120],
    ]
    book = openpyxl.load_workbook(path := workbook(data=rows))
    book["data"]["F4"].number_format = "000"
    book.save(path)
    assert_frame_equal(read_table(path), read(CLEAN))


def test_numbers_in_a_workbook_keep_their_value(workbook):
    path = workbook(real=[["a"], [1.234]], typed=[["a", "b"], ["1,5", "1.200"]])
    for decimal in (None, ".", ","):
        assert categories(read_table(path, sheet="real", decimal=decimal)) == {"a": [1.234]}
    with pytest.raises(ValueError, match=r"'1\.200' in B2.*decimal="):
        read_table(path, sheet="typed")
    assert categories(read_table(path, sheet="typed", decimal=",")) == {"a": [1.5], "b": [1200]}


def test_sheets(workbook):
    path = workbook(one=[["a"], [1]], two=[["b"], [2]])
    with pytest.raises(ValueError, match=r"'one', 'two'.*sheet='one'"):
        read_table(path)
    assert list(read_table(path, sheet="TWO")) == list(read_table(path, sheet=2)) == ["b"]
    with pytest.raises(ValueError, match=r"no sheet 'three'.*'one', 'two'"):
        read_table(path, sheet="three")


def test_a_formula_gives_its_result_or_an_error(read, workbook, tmp_path):
    path = workbook(data=[["a", "b"], [1, 5], [2, "=A3*3"], [3, 7]])
    with pytest.raises(ValueError, match="formula in B3 has no result"):
        read_table(path)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</f>", b"</f><v>6</v>"))
    assert read_table(tmp_path / "saved.xlsx")["b"].tolist() == [5, 6, 7]


def test_options_settle_what_is_ambiguous(read):
    assert categories(read("a,b\nx,1.234\n"))["b"] == [1.234]
    assert categories(read("a;b\nx;1.234\n", decimal=","))["b"] == [1234]
    assert categories(read("a\n1,5\n", sep=";")) == {"a": [1.5]}
    assert categories(read("a  b\nx 1\n", sep=" ")) == {"a": ["x"], "b": [1]}
    assert categories(read("1,2\n3,4\n", columns=["a", "b"])) == {"a": [1, 3], "b": [2, 4]}
    assert categories(read("1,2\n3,4\n", header=1)) == {"1": [3], "2": [4]}


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("a,b\nx,y\nx,y,z\n", "t.csv", "line 3.*3 for 2 cells"),
        ("a,b\nx,y\nx\n", "t.csv", "line 3.*1 for 2 cells"),
        ("a\n1,5\n2,5\n3,5\n", "t.csv", "line 2.*sep="),
        ("a,,c\nx,y,z\n", "t.csv", "column 2 has values but no name"),
        ('a,b\nx,"y\nx,z\n', "t.csv", "line 2: a quote"),
        ("a,b\nx,y\na,b\n", "t.csv", "line 3: .* may be the header again"),
        ("1,2\n3,4\n", "t.csv", "looks like data.*columns="),
        ("a;b\nx;1.234\n", "t.csv", "line 2: '1.234'.*decimal="),
        ("a,b\n", "t.csv", "no rows"),
        (" \n", "t.csv", "empty"),
        (bytes(range(128)), "t.csv", "not a text file"),
        (b"\xd0\xcf\x11\xe0", "t.xls", "save it as .xlsx"),
        (b"PK\x03\x04 cut short", "t.xlsx", "not a whole .xlsx"),
        ("a\nx\n", "t.csv.gz", "gzip"),
        ("a\nx\n", "t.pdf", "must end in"),
    ],
)
def test_bad_input_is_refused(read, content, name, message):
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        read(content, name)


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("sheet.xml", bytes(64_000_001))
    with pytest.raises(ValueError, match="limit of 64 MB"):
        read_table(tmp_path / "t.xlsx")


def test_row_numbers_become_the_index(read):
    assert read(",a\n3,x\n1,y\n")["a"].to_dict() == {3: "x", 1: "y"}


@pytest.mark.parametrize(
    "text", ['"","mpg"\n"Fiat",21\n"FIAT",30\n', '"mpg"\n"Fiat" 21\n"FIAT" 30\n', ",mpg\nFiat,21\nFIAT,30\n"]
)
def test_row_names_become_the_index(read, text):
    assert read(text).to_dict() == {"mpg": {"Fiat": 21, "FIAT": 30}}


def test_handwriting_features(outside_data):
    path = outside_data / "handwriting-and" / "AND-Features.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    table = read_table(path)
    assert list(table) == ["img_id", *(f"f{k}" for k in range(1, 10))]
    assert table.reset_index().astype(str).to_numpy().tolist() == rows
    assert categories(table)["f1"] == [0, 1, 2, 3]
