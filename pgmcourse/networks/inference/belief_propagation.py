"""Loopy belief propagation (lecture 09): the messages that are exact on a tree, repeated on any graph.

    m_{φ→i}(x_i) = Σ φ(x) Π_{j ≠ i} m_{j→φ}(x_j)        m_{i→φ}(x_i) = Π_{ψ ≠ φ} m_{ψ→i}(x_i)

Messages are kept as logarithms. A batch is all the factors of one shape, which are worked on together.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import entr

from ..._validation import Floats, as_probabilities
from ..errors import impossible
from ..factor import Evidence
from ..network import Network
from ._batches import Batch, BatchedNetwork, add_by_variable, expected, softmax
from .approximation import Approximation, Beliefs, settle

Messages = list[list[Floats]]  # logarithms, for each batch and each of its axes, of shape (K, F)

# Around a loop of zeros, a log-message can double at every turn. It is held here, long after exp gives 0.
_SMALLEST = -1e6
# Subtracted in place of −inf, so that −inf stays −inf and does not become NaN.
_FINITE = -1e300
_SWINGING = 0.05
_WARM_DAMPING, _WARM_ROUNDS, _WARM_TOL = 0.2, 10, 1e-6


def from_factor(batch: Batch, incoming: list[Floats], axis: int) -> Floats:
    """m_{φ→i}(x_i) = Σ φ(x) Π_{j ≠ i} m_{j→φ}(x_j), summed over the other variables, scaled to peak at 1."""
    others = batch.others(axis)
    log_product = batch.log_tables + sum(batch.along(other, incoming[other]) for other in others)
    peak = np.maximum(log_product.max(others, keepdims=True), _FINITE)
    with np.errstate(divide="ignore"):
        message = np.log(np.exp(log_product - peak).sum(others)) + peak.squeeze(others)
    message -= np.maximum(message.max(axis=0), _FINITE)
    return np.where(message == -np.inf, message, np.maximum(message, _SMALLEST))


def from_variables(model: BatchedNetwork, sent: Messages) -> tuple[Floats, Messages]:
    """Each belief is the product of what its variable heard. A reply leaves out what that factor said.

    A state that the factor ruled out stays so in the reply, which avoids 0 / 0 and changes no belief.
    """
    totals = model.log_own.copy()
    for batch, messages in zip(model.batches, sent, strict=True):
        for variables, message in zip(batch.scopes, messages, strict=True):
            add_by_variable(totals, variables, message)
    if (totals.max(axis=0) == -np.inf).any():
        raise impossible(model.evidence)
    replies = [
        [
            totals[: len(message)].take(variables, axis=1) - np.maximum(message, _FINITE)
            for variables, message in zip(batch.scopes, messages, strict=True)
        ]
        for batch, messages in zip(model.batches, sent, strict=True)
    ]
    return softmax(totals), replies


def rounds(model: BatchedNetwork, sent: Messages, damping: float) -> Iterator[tuple[Floats, Messages, float]]:
    """Update `sent` in place. After each round: the beliefs, the replies, and the largest change."""
    beliefs, replies = from_variables(model, sent)
    while True:
        change, before = 0.0, beliefs
        for batch, incoming, old in zip(model.batches, replies, sent, strict=True):
            for axis in range(len(old)):
                new = from_factor(batch, incoming, axis)
                # Measured before damping, which would make any run look settled.
                change = max(change, np.abs(np.exp(new) - np.exp(old[axis])).max())
                old[axis] = damping * old[axis] + (1 - damping) * new if damping else new
        beliefs, replies = from_variables(model, sent)
        change = max(change, np.abs(beliefs - before).max() / (1 - damping))
        yield beliefs, replies, float(change)


def belief_propagation(
    network: Network,
    evidence: Evidence | None = None,
    *,
    damping: float = 0.0,
    max_iter: int = 200,
    tol: float = 1e-6,
) -> Approximation:
    """Pass sum-product messages between all factors and variables at once, until they stop changing.

    The result is exact if the factor graph has no loop. Otherwise it is an estimate, whose `marginals()`
    are refused if the messages still swing. `damping`, from 0 to below 1, is the share of each old
    log-message that is kept. The `objective` is the Bethe estimate of log Z, which is no bound.

    >>> from pgmcourse.networks import Factor, MarkovNetwork
    >>> net = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[4, 1], [1, 2]])])
    >>> result = belief_propagation(net)
    >>> result.converged_, result.marginals()["a"].round(3).tolist()
    (True, [0.625, 0.375])
    """
    steps = belief_propagation_steps(network, evidence, damping=damping)
    result = settle(steps, max_iter, tol, "belief propagation")
    if result.converged_ or result.change <= _SWINGING:
        return result
    objection = (
        f"belief propagation did not settle: its last round moved a probability by {result.change:.2f}. "
        "Try damping=0.5 or a larger max_iter. The last beliefs are still in array"
    )
    return replace(result, _objection=objection)


def belief_propagation_steps(
    network: Network, evidence: Evidence | None = None, *, damping: float = 0.0
) -> Iterator[Beliefs]:
    """The beliefs of `belief_propagation` after each round of messages, without end.

    >>> from pgmcourse.networks import Factor, MarkovNetwork
    >>> pair = MarkovNetwork([Factor({"a": [0, 1], "b": [0, 1]}, [[1, 1], [3, 3]])])
    >>> next(belief_propagation_steps(pair)).array.round(2).tolist()
    [[0.25, 0.75], [0.5, 0.5]]
    """
    if as_probabilities(damping, "damping", ndim=0) == 1:
        raise ValueError("damping must be below 1, or no message could change")
    model = BatchedNetwork(network, evidence)
    for beliefs, replies, change in rounds(model, _no_messages(model), damping):
        yield Beliefs(beliefs.T.copy(), _bethe(model, beliefs, replies), change, model)


class WarmPropagation:
    """Belief propagation on a network whose potentials keep changing. Each run goes on from the last."""

    def __init__(self) -> None:
        self._sent: Messages = []

    def run(self, network: Network) -> tuple[float, list[Floats]]:
        """The Bethe estimate of log Z, and each factor's belief about its variables."""
        model = BatchedNetwork(network, None)
        self._sent = self._sent or _no_messages(model)
        for done, state in enumerate(rounds(model, self._sent, _WARM_DAMPING), start=1):
            beliefs, replies, change = state
            if change < _WARM_TOL or done == _WARM_ROUNDS:
                break
        by_scope: dict[tuple[int, ...], Floats] = {(): np.ones(1)}
        by_scope.update(((i,), beliefs[:size, i]) for i, size in enumerate(model.sizes))
        for batch, incoming in zip(model.batches, replies, strict=True):
            joints = np.moveaxis(_factor_beliefs(model, batch, incoming), -1, 0)
            by_scope.update(zip(map(tuple, batch.scopes.T.tolist()), joints, strict=True))
        scopes = (
            tuple(model.number[v] for v in f.variables if v not in model.observed) for f in network.factors
        )
        return _bethe(model, beliefs, replies), [by_scope[scope] for scope in scopes]


def _no_messages(model: BatchedNetwork) -> Messages:
    return [[np.zeros((size, b.scopes.shape[1])) for size in b.log_tables.shape[:-1]] for b in model.batches]


def _factor_beliefs(model: BatchedNetwork, batch: Batch, incoming: list[Floats]) -> Floats:
    axes = tuple(range(len(incoming)))
    log_joint = batch.log_tables + sum(batch.along(axis, incoming[axis]) for axis in axes)
    if (log_joint.max(axes) == -np.inf).any():
        raise impossible(model.evidence)
    return softmax(log_joint, axes)


def _bethe(model: BatchedNetwork, beliefs: Floats, replies: Messages) -> float:
    """Σ E[log φ] + Σ H(factor's belief) − Σ (number of its factors − 1) H(variable's belief)."""
    entropies = entr(beliefs).sum(axis=0)
    total = model.log_constant + expected(beliefs, model.log_own) + entropies.sum()
    for batch, incoming in zip(model.batches, replies, strict=True):
        joint = _factor_beliefs(model, batch, incoming)
        total += expected(joint, batch.log_tables) + entr(joint).sum() - entropies[batch.scopes].sum()
    return float(total)
