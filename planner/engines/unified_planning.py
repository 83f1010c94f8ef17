"""Ask one of unified-planning's engines, in a child process that can be stopped."""

import json
import sys
from pathlib import Path

from planner.engines.files import PddlTask
from planner.engines.process import (
    Deadline,
    OutOfTimeError,
    PlannerError,
    private_folder,
    run_child,
)
from planner.solver import SearchResult, Status
from world_model.errors import InputError, Remedy


def ask_engine(name: str, task: PddlTask, optimal: bool, deadline: Deadline) -> SearchResult | None:
    """None if it ends with neither a plan nor a proof that there is none."""
    with private_folder() as folder:
        worker = Path(__file__).with_name("worker.py")
        request = [name, task.write_to(folder), optimal, deadline.left_s]
        # `-P` keeps this package's files from hiding an engine's modules of the same name.
        command = [sys.executable, "-P", str(worker), json.dumps(request)]
        exit_code, output = run_child(command, folder, deadline)
        if exit_code:
            last_words = "".join(output.splitlines()[-1:])
            raise PlannerError(f"{name} failed, so there may or may not be a plan. {last_words}")
        answer = json.loads((folder / "answer.json").read_text(encoding="utf-8"))

    match answer["status"]:
        case "SOLVED_OPTIMALLY" | "SOLVED_SATISFICING" as status:
            calls = tuple(map(tuple, answer["calls"]))
            return SearchResult(Status.SOLVED, calls, answer["cost"], status == "SOLVED_OPTIMALLY")
        case "UNSOLVABLE_PROVEN":
            return SearchResult(Status.UNSOLVABLE)
        case "TIMEOUT":
            raise OutOfTimeError
        case "NO_SUCH_ENGINE":
            kind = "installed engine that proves optimality" if optimal else "installed engine"
            raise InputError(
                f"No {kind} is called {name!r}. There are: {', '.join(answer['names'])}. "
                "Others are packages, such as up-symk and up-enhsp."
            )
        case "UNREADABLE" | "UNSUPPORTED_PROBLEM":
            raise InputError(
                f"{name} cannot take {task.domain.path} with its problem: {answer['cause']}.",
                Remedy.USE_THE_DEFAULT_ENGINE,
            )
    return None
