"""One class of awkward submissions is graded once, and each test reads its own student's row."""

import json
import shutil
import sys

import psutil
import pytest
from bs4 import BeautifulSoup
from classes import (
    ALL_BUT_FIRST,
    BLANK,
    FULL,
    RIGHT,
    SET,
    SOLUTION,
    TASKS,
    WRONG,
    answered,
    first_answer,
    results_of,
    rows_in,
)
from made_up_results import concerns_on
from nbformat.v4 import new_output
from support import ROOT, code, pgmcourse, prose, read, write

pytestmark = pytest.mark.grader

STUBBORN_LOOP = "while True:\n try:\n  while True: print('x' * 1000)\n except BaseException: pass"
MEMORISED = {str(case["sample"].tolist()): float(case["sample"].mean()) for case in TASKS[0].cases()}

# What each student wrote as the body of the first answer, and what the note must say.
FIRST_ANSWERS = {
    "wrong": (WRONG, "bernoulli_mle: wrong. That is the share of zeros"),
    "syntax": ("return (", "bernoulli_mle: crashed. Its cell, number"),
    "loop": (STUBBORN_LOOP.replace("\n", "\n    "), "bernoulli_mle: crashed. It ran for more than"),
    "dead": ("import os; os._exit(1)", "bernoulli_mle: crashed. It killed the kernel"),
    "greedy": ("heap = []\n    while True: heap.append(np.ones(10**6))", "used more than 1 GB of memory"),
    "quits": ("exit()", "SystemExit"),
    "asks": ("return float(input())", "bernoulli_mle: crashed"),
    "borrows": ("from pgmcourse.probability import bernoulli_mle as f; return f(sample)", "Write your own"),
    "memorises": (f"return {MEMORISED}.get(str(sample.tolist()), 0.5)", "but not on fresh ones"),
    "imports": ("from numpy import absent", "bernoulli_mle: crashed. ImportError"),
    "shouts": ("raise ValueError('<script>alert(1)</script>\\x1b[2J')", "<script>alert(1)</script>?[2J"),
}


def forged():
    cells = [code("import pgmcourse.checks; pgmcourse.checks.check = print"), *read(BLANK).cells]
    for cell in cells:
        if cell.source.startswith("check("):
            cell.outputs = [new_output("stream", text="✓ bernoulli_mle   1 of 1 point")]
    return cells


def untidy():
    """Right answers, in reverse order, among copies and things that a grader could trip on."""
    cells = answered(f"np.log(0); {RIGHT}")
    cells = [cell for cell in reversed(cells) if not cell.source.startswith('check("03.poisson_rate"')]
    extra = ["name = input()", "print('x' * 50_000_000)", "!pip install nothing", first_answer(cells).source]
    stored = code("1")
    stored.outputs = [new_output("stream", text="x" * 50_000_000)]
    return [*map(code, extra), stored, *cells, code(first_answer(read(BLANK).cells).source)]


def build_class(folder):
    for student, (body, _) in FIRST_ANSWERS.items():
        write(folder / f"{student}.ipynb", answered(body))
    litter = "open('litter.txt', 'w').write('x'); globals = None"
    reckless = [code(litter), code(STUBBORN_LOOP), code("import os; os._exit(1)"), code("exit()")]
    write(folder / "reckless.ipynb", answered(RIGHT, *reckless))
    write(folder / "forged.ipynb", forged())
    write(folder / "untidy.ipynb", untidy())
    as_text = [prose(c.source) if "def bernoulli_mle" in c.source else c for c in read(SOLUTION).cells]
    write(folder / "markdown.ipynb", as_text)
    write(folder / "twice" / "final.ipynb", answered(WRONG))
    write(folder / "twice" / "draft.ipynb", answered(RIGHT))
    write(folder / "=1+1.ipynb", [code("print('hello')")])
    (folder / "Zoë").mkdir()
    bare = [{"cell_type": cell.cell_type, "source": cell.source} for cell in read(SOLUTION).cells]
    elsewhere = {"colab": {"provenance": []}, "kernelspec": {"name": "conda-env-ml-py"}}
    saved = json.dumps({"cells": bare, "metadata": elsewhere, "nbformat": 4, "nbformat_minor": 0})
    (folder / "Zoë" / "hw3 (1).ipynb").write_text(saved, encoding="utf-8-sig")
    shutil.copy(ROOT / "lectures" / f"{SET}.ipynb", folder / "lecture.ipynb")
    (folder / "empty.ipynb").touch()
    (folder / "scan.pdf").write_bytes(b"%PDF-1.7\n\xe2\xe3\xcf\xd3")
    (folder / "list.ipynb").write_text("[1, 2]", encoding="utf-8")
    (folder / "script.ipynb").write_text("import numpy", encoding="utf-8")
    (folder / "broken.zip").write_bytes(b"PK")
    write(folder / ".ipynb_checkpoints" / "wrong-checkpoint.ipynb", [])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Graded:
    def __init__(self, home):
        self.home, self.folder = home, home / "class"
        build_class(self.folder)
        self.before = contents(self.folder)
        limits = ["--timeout", 5, "--memory", 1]
        self.run = pgmcourse(
            "grade", "class", "--csv", "grades.csv", "--feedback", "pages", *limits, cwd=home
        )
        self.rows = {row["student"]: row for row in rows_in(home / "grades.csv")}

    def page(self, name):
        return BeautifulSoup((self.home / "pages" / f"{name}.html").read_bytes(), "html.parser")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return Graded(tmp_path_factory.mktemp("grading"))


def test_the_report_has_the_agreed_columns_and_is_on_screen(graded):
    assert (graded.run.returncode, graded.run.stderr) == (0, "")
    assert list(graded.rows["wrong"])[:6] == ["student", "exercise", "score", "max_score", "status", "note"]
    assert f"wrong {SET} {ALL_BUT_FIRST} / {FULL} graded" in " ".join(graded.run.stdout.split())
    assert "wrong-checkpoint" not in graded.rows
    assert "\x1b" not in graded.run.stdout


@pytest.mark.parametrize("student", FIRST_ANSWERS)
def test_a_bad_answer_costs_only_its_own_task(graded, student):
    row = graded.rows[student]
    assert (row["status"], row["score"], row["max_score"]) == ("graded", str(ALL_BUT_FIRST), str(FULL))
    assert [int(row[task.id]) for task in TASKS] == [0] + [task.points for task in TASKS[1:]]
    assert FIRST_ANSWERS[student][1] in row["note"]


def test_bad_cells_outside_the_answers_cost_nothing(graded):
    row = graded.rows["reckless"]
    assert row["score"] == str(FULL)
    assert (
        "cell 2 ran for more than 5 s, and that statement was left out | cell 3 killed the kernel"
        in row["note"]
    )


def test_without_the_sandbox_no_process_is_left_behind(launcher, tmp_path):
    spawn = (
        "import subprocess, sys\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'],"
        " start_new_session=True)\n"
        f"with open({str(tmp_path / 'pids')!r}, 'a') as file: print(child.pid, file=file)"
    )
    cells = answered(RIGHT, code(spawn), code("import os; os._exit(1)"))
    results_of(write(tmp_path / "a.ipynb", cells), launcher, isolate=False)
    pids = [int(pid) for pid in (tmp_path / "pids").read_text(encoding="utf-8").split()]
    assert len(pids) == 2  # one for each runner that the notebook used up
    assert all(not psutil.pid_exists(p) or psutil.Process(p).status() == psutil.STATUS_ZOMBIE for p in pids)


def test_an_untidy_notebook_is_graded_on_its_answers_and_its_oddities_are_noted(graded):
    row = graded.rows["untidy"]
    assert row["score"] == str(FULL)
    assert "cell 1 asked for input" in row["note"]
    assert "cell 3 has a shell command" in row["note"]
    assert "bernoulli_mle is defined in 3 cells" in row["note"]
    assert "check cells edited or deleted, which costs nothing: poisson_rate" in row["note"]


def test_an_answer_turned_into_markdown_is_pointed_out(graded):
    assert graded.rows["markdown"]["score"] == str(ALL_BUT_FIRST)
    assert "holds an answer to bernoulli_mle, but is a Markdown" in graded.rows["markdown"]["note"]


def test_forged_outputs_and_a_patched_check_earn_nothing(graded):
    row = graded.rows["forged"]
    assert row["score"] == "0"
    assert "a stored output shows bernoulli_mle passing" in row["note"]
    assert "cell 1 replaces check" in row["note"]


def test_the_best_of_two_attempts_counts(graded):
    row = graded.rows["twice"]
    assert row["score"] == str(FULL)
    assert f"the best counts: draft.ipynb scored {FULL}, final.ipynb scored {ALL_BUT_FIRST}" in row["note"]


def test_a_renamed_notebook_from_another_editor_is_known_by_its_content(graded):
    assert [graded.rows["Zoë"][column] for column in ("exercise", "score", "note")] == [SET, str(FULL), ""]


@pytest.mark.parametrize(
    ("student", "status", "start"),
    [
        ("empty", "not a notebook", "empty.ipynb: the file is empty"),
        ("scan", "not a notebook", "scan.pdf: the file is a PDF"),
        ("list", "not a notebook", "list.ipynb"),
        ("script", "not a notebook", "script.ipynb: the file is not JSON"),
        ("broken", "refused", "broken.zip: it is damaged"),
        ("lecture", "not an exercise", "lecture.ipynb"),
        ("'=1+1", "not an exercise", "'=1+1.ipynb"),
    ],
)
def test_what_cannot_be_graded_is_named_and_has_no_score(graded, student, status, start):
    row = graded.rows[student]
    assert (row["status"], row["score"], row[TASKS[0].id]) == (status, "", "")
    assert row["note"].startswith(start)


def test_a_students_page_explains_the_mark_and_names_nobody_else(graded):
    text = graded.page("wrong").get_text()
    assert f"{ALL_BUT_FIRST} of {FULL} points" in text
    assert "That is the share of zeros" in text
    assert WRONG in text
    assert "Zoë" not in text
    assert "This is not a zero" in graded.page("scan").get_text()


def test_a_students_error_message_stays_text(graded):
    page = graded.page("shouts")
    assert "<script>alert(1)</script>" in page.get_text()
    assert page.find("script") is None


def test_the_summary_counts_named_mistakes_and_links_every_page(graded):
    page = graded.page("_summary")
    rows = [[cell.get_text() for cell in row.find_all("td")] for row in page.find_all("tr")]
    assert ["1", "bernoulli_mle", TASKS[0].mistakes[0].message] in rows
    assert len({link["href"] for link in page.find_all("a")}) == len(graded.rows)


@pytest.mark.parametrize(
    ("cause", "entry"),
    [
        ("No score", "scan: scan.pdf: the file is a PDF"),
        ("Blank", "forged"),
        ("Looped or broke a limit", "loop: bernoulli_mle ran for more than 5 s"),
        ("Looped or broke a limit", "greedy: bernoulli_mle used more than 1 GB of memory"),
        ("Borrowed answer", "borrows: bernoulli_mle calls pgmcourse.probability.bernoulli_mle"),
        ("Right on the self-check's inputs only", "memorises: bernoulli_mle"),
        ("Answer in a Markdown cell", "markdown: bernoulli_mle, in cell"),
        ("Forged output or patched check", "forged: cell 1 replaces check; a stored output shows bernoulli"),
        ("Several attempts", f"twice: draft.ipynb scored {FULL}, final.ipynb scored {ALL_BUT_FIRST}"),
    ],
)
def test_the_summary_and_the_screen_say_who_needs_a_look(graded, cause, entry):
    assert any(item.startswith(entry) for item in concerns_on(graded.page("_summary"))[cause])
    assert f"\n{cause} (" in graded.run.stdout


def test_what_cost_nothing_or_has_an_innocent_cause_is_not_held_against_anyone(graded):
    concerns = concerns_on(graded.page("_summary"))
    names = {cause: {item.partition(":")[0] for item in items} for cause, items in concerns.items()}
    assert not {"reckless", "untidy", "Zoë"} & set().union(*names.values())
    assert not {"loop", "markdown"} & names["Forged output or patched check"]


def test_the_page_of_a_task_that_looped_has_its_input_and_code(graded):
    section = graded.page("loop").find("section", class_="crashed")
    assert section.dd.get_text() == f"sample={TASKS[0].cases()[0]['sample'].tolist()}"
    assert "while True" in section.pre.get_text()


def test_a_students_page_has_no_path_of_this_machine(graded):
    text = graded.page("imports").get_text()
    assert "cannot import name 'absent' from 'numpy' (…/__init__.py)" in text
    assert sys.prefix not in text


def test_submissions_are_not_changed(graded):
    assert contents(graded.folder) == graded.before
