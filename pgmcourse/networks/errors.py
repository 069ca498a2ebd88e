"""The ways in which a well-formed query can have no answer."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from .._validation import Floats


class ImpossibleEvidence(ValueError):
    """The evidence has probability 0, so nothing can be conditioned on it.

    >>> from pgmcourse.datasets import load_network
    >>> asia = load_network("asia")
    >>> asia.marginals({"lung": "yes", "either": "no"})  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    ImpossibleEvidence
    """


class TooLarge(MemoryError):
    """An exact answer would need more memory than is allowed. Raised before any of it is taken.

    >>> from pgmcourse.datasets import load_network
    >>> asia = load_network("asia")
    >>> asia.posterior("dysp", max_entries=4)  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    TooLarge
    """


class UnreliableEstimate(ValueError):
    """An approximate method shows that it has failed: chains disagree, say, or messages never settled.

    >>> from pgmcourse.networks import Factor, MarkovNetwork, gibbs_sampling
    >>> pair = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[100, 1], [1, 100]])])
    >>> draws = gibbs_sampling(pair, sweeps=20, n_chains=20, random_state=0)
    >>> draws.posterior("a")  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    UnreliableEstimate
    """


def impossible(evidence: Mapping[Any, Any] | None) -> ImpossibleEvidence:
    if not evidence:
        return ImpossibleEvidence("the factors give every state the weight 0, so they define no distribution")
    shown = ", ".join(f"{variable}={state!r}" for variable, state in list(evidence.items())[:10])
    more = ", ..." if len(evidence) > 10 else ""
    return ImpossibleEvidence(f"impossible evidence: {shown}{more} has probability 0")


def require_possible(log_p_rows: Floats, rows: pd.Index) -> None:
    if (ruled_out := rows[log_p_rows == -math.inf]).size:
        raise ImpossibleEvidence(f"impossible evidence: row {ruled_out.tolist()[0]!r} has probability 0")


# 1.6 GB of doubles. A product briefly needs as much again.
MAX_ENTRIES = 200_000_000


_SAMPLE_INSTEAD = "Use sampling (likelihood_weighting, gibbs_sampling) or belief_propagation instead"


def too_large(entries: int, what: str, limit: float, advice: str = _SAMPLE_INSTEAD) -> TooLarge:
    size = f"{entries:,}" if entries < 10**15 else f"10^{int(math.log10(entries))}"
    return TooLarge(f"{what} needs at least {size} table entries, and the limit is {limit:,}. {advice}")


def require_room(entries: int, what: str, limit: float = MAX_ENTRIES, advice: str = _SAMPLE_INSTEAD) -> None:
    if entries > limit:
        raise too_large(entries, what, limit, advice)
