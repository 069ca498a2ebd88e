import hashlib
import os
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from pgmcourse.course._cli import app
from pgmcourse.course._errors import CourseError
from pgmcourse.course.exams.exam import PLANS, draw_exam
from pgmcourse.course.exams.pages import page_html, paper_code

SEED = 7_391_846_205_517_284


@pytest.fixture
def exam(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda arguments: (
        CliRunner().invoke(app, ["exam", *arguments.split()], catch_exceptions=False).stdout
    )


@pytest.fixture(scope="module")
def exams():
    return {name: draw_exam(name, SEED) for name in PLANS}


def test_the_exams_cover_their_lectures(exams):
    midterm, final = exams.values()
    assert (midterm.points, midterm.minutes, final.points, final.minutes) == (80, 80, 150, 180)
    assert set().union(*midterm.lectures) == set(range(1, 10))
    assert set().union(*final.lectures[: len(final.required)]) == {*range(2, 15), 20, 21}
    assert {question.points for question in final.electives} == {15}


@pytest.mark.parametrize("name", PLANS)
def test_the_paper_has_every_prompt_and_nothing_of_the_scheme(exams, name):
    paper, scheme = (page_html(exams[name], "", scheme=scheme) for scheme in (False, True))
    assert str(SEED) in scheme and str(SEED) not in paper
    assert paper_code(exams[name]) in paper and paper_code(exams[name]) in scheme
    for question in exams[name].required + exams[name].electives:
        for part in question.parts:
            assert part.prompt in paper and part.prompt in scheme
            assert not re.search(r"^(\+\d|Accept|Usual)", part.prompt, re.MULTILINE)
            assert all(words in scheme and words not in paper for _, words in part.steps + part.notes)


def test_a_seed_gives_the_same_pages_under_another_hash_seed(exams):
    program = f"""
import hashlib
from pgmcourse.course.exams.exam import PLANS, draw_exam
from pgmcourse.course.exams.pages import page_html
for name in PLANS:
    print(hashlib.sha256(page_html(draw_exam(name, {SEED}), "", scheme=True).encode()).hexdigest())
"""
    environment = os.environ | {"PYTHONHASHSEED": "4711"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    pages = [page_html(each, "", scheme=True).encode() for each in exams.values()]
    assert printed.split() == [hashlib.sha256(page).hexdigest() for page in pages]


def test_a_seed_gives_the_same_paper_on_every_machine(exams):
    # These change when a question's words or draws do. Say so in the changelog.
    assert [paper_code(each) for each in exams.values()] == ["5B5492", "63F772"]


def test_leaving_out_lectures_changes_no_other_question(exams):
    shorter = draw_exam("final", SEED, [21, *range(25, 31)])
    assert (len(shorter.electives), shorter.points, shorter.minutes) == (4, 135, 165)
    whole = exams["final"].required[:-1] + exams["final"].electives[:4]
    assert [each.parts for each in shorter.required + shorter.electives] == [each.parts for each in whole]
    no_choice = draw_exam("final", SEED, [*range(15, 20), *range(22, 30)])
    assert (len(no_choice.required), no_choice.electives, no_choice.points) == (9, [], 135)


def test_the_scheme_holds_the_command_that_writes_a_fresh_paper_again(exam, tmp_path):
    seed = re.search(r"seed (\d{16})\n$", exam("midterm --without 1-2 --without 8"))[1]
    scheme = (tmp_path / "exams/midterm-scheme.html").read_text(encoding="utf-8")
    command = re.search(r"<code>pgmcourse exam (.*?)</code>", scheme)[1]
    assert command == f"midterm --seed {seed} --without 1,2,8"
    exam(f"{command} --out again")
    for name in ("midterm-paper.html", "midterm-scheme.html"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "exams" / name).read_bytes()


def test_another_exam_is_never_replaced(exam, tmp_path):
    assert "could guess" in exam("midterm --seed 1")
    before = {path: path.read_bytes() for path in (tmp_path / "exams").iterdir()}
    exam("midterm --seed 1")
    with pytest.raises(CourseError, match="is from another exam"):
        exam("midterm --seed 2")
    assert {path: path.read_bytes() for path in (tmp_path / "exams").iterdir()} == before

    (tmp_path / "midterm-paper.pdf").write_bytes(b"last year's")
    with pytest.raises(CourseError, match=r"midterm-paper\.pdf is from another exam"):
        exam("midterm --out .")
    assert not list(tmp_path.glob("*.html"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("quiz", "no exam 'quiz': choose midterm or final"),
        ("midterm --without 1-9", "leaves no question"),
        ("midterm --letter", "--letter needs --pdf"),
        *(
            (f"final --without {bad}", "lectures from 1 to 30")
            for bad in ("31", "0", "9-3", "topics", "1,,2")
        ),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(exam, tmp_path, arguments, words):
    with pytest.raises(CourseError, match=words):
        exam(arguments)
    assert not list(tmp_path.iterdir())
