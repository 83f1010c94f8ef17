"""Plan for a goal in a workspace's domain, and have the robot carry the plan out."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from demo2plan.files import write_whole
from demo2plan.teaching import relearn
from demo2plan.workspace import Workspace
from planner.planning import Plan, TaskFiles, find_plan
from planner.task import parse_task
from world_model.errors import InputError, NothingDemonstratedError
from world_model.facts import parse_facts
from world_model.pddl_reader import read_domain
from world_model.pddl_writer import problem_pddl
from world_model.progress import Progress, no_progress
from world_model.run_log import RunLog
from world_model.scene import Scene

DEFAULT_TIMEOUT_S = 60.0


def plan(
    workspace: Workspace,
    goal: str,
    scene: str | None = None,
    surfaces: Sequence[str] = (),
    facts: Sequence[str] = (),
    *,
    optimal: bool = False,
    timeout_s: float = DEFAULT_TIMEOUT_S,
) -> Plan:
    if not (math.isfinite(timeout_s) and 0 < timeout_s <= 10**6):
        raise InputError("--timeout must be over 0 and at most a million seconds.")
    shown = [demo.demonstration.last_scene for demo in workspace.demos()]
    start: str | Scene | None = scene
    if scene is not None and scene.strip().startswith("@"):
        start = workspace.demo(workspace.find(scene.strip()[1:])).demonstration.last_scene
    task = parse_task(goal, start, [*surfaces, *(name for end in shown for name in end.surfaces)])

    if not workspace.domain_path.exists() and shown:
        with workspace.locked():
            relearn(workspace)
    domain = read_domain(workspace.domain_path) if workspace.domain_path.exists() else None
    if domain is None or not domain.operators:
        raise nothing_learned(workspace)
    task = replace(task, facts=parse_facts(facts))
    # Copies, so that the plan stays valid in its files when the domain is relearned.
    texts = workspace.domain_path.read_text("utf-8-sig"), problem_pddl(domain, task.problem())
    folder = workspace.root / "plans" / hashlib.sha256("".join(texts).encode()).hexdigest()[:12]
    files = TaskFiles(folder / "domain.pddl", folder / "problem.pddl")
    write_whole(files.domain, texts[0].encode())
    write_whole(files.problem, texts[1].encode())
    return find_plan(domain, task, files, optimal=optimal, timeout_s=timeout_s)


def run(
    solved: Plan, *, video: Path | None = None, gui: bool = False, progress: Progress = no_progress
) -> RunLog:
    from executor.execution import execute  # PyBullet is optional, and only this needs it.

    job = (solved.task.scene, solved.task.goal, solved.steps, solved.moves)
    if video is None:
        return execute(*job, gui=gui, progress=progress)
    from demo2plan.run_video import filming

    with filming(video) as camera:
        return execute(*job, camera=camera, gui=gui, progress=progress)


def nothing_learned(workspace: Workspace) -> NothingDemonstratedError:
    return NothingDemonstratedError(
        f"Nothing has been learned in {workspace.root} yet. Show a move with `demo2plan record` "
        "or `demo2plan add VIDEO`, or name another workspace with -w."
    )
