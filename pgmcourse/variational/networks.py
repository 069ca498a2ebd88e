"""A VAE's two networks (lecture 30): the encoder gives q(z | x), and the decoder p(x | z)."""

from typing import Any, NamedTuple

import autograd.numpy as anp
import numpy as np
from numpy.typing import NDArray

from .._validation import Floats

Layers = list[tuple[Floats, Floats]]
Mask = NDArray[np.bool_]

FLOOR = 1e-6  # the least share of a column's variance that is noise; at 0 the likelihood may be infinite


class Weights(NamedTuple):
    """Each network's layers (W, b), and the log of each Gaussian column's variance above the floor."""

    encoder: Layers
    decoder: Layers
    noise: Floats


def network(layers: Layers, h: Floats) -> Any:
    """Linear maps, with tanh between them."""
    for W, b in layers[:-1]:
        h = anp.tanh(anp.dot(h, W) + b)
    W, b = layers[-1]
    return anp.dot(h, W) + b


def encode(weights: Weights, X: Floats) -> tuple[Any, Any]:
    """μ and log σ of q(z | x)."""
    outputs = network(weights.encoder, X)
    K = outputs.shape[1] // 2
    return outputs[:, :K], anp.clip(outputs[:, K:], -20, 20)  # an outlier must not overflow σ


def log_likelihood(weights: Weights, X: Floats, z: Floats, binary: Mask) -> Any:
    """log p(x | z). The decoder gives the log odds of each `binary` column, and the mean of each other."""
    a, total = network(weights.decoder, z), 0.0
    if binary.any():
        total += anp.dot(X * a - anp.logaddexp(0, a), 1.0 * binary)
    if not binary.all():
        psi = FLOOR + anp.exp(weights.noise)
        total -= anp.dot((X - a) ** 2 / psi + anp.log(2 * np.pi * psi), 0.5 * ~binary)
    return total
