"""A smooth model of one outcome: a trial succeeds if it passes each of several soft gates.

Most tasks need several things to be right at once, so this learns their edges from few trials.
A gate is a logistic function of the inputs and, for curved edges, of a shared hidden layer.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explainer.causal.columns import Floats

Singles = NDArray[np.float32]
Matrices = tuple[tuple[tuple[float, ...], ...], ...]
"""One for each member of an ensemble."""

_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Gates:
    """An ensemble. Each member was fitted without one fold of the trials."""

    hidden: Matrices
    """From the features, and a last row for the bias, to the tanh units."""
    gates: Matrices
    """From the features, the bias and the tanh units to the gates."""
    flukes: tuple[tuple[float, float], ...]
    """The chance of a recorded success where the gates are shut, and of a failure where open."""

    @cached_property
    def _arrays(self) -> tuple[Singles, ...]:
        return tuple(np.array(part, np.float32) for part in (self.hidden, self.gates, self.flukes))

    @cached_property
    def members(self) -> tuple["Gates", ...]:
        parts = zip(self.hidden, self.gates, self.flukes, strict=True)
        return tuple(Gates((hidden,), (gates,), (flukes,)) for hidden, gates, flukes in parts)

    def openness(self, features: Floats) -> Floats:
        """By member and row, the chance of success but for flukes."""
        hidden, gates, _ = self._arrays
        starts = range(0, len(features) or 1, _ROWS_AT_ONCE)
        blocks = (with_bias(features[start : start + _ROWS_AT_ONCE]) for start in starts)
        return np.hstack([forward(hidden, gates, b)[1].prod(axis=1, dtype=float) for b in blocks])

    def probability(self, features: Floats) -> Floats:
        """The chance of a recorded success, by member and row."""
        lucky, unlucky = self._arrays[2].T[..., None].astype(float)
        return lucky + (1 - lucky - unlucky) * self.openness(features)


def with_bias(features: Floats) -> Singles:
    """Append a bias and transpose, since NumPy is quickest along the last axis."""
    return np.vstack([features.T, np.ones(len(features))]).astype(np.float32, order="C")


def forward(hidden: Singles, gates: Singles, inputs: Singles) -> tuple[Singles, Singles]:
    """The hidden units, and how far each gate is open; both by member, unit and trial."""
    units = np.tanh(hidden.swapaxes(1, 2) @ inputs)
    direct, through = np.split(gates.swapaxes(1, 2), [len(inputs)], axis=2)
    logits = direct @ inputs + through @ units if units.size else direct @ inputs
    return units, 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
