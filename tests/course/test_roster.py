"""Rosters as platforms and people write them, and whom they give each file to."""

import openpyxl
import pytest
from downloads import as_folder, as_zip

from pgmcourse.course._errors import CourseError
from pgmcourse.course.grading.roster_file import read_roster
from pgmcourse.course.grading.submissions import find_submissions

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,HW 3 (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,20.00,(read only)
"Lee, Ann",1041,00123,alee,A,,
"Ray, Bo",1042,00124,bray,A,18.50,
"Ray, Bo",2077,00125,bray2,B,,
"O'Neil, Zoë",99,00126,zoe,B,EX,
"Student, Test",5000,,3f786850e387550fdab836ed7e6dc881de23001b,A,,
"""
MOODLE = """Identifier,"Full name","Email address",Status,Group,Grade
"Participant 501","Ann Lee",alee@example.org,"Submitted for grading","Team A",
"Participant 502","Bo Ray",bray@example.org,"Submitted for grading","Team A",
"Participant 12","Zoë O'Neil",zoe@example.org,"No submission","Team B",
"""
LISTS = {
    "Lee, Ann\nRay, Bo\n": [("Lee, Ann", ""), ("Ray, Bo", "")],
    'Name\n"Lee, Ann"\n\nBo Ray\n': [("Lee, Ann", ""), ("Bo Ray", "")],
    "alee\r\nbray\r\n": [("alee", ""), ("bray", "")],
    "NAME; ID\nAnn Lee; 007\n;\nBo Ray; 8.0\n": [("Ann Lee", "007"), ("Bo Ray", "8")],
    "Stats 101\n\nLast name,First name,Student ID\nLee,Ann,s1\nLee,Ann,s1\n": [("Ann Lee", "s1")],
    "Name\tVorname\tMatrikelnummer\nLee\tAnn\t12\n": [("Ann Lee", "12")],
    "id,name\nstudent1,Ann\nstudent2,Bo\n": [("Ann", "student1"), ("Bo", "student2")],
    "Identifiant,Nom complet,Statut\nParticipant501,Ann Lee,Remis\n": [("Ann Lee", "501")],
    "識別子,氏名,状態\n参加者501,李 明,提出\n参加者502,林 花,提出\n": [("李 明", "501"), ("林 花", "502")],
    CANVAS: [("Lee, Ann", "1041"), ("Ray, Bo", "1042"), ("Ray, Bo", "2077"), ("O'Neil, Zoë", "99")],
    MOODLE: [("Ann Lee", "501"), ("Bo Ray", "502"), ("Zoë O'Neil", "12")],
}


def found(home, roster, names):
    (home / "list.csv").write_text(roster, encoding="utf-8")
    return find_submissions([as_zip(home, {name: name for name in names})], roster=home / "list.csv")


def rows(home, roster, names):
    """Each student's files. A stranger's name ends in `?`."""
    files = {}
    for each in found(home, roster, names):
        own = files.setdefault(each.student.name + "?" * each.stranger, [])
        own += [] if each.absent else [names.index(each.entry.read().decode())]
    return {student: sorted(own) for student, own in files.items()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", LISTS, ids=range(len(LISTS)))
def test_a_roster_is_read_with_its_ids_as_text(tmp_path, text, encoding):
    (tmp_path / "list.csv").write_bytes(text.encode(encoding))
    assert [(each.name, each.id) for each in read_roster(tmp_path / "list.csv").people] == LISTS[text]


def test_a_roster_in_a_windows_code_page_is_refused_with_the_way_to_save_it(tmp_path):
    (tmp_path / "list.csv").write_bytes("name,id\nZoë Lee,1\n".encode("cp1252"))
    with pytest.raises(CourseError, match=r"line 2: .*save it as UTF-8 \(in Excel, as 'CSV UTF-8'\)$"):
        read_roster(tmp_path / "list.csv")


def test_a_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Name", "ID"], [], ["Ann Lee", 1041], ["Bo Ray", "007"]):
        book.active.append(row)
    book.create_sheet("notes").append(["Room 4"])
    book.save(tmp_path / "list.xlsx")
    assert [each.id for each in read_roster(tmp_path / "list.xlsx").people] == ["1041", "007"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("list.csv", "", "the file is empty"),
        ("list.csv", "name,id\n", "names no students"),
        ("list.csv", "alee,Ann Lee\nbray,Bo Ray\n", "give the columns headings"),
        ("list.csv", "name,id\nAnn,1\nBo,1\n", "line 3: 'Bo' has the id 1, like 'Ann' on line 2"),
        ("list.csv", "name,id\nAnn,1.04E+15\n", "has rounded the id"),
        ("list.xlsx", "name\nAnn\n", "not a whole .xlsx workbook"),
        ("list.ods", "x", "save it as .xlsx or .csv"),
        ("list.csv", None, "there is no 'list.csv'"),
    ],
)
def test_a_bad_roster_is_an_error_that_names_the_cause(tmp_path, name, text, cause):
    if text is not None:
        (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(CourseError, match=cause):
        read_roster(tmp_path / name)


def test_canvas_is_matched_by_id_alone(tmp_path):
    names = ["raybo_2077_501_a.ipynb", "leeann_3000_502_a.ipynb", "pairs_7_99_503_a.ipynb"]
    assert rows(tmp_path, CANVAS, names) == {
        "Ray, Bo (2077)": [0],
        "leeann?": [1],
        "O'Neil, Zoë": [2],
        "Lee, Ann": [],
        "Ray, Bo (1042)": [],
    }


def test_a_canvas_groups_file_goes_to_the_member_whose_id_it_has_with_a_note(tmp_path):
    [group, *others] = found(tmp_path, CANVAS, ["team_101_1041_88237_hw.ipynb"])
    assert (group.student.id, "group" in group.notes[0]) == ("1041", True)
    assert [(each.absent, each.student.id) for each in others] == [(True, n) for n in ("1042", "2077", "99")]


def test_a_moodle_groups_file_goes_to_its_members_and_not_to_the_participant_with_its_number(tmp_path):
    names = ["Team A_12_assignsubmission_file/hw.ipynb"]
    assert rows(tmp_path, MOODLE, names) == {"Ann Lee": [0], "Bo Ray": [0], "Zoë O'Neil": []}
    assert rows(tmp_path, MOODLE.replace("Team", "Other"), names)["Team A?"] == [0]


def test_moodle_is_matched_by_number_or_failing_all_numbers_by_name(tmp_path):
    names = ["Participant_502_assignsubmission_file/a.ipynb", "Ann Lee_900_assignsubmission_file/a.ipynb"]
    assert rows(tmp_path, MOODLE, names) == {
        "Bo Ray": [0],
        "Ann Lee (900)?": [1],
        "Ann Lee (501)": [],
        "Zoë O'Neil": [],
    }
    assert rows(tmp_path, MOODLE, names[1:])["Ann Lee"] == [0]


@pytest.mark.parametrize("name", ["ZOË_O-NEIL", "oneilzoë", "O'Neil, Zoe\u0308", "zoe", "00126", "hw3_zoe"])
def test_a_name_matches_in_any_case_order_and_spacing(tmp_path, name):
    assert rows(tmp_path, CANVAS, [f"{name}.ipynb", "alee.ipynb"])["O'Neil, Zoë"] == [0]


@pytest.mark.parametrize("name", ["Zoe O'Neil", "oneil", "zoe2", "126", "zoe (1)"])
def test_a_name_that_is_only_close_matches_nobody(tmp_path, name):
    assert rows(tmp_path, CANVAS, [f"{name}.ipynb", "alee.ipynb"])[f"{name}?"] == [0]


def test_a_file_that_could_be_two_peoples_is_neither_and_both_are_told(tmp_path):
    file, *absent = found(tmp_path, "Li Wei\nWei Li\n", ["liwei_7_88231_hw.ipynb"])
    assert file.stranger and "fits 'Li Wei' and 'Wei Li'" in file.notes[0]
    assert [each.notes for each in absent] == [("the work of 'liwei' may be theirs",)] * 2


def test_two_ids_stay_two_people_though_the_roster_has_one_of_their_name(tmp_path):
    names = ["raybo_1042_501_a.ipynb", "raybo_2077_502_a.ipynb", "leeann_1041_503_a.ipynb"]
    expected = {"raybo (1042)?": [0], "raybo (2077)?": [1], "Ann Lee": [2], "Bo Ray": []}
    assert rows(tmp_path, "Ann Lee\nBo Ray\n", names) == expected


def test_a_blackboard_receipt_gives_the_name_to_match(tmp_path):
    start = "HW_alee_attempt_2026-10-01-23-59-01"
    given = as_zip(tmp_path, {f"{start}.txt": "Name: Ann Lee (alee)\r\n", f"{start}_hw.ipynb": ""})
    (tmp_path / "list.txt").write_text("Ann Lee", encoding="utf-8")
    [only] = find_submissions([given], roster=tmp_path / "list.txt")
    assert (only.student.name, only.student.id) == ("Ann Lee", "alee")


def test_the_roster_settles_a_mixed_layout_and_joins_one_persons_files(tmp_path):
    names = ["ann/a.ipynb", "ann/b.ipynb", "x/bo.ipynb", "x/cy.ipynb", "x/ann.ipynb", "zed/hw.ipynb"]
    expected = {"ann": [0, 1, 4], "bo": [2], "cy": [3], "zed?": [5], "dee": []}
    assert rows(tmp_path, "ann\nbo\ncy\ndee\n", names) == expected


def test_the_roster_is_never_graded(tmp_path):
    files = {"ann.ipynb": "", "who.txt": "ann\n"}
    folder = as_folder(tmp_path, files)
    for given in (folder, as_zip(tmp_path, files)):
        assert [each.student.name for each in find_submissions([given], roster=folder / "who.txt")] == ["ann"]


def test_versions_and_dates_in_a_name_are_passed_over(tmp_path):
    names = ["ann_lee_2026-10-01.ipynb", "cy_dee_final.ipynb", "ed_fox v2.ipynb", "ian_jo_ex03.ipynb"]
    people = ["Ann Lee", "Cy Dee", "Ed Fox", "Ian Jo"]
    assert rows(tmp_path, "\n".join(people), names) == {person: [n] for n, person in enumerate(people)}


def test_namesakes_that_the_roster_cannot_place_get_names_that_say_who_they_are(tmp_path):
    names = ["secA/Sam Roy/hw3.ipynb", "secB/Sam Roy/hw3.ipynb", "secA/Ann Lee/hw3.ipynb"]
    assert rows(tmp_path, "name,section\nSam Roy,A\nSam Roy,B\nAnn Lee,A\n", names) == {
        "Ann Lee": [2],
        "Sam Roy (secA)?": [0],
        "Sam Roy (secB)?": [1],
        "Sam Roy (number 1 on the roster)": [],
        "Sam Roy (number 2 on the roster)": [],
    }
