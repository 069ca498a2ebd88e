"""Tasks of exercise set 16: judging a ranking, using an SVD, and updates for other losses and penalties."""

from collections.abc import Iterator

import numpy as np

from pgmcourse.checks import Case, edit, notebook_beside, task

notebook = notebook_beside(__file__)


def _table(rng: np.random.Generator, N: int, V: int) -> np.ndarray:
    return rng.integers(0, 5, (N, V)) + np.eye(N, V)


def _energy_cases(rng: np.random.Generator) -> Iterator[Case]:
    X = np.array([[0.0, 3, 0, 0], [4, 0, 0, 0], [0, 0, 0, 2]])
    for share in (0.8, 0.9, 0.5):
        yield {"X": X, "s": np.array([4.0, 3.0]), "share": share}
    # The share is met exactly. The energy is 16, so no way of working it out has to round.
    yield {"X": np.eye(5, 6) * [1, 3, 1, 2, 1, 0], "s": np.array([3.0, 2.0]), "share": 13 / 16}
    for N, V, K in [(6, 8, 3), (9, 7, 4), (7, 10, 2), (8, 6, 5)]:
        X = _table(rng, N, V)
        s = np.linalg.svd(X, compute_uv=False)
        kept = np.cumsum(s**2) / np.sum(s**2)
        yield {"X": X, "s": s[:4], "share": float(kept[K - 2] + kept[K - 1]) / 2}


rank_for_share = task(
    cases=_energy_cases,
    hints=[
        "The energy of a layer is the square of its singular value.",
        "You lack the small singular values, but the lecture gave the total energy in a second form.",
    ],
    mistakes=[
        "You took the layers in s for the whole table. Those left out have energy too.",
        edit("X**2", "s**2"),
        "You added up singular values. Energy, like the error, is a sum of squares.",
        edit("s[:K] ** 2", "s[:K]"),
        "That is the position of the last layer kept, from 0. A rank is a number of layers.",
        edit("return K", "return K - 1"),
    ],
)


def _overlap_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"overlaps": np.array([[6.0, 8.0]]), "U": np.array([[0.6], [0.8]]), "s": np.array([5.0])}
    for M, N, V, K in [(3, 4, 6, 2), (2, 7, 5, 3)]:
        X = _table(rng, N, V)
        U, s, _ = np.linalg.svd(X, full_matrices=False)
        yield {"overlaps": _table(rng, M, V) @ X.T, "U": U[:, :K], "s": s[:K]}


codes_from_overlaps = task(
    cases=_overlap_cases,
    hints=[
        "The overlaps of a query q are q Xᵀ. Write Xᵀ in terms of U, S and W.",
        "Multiply q Xᵀ on the right by U_K. What is left, apart from the q W_K that you want?",
    ],
    mistakes=[
        "Each entry is too large by its singular value. Xᵀ has an S inside it.",
        edit(" / s", ""),
        "You multiplied by S, as for a document's own code. The overlaps already hold one.",
        edit("/ s", "* s"),
        "That is q W S⁻¹, which matches the rows of U. Our codes match the rows of U S.",
        edit("/ s", "/ s**2"),
    ],
)


def _ranking_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"relevant": np.array([0, 1, 0, 1]), "scores": np.array([0.9, 0.5, 0.5, 0.5])}
    yield {"relevant": np.array([1, 0, 1, 0]), "scores": np.array([-0.3, 0.2, -0.1, -0.2])}
    yield {"relevant": np.array([0, 0, 0]), "scores": np.array([0.1, 0.4, 0.1])}
    for above, tied, hits in [(0, 4, 1), (3, 6, 3), (2, 3, 3), (int(rng.integers(1, 5)), 2000, 200)]:
        scores = np.concatenate([rng.integers(6, 9, above), np.full(tied, 5), [2, 1]]) / 10
        relevant = np.concatenate([np.zeros(above, int), np.arange(tied) < hits, [1, 0]])
        order = rng.permutation(len(scores))
        yield {"relevant": relevant[order], "scores": scores[order]}


fair_reciprocal_rank = task(
    cases=_ranking_cases,
    hints=[
        "Only one tie matters: the highest that holds a relevant document. Count the documents above it.",
        "Draw the tied documents one by one. With t left, r of them relevant, how likely is a hit next?",
        "Carry along the chance of no hit yet. Each place adds its chance of the first hit, over the place.",
    ],
    mistakes=[
        "You let the relevant document win its tie. It could come anywhere in it.",
        edit("hits / (tied - misses)", "1"),
        "That is 1 over the expected place. We want the expectation of 1 over the place.",
        edit("/ (above + misses + 1)", "* (above + misses + 1)")
        + edit("return expected", "return 1 / expected"),
        "You made every place in the tie equally likely. The first of several hits tends to come early.",
        edit("int(relevant[scores == best].sum())", "1"),
        "You sorted, and the order of the input settled the tie. Average over all orders.",
        lambda relevant, scores: np.max(
            relevant[np.argsort(-scores, kind="stable")] / np.arange(1, len(scores) + 1)
        ),
    ],
)


def _sweep_cases(rng: np.random.Generator) -> Iterator[Case]:
    A = np.array([[1.0, 0, 0], [1, 1, 0]])
    yield {"x": np.array([5.0, -6, 1]), "A": A, "h": np.zeros(2), "l1": 1.0, "l2": 1.0}
    yield {"x": np.array([0.5, -1, 1]), "A": A, "h": np.array([2.0, 0]), "l1": 1.0, "l2": 0.0}
    for K, V, l1, l2 in [(3, 5, 1.5, 0.5), (6, 4, 4.0, 2.0), (4, 7, 0.0, 0.0)]:
        A = rng.choice([-2.0, -1, 1, 2], (K, V))
        x, h = rng.uniform(-4, 4, V).round(1), rng.uniform(-1, 1, K).round(1)
        yield {"x": x, "A": A, "h": h, "l1": l1, "l2": l2}


signed_sweep = task(
    cases=_sweep_cases,
    hints=[
        "Write the loss as a function of one entry. For h > 0 it is one parabola, and for h < 0 another.",
        "Find the bottom of each parabola. It counts only if it lies on that parabola's own side of 0.",
        "λ₁ moves the overlap towards 0 but never past it. λ₂ adds to the curvature.",
    ],
    giveaways=["sklearn.linear_model.ElasticNet", "sklearn.linear_model.enet_path"],
    mistakes=[
        "You kept the code non-negative. Here a strongly negative overlap is worth using too.",
        edit("abs(overlap)", "overlap"),
        "You updated every entry from the old code. Each should see the new values before it.",
        edit("h = h.copy()", "h, old = h.copy(), h") + edit("h @ A + h[k]", "old @ A + old[k]"),
        "You assumed atoms of length 1. A longer atom makes a steeper parabola.",
        edit("A[k] @ A[k]", "1"),
        "Your residual has atom k subtracted too. It should be what the other atoms leave.",
        edit(" + h[k] * A[k]", ""),
        "Your ridge is twice too strong. The slope of ½ λ₂ h² is λ₂ h.",
        edit("+ l2", "+ 2 * l2"),
    ],
)


def _holed_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"X": np.array([[2.0, -1, 4], [0, 1, 2]]), "H": np.ones((2, 1)), "A": np.ones((1, 3))}
    for N, V, K in [(3, 4, 2), (6, 5, 3)]:
        X = rng.integers(1, 7, (N, V)).astype(float)
        X[np.arange(N), np.arange(N) % V], X[0, -1] = -1, 0
        yield {"X": X, "H": rng.integers(1, 9, (N, K)) / 4, "A": rng.integers(1, 9, (K, V)) / 4}


update_with_holes = task(
    cases=_holed_cases,
    hints=[
        "The slope in H[d, k] is a sum over the seen entries of row d: (prediction − X) · A[k, w].",
        "Split that sum into the part with the predictions and the part with X. Both are matrix products.",
        "Put 0 in the holes of X, and in the same places of H A. Form H A again before you update A.",
    ],
    giveaways=["sklearn.decomposition.NMF", "sklearn.decomposition.non_negative_factorization"],
    mistakes=[
        "You fitted the holes as zeros. What the model predicts in a hole costs nothing.",
        lambda X, H, A: notebook.update_with_holes(np.maximum(X, 0), H, A),
        "You updated A with the old H, so both corrected the same error.",
        edit("H = H *", "new_H = H *") + edit("return H", "return new_H"),
        "You treated a 0 as a hole. A 0 was seen, and the model pays for missing it.",
        edit("X >= 0", "X > 0"),
        "You fitted the −1s as if they were data. They only mark the holes.",
        edit("X >= 0", "True"),
    ],
)


def _arrival_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield {"s": np.array([4.0, 2.0]), "A": np.eye(2, 3), "new": np.array([[3.0, 0, 0], [0, 0, 3]])}
    for N, V, K, M in [(5, 4, 2, 1), (6, 7, 3, 4), (8, 5, 2, 7)]:
        _, s, Wt = np.linalg.svd(_table(rng, N, V), full_matrices=False)
        yield {"s": s[:K], "A": Wt[:K], "new": _table(rng, M, V)}


grow_index = task(
    cases=_arrival_cases,
    hints=[
        "The singular values and atoms of a table Y depend on it only through YᵀY.",
        "Work out YᵀY for the stacked table. U drops out. Which K rows could replace all the old ones?",
        "Stack those K rows on the new documents, and take the SVD of that small table.",
    ],
    mistakes=[
        "You stacked the bare atoms, so each weighs as little as one short document.",
        edit("s[:, None] * A", "A"),
        "You weighted the atoms by their energies. YᵀY squares the weights again.",
        edit("s[:, None]", "s[:, None] ** 2"),
        "You folded the new rows in first, and lost what the old atoms cannot express.",
        edit("new])", "new @ A.T @ A])"),
        "Those are the eigenvalues of YᵀY. How do they relate to the singular values?",
        edit("values[:K]", "values[:K] ** 2"),
        "Your singular values are right, but you rebuilt the new rows from the old atoms.",
        edit("atoms[:K].T @ atoms[:K]", "A.T @ A"),
    ],
)
