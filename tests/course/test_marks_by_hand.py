"""Marks given by hand: their file, and how they reach the grades and the pages."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from classes import grades, rows_in
from every_kind import answered, release_in
from support import ROOT, pgmcourse, write

from pgmcourse.course._errors import CourseError
from pgmcourse.course.marking.answers import Answer, Answers, Question, read_answers
from pgmcourse.course.marking.marks import Mark, add_marks, read_marks
from pgmcourse.course.marking.standing import Standings
from pgmcourse.course.term.gradebook import write_gradebook

QUESTION = Question("hw1.proof", "hw1", 1, "A proof", "written", 4, "", "", {"Starts": 1.5, "Ends": 2.5})
ANSWER = Answer("hw1.proof", "41", "Ann", "ann.ipynb", "file-1", "words-1", "Because.", "pending", None)
OPTIONS = ("--sets", ".", "--roster", "roster.txt", "--set", "hw1", "--marks", "marks.jsonl")


def mark_of(answer=ANSWER, **decision):
    whose = {"task": answer.task, "student": answer.student, "name": answer.name}
    return Mark(**whose, answer=answer.version, notebook=answer.notebook, **decision)


def standing(*marks, answer=ANSWER, question=QUESTION):
    found = Standings(Answers({question.id: question}, [answer]), marks).of(answer)
    return found.state, found.points


def test_only_a_decision_is_a_mark():
    assert standing() == standing(mark_of(comment="Hm.")) == ("unmarked", None)
    assert standing(mark_of(ticked=[])) == ("marked", 0)
    assert standing(mark_of(ticked=["Ends"])) == ("marked", 2.5)
    assert standing(mark_of(ticked=["Ends"], points=4, reason="Another proof.")) == ("marked", 4)


def test_a_later_mark_counts_only_if_its_author_saw_the_earlier():
    first = mark_of(ticked=["Ends"])
    assert standing(mark_of(ticked=[], replaces=[first.id]), first) == ("marked", 0)
    assert standing(first, mark_of(ticked=[])) == ("disputed", None)
    assert standing(first, first, mark_of(ticked=["Ends"])) == ("marked", 2.5)  # two copies, joined


def test_a_mark_is_flagged_when_what_it_was_given_for_changes():
    mark = mark_of(ticked=["Ends"])
    assert standing(mark, answer=replace(ANSWER, version="words-2", notebook="file-2")) == ("changed", None)
    assert standing(mark, answer=replace(ANSWER, version="words-2")) == ("marked", 2.5)
    assert standing(mark, answer=replace(ANSWER, student="ann", score=1)) == ("changed", None)
    assert standing(mark, question=replace(QUESTION, rubric={"Finishes": 4})) == ("changed", None)
    assert standing(mark, answer=replace(ANSWER, notebook="file-2")) == ("marked", 2.5)
    assert standing(mark, question=replace(QUESTION, rubric={"Starts": 1, "Ends": 3})) == ("marked", 3)


def test_a_mark_is_flagged_when_the_rubric_grows_or_the_grader_gives_more():
    full = mark_of(ticked=["Starts", "Ends"], unticked=[])
    grown = replace(QUESTION, rubric={"Starts": 1.5, "Ends": 1.5, "Is brief": 1})
    assert (standing(full), standing(full, question=grown)) == (("marked", 4), ("changed", None))
    half = mark_of(points=2, reason="Half.", graders_points=0)
    assert standing(half, answer=replace(ANSWER, score=1)) == ("marked", 2)
    assert standing(half, answer=replace(ANSWER, score=4)) == ("changed", None)


def test_a_groups_mark_never_goes_to_the_student_with_its_number():
    mark = mark_of(replace(ANSWER, student="12", name="Team A"), ticked=["Ends"])
    member, other = (
        replace(ANSWER, score=0),
        replace(ANSWER, student="12", name="Cy", notebook="file-2", score=0),
    )
    standings = Standings(Answers({QUESTION.id: QUESTION}, [member, other]), [mark])
    assert [standings.of(each).state for each in (member, other)] == ["changed", "changed"]


def test_a_crash_at_any_byte_loses_no_saved_mark(tmp_path):
    path, saved, later = tmp_path / "marks.jsonl", mark_of(ticked=[]), mark_of(comment="Later.")
    add_marks(path, [saved])
    size = path.stat().st_size
    add_marks(path, [mark_of(ticked=["Ends"], comment="Très bien: p(x_{[i]}) = {0}")])
    whole = path.read_bytes()
    for end in range(size, len(whole) - 1):
        path.write_bytes(whole[:end] + b"\n" + whole[:size])
        assert read_marks(path) == [saved, saved]
    path.write_bytes(whole[: size + 40])
    add_marks(path, [later])
    assert read_marks(path) == [saved, later]


def test_markers_at_work_together_lose_nothing(tmp_path):
    marks = [mark_of(comment=str(n) * 3000) for n in range(60)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda mark: add_marks(tmp_path / "marks.jsonl", [mark]), marks))
    assert sorted(each.id for each in read_marks(tmp_path / "marks.jsonl")) == sorted(m.id for m in marks)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"points": 2', '"points": "2"', "must be a number"),
        ('"points": 2', '"points": 2,5', "line 1 .* is not a mark"),
        ('"Fair."', '""', "needs a reason"),
        ('"format": 1', '"format": 2', "newer pgmcourse"),
        ('{"format"', 'student,score\n{"format"', "line 1 .* is not a mark"),
    ],
)
def test_a_damaged_line_is_never_passed_over(tmp_path, old, new, words):
    add_marks(path := tmp_path / "marks.jsonl", [mark_of(points=2, reason="Fair.")])
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(CourseError, match=words):
        read_marks(path)


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    home = release_in(tmp_path_factory.mktemp("term"))
    (home / "roster.txt").write_text("ann\nbo\ncy\ndee\n", encoding="utf-8")
    write(home / "class/ann/hw1.ipynb", answered(home))
    write(home / "class/bo/hw1.ipynb", answered(home, proof="<script>1</script>", middle="'fork'"))
    (home / "class/cy").mkdir()
    (home / "class/cy/scan.pdf").write_bytes(b"%PDF")
    return home, grades(home, *OPTIONS)


@pytest.fixture
def home(term, tmp_path):
    return shutil.copytree(term[0], tmp_path / "term")


def give(home, name, task, **decision):
    answers = read_answers(home / "marks.jsonl").answers
    [answer] = [each for each in answers if (each.name, each.task) == (name, f"hw1.{task}")]
    add_marks(home / "marks.jsonl", [mark_of(answer, **decision)])


def outcomes(rows):
    return {name: (row["status"], row["score"]) for name, row in rows.items()}


def test_an_unmarked_answer_is_pending_in_the_grades(term):
    rows = term[1]
    assert [outcomes(rows)[name] for name in ("ann", "bo")] == [("pending", "")] * 2
    assert (rows["bo"]["hw1.proof"], rows["bo"]["hw1.lawn"], rows["bo"]["max_score"]) == (
        "pending",
        "3",
        "19",
    )
    assert rows["bo"]["note"].startswith("14 so far, and up to 4 more")


@pytest.mark.grader
def test_marks_reach_the_grades_and_pages_and_outlast_other_runs(home):
    give(home, "ann", "proof", ticked=["Sums over b"], comment="Say <b>why</b> it is 1.")
    give(home, "bo", "proof", ticked=[])
    give(home, "bo", "middle", points=0.5, reason="The drawing was right.")
    give(home, "cy", "proof", points=3, reason="From the scan.")
    write(home / "late/dee/hw1.ipynb", answered(home))
    late = pgmcourse("grade", "late", *OPTIONS, cwd=home)
    assert "1 answer waits for a marker" in late.stdout and "missing" not in late.stdout
    assert {each.name for each in read_answers(home / "marks.jsonl").answers if each.text} == {
        "ann",
        "bo",
        "dee",
    }
    rows = grades(home, *OPTIONS, "--seed", "5", "--feedback", "pages")
    expected = {
        "ann": ("graded", "16.5"),
        "bo": ("graded", "14.5"),
        "cy": ("graded", "3"),
    }
    assert outcomes(rows) == expected
    ann, bo = (BeautifulSoup((home / f"pages/{n}.html").read_bytes(), "html.parser") for n in ("ann", "bo"))
    assert "Say <b>why</b> it is 1." in ann.text and "✓ Sums over b" in ann.text and "16.5 of 19" in ann.text
    assert "The drawing was right." in bo.text and "<script>" in bo.text and not bo.find("script")
    assert "Sum both sides" not in ann.text + bo.text

    for marks in [(), ("--marks", "mraks.jsonl")]:
        forgetful = pgmcourse("grade", "class", "--sets", ".", "--csv", "grades.csv", *marks, cwd=home)
        assert forgetful.returncode == 1 and "has marks that were given by hand" in forgetful.stderr


@pytest.mark.grader
def test_a_changed_answer_waits_again(home):
    for name in ("ann", "bo"):
        give(home, name, "proof", ticked=[])
    give(home, "bo", "middle", points=0.5, reason="The drawing was right.")
    write(home / "class/ann/hw1.ipynb", answered(home, p_ill="0.9"))
    write(home / "class/bo/hw1.ipynb", answered(home, proof="<script>1</script>", middle="'chain'"))
    rows = grades(home, *OPTIONS)
    assert [outcomes(rows)[name] for name in ("ann", "bo")] == [("graded", "13"), ("pending", "")]
    assert "middle: pending, since the answer has changed since it was marked" in rows["bo"]["note"]


@pytest.mark.grader
def test_a_mark_is_flagged_when_a_scan_is_replaced(home):
    (home / "class/ann/proof.pdf").write_bytes(b"%PDF first")
    grades(home, *OPTIONS)
    for name in ("ann", "cy"):
        give(home, name, "proof", points=1, reason="From the scan.")
    for scan in ("ann/proof.pdf", "cy/scan.pdf"):
        (home / "class" / scan).write_bytes(b"%PDF second")
    rows = grades(home, *OPTIONS)
    assert ["the answer has changed" in rows[name]["note"] for name in ("ann", "cy")] == [True, True]


@pytest.mark.grader
def test_an_attempt_waits_while_it_could_still_be_the_best(home):
    for name in ("ann", "bo"):
        give(home, name, "proof", ticked=["Sums over b"])
    write(home / "class/ann/hw1 final.ipynb", answered(home, proof="Better."))
    write(home / "class/bo/hw1 draft.ipynb", answered(home, rest={}, proof="Early."))
    rows = grades(home, *OPTIONS)
    assert [outcomes(rows)[name] for name in ("ann", "bo")] == [("pending", ""), ("graded", "15.5")]


@pytest.mark.grader
def test_a_notebook_for_each_option_earns_nothing_unseen(home):
    give(home, "bo", "proof", ticked=[])
    write(home / "class/bo/hw1 final.ipynb", answered(home, proof="<script>1</script>"))
    assert outcomes(grades(home, *OPTIONS))["bo"] == ("pending", "")


def test_marks_in_format_1_still_count(home):
    shutil.copy(ROOT / "tests/released/marks-1.jsonl", home / "marks.jsonl")
    shutil.copy(ROOT / "tests/released/marks-1.answers.json", home / "marks.answers.json")
    rows = grades(home, *OPTIONS)
    assert [outcomes(rows)[name] for name in ("ann", "bo")] == [("graded", "16.5"), ("graded", "14.5")]


@pytest.mark.parametrize("name", ["ann", "cy", "dee"], ids=["a notebook", "a scan", "nothing"])
@pytest.mark.grader
def test_an_appeal_reaches_the_gradebook_past_a_late_run(home, name):
    def appeal(points):
        answers = read_answers(home / "marks.jsonl").answers
        [answer] = [each for each in answers if (each.name, each.task) == (name, "hw1.proof")]
        seen = [mark.id for mark in read_marks(home / "marks.jsonl")]
        add_marks(home / "marks.jsonl", [mark_of(answer, points=points, reason="Fair.", replaces=seen)])

    def exported():
        write_gradebook([home / "grades.csv", home / "late.csv"], home / "roster.txt", home / "out.csv")
        return float(next(row["hw1"] for row in rows_in(home / "out.csv") if name in row.values()))

    appeal(1)
    write(home / "late/bo/hw1.ipynb", answered(home, rest={}))
    assert pgmcourse("grade", "late", *OPTIONS, "--csv", "late.csv", cwd=home).returncode == 0
    grades(home, *OPTIONS)
    before = exported()
    appeal(3)
    with pytest.raises(CourseError, match=f"grades.csv is out of date: .* newer mark for '{name}'"):
        exported()
    grades(home, *OPTIONS)
    assert exported() == before + 2
