"""The PC algorithm (lecture 29): delete each edge whose ends some set separates, then direct what is left."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import combinations, count

import networkx as nx
import numpy as np
import pandas as pd

from ..._validation import Integers, as_integer, as_probabilities
from ...fitting.loop import progress_bar
from ...graphs.equivalence import is_forced
from ..errors import require_room
from ..factor import Variable
from ..records import DeclaredStates, Records
from .dependence import pearson

Given = tuple[Variable, ...]
Test = Callable[[Variable, Variable, Given], float]  # the p-value of a ⊥ b | given

MAX_TESTS = 250_000  # in one round, which is about half a minute on 10,000 rows


def pc_search(
    variables: Iterable[Variable], p_value: Test, alpha: float = 0.01, max_given: int | None = None
) -> nx.DiGraph:
    """PC with any test: `p_value(a, b, given)` above `alpha` counts as a ⊥ b | given.

    >>> from pgmcourse.graphs import d_separated
    >>> truth = nx.DiGraph(["ac", "bc", "cd"])
    >>> sorted(pc_search("abcd", lambda a, b, given: d_separated(truth, [a], [b], list(given))).edges)
    [('a', 'c'), ('b', 'c'), ('c', 'd')]
    """
    nodes = _checked(variables, alpha, max_given)
    skeleton, separators, p_value = nx.complete_graph(nodes), {}, cache(partial(_checked_test, p_value))
    for size in count() if max_given is None else range(max_given + 1):
        # A round draws its sets from the neighbours at its start, so the order of the edges cannot matter.
        before = skeleton.copy()
        if not _count_tests(before, size):
            break
        for a, b in progress_bar(f"PC, given {size}", iterable=list(before.edges)):
            for given in _sets_beside(before, a, b, size):
                if p_value(a, b, given) > alpha:
                    skeleton.remove_edge(a, b)
                    separators[a, b] = given
                    break

    colliders = []
    for (a, b), first in progress_bar("PC, colliders", iterable=separators.items()):
        if between := sorted(nx.common_neighbors(skeleton, a, b), key=repr):
            # The first set that passed may have done so narrowly. The most convincing one decides.
            others = (given for k in range(size + 1) for given in _sets_beside(skeleton, a, b, k))
            given = max([first, *others], key=partial(p_value, a, b))
            colliders += [(p_value(a, b, given), a, c, b) for c in between if c not in given]
    return _directed(skeleton, [triple for _, *triple in sorted(colliders, key=lambda each: -each[0])])


def pc(
    table: pd.DataFrame, alpha: float = 0.01, *, max_given: int | None = None, states: DeclaredStates = None
) -> nx.DiGraph:
    """Estimate the CPDAG by χ² tests at the level `alpha`, given at most `max_given` columns.

    As in `graphs.cpdag`, an edge without a direction is present both ways.

    >>> from pgmcourse.datasets import load_network
    >>> patients = load_network("asia").sample(5000, random_state=0)
    >>> sorted(pc(patients[["tub", "lung", "xray"]]).edges)
    [('lung', 'xray'), ('tub', 'xray')]
    """
    records = Records(table, None, states).require_rows()
    records.codes = {v: c.astype(np.min_scalar_type(-records.sizes[v])) for v, c in records.codes.items()}
    return pc_search(table.columns, partial(_p_value, records), alpha, max_given)


def _directed(skeleton: nx.Graph, colliders: list[list[Variable]]) -> nx.DiGraph:
    """The v-structures in turn, and then the arrows that they force.

    Tests can contradict each other. An arrow that would reverse an earlier one or close a cycle is left out.
    """
    pattern, arrows = skeleton.to_directed(), nx.empty_graph(skeleton, nx.DiGraph)

    def direct(tails: list[Variable], head: Variable) -> bool:
        if any(nx.has_path(arrows, head, tail) for tail in tails):
            return False
        arrows.add_edges_from((tail, head) for tail in tails)
        pattern.remove_edges_from((head, tail) for tail in tails)
        return True

    for a, c, b in colliders:
        direct([a, b], c)
    while any(
        pattern.has_edge(b, a) and is_forced(pattern, a, b) and direct([a], b) for a, b in [*pattern.edges]
    ):
        pass
    return pattern


def _sets_beside(graph: nx.Graph, a: Variable, b: Variable, size: int) -> Iterator[Given]:
    """The sets of `size` neighbours of one end, and then of the other."""
    for end in (a, b):
        yield from combinations([node for node in graph[end] if node not in (a, b)] if size else [], size)


def _checked_test(test: Test, a: Variable, b: Variable, given: Given) -> float:
    if not 0 <= (p := test(a, b, given)) <= 1:
        raise ValueError(f"the test of {a!r} and {b!r}, given {given}, returned {p!r}, which is no p-value")
    return p


def _p_value(records: Records, a: Variable, b: Variable, given: Given) -> float:
    """The test of `chi_squared`, on columns that have been turned into codes once and for all."""
    _, dof, p_value = pearson(_counts(records, a, b, given))
    if not dof:
        # Nothing varies within a stratum, as when `given` determines a. That is no evidence against the edge.
        return 0.0 if given else 1.0
    return float(f"{p_value:.9g}")  # so that rounding errors break no ties


def _counts(records: Records, a: Variable, b: Variable, given: Given) -> Integers:
    """The counts by state of a, state of b and setting of `given`."""
    size = math.prod(records.sizes[v] for v in (a, b, *given))
    if size < 2**15:  # nearly always, and short integers are several times as fast
        cells = records.codes[a].astype(np.int16)
        for variable in (b, *given):
            cells *= records.sizes[variable]
            cells += records.codes[variable]
    else:
        setting, n_settings = records.groups(given)
        size = records.sizes[a] * records.sizes[b] * n_settings
        require_room(size, f"the test of {a!r} and {b!r}", 20_000_000, "Merge states, or lower max_given")
        cells = records.cells([a, b]) * n_settings + setting
    return np.bincount(cells, minlength=size).reshape(records.sizes[a], records.sizes[b], -1)


def _count_tests(graph: nx.Graph, size: int) -> int:
    """The most tests that a round can need. A set is counted once for each end that it lies beside."""
    tests = sum(degree * math.comb(degree - 1, size) for _, degree in graph.degree if degree)
    if tests > MAX_TESTS:
        raise ValueError(
            f"PC could need {tests:,} tests given {size} columns, and the limit is {MAX_TESTS:,}: too many "
            f"columns stay dependent. Use fewer columns, or stop earlier with max_given={size - 1}"
        )
    return tests


def _checked(variables: Iterable[Variable], alpha: float, max_given: int | None) -> list[Variable]:
    """The variables, sorted so that their given order decides nothing."""
    if not 0 < as_probabilities(alpha, "alpha", ndim=0) < 1:
        raise ValueError(f"alpha must lie strictly between 0 and 1, but got {alpha}")
    if max_given is not None:
        as_integer(max_given, "max_given")
    nodes = sorted(set(variables), key=repr)
    if len(nodes) ** 2 > MAX_TESTS:
        raise ValueError(f"PC takes at most {math.isqrt(MAX_TESTS):,} variables, but got {len(nodes):,}")
    return nodes
