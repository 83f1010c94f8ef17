"""The whole `run` command on 100 rearrangements, and on 100 more with a fault each.

Lower seeds were used in development. These were not.
"""

import json
import statistics
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import demo2plan, measure
from benchmarks.planning import teach_rearranging
from devtools.robot_trials import FaultCase, case, is_built, rearrangement, sideways_errors_m

_GOOD_SEEDS, _FAULT_SEEDS = range(1000, 1100), range(2000, 2100)


@dataclass(frozen=True)
class Trial:
    result: dict[str, Any]
    is_built: bool
    cpu_s: float
    case: FaultCase | None

    @property
    def is_named(self) -> bool:
        true, failures = self.case, self.result["failures"]
        told = [(f["condition"], f["step"], f["established_by"]) for f in failures[:1]]
        return true is not None and told == [(true.condition, true.step, true.established_by)]


def trial(workspace: Path, has_fault: bool, seed: int) -> Trial:
    start, goal = rearrangement(seed)
    task = (goal, "--scene", start, "-w", workspace, "--json")
    fault = None
    if has_fault:
        fault = case(seed, start, _moves(json.loads(demo2plan("plan", *task).output)))
    options = ("--seed", seed, *(("--fault", fault.fault) if fault else ()))
    usage = measure("-m", "demo2plan", "run", *task, *options, statuses=(0, 1))
    result = json.loads(usage.output)
    done = Trial(result, is_built(goal.on, result["final_poses"]), usage.cpu_s, fault)
    if not (done.is_named if fault else not result["failures"]) or _can_be(done) != done.is_built:
        print(f"Seed {seed}, {fault}: {result['failures']} {result['stopped']}", flush=True)
    return done


def _moves(plan: dict[str, Any]) -> list[tuple[str, ...]]:
    return [(move["object"], move["from"], move["onto"]) for move in plan["moves"]]


def _can_be(done: Trial) -> bool:
    """Each goal needs every block, so all but a removal can be mended."""
    return done.case is None or not done.case.fault.startswith("remove")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        workspace = teach_rearranging(Path(scratch))
        good = list(pool.map(partial(trial, workspace, False), _GOOD_SEEDS))
        faulty = list(pool.map(partial(trial, workspace, True), _FAULT_SEEDS))

    built = sum(t.is_built for t in good)
    errors_mm = [
        1000 * error_m
        for t in good
        for error_m in sideways_errors_m(_moves(t.result["plan"]), t.result["final_poses"])
    ]
    error_mm = statistics.mean(errors_mm)
    alarms = sum(t.is_built and bool(t.result["failures"]) for t in good)
    wrong_flags = sum(t.result["success"] != t.is_built for t in (*good, *faulty))
    named = sum(t.is_named for t in faulty)
    mended = [t.is_built for t in faulty if _can_be(t)]
    speed = sum(t.result["duration_s"] for t in good) / sum(t.cpu_s for t in good)
    slowest = min(t.result["duration_s"] / t.cpu_s for t in good)
    kinds = Counter(t.case.fault.split(":")[0] for t in faulty if t.case)
    print(f"Built: {built} of {len(good)} (target 99)")
    print(f"Sideways error: mean {error_mm:.2f} mm (target 1), at most {max(errors_mm):.2f} mm")
    print(f"False alarms: {alarms}. `success` against the poses, wrong: {wrong_flags}")
    print(f"Faults named: {named} of {len(faulty)} (target 98), of {dict(kinds)}")
    print(f"Mended: {sum(mended)} of {len(mended)} (target 95%)")
    print(f"Simulated seconds in a CPU second: {speed:.1f} (target 5); slowest run {slowest:.1f}")
    met = built >= 99, error_mm < 1, named >= 98, statistics.mean(mended) >= 0.95, speed >= 5
    sys.exit(not all(met) or alarms + wrong_flags > 0)


if __name__ == "__main__":
    main()
