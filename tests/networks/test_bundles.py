"""Scoring every further parent at once gives what scoring them one by one does."""

import numpy as np
import pandas as pd
import pytest

from pgmcourse.networks import family_score
from pgmcourse.networks.learning.scores import FamilyScores
from pgmcourse.networks.records import Records

SIZES = [2, 3, 1, 70, 4, 2, 2, 5, 3, *[1] * 70, 40, 30]


@pytest.mark.parametrize("score", ["likelihood", "bic", "bdeu"])
@pytest.mark.parametrize("parents", [[], [0, 4], [3, 79, 80]], ids=["none", "few", "too many to bundle"])
def test_each_further_parent_scores_as_its_own_family(score, parents):
    table = pd.DataFrame(np.random.default_rng(0).integers(SIZES, size=(3000, len(SIZES))))
    scores = FamilyScores(Records(table), score, strength=2).with_one_more(1, parents)
    extras = [column for column in [*range(10), 78, 79, 80] if column not in [1, *parents]]
    expected = [family_score(table, 1, [*parents, extra], score, strength=2) for extra in extras]
    assert scores[extras] == pytest.approx(expected, rel=1e-10)
