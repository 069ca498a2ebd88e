"""The PC algorithm (lecture 29): delete each edge whose ends some set separates, then direct what is left."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import combinations, count

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..._compiled import compiled
from ..._validation import Integers, as_integer, as_probabilities
from ...fitting.loop import progress_bar
from ...graphs.equivalence import is_forced
from ..errors import require_room
from ..factor import Variable
from ..records import DeclaredStates, Records, columns_of, require_complete

Given = tuple[Variable, ...]
Test = Callable[[Variable, Variable, Given], float]  # the p-value of a ⊥ b | given
Vacuous = Callable[[Variable, Variable, Given], bool]  # whether each setting of `given` fixes a or b

MAX_TESTS = 250_000  # in one round, which is about half a minute on 10,000 rows


def pc_search(
    variables: Iterable[Variable],
    p_value: Test,
    alpha: float = 0.01,
    max_given: int | None = None,
    *,
    vacuous: Vacuous = lambda a, b, given: False,
) -> nx.DiGraph:
    """PC with any test: `p_value(a, b, given)` above `alpha` counts as a ⊥ b | given.

    If some variables are functions of others, `vacuous` says which tests have nothing to compare. Their
    p-value should be 0. `vacuous(c, c, given)` asks whether `given` determines c.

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

    redundant = _drop_redundant(skeleton, vacuous, size)

    colliders = []
    for (a, b), first in progress_bar("PC, colliders", iterable=separators.items()):
        if between := sorted(nx.common_neighbors(skeleton, a, b), key=repr):
            # The first set that passed may have done so narrowly. The most convincing one decides.
            others = (given for k in range(size + 1) for given in _sets_beside(skeleton, a, b, k))
            given = max([first, *others], key=partial(p_value, a, b))
            for c in between:
                # To fix c is to observe it. And observing a collider would have made a and b dependent.
                if not (c in given or vacuous(c, c, given) or vacuous(a, b, (*given, c))):
                    colliders.append((p_value(a, b, given), a, c, b))
    colliders.sort(key=lambda each: -each[0])
    return _directed(skeleton, [triple for _, *triple in colliders], redundant)


def pc(
    table: pd.DataFrame, alpha: float = 0.01, *, max_given: int | None = None, states: DeclaredStates = None
) -> nx.DiGraph:
    """Estimate the CPDAG by G tests at the level `alpha`, given at most `max_given` columns.

    As in `graphs.cpdag`, an edge without a direction is present both ways.

    >>> from pgmcourse.datasets import load_network
    >>> patients = load_network("asia").sample(5000, random_state=0)
    >>> sorted(pc(patients[["tub", "lung", "xray"]]).edges)
    [('lung', 'xray'), ('tub', 'xray')]
    """
    require_complete(table, columns_of(table), states, "invent an edge")
    records = Records(table, None, states).require_rows()
    records.codes = {v: c.astype(np.min_scalar_type(-records.sizes[v])) for v, c in records.codes.items()}
    test, vacuous = partial(_p_value, records), cache(partial(_is_vacuous, records))
    return pc_search(table.columns, test, alpha, max_given, vacuous=vacuous)


def _drop_redundant(skeleton: nx.Graph, vacuous: Vacuous, max_given: int) -> list[tuple[Variable, Variable]]:
    """Delete and return each edge a — b of which common neighbours fix an end, and so say all that it says.

    This waits for the real tests, after which the causes of a derived column are not beside its children.
    """
    # A derived column's edge to its source goes last, as the other deletions need that source as a neighbour.
    # Otherwise later names go first, so that of two copies the same one loses every edge.
    edges = [*skeleton.edges][::-1]
    edges.sort(key=lambda edge: any(vacuous(v, v, (u,)) for u, v in (edge, edge[::-1])))
    dropped = []
    for size in range(1, max_given + 1):
        for a, b in edges:
            sets = combinations(sorted(nx.common_neighbors(skeleton, a, b), key=repr), size)
            if skeleton.has_edge(a, b) and any(vacuous(a, b, given) for given in sets):
                skeleton.remove_edge(a, b)
                dropped.append((a, b))
    return dropped


def _directed(
    skeleton: nx.Graph, colliders: list[list[Variable]], redundant: list[tuple[Variable, Variable]]
) -> nx.DiGraph:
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
    # No test said what lies between the ends of a redundant edge, so a rule must hold with and without it.
    doubtful = nx.Graph(redundant).to_directed()

    def must_point(a: Variable, b: Variable) -> bool:
        return is_forced(pattern, a, b) and (not redundant or is_forced(nx.compose(pattern, doubtful), a, b))

    while any(pattern.has_edge(b, a) and must_point(a, b) and direct([a], b) for a, b in [*pattern.edges]):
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
    """The G test, against a χ² that is scaled to G's mean and variance.

    With large counts those are dof and 2 dof, and this is the usual test. Rare states change both.
    """
    N = _counts(records, a, b, given)
    G, mean, variance = _g_statistic(N, N.sum(axis=1), N.sum(axis=0), N.sum(axis=(0, 1)))
    if not mean:
        # Nothing varies within a stratum, as when `given` determines a. That is no evidence against the edge.
        return 0.0 if given else 1.0
    scale = variance / (2 * mean)
    return float(f"{chdtrc(mean / scale, max(G, 0) / scale):.9g}")  # so that rounding errors break no ties


@compiled()
def _g_statistic(N: Integers, N_a: Integers, N_b: Integers, N_z: Integers) -> tuple[float, float, float]:
    """G = 2 Σ N log(N / expected), with its mean and variance when b is shuffled within each stratum z."""
    G = mean = variance = 0.0
    for i in range(len(N_a)):
        for j in range(len(N_b)):
            for z in range(len(N_z)):
                row, column, n = float(N_a[i, z]), float(N_b[j, z]), float(N_z[z])
                if 0 < row < n and 0 < column < n:
                    G += 2 * N[i, j, z] * math.log(max(N[i, j, z], 1) * n / (row * column))
                    cell_mean, cell_variance = _moments_of_cell(row, column, n)
                    mean, variance = mean + cell_mean, variance + cell_variance
    return G, mean, variance


@compiled()
def _moments_of_cell(row: float, column: float, n: float) -> tuple[float, float]:
    """What a cell adds to G's mean and variance. Given these totals, its count k is hypergeometric."""
    expected = row * column / n
    dof = (n - row) * (n - column) / (n * (n - 1))  # the cell's share of them, and var(k) / expected
    if expected * dof > 20:  # k is then nearly Gaussian
        return dof * (1 + 1 / (6 * expected)), 2 * dof
    reach = 6 * math.sqrt(expected * dof) + 4
    least, most = max(0.0, row + column - n, expected - reach), min(row, column, expected + reach)
    weight, total, first, second = 1.0, 0.0, 0.0, 0.0
    for k in range(int(least), int(most) + 1):
        term = 2 * (k * math.log(max(k, 1) / expected) - k + expected)  # Σ (k − expected) is 0 in a table
        total, first, second = total + weight, first + weight * term, second + weight * term**2
        weight *= (row - k) * (column - k) / ((k + 1) * (n - row - column + k + 1))
    # Dividing by dof stands in for the covariances between cells. It is exact for large counts.
    return first / total, (second / total - (first / total) ** 2) / dof


def _is_vacuous(records: Records, a: Variable, b: Variable, given: Given) -> bool:
    setting, n_settings = records.groups(given)
    both_vary = np.ones(n_settings, bool)
    for codes in (records.codes[a], records.codes[b]):
        one_value = np.zeros(n_settings, codes.dtype)
        one_value[setting] = codes
        both_vary &= np.bincount(setting, codes != one_value[setting], n_settings) > 0
    return not both_vary.any()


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
