"""`learn-traces` on AMLGym's domains: `python -m benchmarks.amlgym [FOLDER]`.

With OFFLAM_PYTHON naming a Python that has OffLAM, CPU times are compared too.
"""

import json
import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from unified_planning.engines import SequentialPlanValidator
from unified_planning.environment import get_environment
from unified_planning.io import PDDLReader

from benchmarks.measuring import demo2plan, measure
from devtools.action_models import mean_scores, noisy_traces, precision_and_recall
from planner.engines.fast_downward import fast_downward
from planner.engines.files import PddlFile, PddlTask
from planner.engines.process import Deadline, OutOfTimeError
from planner.solver import Status
from world_model.pddl.reader import read_domain, read_signature
from world_model.pddl.sexpr import plain_text
from world_model.pddl.writer import domain_pddl

_SEARCH = "let(hff, ff(), let(hcea, cea(), lazy_greedy([hff, hcea], preferred=[hff, hcea], {})))"
_SEARCH_S, _NOISE = 5.0, 0.1


def verdict(learned: Path, reference: Path, problem: Path) -> str:
    # Some of AMLGym's problems spell their domain's name differently.
    text = re.sub(
        r"\(:domain[^)]*", f"(:domain {read_signature(learned).name}", plain_text(problem)
    )
    task = PddlTask(PddlFile(learned, plain_text(learned)), PddlFile(problem, text))
    with suppress(OutOfTimeError), fast_downward(task, Deadline(60)) as planner:
        found = planner.search(_SEARCH, cpu_s=_SEARCH_S)
        if found is None or found.status != Status.SOLVED:
            return "no plan"
        reader = PDDLReader()
        true_task = reader.parse_problem(str(reference), str(problem))
        plan = reader.parse_plan_string(
            true_task, "\n".join(f"({' '.join(c)})" for c in found.calls)
        )
        return "solved" if SequentialPlanValidator().validate(true_task, plan) else "false plan"
    return "timeout"


def score(folders: Sequence[Path], rate: float, scratch: Path) -> tuple[float, Counter[str]]:
    scores, verdicts, learned = [], Counter[str](), scratch / "learned.pddl"
    for folder in folders:
        traces = noisy_traces(folder, rate, 0, scratch) if rate else sorted(folder.glob("traces/*"))
        if not traces:
            continue
        ran = demo2plan("learn-traces", folder / "signature.pddl", *traces, "-o", learned, "--json")
        reference = folder / "reference.pddl"
        scores.append(precision_and_recall(read_domain(learned), read_domain(reference)))
        own = Counter(verdict(learned, reference, path) for path in folder.glob("problems/*"))
        verdicts += own
        noise = json.loads(ran.output)["noise"]
        print(f"  {folder.name:12} {scores[-1][0]:.3f} {scores[-1][1]:.3f} {noise:.3f} {dict(own)}")
    precision, recall, f1 = mean_scores(scores)
    print(f"{rate:.0%} noise, {len(scores)} domains: precision {precision:.3f}, ", end="")
    print(f"recall {recall:.3f}, F1 {f1:.3f}; {dict(verdicts)}")
    return f1, verdicts


def cpu_ratio(folders: Sequence[Path], peer_python: str, scratch: Path) -> float:
    ours_s = whole_s = learning_s = 0.0
    for folder in folders:
        signature, traces = folder / "signature.pddl", sorted(folder.glob("traces/*"))
        ours_s += demo2plan("learn-traces", signature, *traces, "-o", scratch / "ours.pddl").cpu_s
        # OffLAM's parser needs each group of types on a line of its own.
        tidy = scratch / "signature.pddl"
        tidy.write_text(domain_pddl(read_signature(signature)))
        script = Path(__file__).resolve().with_name("offlam_peer.py")
        # `-P`, or this file would be taken for the package `amlgym`.
        peer = measure("-P", script, tidy, "peer.pddl", *traces, python=peer_python, folder=scratch)
        whole_s += peer.cpu_s
        learning_s += float(peer.output.split()[-1])
    print(f"CPU: the whole commands take {ours_s:.1f} s, which is")
    print(f"  {ours_s / whole_s:.3f} of OffLAM's {whole_s:.1f} s (target 0.2), and")
    print(f"  {ours_s / learning_s:.3f} of its {learning_s:.1f} s without imports")
    return ours_s / whole_s


def main() -> None:
    root = Path(sys.argv[1]) if sys.argv[1:] else Path(os.environ["DEMO2PLAN_DATA"], "amlgym")
    folders = sorted(root.resolve().glob("*/"))
    get_environment().error_used_name = False
    with tempfile.TemporaryDirectory() as name:
        f1, verdicts = score(folders, 0, Path(name))
        met = [f1 >= 0.97, verdicts["solved"] / verdicts.total() >= 36 / 42]
        met += [not verdicts["false plan"], score(folders, _NOISE, Path(name))[0] >= 0.93]
        if peer_python := os.environ.get("OFFLAM_PYTHON"):
            met.append(cpu_ratio(folders, peer_python, Path(name)) <= 1 / 5)
        else:
            print("CPU: not compared, since OFFLAM_PYTHON is not set.")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
