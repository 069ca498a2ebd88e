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
        (PETS + "Note: one pet per home\n", HOMES),
        (WARDS + "Total beds,12\n", THREE),
        (WARDS + "Mean,4\nSD,1\n", THREE),
        (WARDS + "Min,3\nMax,5\n", THREE),
        (WARDS + "Total,12\nAverage,4\n", THREE),
        ("of,v\nN,3\nMean,4\nMin,3\nMax,4\n", {"of": ["N", "Mean", "Min", "Max"], "v": [3, 4, 3, 4]}),
        (WARDS + "Median,4\n", THREE),
        (WARDS + "\nN,3\nTotal,12\nMean,4\nMedian,4\nStd. dev.,1\nMax,5\n\nSource: the wards\n", THREE),
        ("who,n\nAl,3\nBo,5\nMax,9\nTotal,17\n", {"who": ["Al", "Bo", "Max"], "n": [3, 5, 9]}),
        ("who,n\nAl,2\nBo,8\nMax,8\nMean,6\n", {"who": ["Al", "Bo", "Max"], "n": [2, 8, 8]}),
        ("ward,p\nA,33\nB,33\nC,33\nTotal,100\n", {"ward": ["A", "B", "C"], "p": [33] * 3}),
        ("ward,p\nA,33.3\nB,33.3\nC,33.3\nTotal,100\n", {"ward": ["A", "B", "C"], "p": [33.3] * 3}),
        ("Report\n" + PETS, HOMES),
        ("Report\nMay\n" + PETS, HOMES),
        ("Report\npet,home\ncat,flat\n", {"pet": ["cat"], "home": ["flat"]}),
        ("Exported,2024-01-05\n\npet,home\ncat,flat\n", {"pet": ["cat"], "home": ["flat"]}),
        ("Report\nExported,2024-01-05\n" + PETS, HOMES),
        (PETS.replace("\n", "\n\n", 1), HOMES),
        ("country,2019,2020\nPeru,3,4\n", {"country": ["Peru"], "2019": [3], "2020": [4]}),
        ("a,b\nTRUE,x\n#N/A,#N/A\nFALSE,y\n", {"a": [True, None, False], "b": ["x", None, "y"]}),
        ("a,b\nLOW,Asia\nNA,NA\nHIGH,Europe\n", {"a": ["LOW", None, "HIGH"], "b": ["Asia", None, "Europe"]}),
        ("a\nNO\nNA\nSE\n", {"a": ["NO", "NA", "SE"]}),
        (
            "os_version,conversion\n3.9,3.9\n3.10,3.10\n",
            {"os_version": ["3.9", "3.10"], "conversion": [3.9, 3.1]},
        ),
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
        ('"smoker" "age"\n"1" "yes" 31\n"2" NA 45\n', {"smoker": ["yes", None], "age": [31, 45]}),
        ('"smoker" "age"\n"not now" 31\n', {"smoker": ["not now"], "age": [31]}),
        ('"a"\t"b"\n"1"\t"x"\t1.5\n', {"a": ["x"], "b": [1.5]}),
        ('"x"\n"1" 31\n"2" 45\n', {"x": [31, 45]}),
        (PETS + "Note: cats, dogs, and no others\n", HOMES),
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


@pytest.mark.parametrize(
    "cells",
    ["A/A A/a a/a", "AaBb AABB aabb Aabb", "AA Aa aa unknown", "mW MW kWh", "aX9k Ax9K", "M m F f"],
)
def test_codes_stay_apart(read, cells):
    assert read("v\n" + cells.replace(" ", "\n"))["v"] == cells.split()


@pytest.mark.parametrize(
    "cells",
    [
        "Yes,yes,YES,YEs",
        "No,no,NO",
        "New York,new york",
        "McDonald,mcdonald",
        "Type 2,type 2",
        "Type A,type a",
        "Émile,ÉMILE",
        "Isle of Man,Isle Of Man",
        "Don't know,DON'T KNOW",
        "N/A,n/a",
    ],
)
def test_words_merge_into_the_commonest_spelling(read, cells):
    usual, *others = cells.split(",")
    rows = ["v", "Maybe", *others, usual, usual]
    assert set(read("\n".join(rows))["v"]) == {"Maybe", usual}


def test_merge_case_may_decide_for_one_column(read):
    text = "a,b\nYes,TP53\nyes,Tp53\n"
    assert read(text, merge_case={"b": False}) == {"a": ["Yes", "Yes"], "b": ["TP53", "Tp53"]}
    with pytest.raises(ValueError, match="merge_case= names 'c'"):
        read(text, merge_case={"c": False})


def test_a_common_answer_is_not_tested_as_a_sum_in_every_row(read, monkeypatch):
    tested = []
    monkeypatch.setattr("pgmcourse.io.tables._summaries._share", lambda *row: tested.append(row) or 0.0)
    assert len(read("loss,cars\n" + "part,1\ntotal,2\n" * 2000)["cars"]) == 4000
    assert len(tested) < 200


def test_many_subtotals_are_all_left_out(read):
    assert read("ward,beds\n" + "A,3\nB,4\nTotal,7\n" * 80)["beds"] == [3, 4] * 80


def test_a_skipped_line_does_not_make_a_title_of_the_header(read):
    assert read("a,b\nx,y,z\np,q\nr,s\n", skip=[2]) == {"a": ["p", "r"], "b": ["q", "s"]}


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
        (
            "v\nCO\nCo\nH2O\n",
            "line 3: 'Co' in column 'v' and 'CO'",
            [["CO", "Co", "H2O"], ["CO", "CO", "H2O"]],
        ),
        ("v\nTP53\nTp53\n", "'Tp53' in column 'v' and 'TP53'", [["TP53", "Tp53"], ["TP53", "TP53"]]),
        ("v\nmPa\nMPa\n", "'MPa' in column 'v' and 'mPa'", [["mPa", "MPa"], ["MPa", "MPa"]]),
        ("v\nallele A\nallele a\n", "'allele a'", [["allele A", "allele a"], ["allele A"] * 2]),
        ("a,v\nDune,400\nEmma,300\nSource: a memoir,250\n", "line 4", [[400, 300], [400, 300, 250]]),
        (
            "a,b,v\nAlien,sf,2\nHeat,crime,3\nTotal Recall,sf,5\nUp,kids,4\n",
            "line 4",
            [[2, 3, 4], [2, 3, 5, 4]],
        ),
        ("a,v\nAlien,2\nHeat,3\nTotal Recall,5\n", "line 4", [[2, 3], [2, 3, 5]]),
        ("a,v\nShell,2\nBP,3\nTotal,5\nEni,4\n", "line 4", [[2, 3, 4], [2, 3, 5, 4]]),
        ("a,v\nAl,3\nBo,5\nMax,5\n", "line 4: ['Max', '5'] may be a summary", [[3, 5], [3, 5, 5]]),
        ("a,v\nsmall,1\nbig,3\naverage,2\n", "line 4", [[1, 3], [1, 3, 2]]),
        (WARDS + "Mean,4\nSD,7\n", "line 6: ['SD', '7']", [[3, 4, 5], [3, 4, 5, 7]]),
        ("By,Ann\n\npet,v\ncat,flat\n", "line 1: ['By', 'Ann'] may be a title", [["flat"], ["v", "flat"]]),
        (
            "city\nRome, Italy\nOslo, Norway\n",
            "line 1: 'city'",
            [["Norway"], ["Rome, Italy", "Oslo, Norway"]],
        ),
        ("Report\nrain,v\nrain,x\ndry,y\n", "line 2: the row ['rain', 'v']", [["x", "y"]]),
        ("v\nx\n#REF!\n#DIV/0!\n", "line 3: '#REF!'", [["x", None, None]]),
        ("v\n#VALUE!\n1\n2\n", "line 2: '#VALUE!'", [[None, 1, 2]]),
        ("Ann,1990,1995\nBo,1985,2001\n", "line 1: ['Ann', '1990', '1995']", [[2001]]),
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
