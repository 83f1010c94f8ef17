"""Random made-up tasks whose true chance of success is known, for judging intervals."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explainer.causal.columns import Floats

_KINDS = ("slope", "edges", "window", "product", "corner")
_SHARPNESSES = (2.0, 4.0, 10.0, 300.0)
_COLUMNS = "abcde"


@dataclass(frozen=True)
class ChancyTask:
    """Of five columns, one to four matter. Edges run from gentle to sharp."""

    seed: int

    @property
    def kind(self) -> str:
        return _KINDS[self.seed % len(_KINDS)]

    @property
    def sharpness(self) -> float:
        return float(np.random.default_rng([self.seed, 1]).choice(_SHARPNESSES))

    def chances(self, settings: Floats) -> Floats:
        random = np.random.default_rng(self.seed)
        a, b, c, d = settings.T[random.permutation(len(_COLUMNS))[:4]]
        u, v, w = random.uniform(-0.5, 0.5, 3)
        margins = {
            "slope": [a + 2 * u * b + 2 * v * c * (w > 0) + w],
            "edges": [a + 0.5 + u / 2, 0.5 + v / 2 - b, c + w * d + 0.7],
            "window": [0.55 - np.hypot(a - u, (b - v) * (w > 0) / 2)],
            "product": [2 * a * b + u / 2 + 0.2, c + 0.7],
            "corner": [np.maximum(a - u, b - v), c + 0.6 + w / 2],
        }[self.kind]
        opened = np.prod([0.5 + np.tanh(self.sharpness * m / 2) / 2 for m in margins], axis=0)
        flukes = random.choice([0, 0.01, 0.04])
        return np.asarray(flukes + (1 - 2 * flukes) * opened)

    def table(self, count: int, seed: int) -> tuple[list[dict[str, Any]], Floats]:
        """Trials with the outcome `ok`, and each one's true chance."""
        random = np.random.default_rng([self.seed, seed, count])
        settings = random.uniform(-1, 1, (count, len(_COLUMNS))).round(3)
        chances = self.chances(settings)
        rows = zip(settings.tolist(), (random.random(count) < chances).tolist(), strict=True)
        return [dict(zip(_COLUMNS, row, strict=True), ok=int(ok)) for row, ok in rows], chances
