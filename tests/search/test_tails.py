"""Pages are merged exactly when they agree from the last click down."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from pgmcourse.search._pages import Pages
from pgmcourse.search._tails import distinct_tails


@pytest.mark.parametrize("seed", range(5))
def test_tails_are_those_found_page_by_page(seed):
    rng, rows, expected = np.random.default_rng(seed), [], Counter()
    for session in range(300):
        urls = rng.permutation(4)[: rng.integers(1, 5)].tolist()
        clicks = rng.random(len(urls)) < 0.3
        rows += [(session, "q", 1 + i, url, int(clicks[i])) for i, url in enumerate(urls)]
        expected[clicks.any(), *urls[max(np.flatnonzero(clicks), default=0) :]] += 1
    pages = Pages(pd.DataFrame(rows, columns=["session", "query", "rank", "url", "click"]))
    tails = distinct_tails(pages)
    each = zip(tails.m, tails.ends, tails.clicked, tails.copies, strict=True)
    found = [((clicked, *tails.result[m:end]), n) for m, end, clicked, n in each]
    assert sorted(found) == sorted(expected.items())
    assert len(found) < 150
