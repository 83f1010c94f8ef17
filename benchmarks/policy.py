"""Covers against sympy's, and the whole `ask` command on synthetic logs of known rules."""

import json
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
import sympy

from benchmarks.measuring import demo2plan
from devtools.policy_logs import named, random_function, random_rule, write_log
from explainer.policy.covers.clauses import Truths, holds, literals_of, size_of
from explainer.policy.covers.smallest import smallest_cover

_SEEDS = range(100, 110)
_QUESTIONS = ("When do you act?", "Why didn't you act?", "What will you do when p0 and not p1?")


def sympy_size(states: Truths, is_target: Truths) -> tuple[int, int]:
    count, seen = states.shape[1], {tuple(state) for state in states.astype(int).tolist()}
    unseen = [list(state) for state in product((0, 1), repeat=count) if state not in seen]
    symbols = sympy.symbols(f"p:{count}")
    terms = sympy.Or.make_args(
        sympy.SOPform(symbols, states[is_target].astype(int).tolist(), unseen)
    )
    return len(terms), sum(len(term.free_symbols) for term in terms)


def never_longer(folder: Path) -> bool:
    exact, sizes = 0, []
    for seed, (count, seen) in enumerate(product((4, 6, 7, 8), (0.2, 0.5, 0.8, 1) * 3), start=100):
        states, is_target = random_function(seed, count, seen)
        if is_target.all() or not is_target.any():
            continue
        log = write_log(states, is_target, folder / "log.csv")
        found = json.loads(demo2plan("ask", _QUESTIONS[0], "--log", log, "--json").output)
        clauses = [tuple(2 * int(p[1:]) + (not v) for p, v in c.items()) for c in found["clauses"]]
        exact += (holds(clauses, literals_of(states)) == is_target).all()
        sizes.append((size_of(clauses), sympy_size(states, is_target)))
    longer, shorter = sum(a > b for a, b in sizes), sum(a < b for a, b in sizes)
    print(
        f"Of {len(sizes)} functions, {exact} exact; {shorter} shorter than sympy's, {longer} longer"
    )
    return exact == len(sizes) and not longer


def faster() -> bool:
    ratios = []
    for seen in (0.1, 0.3, 0.6, 1.0):
        function, started_s = random_function(100, 10, seen), time.process_time()
        cover = smallest_cover(*function)
        ours_s = time.process_time() - started_s
        theirs = sympy_size(*function)
        theirs_s = time.process_time() - started_s - ours_s
        ratios.append(theirs_s / ours_s)
        print(
            f"10 predicates, {seen:.0%} seen: {ours_s:.3f} s against {theirs_s:.1f} s, "
            f"{ratios[-1]:.0f} times (target 100); {len(cover.clauses)} clauses against {theirs[0]}"
            f"{'' if cover.is_proven else ', not proven'}"
        )
    return min(ratios) >= 100


def recovers(folder: Path, predicates: int, rows: int) -> bool:
    exact, relevant, slowest_s = 0, 0, 0.0
    for seed in _SEEDS:
        states, rule = random_rule(
            seed, predicates, rows, ((2, 3), (2, 3, 3), (2, 3, 3, 4))[seed % 3]
        )
        transitions = holds(rule, literals_of(states))
        order = np.argsort(~transitions, kind="stable")  # So that it has just waited.
        log = write_log(states[order], transitions[order], folder / "log.csv")
        runs = [demo2plan("ask", question, "--log", log, "--json") for question in _QUESTIONS]
        when, why, what = (json.loads(run.output) for run in runs)
        exact += len(when["clauses"]) == len(rule) and all(
            c in when["clauses"] for c in named(rule)
        )
        told = [why["because"], *(c for clauses in what["actions"].values() for c in clauses)]
        relevant += set().union(*told) <= set().union(*named(rule))
        slowest_s = max(slowest_s, *(run.wall_s for run in runs))
    print(
        f"{predicates} predicates, {rows} rows: {exact} of {len(_SEEDS)} rules exact, {relevant} "
        f"with no irrelevant predicate; the slowest answer took {slowest_s:.1f} s (target 5)"
    )
    return exact == relevant == len(_SEEDS) and slowest_s <= 5


def bounded(folder: Path) -> bool:
    """With no rule at all."""
    states = np.random.default_rng(100).random((10_000, 41)) < 0.5
    log = write_log(states[:, :40], states[:, 40], folder / "log.csv")
    runs = [demo2plan("ask", question, "--log", log, "--json") for question in _QUESTIONS]
    when, slowest_s = json.loads(runs[0].output), max(run.wall_s for run in runs)
    print(
        f"40 predicates, no rule: {slowest_s:.1f} s at most, {len(when['clauses'])} clauses, "
        f"understatement {when['understatement']:.1%}, proven: {when['is_proven_smallest']}"
    )
    return slowest_s <= 5 and not when["is_proven_smallest"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch)
        met = never_longer(path), faster(), recovers(path, 24, 1500), recovers(path, 40, 10_000)
        sys.exit(not all((*met, bounded(path))))
