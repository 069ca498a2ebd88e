"""Words and labels from a reader's own data are drawn as they are written, and never typeset."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from pgmcourse import widgets
from pgmcourse.classify import MultinomialNaiveBayes
from pgmcourse.networks import fit_parameters
from pgmcourse.sequences import CRF, HMM, word_features
from pgmcourse.text import BagOfWords
from pgmcourse.topics import DynamicTopics

# Matplotlib raises if it typesets either, and they are short enough not to be cut.
A, B = r"$\zq$", "$5^^$"


def trellis():
    emissions = pd.DataFrame([[0.6, 0.4], [0.1, 0.9]], [A, B], [A, B])
    return widgets.trellis_steps(HMM.from_tables([0.6, 0.4], [[0.9, 0.1], [0.2, 0.8]], emissions), [A, B])


def low_rank():
    return widgets.low_rank_table([[1, 2, 0], [0, 1, 3]], [A, B, "tax"], A)


def drifting():
    model = DynamicTopics(1, max_iter=2, random_state=0).fit([[3, 1, 1], [1, 3, 1]], [1900, 1950])
    return widgets.topic_by_year(model, [A, B, "tax"], [A])


def forming():
    X = np.random.default_rng(0).poisson(2, (40, 12))
    return widgets.topics_forming(X, [f"{A}{w}" for w in range(12)], np.arange(1900, 1940))


def tagger():
    model = CRF().fit([word_features(["the", "can"])] * 2, [[A, B]] * 2)
    return widgets.tag_a_sentence(model, [f"the {A}"])


def spam():
    texts = ["win now", "lunch today"]
    bag = BagOfWords().fit(texts)
    return widgets.word_evidence(bag, MultinomialNaiveBayes().fit(bag.transform(texts), [A, B]), f"win {A}")


def network():
    rows = pd.DataFrame({A: [A, B, A, B], B: [A, A, B, B]})
    return widgets.click_evidence(fit_parameters(nx.DiGraph([(A, B)]), rows), {A: B})


@pytest.mark.parametrize("make", [trellis, low_rank, drifting, forming, tagger, spam, network])
def test_dollar_signs_are_not_mathematics(make):
    explorer = make()
    assert explorer.error is None
    assert explorer.still().startswith(b"\x89PNG")
