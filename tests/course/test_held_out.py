"""Predictions scored against baselines, and an instructor's own held-out data as the docs give it."""

import base64
import json
import re
import zipfile
import zlib

import numpy as np
import pandas as pd
import pytest
from classes import results_of
from support import ROOT, code, pgmcourse, prose, read, sources, write

from pgmcourse.checks import CheckFailed, catalogue, check, scored
from pgmcourse.checks.attempt import hand_over
from pgmcourse.checks.feedback import feedback
from pgmcourse.checks.notebook import BrokenSet
from pgmcourse.checks.verdict import judge_value, require_working
from pgmcourse.course.gradescope.autograder import write_autograder
from pgmcourse.course.grading.own_sets import add_sets_in
from pgmcourse.course.grading.reading import released_cells

TRUTH = pd.Series([1.0, 2.0, 4.0], index=[30, 10, 20])


@pytest.fixture(autouse=True)
def _forget_own_sets():
    yield
    catalogue.OWN_SETS.clear()
    released_cells.cache_clear()


def made_up(points=5, score=lambda got, truth: np.abs(np.subtract(got, truth)).mean()):
    baselines = {"The mean": (1.0, 2), "A line": (0.25, 3)}
    task = scored(
        truth=lambda: TRUTH, score=score, measure="error", baselines=baselines, lower_is_better=True
    )
    task.id, task.points = "00.guesses", points
    return task


@pytest.mark.parametrize(
    ("answer", "status", "score"),
    [
        ([1, 2, 4], "right", 5),
        (TRUTH.sort_index(), "right", 5),
        (TRUTH.sort_index().to_dict(), "right", 5),
        (TRUTH.reset_index(drop=True), "right", 5),
        (TRUTH.to_numpy() + 0.25, "partly", 2),  # a tie beats nothing
        (TRUTH + 1, "wrong", 0),
    ],
)
def test_each_baseline_that_is_beaten_earns_its_points(answer, status, score):
    verdict = judge_value(made_up(), hand_over(answer))
    assert (verdict.status, verdict.score) == (status, score)
    assert f"{score} of 5 points\n  Your error is" in feedback(verdict)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ([1, 2], "each of the 3 held-out rows, but has 2"),
        (2.5, "but is 2.5"),
        ([1, np.nan, 4], "entry 1 is nan"),
        ([1, "2", 4], "must be a finite number"),
        (np.ones((3, 2)), "must be a finite number"),
        (pd.Series([1, 2, 4], index=[30, 10, 21]), "its labels must be those"),
        (pd.Series([1, 2, 4], index=[30, 10, 10]), "its labels must be those"),
    ],
)
def test_a_wrong_form_is_named(answer, words):
    verdict = judge_value(made_up(), hand_over(answer))
    assert verdict.score == 0
    assert words in verdict.remark


def test_a_score_that_is_undefined_or_fails_earns_nothing():
    for score in (lambda got, truth: np.nan, lambda got, truth: 1 / 0):
        assert judge_value(made_up(score=score), hand_over([1, 2, 4])).score == 0


def test_the_baselines_must_add_up():
    with pytest.raises(BrokenSet, match="baselines add up to 5"):
        require_working(made_up(points=6))


def write_clinic(home):
    page = (ROOT / "docs" / "problems.md").read_text("utf-8").partition("## Your own held-out data")[2]
    tasks, solution, its_check = re.findall(r"```python\n(.*?)\n```", page, re.DOTALL)
    assert pgmcourse("new", "clinic", cwd=home).returncode == 0
    folder = home / "solutions"
    rows = pd.DataFrame(np.random.default_rng(0).choice(["yes", "no"], (400, 2)), columns=["fever", "cough"])
    rows["outcome"] = np.where((rows == "yes").all(axis=1), "ill", "well")
    rows[:360].to_csv(folder / "training.csv", index=False)
    rows[360:][["fever", "cough"]].to_csv(folder / "new.csv", index_label="id")
    rows[360:]["outcome"].to_csv(folder / "outcomes.csv", index_label="id")
    (folder / "clinic.py").write_text(f"{(folder / 'clinic.py').read_text('utf-8')}\n{tasks}\n", "utf-8")
    notebook = read(folder / "clinic.ipynb")
    added = [prose("## 3. Held-out patients (5 points)"), code(solution), code(its_check)]
    write(folder / "clinic.ipynb", [*notebook.cells, *added], notebook.metadata)
    run = pgmcourse("release", cwd=home)
    assert (run.returncode, run.stderr) == (0, "")
    return home / "exercises" / "clinic.ipynb"


@pytest.mark.grader
def test_the_docs_private_project_hides_its_truth_and_is_graded(tmp_path, launcher):
    cells = read(write_clinic(tmp_path)).cells
    opening = next(cell.source for cell in cells if "open_set" in cell.source)
    sealed = json.loads(zlib.decompress(base64.b64decode(opening.split('"""')[1])))
    assert list(sealed["files"]) == ["training.csv", "new.csv"]
    assert sealed["tasks"][-1]["form"] == {"rows": list(range(360, 400)), "each": ["ill", "well"]}

    autograder = write_autograder("clinic", tmp_path, seed=1)
    assert any(name.endswith("solutions/outcomes.csv") for name in zipfile.ZipFile(autograder).namelist())

    add_sets_in(tmp_path)
    rule = (
        "['ill' if fever == cough == 'yes' else 'well' for _, fever, cough in pd.read_csv('new.csv').values]"
    )
    peek = f"pd.read_csv({str(tmp_path / 'solutions' / 'outcomes.csv')!r})['outcome']"
    for answer, score in [(rule, 5), ("['ill'] * 40", 0), (peek, 0)]:
        cells[-2].source = f"import pandas as pd\npredictions = {answer}"
        [result] = results_of(write(tmp_path / "class" / "ann.ipynb", cells), launcher)
        assert result.verdicts[-1].score == score


def test_a_students_check_tests_only_the_form(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(sources(ROOT / "tests" / "released" / "private-3.ipynb", "code")[0], {})
    check("clinic.predictions", ["well"] * 40)
    assert "Its score shows only when it is graded" in capsys.readouterr().out
    with pytest.raises(CheckFailed, match=r"one of \['ill', 'well'\], but entry 0 is 'Well'"):
        check("clinic.predictions", ["Well"] * 40)
