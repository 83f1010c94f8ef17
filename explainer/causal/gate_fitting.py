"""Fit all members of an ensemble of gates at once, by Adam on the penalised likelihood."""

import math
from dataclasses import dataclass

import numpy as np

from explainer.causal.columns import Floats
from explainer.causal.gates import Gates, Matrices, Singles, forward, with_bias

_BATCH = 256
_RATE = 0.15
_FLUKE_PRIOR = (0.3, 60.0)
"""Pseudo-counts for the label noise: so many flukes in so many trials."""


@dataclass(frozen=True)
class Shape:
    hidden_units: int
    penalty: float
    """The L1 penalty in nats for each unit of weight, which makes the gates sparse."""
    gates: int = 16
    steps: int = 700


def fit_gates(features: Floats, successes: Floats, weights: Floats, shape: Shape) -> Gates:
    """`weights` says, by member and row, how much the row counts. A success may be a fraction."""
    random, inputs = np.random.default_rng(0), with_bias(features)
    members, width = len(weights), len(inputs)
    hidden = random.normal(0, 1.5 / math.sqrt(width), (members, width, shape.hidden_units))
    gates = random.normal(0, 1, (members, width + shape.hidden_units, shape.gates))
    gates[:, width:] *= 0.2
    gates[:, width - 1] = 4
    parts = [part.astype(np.float32) for part in (hidden, gates, np.full((members, 2), -4))]
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    share = max(len(features) / _BATCH, 1)
    targets, counts = successes.astype(np.float32), (weights * share).astype(np.float32)
    for step in range(1, shape.steps + 1):
        rows = random.integers(len(features), size=_BATCH) if share > 1 else slice(None)
        slopes = _slopes(parts, inputs[:, rows], targets[rows], counts[:, rows], shape.penalty)
        rate = _RATE * min(step / 20, 1, 2.5 * (1 - step / shape.steps))
        for part, slope, mean, square in zip(parts, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += max(0.02, 1 / step) * (slope * slope - square)
            part -= rate * mean / (np.sqrt(square) + 1e-6)
    flukes = tuple(map(tuple, _flukes(parts[2]).astype(float).round(6).tolist()))
    return Gates(stored(parts[0]), stored(parts[1]), flukes)


def _slopes(
    parts: list[Singles], inputs: Singles, targets: Singles, counts: Singles, penalty: float
) -> tuple[Singles, ...]:
    """The gradients of the negative log posterior."""
    hidden, gates, flukes, width = parts[0], parts[1], _flukes(parts[2]), len(inputs)
    units, opened = forward(hidden, gates, inputs)
    openness, (lucky, unlucky) = opened.prod(axis=1), flukes.T[..., None]
    chance = lucky + (1 - lucky - unlucky) * openness
    by_chance = counts * (chance - targets) / (chance * (1 - chance) + 1e-7)
    by_logit = (by_chance * (1 - lucky - unlucky) * openness)[:, None] * (1 - opened)
    by_unit = (gates[:, width:] @ by_logit) * (1 - units * units)
    across = by_logit.swapaxes(1, 2)
    by_gates = np.concatenate([inputs @ across, units @ across], axis=1)
    by_hidden = inputs @ by_unit.swapaxes(1, 2)
    shrinking = penalty * gates / (np.abs(gates) + 0.1)
    shrinking[:, width - 1] *= 0.1
    by_flukes = np.stack([by_chance * (1 - openness), -by_chance * openness], axis=2).sum(axis=1)
    seen, among = _FLUKE_PRIOR
    return (
        by_hidden + 2 * penalty * hidden,
        by_gates + shrinking,
        ((by_flukes + among) * flukes - seen) * (1 - 2 * flukes),
    )


def _flukes(logits: Singles) -> Singles:
    return 0.5 / (1 + np.exp(-logits))


def stored(matrices: Singles) -> Matrices:
    return tuple(tuple(map(tuple, matrix)) for matrix in matrices.astype(float).round(3).tolist())
