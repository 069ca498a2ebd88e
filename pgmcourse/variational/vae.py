"""The variational autoencoder (lecture 30): factor analysis with a neural network from z to x.

z ~ N(0, I),    p(x | z) has the parameters decoder(z),    q(z | x) = N(μ, σ²) with (μ, log σ) = encoder(x)
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise
from typing import Any, NamedTuple, Self

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.misc import flatten
from numpy.typing import ArrayLike
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .._validation import (
    Floats,
    as_counts,
    as_integer,
    as_numbers,
    as_positive,
    as_probabilities,
    as_whole_rows,
    labels_of,
    unknown,
)
from ..fitting import fit
from ..fitting.loop import progress_bar
from ..fitting.threads import one_thread
from ._columns import columns_of, require_known_values
from .networks import FLOOR, Mask, Weights, encode, log_likelihood, network
from .scoring import log_marginal

_STEPS = 50  # in a round
_PATIENCE = 3  # rounds without a gain before the step shrinks; after three times as many, the fit ends
_JUDGED = 2000  # draws of z by which a round is judged, and so the most rows that are held out
_FROM_PRIOR = 20  # draws for each of a row's own. They are cheap, since one decoding serves many rows
_ROWS, _DERIVATIVES = 250, 5_000_000  # the most that scoring holds at a time
_MOST_WEIGHTS = 10_000_000
_WARM_UP = 100  # steps over which the KL term comes in


def elbo(weights: Weights, X: Floats, epsilon: Floats, binary: Mask, beta: float = 1.0) -> Any:
    """The mean bound of some rows, with one draw of z for each, as a smooth function of the weights."""
    mu, log_sigma = encode(weights, X)
    z = mu + anp.exp(log_sigma) * epsilon
    reconstruction = log_likelihood(weights, X, z, binary)
    return anp.mean(reconstruction - beta * anp.sum(kl_from_prior(mu, log_sigma), axis=-1))


def kl_from_prior(mu: Floats, log_sigma: Floats) -> Any:
    """KL(N(μ, σ²) ‖ N(0, 1)), entry by entry."""
    return (mu**2 + anp.exp(2 * log_sigma) - 1) / 2 - log_sigma


class Round(NamedTuple):
    """The best weights so far, their bound, and how far it rose over the last rounds."""

    w: Floats
    objective: float
    change: float


def adam(
    slope: Callable[[Floats, int], Floats], judge: Callable[[Floats], float], w: Floats, step_size: float
) -> Iterator[Round]:
    """Adam on a noisy `slope(w, step)`. A round offers the mean of its steps' weights, which jitters less."""
    mean, square, total = np.zeros((3, len(w)))
    best, bounds = w, [judge(w)]
    for t in count(1):
        g = slope(w, t)
        mean, square = 0.9 * mean + 0.1 * g, 0.99 * square + 0.01 * g**2
        w = w + step_size * mean / (1 - 0.9**t) / (np.sqrt(square / (1 - 0.99**t)) + 1e-8)
        total = total + w
        if t % _STEPS == 0:
            offered, total = total / _STEPS, np.zeros(len(w))
            if (bound := judge(offered)) > bounds[-1]:
                best = offered
            bounds.append(max(bound, bounds[-1]))
            if t % (_PATIENCE * _STEPS) == 0 and bounds[-1] == bounds[-1 - _PATIENCE] and t > 2 * _WARM_UP:
                step_size /= 2
            earlier = bounds[-1 - 3 * _PATIENCE] if len(bounds) > 3 * _PATIENCE else -np.inf
            yield Round(best, bounds[-1], bounds[-1] - earlier)


def random_layers(sizes: Sequence[int], rng: np.random.Generator) -> list[Floats]:
    """W, b, W, b, ... with Var[W] = 1 / inputs, so that no tanh starts out flat. The outputs start near 0."""
    arrays = []
    for m, n in pairwise(sizes):
        arrays += [rng.normal(size=(m, n)) / np.sqrt(m), np.zeros(n)]
    arrays[-2] /= 10
    return arrays


def as_weights(arrays: Sequence[Floats]) -> Weights:
    """From the encoder's W, b, W, b, ..., then the decoder's, then the noise. Autograd is slow on nests."""
    *rest, noise = arrays
    layers = list(zip(rest[::2], rest[1::2], strict=True))
    return Weights(layers[: len(layers) // 2], layers[len(layers) // 2 :], noise)


class VAE(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A variational autoencoder with `n_components` hidden variables and tanh layers of the `hidden` sizes.

    Given z, a column with two values is a coin, and any other is Gaussian with a variance that is learned.
    With `likelihood="gaussian"` all are Gaussian, and with `hidden=()` that is factor analysis. `beta`
    weights the KL term. A share `validation_fraction` of the rows is kept from the gradients.
    The fit keeps the weights with the best bound on those, and ends when nine rounds of 50 steps gain at most
    `tol` nats a row. `kl_` (K,) is the mean KL of each hidden variable: one near 0 is unused.

    >>> rng = np.random.default_rng(0)
    >>> t = rng.normal(size=1000)
    >>> X = np.column_stack([t, t**2]) + rng.normal(0, 0.2, (1000, 2))
    >>> model = VAE(max_iter=10, random_state=0).fit(X)
    >>> model.transform(X).shape, model.sample(5).shape
    ((1000, 2), (5, 2))
    >>> from pgmcourse.gaussian import FactorAnalysis  # which cannot bend to follow the parabola
    >>> model.score(X[:200]) > FactorAnalysis().fit(X).score(X[:200]) + 0.5
    True
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        hidden: Sequence[int] = (64,),
        likelihood: str = "auto",
        beta: float = 1.0,
        step_size: float = 0.01,
        batch_size: int = 128,
        validation_fraction: float = 0.1,
        max_iter: int = 500,
        tol: float = 0.01,
        n_draws: int = 500,
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        self.n_components, self.hidden, self.likelihood, self.beta = n_components, hidden, likelihood, beta
        self.step_size, self.batch_size, self.validation_fraction = step_size, batch_size, validation_fraction
        self.max_iter, self.tol, self.n_draws, self.random_state = max_iter, tol, n_draws, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from rows without holes."""
        if self.likelihood not in (known := ("auto", "gaussian")):
            raise unknown("likelihood", self.likelihood, known)
        K, beta = as_integer(self.n_components, "n_components", 1), float(as_counts(self.beta, "beta", 0))
        step_size = float(as_positive(self.step_size, "step_size", ndim=0))
        batch_size = as_integer(self.batch_size, "batch_size", minimum=1)
        names, X = labels_of(X), as_whole_rows(self, X, ensure_min_samples=3)
        self._names = list(range(X.shape[1]) if names is None else names)
        self._columns, self._ends = columns_of(X, self._names, find_coins=self.likelihood == "auto")
        X, rng = self._columns.reduce(X), np.random.default_rng(self.random_state)
        start, (rows, judged) = self._start(X, K, rng), self._split(X, rng)
        binary, fixed_epsilon = self._columns.binary, rng.normal(size=(len(judged), K))
        w, unflatten = flatten(start)
        gradient = grad(lambda arrays, *rest: elbo(as_weights(arrays), *rest))
        # Each entry of a W has the prior N(0, 1), which matters only when the rows are few.
        decay = flatten([np.full(each.shape, (each.ndim == 2) / len(rows)) for each in start])[0]

        def slope(w: Floats, t: int) -> Floats:
            batch, epsilon = rows[rng.integers(len(rows), size=batch_size)], rng.normal(size=(batch_size, K))
            # The KL term comes in slowly. Otherwise q may settle on the prior before the decoder can use z.
            parts = gradient(unflatten(w), batch, epsilon, binary, beta * min(1, t / _WARM_UP))
            return np.concatenate(parts, axis=None) - decay * w

        def judge(w: Floats) -> float:
            return float(elbo(as_weights(unflatten(w)), judged, fixed_epsilon, binary, beta))

        run = fit(adam(slope, judge, w, step_size), max_iter=self.max_iter, tol=self.tol, name="VAE")
        self.weights_, self.binary_, self.converged_ = (
            as_weights(unflatten(run.state.w)),
            binary,
            run.converged_,
        )
        self._beta = beta
        self.history_ = [value - self._columns.log_unit() for value in run.history_]
        self.kl_ = kl_from_prior(*encode(self.weights_, judged)).mean(axis=0)
        self.noise_variance_ = ~self.binary_ * (FLOOR + np.exp(self.weights_.noise)) * self._columns.unit**2
        self.n_iter_, self._n_features_out, self._seed = len(self.history_), K, int(rng.integers(2**32))
        return self

    def encode(self, X: Any) -> tuple[Floats, Floats]:
        """The means and the standard deviations of q(z | x), each of shape (N, K)."""
        X = self._checked(X)
        mu, log_sigma = encode(self.weights_, self._columns.reduce(X))
        return mu, np.exp(log_sigma)

    def transform(self, X: Any) -> Floats:
        """The mean of q(z | x) for each row, of shape (N, K)."""
        return self.encode(X)[0]

    def inverse_transform(self, codes: ArrayLike) -> Floats:
        """E[x | z] for each row z of `codes`. For a column of zeros and ones, that is a probability."""
        check_is_fitted(self, "weights_")
        if (z := as_numbers(codes, "codes", ndim=2)).shape[1] != len(self.kl_):
            raise ValueError(f"codes has {z.shape[1]} columns, but the model has {len(self.kl_)} components")
        a = network(self.weights_.decoder, z)
        return self._columns.restore(np.where(self.binary_, expit(a), a))

    def sample(self, size: int, random_state: int | np.random.Generator | None = None) -> Floats:
        """`size` new rows: z from the prior, and then x given z, with its noise."""
        check_is_fitted(self, "weights_")
        rng = np.random.default_rng(random_state)
        a = network(self.weights_.decoder, rng.normal(size=(as_integer(size, "size"), len(self.kl_))))
        coins = np.where(rng.random(a.shape) < expit(a), self._ends[1], self._ends[0])
        gaussians = rng.normal(self._columns.restore(a), np.sqrt(self.noise_variance_))
        return np.where(self.binary_, coins, gaussians)

    def score_samples(self, X: Any) -> Floats:
        """log p(x) for each row, from `n_draws` draws near its posterior and more from the prior."""
        X, M = self._checked(X), as_integer(self.n_draws, "n_draws", minimum=1)
        require_known_values(X, self.binary_, self._ends, self._names)
        # All rows share their ε, so that a row's score does not depend on its place in the table.
        draws = np.random.default_rng(self._seed).normal(size=((1 + _FROM_PRIOR) * M, len(self.kl_)))
        rows = min(_ROWS, 1 + _DERIVATIVES // (len(self.kl_) * max(len(b) for _, b in self.weights_.decoder)))
        blocks = np.split(self._columns.reduce(X), range(rows, len(X), rows))
        with one_thread(), progress_bar("VAE, scoring", iterable=blocks) as progress:
            totals = [
                log_marginal(self.weights_, x, draws[:M], draws[M:], self.binary_, self._beta)
                for x in progress
            ]
        return np.concatenate(totals) - self._columns.log_unit()

    def score(self, X: Any, y: Any = None) -> float:
        """The mean of `score_samples`."""
        return float(self.score_samples(X).mean())

    def _checked(self, X: Any) -> Floats:
        check_is_fitted(self, "weights_")
        return as_whole_rows(self, X, reset=False)

    def _start(self, X: Floats, K: int, rng: np.random.Generator) -> list[Floats]:
        """Nearly the model of independent columns."""
        if np.ndim(self.hidden) != 1:
            raise ValueError(f"hidden must list the layers' sizes, such as (64,), but got {self.hidden!r}")
        hidden, D = [as_integer(size, "a size in hidden", minimum=1) for size in self.hidden], X.shape[1]
        sizes = [D, *hidden, 2 * K], [K, *hidden[::-1], D]
        if (size := sum(m * n for each in sizes for m, n in pairwise(each))) > _MOST_WEIGHTS:
            raise ValueError(f"the networks would have {size:,} weights, and the limit is {_MOST_WEIGHTS:,}")
        arrays, binary = [a for each in sizes for a in random_layers(each, rng)], self._columns.binary
        arrays[-1][binary] = logit((X[:, binary].sum(axis=0) + 0.5) / (len(X) + 1))
        return [*arrays, np.zeros(D)]

    def _split(self, X: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """The rows to learn from, and those to judge by, repeated if they are few."""
        share = float(as_probabilities(self.validation_fraction, "validation_fraction", ndim=0))
        X, held = rng.permutation(X), min(int(np.ceil(share * len(X))), _JUDGED)
        if share == 1 or held == len(X):
            raise ValueError(f"validation_fraction={share:g} leaves no row to learn from")
        judged = X[: held or _JUDGED]
        return X[held:], judged.repeat(min(_JUDGED // len(judged), 10), axis=0)
