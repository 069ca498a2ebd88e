"""Ways to make students' notebooks from set 03, and to read what the grader says of them."""

import csv

from support import ROOT, TRUSTING, pgmcourse, read

from pgmcourse.checks.catalogue import tasks_of
from pgmcourse.course.grading.grader import grade_each
from pgmcourse.course.grading.result import Rules
from pgmcourse.course.grading.submissions import find_submissions
from pgmcourse.course.running.limits import Limits

SET = "03_maximum_likelihood"
SOLUTION, BLANK = (ROOT / folder / f"{SET}.ipynb" for folder in ("solutions", "exercises"))
TASKS = tasks_of(SET)
FULL = sum(task.points for task in TASKS)
ALL_BUT_FIRST = FULL - TASKS[0].points
RIGHT, WRONG = "return sample.mean()", "return 1 - sample.mean()"


def answered(body, *extra_cells):
    """The solutions, with another body for the first answer, after some extra cells."""
    cells = read(SOLUTION).cells
    first_answer(cells).source = f"def bernoulli_mle(sample):\n    {body}"
    return [*extra_cells, *cells]


def first_answer(cells):
    return next(cell for cell in cells if "def bernoulli_mle" in cell.source)


def results_of(path, launcher, seconds=120, isolate=not TRUSTING, due=None):
    """What the grader makes of one notebook, in this process."""
    rules = Rules(7, Limits(seconds, isolate=isolate), due)
    [(_, results)] = grade_each(find_submissions([path]), rules, launcher)
    return results


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grades(home, *options, given="class"):
    """Grade `home / given`, and return the rows by student."""
    run = pgmcourse("grade", given, "--csv", "grades.csv", *options, cwd=home)
    assert (run.returncode, run.stderr) == (0, "")
    return {row["student"]: row for row in rows_in(home / "grades.csv")}
