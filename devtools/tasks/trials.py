"""Show a task once under random conditions, and judge the plans that follow."""

import json
import random
from collections.abc import Callable
from pathlib import Path

from demo2plan import Demo2PlanError, Project
from devtools.tasks.cases import TaskCase
from devtools.tasks.demonstrator import Demonstrator, random_conditions


def write_case(task: Callable[[Demonstrator], TaskCase], seed: int, folder: Path) -> TaskCase:
    """Writes `shown.csv` and `scene.json`."""
    rng = random.Random(f"{getattr(task, '__name__', '')} {seed}")
    style, tracker = random_conditions(rng)
    hand = Demonstrator(rng, style)
    case = task(hand)
    hand.write(folder / "shown.csv", tracker)
    (folder / "scene.json").write_text(json.dumps({"objects": case.scene}), encoding="utf-8")
    return case


def what_went_wrong(
    task: Callable[[Demonstrator], TaskCase], seed: int, folder: Path
) -> str | None:
    case, project = write_case(task, seed, folder), Project(folder / "workspace")
    try:
        demo = project.add(folder / "shown.csv", facts=case.facts_shown)
        plan = project.plan(case.goal, folder / "scene.json", facts=case.facts)
        if plan.status != "solved" or not case.is_right(json.loads(json.dumps(plan.to_json()))):
            return "\n".join([str(demo), *demo.warnings, str(plan)])
        if case.no_plan:
            refusal = project.plan(case.no_plan, folder / "scene.json", facts=case.facts)
            if refusal.status != "unsolvable" or case.reason not in str(refusal.explanation):
                return f"{case.no_plan}: {refusal}"
    except Demo2PlanError as error:
        return str(error)
    return None
