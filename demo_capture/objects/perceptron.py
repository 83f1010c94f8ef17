"""The small models that scikit-learn fits in `make judges`. Arrays outlast its versions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from world_model.motion import Floats

FITTED = Path(__file__).parent / "fitted"


@dataclass(frozen=True)
class Perceptron:
    layers: Sequence[Floats]
    """Each has a row for each input, and last one for the bias."""
    temperature: float = 1.0
    """Over 1 makes it less sure."""

    def chances(self, features: Floats) -> Floats:
        for layer in self.layers:
            logits = features @ layer[:-1] + layer[-1]
            features = np.maximum(logits, 0)
        odds = np.exp((logits - logits.max(axis=-1, keepdims=True)) / self.temperature)
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))

    def save(self, name: str) -> None:
        np.savez(FITTED / name, self.temperature, *(a.astype(np.float32) for a in self.layers))


@cache
def shipped(name: str) -> Perceptron:
    with np.load(FITTED / f"{name}.npz") as arrays:
        temperature, *layers = arrays.values()
    return Perceptron(layers, float(temperature))
