"""Whose each file is, in the folders and zips that learning platforms hand out."""

import unicodedata
import zipfile

import pytest
from downloads import as_folder, as_wrapped_zip, as_zip, owners, zipped
from support import ROOT

from pgmcourse.course._errors import CourseError
from pgmcourse.course._workspace import init_workspace
from pgmcourse.course.grading._entries import MAX_ZIP_FILES
from pgmcourse.course.grading.submissions import find_submissions

ATTEMPT = "attempt_2026-10-01-23-59-01"
CLUTTER = ["__MACOSX/ann/._hw.ipynb", "ann/.ipynb_checkpoints/hw-checkpoint.ipynb", ".DS_Store"]
DOWNLOADS = {
    "Canvas": {
        "leeann_1041_88231_hw3 (1).ipynb": "leeann",
        "leeann_1041_88232_hw3-1.ipynb": "leeann",
        "raybo_LATE_1042_88233_03_maximum_likelihood.ipynb": "raybo (1042)",
        "raybo_2077_88234_hw.ipynb": "raybo (2077)",
    },
    "Moodle with folders": {
        "Ann Lee_501_assignsubmission_file/hw3.ipynb": "Ann Lee",
        "Zoë O'Neil_502_assignsubmission_file_/03_maximum_likelihood.ipynb": "Zoë O'Neil",
    },
    "Moodle without folders": {
        "Ann Lee_501_assignsubmission_file_hw3.ipynb": "Ann Lee",
        "李明_502_assignsubmission_file_hw_3.ipynb": "李明",
    },
    "Blackboard": {
        f"Homework 3_alee_{ATTEMPT}_hw3.ipynb": "alee",
        f"Homework 3_b_ray_{ATTEMPT}_my_work.ipynb": "b_ray",
    },
    "a folder each": {"ann/week 3/hw.ipynb": "ann", "bo/03_maximum_likelihood.ipynb": "bo"},
    "a folder each, wrapped": {"week3/ann/hw.ipynb": "ann", "week3/bo/hw.ipynb": "bo"},
    "loose files": {"hw_3_1_ann.ipynb": "hw_3_1_ann", "hw_3_2_bo.ipynb": "hw_3_2_bo"},
    "Canvas with short ids, a group and Devanagari": {
        "zed_99_1234_03_max.ipynb": "zed",
        "team_101_1046_88237_hw.ipynb": "team_101",
        "शर्माअनिल_1047_99238_hw.ipynb": "शर्माअनिल",
        "kim_7_text.html": "kim",
    },
    "Canvas with students' numbers first": {
        "leeann_1041_88231_2026001_hw.ipynb": "leeann",
        "raybo_1042_88232_2026002_hw.ipynb": "raybo",
    },
    "Canvas, anonymous": {
        "anon_Ab3x_88231_hw.ipynb": "anon_Ab3x",
        "LATE_anon_Zz9_88232_hw.ipynb": "anon_Zz9",
    },
    "Canvas, with files that came by email": {
        "leeann_1041_88231_hw.ipynb": "leeann",
        "raybo_1042_88232_hw.ipynb": "raybo",
        "from Sam/cy.ipynb": "cy",
        "from Sam/dee.ipynb": "dee",
        "kimdo_1043_88233_hw.ipynb": "kimdo",
        "hw_3_1_eve.ipynb": "hw_3_1_eve",
        "hw_3_2_fay.ipynb": "hw_3_2_fay",
    },
    "Moodle groups": {
        "Team A_12_assignsubmission_file/hw.ipynb": "Team A",
        "Default group_assignsubmission_file/hw.ipynb": "Default group",
    },
    "Moodle, with a classmate's name in an upload": {
        "Ann Lee_501_assignsubmission_file_Bo Ray_502_assignsubmission_file_hw.ipynb": "Ann Lee",
        "Bo Ray_502_assignsubmission_file_hw.ipynb": "Bo Ray",
    },
    "Blackboard in French": {
        "TP_3_alee_Tentative_2019-03-11-00-00-47_a.ipynb": "alee",
        "TP_3_alee_Tentative_2019-03-12-00-00-47_b.ipynb": "alee",
        "TP_3_bray_Tentative_2019-03-11-00-00-47_a.ipynb": "bray",
    },
    "Blackboard usernames that end alike": {
        f"HW_a_lee_{ATTEMPT}_hw.ipynb": "a_lee",
        f"HW_b_lee_{ATTEMPT}_hw.ipynb": "b_lee",
    },
    "dates that look like Canvas's ids": {
        "ann/hw3_2026_10_01.ipynb": "ann",
        "bob/hw3_2026_10_01.ipynb": "bob",
    },
    "loose files with dates": {
        "hw3_2026_10_1_ann.ipynb": "hw3_2026_10_1_ann",
        "hw3_2026_11_2_bob.ipynb": "hw3_2026_11_2_bob",
    },
    "late files": {"ann/hw.ipynb": "ann", "late/cy.ipynb": "cy", "late/dee.ipynb": "dee"},
    "only late files": {"late/cy.ipynb": "cy", "late/dee.ipynb": "dee"},
    "late files with one name": {
        "ann.ipynb": "ann",
        "late/hw3.ipynb": "hw3",
        "late/hw3 (1).ipynb": "hw3 (1)",
        "late/eve.pdf": "eve",
    },
    "sections": {
        "secA/ann/hw.ipynb": "ann (secA)",
        "secA/bob/hw.ipynb": "bob",
        "secB/ann/hw.ipynb": "ann (secB)",
    },
    "sections named after their tutors": {
        "smith/ann/hw.ipynb": "ann",
        "smith/bob/hw.ipynb": "bob",
        "jones/cy/hw.ipynb": "cy",
        "jones/dee/hw.ipynb": "dee",
    },
    "beside a class list": {"hw3/ann/hw.ipynb": "ann", "hw3/bob/hw.ipynb": "bob", "roster.csv": None},
    "a folder that looks like Canvas's file": {
        "cs_228_03_submissions/ann/hw.ipynb": "ann",
        "cs_228_03_submissions/bob/hw.ipynb": "bob",
        "cs_228_4_submissions/cy/hw.ipynb": "cy",
        "cs_228_4_submissions/dee/hw.ipynb": "dee",
    },
    "several files each": {
        "ann/draft.ipynb": "ann",
        "ann/final.ipynb": "ann",
        "bo/hw3.ipynb": "bo",
        "bo/hw3 (1).ipynb": "bo",
        "cy/bayes.ipynb": "cy",
        "cy/report.pdf": "cy",
        "dee/dee_hw3.ipynb": "dee",
        "dee/old/Untitled1.ipynb": "dee",
        "eve/scan.pdf": "eve",
        "Fay Wu/wufay_hw3.ipynb": "Fay Wu",
        "Fay Wu/HW3final.ipynb": "Fay Wu",
    },
    "loose files and folders": {
        "ann.ipynb": "ann",
        "ann.pdf": "ann",
        "scan.pdf": "scan",
        "twice/draft.ipynb": "twice",
        "twice/final.ipynb": "twice",
        "Zoë/hw3 (1).ipynb": "Zoë",
    },
    "files saved from emails": {"hw3.ipynb": "hw3", "hw3 (1).ipynb": "hw3 (1)"},
    "files saved from emails, beside a text": {
        "stats/hw3.ipynb": "hw3",
        "stats/hw3 (1).ipynb": "hw3 (1)",
        "notes.pdf": "notes",
    },
    "the assignment's own name": {
        **{f"{name}/coins.ipynb": name for name in ("ann", "bo", "cy", "dee")},
        "dee/draft.ipynb": "dee",
    },
    "one student so far": {"ann/hw3.ipynb": "ann"},
    "one student's own sets": {
        "03_maximum_likelihood.ipynb": "download",
        "06_d_separation.ipynb": "download",
    },
    "a class in a folder called exercises": {
        "exercises/03_ann.ipynb": "03_ann",
        "exercises/03_bo.ipynb": "03_bo",
    },
    "a workspace without its hidden files": {
        "ann/exercises/03_maximum_likelihood.ipynb": "ann",
        "ann/lectures/00_start_here.ipynb": None,
    },
}
# The files, and the students by each --layout that the error offers.
DOUBTFUL = [
    (["x/a.ipynb", "x/b.ipynb", "y/hw.ipynb"], {"folders": "x x y", "files": "a b y"}),
    (["x/hw3_01.ipynb", "x/hw3_02.ipynb", "y.ipynb"], {"folders": "x x y", "files": "hw3_01 hw3_02 y"}),
    (["x/a/hw.ipynb", "x/b/hw.ipynb", "y/c/hw.ipynb"], {"folders": "x x y", "folders:2": "a b c"}),
    (["secA/x/a.ipynb", "secA/x/b.ipynb", "secB/y/hw.ipynb"], {"folders:2": "x x y", "files": "a b y"}),
    (
        ["cs_228_1001_hw.ipynb", "cs_228_1002_hw.ipynb"],
        {"canvas": "cs cs", "files": "cs_228_1001_hw cs_228_1002_hw"},
    ),
]


@pytest.mark.parametrize("form", [as_zip, as_folder, as_wrapped_zip])
@pytest.mark.parametrize("platform", DOWNLOADS)
def test_each_file_goes_to_its_student(tmp_path, platform, form):
    files = {name: name for name in [*DOWNLOADS[platform], *CLUTTER]}
    expected = {name: student for name, student in DOWNLOADS[platform].items() if student}
    assert owners(form(tmp_path, files)) == expected


@pytest.mark.parametrize("form", [as_zip, as_folder, as_wrapped_zip])
@pytest.mark.parametrize(("names", "readings"), DOUBTFUL)
def test_two_readings_stop_the_run_and_each_can_be_chosen(tmp_path, form, names, readings):
    given = form(tmp_path, {name: name for name in names})
    with pytest.raises(CourseError, match="cannot tell whose") as stopped:
        find_submissions([given])
    for layout, students in readings.items():
        assert f"--layout {layout}." in str(stopped.value)
        assert repr(students.split()[0]) in str(stopped.value)
        assert owners(given, layout=layout) == dict(zip(names, students.split(), strict=True))


def test_every_folder_that_the_choice_decides_is_shown(tmp_path):
    given = as_zip(tmp_path, dict.fromkeys(["x/a.ipynb", "x/b.ipynb", "y/cy.ipynb", "y/dee.ipynb"], ""))
    with pytest.raises(CourseError, match=r"also decides 'y' with 'cy\.ipynb' and 'dee\.ipynb'"):
        find_submissions([given])


def test_no_layout_but_one_joins_a_class_of_loose_files(tmp_path):
    given = as_wrapped_zip(tmp_path, {"ann.ipynb": "a", "bo.ipynb": "b"})
    assert owners(given, layout="folders") == {"a": "ann", "b": "bo"}
    assert owners(given, layout="one") == {"a": "download", "b": "download"}


@pytest.mark.parametrize(
    ("layout", "cause"), [("flat", "there is no layout"), ("moodle", "that Moodle gives")]
)
def test_a_layout_that_cannot_hold_is_an_error(tmp_path, layout, cause):
    with pytest.raises(CourseError, match=cause):
        find_submissions([as_zip(tmp_path, {"ann.ipynb": ""})], layout=layout)


def test_several_paths_are_kept_apart_unless_an_id_joins_them(tmp_path):
    names = ["a/ann/hw.ipynb", "a/bo/hw.ipynb", "b/ann/hw.ipynb", "b/cy/hw.ipynb", "dee/draft.ipynb"]
    names += ["dee/final.ipynb", "eve.ipynb", "leeann_1041_88231_hw.ipynb", "leeann_1041_88232_hw-1.ipynb"]
    folder = as_folder(tmp_path, {name: name for name in [*names, "raybo_1042_88233_hw.ipynb"]})
    found = [each.student.name for each in find_submissions(sorted(folder.iterdir()))]
    assert found == ["ann (a)", "bo", "ann (b)", "cy", "draft", "final", "leeann", "leeann", "raybo", "eve"]


def test_one_name_twice_in_a_zip_is_two_students(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "class.zip", "w") as archive,
        pytest.warns(UserWarning, match="Duplicate"),
    ):
        for content in "ab":
            archive.writestr("hw.ipynb", content)
    assert len(set(owners(tmp_path / "class.zip").values())) == 2


def test_canvas_ids_of_any_length_are_read_in_names_of_any_kind(tmp_path):
    names = DOWNLOADS["Canvas with short ids, a group and Devanagari"]
    folder = as_folder(tmp_path, dict.fromkeys(names, ""))
    ids = dict(zip(names, ["99", "1046", "1047", "7"], strict=True))
    assert {each.entry.path.name: each.student.id for each in find_submissions([folder])} == ids
    assert {name: find_submissions([folder / name])[0].student.id for name in names} == ids


def test_canvas_ids_and_lateness_are_kept(tmp_path):
    found = find_submissions([as_zip(tmp_path, dict.fromkeys(DOWNLOADS["Canvas"], ""))])
    assert {each.student.id: each.late for each in found} == {"1041": False, "1042": True, "2077": False}


def test_a_blackboard_receipt_is_kept_only_if_nothing_was_uploaded(tmp_path):
    files = {
        f"HW_3_a_lee_{ATTEMPT}.txt": "Name: Ann Lee (a_lee)\n",
        f"HW_3_a_lee_{ATTEMPT}_hw.ipynb": "work",
        f"HW_3_b_ray_{ATTEMPT}.txt": "Name: Bo Ray (b_ray)\n",
    }
    assert owners(as_zip(tmp_path, files)) == {"work": "a_lee", "Name: Bo Ray (b_ray)\n": "b_ray"}


@pytest.mark.parametrize("form", [as_zip, as_folder])
def test_a_students_own_zip_is_opened_and_cannot_speak_for_another(tmp_path, form):
    inner = zipped({"raybo_1042_5_hw.ipynb": "inner"})
    files = {"leeann_1041_7_work.zip": inner, "raybo_1042_8_hw.ipynb": "own"}
    assert owners(form(tmp_path, files)) == {"inner": "leeann", "own": "raybo"}


def test_accents_and_separators_are_the_same_from_every_system(tmp_path):
    files = {
        unicodedata.normalize("NFD", "Zoë/v1.ipynb"): "macOS",
        "Zoë\\v2.ipynb": "Windows",
        "bo/c": "other",
    }
    assert owners(as_zip(tmp_path, files)) == {"macOS": "Zoë", "Windows": "Zoë", "other": "bo"}


@pytest.mark.parametrize("name", ["../out.ipynb", "ann/../../out.ipynb", "/out.ipynb", "C:\\out.ipynb"])
def test_a_path_that_leaves_the_zip_is_refused(tmp_path, name):
    given = as_zip(tmp_path, {name: "x", "bo/hw.ipynb": "y"})
    with pytest.raises(CourseError, match="leads outside it"):
        find_submissions([given])
    assert list(tmp_path.iterdir()) == [given]


def test_one_students_bad_zip_does_not_stop_the_class(tmp_path):
    given = as_zip(tmp_path, {"ann/work.zip": zipped({"../x": ""}), "bo/hw.ipynb": ""})
    refusals = {each.student.name: each.entry.refusal for each in find_submissions([given])}
    assert refusals == {"ann": "the path '../x' leads outside it", "bo": ""}


def test_too_many_files_are_refused(tmp_path):
    with pytest.raises(CourseError, match="more than 20,000 files"):
        find_submissions([as_zip(tmp_path, {str(n): "" for n in range(MAX_ZIP_FILES + 1)})])


def test_a_zip_that_would_unpack_to_too_much_is_refused_unread(tmp_path):
    with zipfile.ZipFile(tmp_path / "large.zip", "w") as archive:
        archive.writestr("hw.ipynb", "x")
        archive.getinfo("hw.ipynb").file_size = 6 * 10**9
    with pytest.raises(CourseError, match="more than 5 GB"):
        find_submissions([tmp_path / "large.zip"])


def test_zips_are_opened_only_so_deep(tmp_path):
    content = b"x"
    for _ in range(5):
        content = zipped({"again.zip": content})
    [found] = find_submissions([as_zip(tmp_path, {"ann.zip": content})])
    assert found.entry.refusal == "zips are opened only 3 deep"


def test_a_workspace_is_one_student_and_only_its_exercises_count(tmp_path):
    init_workspace(tmp_path / "mine")
    for given in (tmp_path, tmp_path / "mine", tmp_path / "mine" / "exercises"):
        found = find_submissions([given, given])
        assert {(each.student.name, each.entry.path.parent.name) for each in found} == {("mine", "exercises")}
        assert len(found) == len(list(ROOT.glob("exercises/*.ipynb")))


@pytest.mark.parametrize("folder", ["Tuesday 10am", "Section 2 (Tue)"])
def test_copies_in_a_folder_that_may_be_a_section_are_not_joined_unasked(tmp_path, folder):
    names = ["ann/hw3.ipynb", "bo/hw3.ipynb", f"{folder}/hw3.ipynb", f"{folder}/hw3 (1).ipynb"]
    with pytest.raises(CourseError, match="cannot tell whose files"):
        find_submissions([as_zip(tmp_path, dict.fromkeys(names, ""))])


def test_answers_outside_a_workspaces_exercises_are_named_in_that_sets_row(tmp_path):
    init_workspace(tmp_path)
    [third] = tmp_path.glob("exercises/03_*")
    (tmp_path / "my_hw3.ipynb").write_bytes(third.read_bytes())
    (tmp_path / "Untitled.ipynb").write_text("{}", encoding="utf-8")
    noted = {each.entry.path: each.notes for each in find_submissions([tmp_path]) if each.notes}
    assert noted == {third: ("my_hw3.ipynb was not graded, since it is outside exercises/",)}
