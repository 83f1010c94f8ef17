"""Detect target leakage: columns that give an outcome away, as if measured after it."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from explainer.causal.causes import best_fit
from explainer.causal.columns import Floats
from explainer.causal.evidence import Evidence, log_losses

_TELLS_NEARLY_ALL = 0.85
"""A column is suspect if it explains this share of the outcome's entropy."""
_NEVER_BY_CHANCE = 1e-9
_PREDICTED_Z = 3.0
_RESULTS = re.compile(r"err|fail|fault|result|outcome|status|score|reward|final|after", re.I)


def leaks_in(
    evidence: Evidence, causes: Sequence[int], candidates: Sequence[int], dependent: Collection[int]
) -> list[int]:
    """The leaking columns. A true cause may settle an outcome, but then no other predicts it."""
    successes = evidence.successes
    telling = [n for n in candidates if _share_told(evidence, n) >= _TELLS_NEARLY_ALL]
    found = [
        n
        for n in telling
        if len(evidence.columns[n].labels) > 2 or _RESULTS.search(evidence.columns[n].name)
    ]
    if found != telling:
        others = best_fit(evidence, [n for n in candidates if n not in telling])
        if len(telling) > 1 or others.lead_z(best_fit(evidence, [])) > _PREDICTED_Z:
            found = telling
    for n in set(causes) & set(dependent):
        codes, levels = evidence.settings[:, n], evidence.columns[n].levels
        # A flag for one kind of failure.
        if len(levels) == 2:
            flagged = min((successes[codes == level] for level in levels), key=len)
            if not flagged.any() and (1 - successes.mean()) ** len(flagged) < _NEVER_BY_CHANCE:
                found.append(n)
    return sorted(set(found)) if set(found) & set(causes) else []


def _share_told(evidence: Evidence, column: int) -> float:
    codes, successes = evidence.settings[:, column], evidence.successes
    places = codes.astype(int) if evidence.columns[column].labels else _sides(codes, successes)
    counts = np.bincount(places)
    rates = np.bincount(places, successes) / np.maximum(counts, 1)
    alone = log_losses(successes, np.full(len(successes), successes.mean())).sum()
    # A nat for each rate, since any column of enough categories fits.
    return float(1 - (log_losses(successes, rates[places]).sum() + len(counts)) / alone)


def _sides(codes: Floats, successes: Floats) -> np.ndarray[tuple[int], np.dtype[np.intp]]:
    """Each trial's side of the threshold that best separates successes from failures."""
    levels, places = np.unique(codes, return_inverse=True)
    excess = np.cumsum(np.bincount(places, successes - successes.mean()))
    return (codes > levels[np.abs(excess).argmax()]).astype(np.intp)
