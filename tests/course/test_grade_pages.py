"""What the summary and the students' pages say, and what becomes of a folder that is used again."""

import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from classes import SET, TASKS
from made_up_results import concerns_on, handed_in, marked, missing, pages_of, wrong_set

from pgmcourse.checks.verdict import Verdict
from pgmcourse.course.grading._earlier_pages import is_our_page
from pgmcourse.course.grading.reading import released_cells
from pgmcourse.course.grading.result import Rules, ungraded
from pgmcourse.course.grading.submissions import find_submissions
from pgmcourse.course.running.limits import Limits

ANN, BOB, CY = map(handed_in, ("ann", "bob", "cy"))
EARLIER_SET = "02_probability_and_information"


def words(page):
    return " ".join(page.body.get_text().split())


def test_the_summary_opens_with_the_causes_in_order(tmp_path):
    pages = pages_of(
        tmp_path,
        marked(ANN, rest="untried"),
        wrong_set(BOB),
        missing("dee", "the work of x may be theirs"),
        marked(handed_in("x", stranger=True)),
        ungraded(CY, "not graded", "the grader failed: no room"),
        marked(handed_in("eve", notes=("this is the file of the group Owls",))),
        marked(handed_in("fay"), "wrong"),
    )
    assert pages["_summary"].h2.get_text() == "6 of 7 students need a look"
    assert list(concerns_on(pages["_summary"]).items()) == [
        ("The grader failed or was stopped", ["cy: hw.ipynb: the grader failed: no room"]),
        ("Nobody on the roster", ["x: hw.ipynb"]),
        ("Missing", ["dee: the work of x may be theirs"]),
        ("Wrong set", [f"bob: hw.ipynb: it answers {EARLIER_SET}, not {SET}"]),
        ("Blank", ["ann"]),
        ("Whose work it is", ["eve: this is the file of the group Owls"]),
    ]
    assert pages["_summary"].section.a["href"] == "cy.html"


def test_a_blank_hand_in_does_not_look_like_a_perfect_one(tmp_path):
    pages = pages_of(tmp_path, marked(ANN), marked(BOB, rest="untried"), marked(CY, "untried"))
    lost = [cell.get_text() for cell in pages["_summary"].select("#students .wide")]
    assert lost == ["", "blank: no task was tried", "not tried: bernoulli_mle"]


def test_the_untouched_sets_of_a_workspace_need_no_look(tmp_path):
    ann = handed_in("ann", in_workspace=True)
    pages = pages_of(tmp_path, marked(ann), marked(ann, rest="untried", exercise=EARLIER_SET))
    assert pages["_summary"].h2.get_text() == "Nobody needs a look"


def test_another_set_than_the_class_answered_is_pointed_out_with_no_set_named(tmp_path):
    results = [*map(marked, (ANN, BOB, CY)), marked(handed_in("dee"), exercise=EARLIER_SET)]
    concerns = concerns_on(pages_of(tmp_path, *results)["_summary"])
    assert concerns == {"Another set than the rest of the class": ["dee: hw.ipynb (set 02)"]}


def test_an_error_message_cannot_pass_for_a_note_of_the_grader(tmp_path):
    notes = ["cell 1 raised ValueError: cell 2 replaces check and was left out"]
    assert concerns_on(pages_of(tmp_path, marked(ANN, "wrong", notes=notes))["_summary"]) == {}


def test_the_summary_has_the_options_of_the_run_and_says_if_it_had_no_sandbox(tmp_path):
    assert "sandbox" not in words(pages_of(tmp_path, marked(ANN))["_summary"])
    text = words(pages_of(tmp_path, marked(ANN), rules=Rules(7, Limits(5, 1, False), SET))["_summary"])
    assert f"--seed 7 --timeout 5 --memory 1 --set {SET} --no-isolate" in text
    assert "This run had no sandbox" in text


def test_a_page_with_no_mark_has_fitting_words_and_names_nobody_else(tmp_path):
    pages = pages_of(
        tmp_path,
        missing("ann", "the work of Zoë may be theirs"),
        wrong_set(handed_in("bob", notes=("the name fits Zoë on the roster",))),
        marked(CY, "wrong"),
        ungraded(handed_in("cy", "2.ipynb"), "not graded", "the grader failed: /srv/Zoë is full"),
        ungraded(handed_in("dee", "hw.py"), "not a notebook", "the file is not JSON (line 1)"),
        rules=Rules(due=SET),
    )
    assert "No file of yours was found for exercises 03 maximum likelihood" in words(pages["ann"])
    assert "does not answer exercises 03 maximum likelihood" in words(pages["bob"])
    assert [each.get_text().split()[-2:] for each in pages["cy"]("h2")] == [["so", "far"], ["mark", "yet"]]
    assert "a script exported from the notebook" in words(pages["dee"])
    assert [name for name, page in pages.items() if "Zoë" in words(page)] == ["_summary"]


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        (Path(sys.prefix, "lib", "numpy", "core.py"), "…/core.py"),
        (Path.home() / "marks" / "all.csv", "…/all.csv"),
        (Path(tempfile.gettempdir(), "pgm-grade-x1y2"), "…/…"),
        (Path(tempfile.gettempdir(), "ipykernel_41", "2718.py"), "your notebook"),
        ("<ipython-input-3-9f8e7d>", "your notebook"),
        ("./tmpab12cd_4/data.csv", "./…/data.csv"),
        ("/their/own/data.csv", "/their/own/data.csv"),
    ],
)
def test_paths_of_this_machine_stay_off_a_students_page(tmp_path, path, shown):
    verdict = Verdict(TASKS[0], "crashed", f"OSError: '{path}'")
    text = words(pages_of(tmp_path, marked(ANN, verdict, notes=[f"cell 1 raised ({path})"]))["ann"])
    assert f"OSError: '{shown}'" in text
    assert f"cell 1 raised ({shown})" in text


def test_code_is_shown_for_any_lost_task_unless_it_is_as_handed_out(tmp_path):
    blanks = {t.id: next(c for c in released_cells(SET) if f"def {t.name}" in c) for t in TASKS}
    begun = f"ones = '<b>'\n{blanks[TASKS[0].id]}"
    page = pages_of(tmp_path, marked(ANN, rest="untried", answers=blanks | {TASKS[0].id: begun}))["ann"]
    assert [each.get_text() for each in page("pre")] == [begun]


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_earlier_pages_are_set_aside_whole_and_other_files_stay(tmp_path):
    pages_of(tmp_path, marked(ANN), marked(BOB))
    edited = (tmp_path / "bob.html").read_text(encoding="utf-8").replace('grade">', 'grade" />')
    (tmp_path / "bob.html").write_text(f"<!-- {'see me ' * 99} -->{edited}", encoding="utf-8")
    last_week = files_in(tmp_path)
    own = {"CY.html": b"<p>my own page", "notes.txt": b"my notes"}
    for name, content in own.items():
        (tmp_path / name).write_bytes(content)

    pages = pages_of(tmp_path, marked(ANN, "wrong"), marked(CY))
    assert set(pages) == {"_summary", "ann", "CY", "cy-2"}
    [place] = tmp_path.glob("earlier-pages-*")
    assert files_in(place) == last_week
    assert own.items() <= files_in(tmp_path).items()
    assert f"3 earlier pages, now in {place.name}" in words(pages["_summary"])
    assert "left alone: CY.html" in words(pages["_summary"])

    pages_of(tmp_path, marked(ANN))
    assert (len(list(tmp_path.glob("earlier-pages-*/ann.html"))), files_in(place)) == (2, last_week)


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs privileges there")
def test_a_link_to_a_page_is_neither_moved_nor_written_through(tmp_path):
    for folder in ("sent", "pages"):
        (tmp_path / folder).mkdir()
    pages_of(tmp_path / "sent", marked(ANN))
    sent = files_in(tmp_path / "sent")
    (link := tmp_path / "pages" / "ann.html").symlink_to(tmp_path / "sent" / "ann.html")
    assert "ann-2" in pages_of(tmp_path / "pages", marked(ANN, "wrong"))
    assert (link.is_symlink(), files_in(tmp_path / "sent")) == (True, sent)


def test_pages_that_were_set_aside_are_not_taken_for_submissions(tmp_path):
    (pages := tmp_path / "class" / "pages").mkdir(parents=True)
    (tmp_path / "class" / "bob.ipynb").touch()
    for _ in range(2):
        pages_of(pages, marked(ANN))
    next(pages.glob("earlier-pages-*/ann.html")).write_bytes(b"<p>saved by a word processor")
    assert [each.student.name for each in find_submissions([tmp_path / "class"], is_our_page)] == ["bob"]

    for page in pages.glob("*.html"):
        page.unlink()
    archive = Path(shutil.make_archive(tmp_path / "class", "zip", tmp_path / "class"))
    assert [each.student.name for each in find_submissions([archive], is_our_page)] == ["bob"]
