"""Grade one generated class with `pgmcourse grade` and with `nbgrader autograde`, each on one core.

uv run python -m benchmarks.grading [STUDENTS]
"""

import copy
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

from pgmcourse.course._content import checkout

SET = "03_maximum_likelihood"
SOLUTION, BLANK = (checkout() / folder / f"{SET}.ipynb" for folder in ("solutions", "exercises"))


def make_class(folder: Path, n_students: int) -> None:
    """Each task is solved, answered wrongly or left blank, in the ratio 7 : 2 : 1."""
    rng, blank = random.Random(0), nbformat.read(BLANK, as_version=4)
    solved = {cell.id: cell.source for cell in nbformat.read(SOLUTION, as_version=4).cells}
    for student in range(n_students):
        notebook = copy.deepcopy(blank)
        for cell in notebook.cells:
            if cell.metadata.get("nbgrader", {}).get("solution"):
                wrong = cell.source.replace("raise NotImplementedError()", f"return {rng.random()}")
                [cell.source] = rng.choices([solved[cell.id], wrong, cell.source], [7, 2, 1])
        (own := folder / f"student{student:03}" / "week3").mkdir(parents=True)
        nbformat.write(notebook, own / BLANK.name)


def seconds(folder: Path, *arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", *arguments], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def marks(path: Path, student_column: str) -> dict[str, float]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[student_column]: float(row["score"]) for row in csv.DictReader(file)}


def compare(folder: Path, n_students: int) -> None:
    make_class(folder / "submitted", n_students)
    (folder / "source" / "week3").mkdir(parents=True)
    shutil.copy(SOLUTION, folder / "source" / "week3")
    seconds(folder, "nbgrader", "generate_assignment", "week3")
    grade = ["pgmcourse", "grade", "submitted", "--csv", "ours.csv", "--feedback", "pages", "--isolate"]
    cores = os.sched_getaffinity(0)
    print(f"{n_students} students, {len(cores)} cores: ours {seconds(folder, *grade):.1f} s", flush=True)
    os.sched_setaffinity(0, {min(cores)})  # the commands inherit it
    ours = seconds(folder, *grade)
    print(f"on one core: ours {ours:.1f} s", flush=True)
    theirs = seconds(folder, "nbgrader", "autograde", "week3")
    os.sched_setaffinity(0, cores)
    seconds(folder, "nbgrader", "export")
    assert marks(folder / "ours.csv", "student") == marks(folder / "grades.csv", "student_id")
    print(f"nbgrader {theirs:.0f} s, {theirs / ours:.1f}x, with the same marks")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 200)
