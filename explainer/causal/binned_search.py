"""The thesis's search: breadth first over bins, until the network's table predicts success."""

from collections.abc import Sequence

import numpy as np

from explainer.causal.bins import Indices, binned
from explainer.causal.columns import Floats
from explainer.causal.model import CausalModel, Method

THRESHOLD = 0.9
_WIDEST_LAYER = 100_000


class BinnedSearch:
    def __init__(self, model: CausalModel, changeable: Sequence[int]) -> None:
        self._model = model
        self._changeable = list(changeable)
        self._bins = [model.bins[n] for n in changeable]

    def closest(self, setting: Floats) -> Floats:
        """The nearest setting that reaches the threshold or, if none does, the best one seen."""
        start = binned(self._bins, setting[None, self._changeable])[0]
        layer, last_changed = start[None], np.zeros(1, np.intp)
        best, best_chance = setting, -1.0
        while 0 < len(layer) <= _WIDEST_LAYER and best_chance < THRESHOLD:
            settings = np.tile(setting, (len(layer), 1))
            for place, (column, bins) in enumerate(zip(self._changeable, self._bins, strict=True)):
                moved = layer[:, place] != start[place]
                settings[moved, column] = np.array(bins.middles)[layer[moved, place]]
            chances = self._model.probability(settings, Method.BINNED)
            if chances.max() > best_chance:
                best, best_chance = settings[chances.argmax()], float(chances.max())
            layer, last_changed = self._next_layer(start, layer, last_changed)
        return best

    def _next_layer(
        self, start: Indices, layer: Indices, last_changed: Indices
    ) -> tuple[Indices, Indices]:
        """The nodes one step further from `start`. Columns change in order, so none repeats."""
        parts, places = [layer[:0]], [last_changed[:0]]
        for place, column in enumerate(self._changeable):
            nodes, size = layer[last_changed <= place], len(self._bins[place])
            away = nodes[:, place] - start[place]
            is_category = bool(self._model.columns[column].labels)
            for step in set(range(-size, size)) - {0} if is_category else (-1, 1):
                moved = nodes[away == 0 if is_category else away * step >= 0]
                moved[:, place] += step
                parts.append(moved[(moved[:, place] >= 0) & (moved[:, place] < size)])
                places.append(np.full(len(parts[-1]), place))
        return np.vstack(parts), np.concatenate(places)
