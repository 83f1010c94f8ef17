"""Pick the fewest rows of a chart, and then the shortest, so that every column has one."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array

from explainer.policy.covers.clauses import Counts, Truths

_MOST_SWAPS = 5000


def good_picks(chart: Truths, lengths: Counts) -> list[int]:
    """By local search: swap rows, while the columns that are left out grow ever weightier."""
    cells, random = csr_array(chart, dtype=float), np.random.default_rng(0)
    best = picks = _greedy(chart, lengths)
    weights, times = np.ones(chart.shape[1]), chart[picks].sum(axis=0)
    shortness = -lengths / (lengths.max() + 1.0)
    for luck in random.random(min(len(weights) * max(len(weights) // 30, 3), _MOST_SWAPS)):
        # The newest pick stays, or the swap would just be undone.
        while len(picks) > 1 and (times.all() or len(picks) >= len(best) - 1):
            best = picks if times.all() else best
            losses = (cells @ (weights * (times == 1)) + shortness)[picks[:-1]]
            dropped = picks[losses.argmin()]
            picks = [pick for pick in picks if pick != dropped]
            times = times - chart[dropped]
        if not (bare := np.flatnonzero(times == 0)).size or len(best) < 3:
            break
        gains = cells @ (weights * (times == 0)) + shortness
        gains[dropped] -= weights.sum()
        choices = np.flatnonzero(chart[:, bare[int(luck * len(bare))]])
        picks = [*picks, int(choices[gains[choices].argmax()])]
        times = times + chart[picks[-1]]
        weights += times == 0
    return best


def _greedy(chart: Truths, lengths: Counts) -> list[int]:
    """Targets that few implicants cover count for more."""
    cells, picks = chart.astype(np.float32), []
    worths = 1 / cells.sum(axis=0)
    gains = cells @ worths
    while worths.any():
        picks.append(int(np.argmax(gains - 1e-3 * lengths * gains)))
        done = np.flatnonzero(chart[picks[-1]])
        gains -= cells[:, done] @ worths[done]
        worths[done] = 0
    times = chart[picks].sum(axis=0)
    for pick in picks[::-1]:
        if (times[chart[pick]] > 1).all():
            picks.remove(pick)
            times -= chart[pick]
    return picks


def cheapest_picks(
    chart: Truths, lengths: Counts, known: list[int], seconds: float
) -> tuple[list[int], bool]:
    """By integer programming, and whether that ended in time."""
    # One clause costs more than all the literals by which two covers can differ.
    costs = lengths + np.ptp(lengths) * len(known) + 1
    result = milp(
        costs,
        constraints=LinearConstraint(chart.T, lb=1),
        integrality=np.ones(len(costs)),
        bounds=Bounds(0, 1),
        options={"time_limit": max(seconds, 0.05), "mip_rel_gap": 0},
    )
    if result.x is None or result.fun > costs[known].sum() + 0.5:
        return known, False
    return np.flatnonzero(result.x > 0.5).tolist(), result.status == 0
