"""What people stored with an earlier release opens whole, and earns the same marks."""

import datetime as dt
import zipfile
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest
from classes import results_of
from support import SOLUTIONS

from pgmcourse.course._workspace import init_workspace
from pgmcourse.io import read_network

HERE = Path(__file__).parent
WORKSPACES = sorted(HERE.glob("*.zip"))
ANSWERED = [notebook for path in WORKSPACES for notebook in zipfile.Path(path, "exercises/").iterdir()]


def test_every_released_set_is_still_there():
    assert {path.name for path in ANSWERED} <= {path.name for path in SOLUTIONS}


@pytest.mark.grader
@pytest.mark.parametrize("answered", ANSWERED, ids=lambda path: path.stem)
def test_an_answered_set_keeps_its_full_marks(answered, launcher, tmp_path):
    (tmp_path / answered.name).write_bytes(answered.read_bytes())
    [result] = results_of(tmp_path, launcher)
    assert (result.exercise, result.notes, result.score) == (answered.stem, [], 20)
    assert result.max_score == 20


@pytest.mark.parametrize("frozen", WORKSPACES, ids=lambda path: path.stem)
def test_a_workspace_is_updated_around_its_answers(frozen, tmp_path):
    with zipfile.ZipFile(frozen) as archive:
        archive.extractall(tmp_path)
    answers = {path: path.read_bytes() for path in tmp_path.glob("exercises/*")}
    changes = init_workspace(tmp_path)
    assert (len(changes.edited), changes.unrecorded) == (len(answers), [])
    assert {path: path.read_bytes() for path in answers} == answers


@pytest.mark.parametrize("suffix", ["bif", "xml", "uai"])
def test_a_written_network_gives_the_same_answer(suffix):
    net = read_network(HERE / f"lawn.{suffix}")
    rain, lawn = net.variables
    soaked = net.states[lawn][2]
    assert net.posterior(rain, {lawn: soaked}).tolist() == pytest.approx([0.08 / 0.22, 0.14 / 0.22])


@pytest.mark.parametrize("suffix", ["bif", "xml", "uai"])
def test_saved_bins_take_any_number(suffix):
    net = read_network(HERE / f"bins-1.{suffix}")
    assert [net.probability({"bili": x}) for x in (-5, 3, 99)] == pytest.approx([0.5, 0.3, 0.2])


@pytest.mark.parametrize("suffix", ["bif", "xml", "uai"])
def test_version_1_of_the_labels_comes_back(suffix):
    net = read_network(HERE / f"labels-1.{suffix}")
    assert net.states["dose", 1] == (pd.Interval(0, 1.5), pd.Interval(1.5, 4, "both"))
    assert net.states[7] == (
        *(2, 2.5, False, "007", frozenset([1]), Decimal("0.1"), Fraction(1, 3)),
        *(pd.Timestamp("2024-03-01", tz="Europe/Oslo"), pd.Timedelta("90min"), pd.Period("2024Q1")),
        *(dt.date(2024, 3, 2), dt.time(9, 30)),
    )
    assert net.posterior(("dose", 1), {7: 2}).tolist() == pytest.approx([0.25, 0.75])
