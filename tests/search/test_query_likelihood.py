"""Query likelihood against the Dirichlet posterior mean, one document at a time."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from pgmcourse.probability import Dirichlet
from pgmcourse.search import query_log_likelihood

DOCUMENTS = np.array([[3, 1, 0, 0], [0, 2, 2, 0], [0, 0, 0, 0]])
FORMS = [
    np.asarray,
    np.ndarray.tolist,
    sparse.csr_array,
    sparse.csc_matrix,
    sparse.coo_array,
    sparse.lil_matrix,
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("strength", [1e-6, 2.5, 1e6])
def test_agrees_with_the_posterior_mean(form, strength):
    rng = np.random.default_rng(0)
    documents, queries = rng.poisson(1.0, (12, 7)), rng.poisson(0.7, (3, 7))
    prior = Dirichlet(strength * documents.sum(axis=0) / documents.sum())
    expected = queries @ np.log([prior.update(row).mean() for row in documents]).T
    assert_allclose(query_log_likelihood(form(documents), form(queries), strength), expected, rtol=1e-10)


def test_a_vector_gives_a_vector_and_a_row_gives_a_row():
    query = np.array([1, 0, 2, 0])
    row = query_log_likelihood(DOCUMENTS, sparse.csr_matrix(query), 8)
    assert row.shape == (1, 3)
    for vector in (query, sparse.coo_array(query)):
        assert_array_equal(query_log_likelihood(DOCUMENTS, vector, 8), row[0], strict=True)


def test_a_repeated_word_counts_each_time():
    once, twice = query_log_likelihood(DOCUMENTS, [[1, 0, 0, 0], [2, 0, 0, 0]], 8)
    assert_allclose(twice, 2 * once)


def test_a_word_that_no_document_has_costs_every_document_the_same():
    scores = query_log_likelihood(DOCUMENTS, [[1, 0, 0, 0], [1, 0, 0, 5], [0, 0, 0, 1], [0, 0, 0, 0]], 8)
    assert_allclose(scores[1], scores[0] + 5 * scores[2])
    assert np.ptp(scores[2]) == 0
    assert not scores[3].any()


def test_an_empty_document_is_scored_by_the_prior():
    assert_allclose(np.exp(query_log_likelihood(DOCUMENTS, [1, 0, 0, 0], 8)), [6 / 12, 3 / 12, 3 / 8])


def test_small_integers_do_not_overflow():
    documents = np.array([[200, 100], [250, 1]])
    narrow = query_log_likelihood(sparse.csr_array(documents.astype(np.uint8)), [1, 1], 3)
    assert_allclose(narrow, query_log_likelihood(documents, [1, 1], 3))


def test_a_count_stored_in_parts_is_added_up_and_the_input_is_untouched():
    tokens = sparse.csr_array((np.ones(4), [1, 0, 1, 0], [0, 3, 4]), shape=(2, 2))
    assert_allclose(
        query_log_likelihood(tokens, [0, 1], 2), query_log_likelihood([[1, 2], [1, 0]], [0, 1], 2)
    )
    assert tokens.indices.tolist() == [1, 0, 1, 0]


def test_a_large_collection_stays_sparse():
    size = 30_000
    documents = sparse.eye_array(size, format="csr")
    tracemalloc.start()
    try:
        scores = query_log_likelihood(documents, documents[[7, 123]], 100)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert scores.argmax(axis=1).tolist() == [7, 123]
    assert peak < 20e6


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"documents": [1, 2]}, "documents must have 2 axes"),
        ({"documents": sparse.coo_array([1, 2])}, "documents must be a table"),
        ({"documents": sparse.csr_array((0, 2))}, "documents must be a table"),
        ({"documents": [[1, -1]]}, "documents must not be negative"),
        ({"documents": sparse.csr_array([[1, -1]])}, "documents must not be negative"),
        ({"documents": sparse.csr_array([[1, np.nan]])}, "documents must be finite"),
        ({"documents": sparse.csr_array((3, 2))}, "documents are all empty"),
        ({"queries": ["war", "peace"]}, "queries must be numbers"),
        ({"queries": [1, -1]}, "queries must not be negative"),
        ({"queries": [1, 0, 0]}, "queries has 3 columns, but documents has 2"),
        ({"strength": 0}, "strength must be positive"),
        ({"strength": [1, 2]}, "strength must be a single number"),
    ],
)
def test_errors_name_the_argument(change, message):
    with pytest.raises(ValueError, match=message):
        query_log_likelihood(**{"documents": [[1, 2]], "queries": [1, 0], "strength": 1} | change)
