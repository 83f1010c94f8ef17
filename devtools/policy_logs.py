"""Synthetic policy logs of known rules."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from devtools.made_up_tasks import write_table
from explainer.policy.covers.clauses import Clause, Truths


def random_function(seed: int, predicates: int, seen: float = 1.0) -> tuple[Truths, Truths]:
    """A share of all the states, and a coin's toss for each."""
    random = np.random.default_rng(seed)
    states = (np.arange(2**predicates)[:, None] >> np.arange(predicates) & 1).astype(bool)
    states = random.permutation(states)[: max(round(seen * len(states)), 1)]
    return states, random.random(len(states)) < 0.5


def random_rule(
    seed: int, predicates: int, rows: int, lengths: Sequence[int]
) -> tuple[Truths, list[Clause]]:
    """Random states, and clauses of those lengths that share no predicate."""
    random = np.random.default_rng(seed)
    literals = iter(
        (2 * random.permutation(predicates) + random.integers(2, size=predicates)).tolist()
    )
    rule = [tuple(sorted(next(literals) for _ in range(length))) for length in lengths]
    return random.random((rows, predicates)) < 0.5, rule


def write_log(states: Truths, decisions: Truths, path: Path) -> Path:
    """The predicates are `p0`, `p1` and so on, and the actions `act` and `wait`."""
    rows = [
        {f"p{n}": int(value) for n, value in enumerate(state)}
        | {"action": "act" if is_acting else "wait"}
        for state, is_acting in zip(states, decisions, strict=True)
    ]
    return write_table(rows, path)


def named(clauses: Sequence[Clause]) -> list[dict[str, bool]]:
    return [{f"p{n // 2}": n % 2 == 0 for n in clause} for clause in clauses]
