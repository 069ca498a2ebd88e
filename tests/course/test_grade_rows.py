"""How a student's files become rows, in the grades file and on screen."""

import pytest
from classes import ALL_BUT_FIRST, FULL, SET
from made_up_results import handed_in, marked, missing, spreadsheet, wrong_set

from pgmcourse.course.grading._gradebook import rows_from
from pgmcourse.course.grading._report import screen_report
from pgmcourse.course.grading.result import ungraded

OTHER_SETS = [wrong_set(handed_in("ann", f"{number}.ipynb")) for number in range(23)]


def test_other_sets_beside_the_one_that_is_due_are_one_short_note():
    [row] = spreadsheet(*OTHER_SETS, marked(handed_in("ann")))
    assert (row["status"], row["score"]) == ("graded", str(FULL))
    assert row["note"] == "not counted: 23 notebooks that answer other sets than the one that is due"


@pytest.mark.parametrize(("count", "words"), [(1, f"not {SET}"), (23, "23 notebooks")])
def test_other_sets_alone_are_one_row_with_no_score(count, words):
    [row] = spreadsheet(*OTHER_SETS[:count])
    assert (row["status"], row["score"], row["max_score"]) == ("wrong set", "", "")
    assert words in row["note"]
    assert len(row["note"]) < 100


def test_a_damaged_notebook_is_not_hidden_by_other_sets():
    [row] = spreadsheet(*OTHER_SETS, ungraded(handed_in("ann"), "not a notebook", "the file is empty"))
    assert (row["status"], row["note"].split(" | ")[0]) == ("not a notebook", "hw.ipynb: the file is empty")


@pytest.mark.parametrize("status", ["not graded", "interrupted"])
def test_a_mark_is_provisional_while_another_attempt_awaits_the_grader(status):
    draft, final = handed_in("ann", "draft.ipynb"), handed_in("ann", "final.ipynb")
    rows = spreadsheet(marked(draft, "wrong"), ungraded(final, status, "why"), marked(handed_in("bob")))
    expected = [("provisional", str(ALL_BUT_FIRST)), (status, ""), ("graded", str(FULL))]
    assert [(row["status"], row["score"]) for row in rows] == expected
    assert "not final: a better attempt may be in final.ipynb" in rows[0]["note"]


def test_attempts_of_one_name_are_told_apart_and_a_tie_goes_to_the_one_in_time():
    [row] = spreadsheet(marked(handed_in("a", "1/hw.ipynb")), marked(handed_in("a", "2/hw.ipynb", late=True)))
    assert row["note"].endswith(f"a/1/hw.ipynb scored {FULL}, a/2/hw.ipynb (late) scored {FULL}")


def test_notes_on_whose_work_it_is_reach_every_kind_of_row_once():
    rows = spreadsheet(
        marked(handed_in("ann", "1.ipynb", notes=("joined", "a group's")), "wrong"),
        marked(handed_in("ann", "2.ipynb", notes=("joined",))),
        wrong_set(handed_in("bob", stranger=True, notes=("fits two",))),
        missing("cy", "may be bob"),
    )
    assert rows[0]["note"].startswith("joined | a group's | 2 attempts")
    assert rows[1]["note"].startswith("matches nobody on the roster | fits two | hw.ipynb")
    assert [rows[2][key] for key in ("status", "score", "file")] == ["missing", "", ""]
    assert rows[2]["note"] == "may be bob | nothing was handed in"


@pytest.mark.parametrize(("file", "kind"), [("a.py", "script"), ("a.HTML", "web page"), ("a.pdf", "PDF")])
def test_an_export_is_called_what_it_is(file, kind):
    export = ungraded(handed_in("ann", file), "not a notebook", "the file is not JSON (line 1)")
    [alone], [beside] = spreadsheet(export), spreadsheet(export, marked(handed_in("ann")))
    assert alone["note"].startswith(f"{file}: the file is a {kind}")
    assert alone["note"].endswith("hand in the .ipynb file")
    assert beside["note"].startswith(f"not graded: {file}, a {kind}")


def test_a_class_of_200_has_a_line_each_and_ends_with_everyone_who_needs_a_look():
    loop = {"stopped": {"03.bernoulli_mle": "ran for more than 30 s"}, "notes": ["cell 1 raised Error"] * 9}
    results = [marked(handed_in(f"wrong{n}"), "wrong") for n in range(150)]
    results += [marked(handed_in(f"loop{n}"), "crashed", **loop) for n in range(30)]
    results += [missing(f"away{n}") for n in range(19)] + [marked(handed_in("e\x1b[2Jve"), rest="untried")]
    report = screen_report(rows_from(results))
    assert len(report.splitlines()) < 240
    assert max(map(len, report.splitlines())) <= 100
    table, _, ending = report.partition("50 of 200 students need a look")
    assert f"wrong7 {SET} {ALL_BUT_FIRST} / {FULL} graded bernoulli_mle" in " ".join(table.split())
    assert "loop0: bernoulli_mle ran for more than 30 s" in ending
    assert all(name in ending for name in ("loop29", "away18", "e?[2Jve"))
    assert "wrong7" not in ending


def test_the_screen_tells_a_class_but_not_a_learner_that_nobody_needs_a_look():
    ann, bob = marked(handed_in("ann")), marked(handed_in("bob"), "wrong")
    assert screen_report(rows_from([ann, bob])).endswith("\nNobody needs a look")
    assert "look" not in screen_report(rows_from([ann]))
