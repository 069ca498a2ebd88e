"""Dictionary learning (lecture 16): minimise ½ ‖X − H A‖² + λ Σ H_dk, one atom a_k at a time.

    codes    H_dk = max(0, e_d · a_k − λ) / ‖a_k‖²
    atoms    a_k = max(0, Σ_d H_dk e_d / Σ_d H_dk²), shortened to length 1 if it is longer

where e_d is what the other atoms leave of document d. In the code λ is `l1`, and e_d is never formed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import clone

from .._validation import Floats, as_counts
from ..fitting import fit
from .model import TopicModel

_CODING_TOL, _CODING_SWEEPS = 1e-9, 1000


@dataclass(frozen=True, eq=False)
class Dictionary:
    """`atoms` (K, V) and `codes` (N, K) after one iteration. `objective` is minus the loss.

    >>> state = next(DictionaryLearning(2, random_state=0).steps(np.eye(3, 4)))
    >>> state.atoms.shape, state.codes.shape
    ((2, 4), (3, 2))
    """

    atoms: Floats = field(repr=False)
    codes: Floats = field(repr=False)
    objective: float


def dictionary_states(X: csr_array, A: Floats, l1: float) -> Iterator[Dictionary]:
    """From the atoms A and no codes: the state after each update of the codes and then the atoms."""
    H, squares = np.zeros((X.shape[0], len(A))), X.data @ X.data
    while True:
        H = update_codes(H, X @ A.T, A @ A.T, l1)
        overlaps, gram = (X.T @ H).T, H.T @ H
        A = update_atoms(A, overlaps, gram)
        error = squares - 2 * np.sum(overlaps * A) + np.sum(gram * (A @ A.T))  # ‖X − H A‖², multiplied out
        yield Dictionary(A, H, float(-error / 2 - l1 * H.sum()))


def update_codes(H: Floats, overlaps: Floats, gram: Floats, l1: float) -> Floats:
    """The best codes of each atom in turn, with the others held. `overlaps` is X Aᵀ and `gram` is A Aᵀ."""
    H = H.copy(order="F")
    for k in np.flatnonzero(gram.diagonal()):
        H[:, k] = np.maximum(0, H[:, k] + (overlaps[:, k] - H @ gram[k] - l1) / gram[k, k])
    return H


def update_atoms(A: Floats, overlaps: Floats, gram: Floats) -> Floats:
    """The best of each atom in turn, with the others held. `overlaps` is Hᵀ X and `gram` is Hᵀ H."""
    A = A.copy()
    for k in np.flatnonzero(gram.diagonal()):  # an atom that no document uses stays as it is
        atom = np.maximum(0, A[k] + (overlaps[k] - gram[k] @ A) / gram[k, k])
        A[k] = atom / max(1.0, float(np.linalg.norm(atom)))
    return A


class DictionaryLearning(TopicModel):
    """Minimises ½ ‖X − H A‖² + l1 Σ H over codes H ≥ 0, and atoms A ≥ 0 of length at most 1.

    `components_` is A. X is usually tf-idf, for which the default `l1` is meant: a larger one leaves fewer
    atoms in each document. Every step is exact in one row of A or column of H, so the loss never rises.

    >>> model = DictionaryLearning(2, l1=1, random_state=0).fit([[3, 4, 0], [0, 0, 2]] * 2)
    >>> sorted(model.transform([[6, 8, 0]])[0].round(2).tolist())
    [0.0, 9.0]
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        l1: float = 0.02,
        max_iter: int = 200,
        tol: float = 1e-6,
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        self.n_components, self.l1 = n_components, l1
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Improve the codes and the atoms in turn."""
        weights = self._counts(X, reset=True)
        tiny = 1e-6 * float(weights.data @ weights.data)  # for the loss, which has the unit of X squared
        run = fit(
            self._states(weights),
            max_iter=self.max_iter,
            tol=self.tol,
            name="dictionary learning",
            scale=lambda objective: max(-objective, tiny),
        )
        if not run.state.codes.any():
            raise ValueError(f"l1={self.l1} is so large that every code is 0")
        self.components_ = run.state.atoms
        self._record(run)
        return self

    def steps(self, X: Any) -> Iterator[Dictionary]:
        """The run of `fit`, without end: the state after each iteration."""
        return self._states(clone(self)._counts(X, reset=True))

    def transform(self, X: Any) -> Floats:
        """The best codes for any documents. Change `l1` with `set_params` to recode without refitting."""
        overlaps, gram = self._counts(X) @ self.components_.T, self.components_ @ self.components_.T
        H, l1 = np.zeros(overlaps.shape), float(as_counts(self.l1, "l1", ndim=0))
        for _ in range(_CODING_SWEEPS):
            H, before = update_codes(H, overlaps, gram, l1), H
            if np.abs(H - before).max() <= _CODING_TOL * H.max():
                break
        return H

    def _states(self, X: csr_array) -> Iterator[Dictionary]:
        A = _starting_atoms(X, self.n_components, np.random.default_rng(self.random_state))
        return dictionary_states(X, A, float(as_counts(self.l1, "l1", ndim=0)))


def _starting_atoms(X: csr_array, K: int, rng: np.random.Generator) -> Floats:
    """Documents as atoms. The more of one the earlier atoms miss, the likelier it is to be drawn."""
    squares = (X**2).sum(axis=1)
    atoms, missed = [], squares
    for _ in range(K):
        chances = missed + 1e-9 * squares
        row = X[[rng.choice(len(chances), p=chances / chances.sum())]].toarray()[0]
        atoms.append(row / np.linalg.norm(row))
        missed = np.clip(squares - (X @ atoms[-1]) ** 2, 0, missed)
    return np.array(atoms)
