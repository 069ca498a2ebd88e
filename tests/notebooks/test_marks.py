"""The grader's marks for the course's own notebooks."""

import pytest
from classes import results_of
from support import EXERCISES, PAGES, SOLUTIONS, each, sources

from pgmcourse.course.grading.reading import recognise


def graded(path, launcher):
    [result] = results_of(path, launcher)
    assert (result.exercise, result.notes) == (path.stem, [])
    return result.verdicts


@each(SOLUTIONS, after_first=pytest.mark.grader)
def test_solutions_score_full_marks(path, launcher):
    verdicts = graded(path, launcher)
    wanted = [("pending", 0) if v.task.kind == "written" else ("right", v.task.points) for v in verdicts]
    assert [(verdict.status, verdict.score) for verdict in verdicts] == wanted


@each(EXERCISES, after_first=pytest.mark.grader)
def test_blank_sets_score_zero(path, launcher):
    assert {(verdict.status, verdict.score) for verdict in graded(path, launcher)} == {("untried", 0)}


@each(PAGES)
def test_a_lecture_is_not_taken_for_an_exercise(path):
    assert recognise("\n".join(sources(path, "code"))) == []
