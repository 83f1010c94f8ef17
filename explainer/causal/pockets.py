"""Subgroup discovery: find a small region in which a model errs more often than by chance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from explainer.causal.columns import Floats
from explainer.causal.evidence import Evidence, Fit

_SHARES = np.array([0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5])
_MOST_SIDES, _BEAM = 4, 12
_SURPRISE_NATS = 12.0


def pocket_columns(evidence: Evidence, fit: Fit, candidates: Sequence[int]) -> list[int]:
    """Those that bound the most surprising box, by beam search; none if it is not surprising.

    It is only a hint, for the test of causes to confirm.
    """
    settings, successes = evidence.settings[evidence.judged], evidence.successes[evidence.judged]
    sides = [(n, side) for n in candidates for side in _sides(evidence, n, settings[:, n])]
    if not sides:
        return []
    masks = np.array([side for _, side in sides], dtype=np.float32)
    chances = np.clip(fit.chances, 0.01, 0.99)
    best_nats, best = _SURPRISE_NATS, tuple[int, ...]()
    for seen, expected in ((1 - successes, 1 - chances), (successes, chances)):
        # Only where the model is confident, or its doubts would drown a few surprises.
        counts = (np.array([seen, expected]) * (expected < 0.5)).astype(np.float32)
        beam: list[tuple[int, ...]] = [()]
        for _ in range(_MOST_SIDES):
            inside = np.array([masks[list(box)].prod(axis=0) for box in beam])
            nats = _surprise(*((inside * count) @ masks.T for count in counts))
            boxes: dict[tuple[int, ...], float] = {}
            for place in np.argsort(-nats, axis=None)[: 4 * _BEAM].tolist():
                row, side = divmod(place, len(sides))
                boxes.setdefault(tuple(sorted({*beam[row], side})), float(nats[row, side]))
            beam = list(boxes)[:_BEAM]
            # Each further side must pay for having been chosen among so many.
            if (net := boxes[beam[0]] - (len(beam[0]) - 1) * np.log(len(sides)) / 2) > best_nats:
                best_nats, best = net, beam[0]
    return sorted({sides[side][0] for side in best})


def _sides(evidence: Evidence, column: int, codes: Floats) -> list[NDArray[np.bool_]]:
    if evidence.columns[column].labels:
        return [is_in for level in np.unique(codes) for is_in in (codes == level, codes != level)]
    lows, highs = (np.unique(np.quantile(codes, shares)) for shares in (_SHARES, 1 - _SHARES))
    return [*(codes <= low for low in lows), *(codes >= high for high in highs)]


def _surprise(seen: Floats, expected: Floats) -> Floats:
    """The Poisson log likelihood ratio of a scan statistic."""
    ratio = np.maximum(seen / (expected + 1e-6), 1)
    return np.where(ratio > 1, seen * np.log(ratio) - seen + expected, 0)
