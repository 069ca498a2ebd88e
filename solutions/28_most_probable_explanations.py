"""Tasks of exercise set 28: junction trees, the reach of a graph cut, and a dual bound from chains."""

import itertools
from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np

from pgmcourse.checks import Case, edit, task


def _tree_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"clusters": [["a", "b"], ["b", "c"], ["c", "d"], ["a", "d"]], "links": [(0, 1), (1, 2), (2, 3)]}
    yield {"clusters": [["a", "b"], ["b", "c", "e"], ["a", "c", "d"]], "links": [(2, 0), (1, 2)]}
    clusters = [["a"], ["a", "b"], ["b", "c"], ["a", "c"], ["a", "d"]]
    yield {"clusters": clusters, "links": [(1, 0), (1, 2), (3, 2), (3, 4)]}
    yield {"clusters": [["a", "b"]], "links": []}
    for n in (5, 7, 9):
        tree = nx.from_prufer_sequence(rng.integers(n, size=n - 2).tolist())
        clusters = [rng.choice(list("abcdefgh"), 3, replace=False).tolist() for _ in range(n)]
        yield {"clusters": clusters, "links": list(tree.edges)}


def _in_a_lonely_cluster(clusters: list[list[str]], links: list[tuple[int, int]]) -> set[str]:
    tree = nx.Graph(links)
    lonely = {v for i in tree for v in clusters[i] if not any(v in clusters[j] for j in tree[i])}
    return {v for v in lonely if sum(v in cluster for cluster in clusters) > 1}


broken_variables = task(
    cases=_tree_cases,
    hints=[
        "Take one variable at a time, and keep only the clusters that hold it and the links between those.",
        "What is left has no loop. How many links must n clusters have, to be in one piece?",
    ],
    mistakes=[
        "You checked that each cluster shares the variable with some neighbour. "
        "The clusters can still fall into two groups.",
        _in_a_lonely_cluster,
        "You asked for a link between every two clusters that hold the variable. "
        "A path of such clusters is enough.",
        edit("n_clusters - 1", "n_clusters * (n_clusters - 1) // 2"),
        "You took the clusters as a chain, in the order of the list. The tree is in `links`.",
        edit("in links", "in nx.path_graph(len(clusters)).edges"),
    ],
)


def _energy_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"own": np.array([[0.0, 2], [1, 0]]), "pairs": [(0, 1)], "tables": np.array([[[1.0, 4], [5, 3]]])}
    yield {"own": np.array([[-3.0, 2], [1, -4]]), "pairs": [(1, 0)], "tables": np.array([[[0.0, 4], [0, 1]]])}
    for D, pairs in [(3, [(0, 1), (2, 1), (1, 0), (0, 1)]), (5, [(0, 3), (4, 1), (3, 2), (2, 0), (1, 3)])]:
        shifts = rng.integers(-6, 6, (len(pairs), 2, 1)) + rng.integers(-6, 6, (len(pairs), 1, 2))
        tables = shifts + rng.integers(1, 5, (len(pairs), 2, 2)) * (1 - np.eye(2))
        yield {"own": rng.integers(-9, 9, (D, 2)) / 2, "pairs": pairs, "tables": tables}
    tables = np.array([[[0.0, 2], [3, 0]], [[0, 5], [7, 0]]])
    yield {"own": np.zeros((2, 2)), "pairs": [(0, 1), (0, 1)], "tables": tables}


def _cuts_cost_the_energy(got: Any, expected: Any, own: np.ndarray, pairs: Any, tables: np.ndarray) -> bool:
    matrix = np.array(got, float)
    if matrix.shape != np.shape(expected) or not np.isfinite(matrix).all() or matrix.min() < -1e-9:
        return False
    excess = []
    for x in itertools.product([0, 1], repeat=len(own)):
        side = np.array([*x, 1, 0])
        on_edges = sum(table[x[i], x[j]] for (i, j), table in zip(pairs, tables, strict=True))
        excess.append(side @ matrix @ (1 - side) - on_edges - own[np.arange(len(own)), x].sum())
    return bool(np.ptp(excess) < 1e-6)


capacities = task(
    cases=_energy_cases,
    accept=_cuts_cost_the_energy,
    hints=[
        "Treat the tables first. Whatever you take out of one must be added to a variable's own energy.",
        "The arc from i to j is cut when xᵢ = 1 and xⱼ = 0. The arc from the source to i is cut when xᵢ = 0.",
        "Last, subtract from each variable's two energies the smaller one, so that neither is negative.",
    ],
    mistakes=[
        "Your source and sink charge for the wrong states. The arc from the source is cut when xᵢ = 0.",
        edit("own = own - own.min(axis=1)[:, None]", "own = (own - own.min(axis=1)[:, None])[:, ::-1]"),
        "Your arcs between variables point the wrong way. The arc from i to j is cut when xᵢ = 1 and xⱼ = 0.",
        edit("matrix[i, j] += table[1, 0]", "matrix[i, j] += table.T[1, 0]")
        + edit("matrix[j, i] += table[0, 1]", "matrix[j, i] += table.T[0, 1]"),
        "You cleared the tables' diagonals, but did not give what you took to the variables.",
        edit("own[i] += rows", "pass") + edit("own[j] += columns", "pass"),
        "A pair's second table replaced its first. Their capacities must be added.",
        edit("matrix[i, j] +=", "matrix[i, j] =") + edit("matrix[j, i] +=", "matrix[j, i] ="),
        "Some capacities are negative. What can you add to both of a variable's energies?",
        edit("own = own - own.min(axis=1)[:, None]", "pass"),
    ],
)


def _renaming_cases(rng: np.random.Generator) -> Iterator[Case]:
    repel, attract, neutral = [[1, 0], [0, 1]], [[0, 1], [1, 0]], [[1, 2], [3, 4]]
    triangle = [(0, 1), (1, 2), (0, 2)]
    yield {"D": 3, "pairs": triangle[:2], "tables": np.array([repel, repel])}
    for tables in (
        [repel] * 3,
        [repel, repel, attract],
        [repel, attract, attract],
        [repel, neutral, attract],
    ):
        yield {"D": 3, "pairs": triangle, "tables": np.array(tables)}
    yield {"D": 4, "pairs": [*triangle, (2, 3)], "tables": np.array([attract, neutral, attract, repel])}
    yield {"D": 4, "pairs": [(0, 2), (2, 1), (1, 3), (2, 3)], "tables": np.array([repel] * 4)}
    yield {"D": 5, "pairs": [(0, 1), (4, 2)], "tables": np.array([attract, [[1, 0], [0, 0]]])}
    for D in (7, 60):
        hidden = rng.integers(2, size=D)
        pairs = list(nx.gnm_random_graph(D, 3 * D // 2, seed=int(rng.integers(10**6))).edges)
        shifts = rng.integers(5, size=(len(pairs), 2, 1)) + rng.integers(5, size=(len(pairs), 1, 2))
        ties = [repel if hidden[i] != hidden[j] else attract for i, j in pairs]
        yield {"D": D, "pairs": pairs, "tables": shifts + np.array(ties)}


def _makes_all_attractive(got: Any, expected: Any, D: int, pairs: Any, tables: np.ndarray) -> bool:
    if not len(expected) or len(got) != D or not set(got) <= {0, 1}:
        return len(got) == len(expected) == 0
    renamed = (
        np.roll(t, (int(got[i]), int(got[j])), (0, 1)) for (i, j), t in zip(pairs, tables, strict=True)
    )
    return all(table.trace() <= table[::-1].trace() for table in renamed)


renaming = task(
    cases=_renaming_cases,
    accept=_makes_all_attractive,
    hints=[
        "For each edge, ask whether its two ends must be treated alike, or differently, or may be either.",
        "Fix one variable of each component, and spread the consequences along the edges that constrain.",
        "A search follows only some of the edges. Check all of them afterwards.",
    ],
    mistakes=[
        "You never report failure. After spreading the choices, check the edges that close a loop.",
        edit("return []", "pass"),
        "You tied together the ends of a table for which the inequality is an equality. "
        "It is attractive under any names, so it constrains nothing.",
        edit("excess != 0", "True"),
        "You left out the attractive edges. Renaming just one end of such an edge makes it repulsive.",
        edit("excess != 0", "excess > 0"),
        "You reached only the variables that are connected to variable 0.",
        edit("nx.dfs_edges(graph)", "nx.dfs_edges(graph, 0)"),
    ],
)


def _dual_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"own": np.array([[[0.0, 2], [6, 0]]]), "w": 2.0, "delta": np.zeros((1, 2, 2)), "step": 0.5}
    for shape in [(2, 3, 2), (4, 2, 3), (5, 7, 4)]:
        own, delta = rng.uniform(0, 6, shape), rng.uniform(-1, 1, shape)
        yield {"own": own, "w": rng.integers(6, 19) / 10, "delta": delta, "step": rng.integers(1, 5) / 10}


dual_step = task(
    cases=_dual_cases,
    hints=[
        "The columns are the rows of the grid with its first two axes swapped. Swap their labels back.",
        "Hold both labellings still. In which piece's energy does delta[r, c, k] appear, and with what sign?",
        "The gradient is a difference of two indicators. np.eye(K)[x] turns labels into indicators.",
    ],
    mistakes=[
        "You stepped downhill. L is a lower bound, and we want it as high as possible.",
        edit("delta + step", "delta - step"),
        "Each piece got the whole of `own`, so the pixels' energies count twice and the sum is no bound.",
        edit("own / 2 + delta", "own + delta") + edit("own / 2 - delta", "own - delta"),
        "You added δ to both pieces. It must cancel, or the energy of a labelling changes.",
        edit("own / 2 - delta", "own / 2 + delta"),
        "Your gradient has only the rows' term. δ is also subtracted from the columns.",
        edit(" - indicator[down.T]", ""),
    ],
)


def _expansion_cases(rng: np.random.Generator) -> Iterator[Case]:
    own = np.array([[[0.0, 9, 9], [9, 0, 1], [9, 0, 1], [9, 9, 0]]])
    yield {"own": own, "w": 3.0, "x": np.array([[0, 1, 1, 2]]), "alpha": 2}
    own = np.array([[[0.0, 9, 1]], [[9, 0, 1]]])
    yield {"own": own, "w": 3.0, "x": np.array([[0], [1]]), "alpha": 2}
    for H, W, K in [(2, 3, 3), (4, 3, 4), (6, 8, 3), (9, 7, 5)]:
        own, x = rng.uniform(0, 6, (H, W, K)).round(1), rng.integers(K, size=(H, W))
        x[: H // 2, : W // 2] = x[0, 0]
        yield {"own": own, "w": rng.integers(6, 10) / 10, "x": x, "alpha": int(rng.integers(K))}


def _as_good_a_move(got: Any, expected: Any, own: np.ndarray, w: float, x: np.ndarray, alpha: int) -> bool:
    def energy(labels: np.ndarray) -> float:
        outline = sum(np.count_nonzero(np.diff(labels, axis=axis)) for axis in (0, 1))
        return np.take_along_axis(own, labels[..., None], axis=2).sum() + w * outline

    moved = np.array(got)
    if moved.shape != x.shape or not np.all((moved == x) | (moved == alpha)):
        return False
    return energy(moved.astype(int)) <= energy(np.array(expected)) + 1e-9


expansion_move = task(
    cases=_expansion_cases,
    accept=_as_good_a_move,
    hints=[
        "Let state 0 mean 'keep' and state 1 'take alpha'. Write down the label that each state stands for.",
        "A pair's table has w wherever the two resulting labels differ. So each edge has a table of its own, "
        "and grid_network will not do.",
        "Name each variable (row, column), and make its factors with Factor({pixel: [0, 1]}, np.exp(-E)).",
    ],
    mistakes=[
        "You charged w when two neighbours make different choices. "
        "Two that both keep their labels may differ, and one that keeps alpha agrees with one that takes it.",
        edit("options[i][:, None] != options[j]", "1 - np.eye(2)"),
        "Your pairs' tables are transposed. The rows belong to the factor's first variable.",
        edit("options[i][:, None] != options[j]", "options[i] != options[j][:, None]"),
        "You left out the edges, so each pixel decided alone.",
        edit("-w * differ", "0 * differ"),
        "Your factors hold exp(E), which favours high energies and makes the tables repulsive. "
        "A Factor holds exp(−E), and then the cut does apply.",
        edit("np.exp(-own", "np.exp(own") + edit("np.exp(-w", "np.exp(w"),
        edit("np.exp(-w", "np.exp(w"),
        "Your factors hold E itself, so an energy of 0 forbids a state. A Factor holds exp(−E).",
        edit("np.exp(-own[i][options[i]])", "own[i][options[i]]") + edit("np.exp(-w * differ)", "w * differ"),
        "You returned the binary choices. Turn them back into labels.",
        edit("options[i][choice]", "choice"),
    ],
)
