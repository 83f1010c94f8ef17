"""The columns that are worth the full search for causes."""

import re

import numpy as np

from explainer.causal.boosting import booster, nodes_of
from explainer.causal.collinearity import CollinearColumn, collinear_columns
from explainer.causal.trials_file import Trials

_MOST_SEARCHED, _EACH_OUTCOME = 30, 20
_MOST_ROWS = 20_000
_INDEX = re.compile(r"(?<![a-z])(?:id|index|no|nr|row|run|trial|episode|attempt)(?![a-z])|#", re.I)
_LONGEST_SWEEP = 500


def shortlisted(trials: Trials) -> tuple[list[int], list[CollinearColumn]]:
    """With the columns for which another stands.

    The search takes time with the square of the columns, and boosting in proportion to them.
    """
    count = len(trials.columns)
    eligible = [n for n in range(count) if not _numbers_the_rows(trials, n)]
    twins = list(collinear_columns(trials.columns, trials.settings, eligible))
    eligible = sorted({*eligible} - {follower.column for follower in twins})
    if count <= _MOST_SEARCHED:
        return eligible, twins
    rows, kept = np.random.default_rng(0).permutation(len(trials.settings))[:_MOST_ROWS], set[int]()
    for successes in trials.successes[rows].T:
        nodes = np.concatenate(nodes_of(booster().fit(trials.settings[rows], successes)))
        splits = nodes[nodes["is_leaf"] == 0]
        gains = np.bincount(splits["feature_idx"], splits["gain"], count)
        kept.update(np.argsort(-gains, kind="stable")[:_EACH_OUTCOME].tolist())
    kept |= {follower.leader for follower in twins if follower.column in kept}
    return sorted(kept.intersection(eligible)), twins


def _numbers_the_rows(trials: Trials, column: int) -> bool:
    """It would pass for whatever drifts as the trials go on, and nobody can set it."""
    steps = np.diff(trials.columns[column].number(trials.settings[:, column])).round(6)
    is_counting = (steps >= 1).all() and np.mean(steps == 1) > 0.5
    is_so_named = _INDEX.search(trials.columns[column].name)
    return bool(is_counting and (is_so_named or len(steps) > _LONGEST_SWEEP))
