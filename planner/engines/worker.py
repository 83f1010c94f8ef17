"""The child process that runs an engine: a request as its argument, and `answer.json` out."""

import json
import sys
from pathlib import Path
from typing import Any

from unified_planning.engines import OptimalityGuarantee
from unified_planning.environment import get_environment
from unified_planning.io import PDDLReader


def answer(name: str, paths: list[str], optimal: bool, timeout_s: float) -> dict[str, object]:
    environment = get_environment()
    # PDDL lets an action, a predicate, a type and an object share a name.
    environment.error_used_name = False
    factory = environment.factory
    # A name with brackets is one engine wrapped in another, for tasks that are not classical.
    names = [n for n in factory.engines if "[" not in n and _qualifies(factory.engine(n), optimal)]
    if name.lower() not in names:
        return {"status": "NO_SUCH_ENGINE", "names": names}
    try:
        problem = PDDLReader().parse_problem(*paths)
    except Exception as error:  # Its two parsers report bad input with many types.
        cause = f"unified-planning reads less of PDDL than Fast Downward, and says: {error}"
        return {"status": "UNREADABLE", "cause": cause[:400]}

    with factory.OneshotPlanner(name=name.lower()) as planner:
        lacking = problem.kind.features - planner.supported_kind().features
        if not planner.supports(problem.kind):
            cause = "it lacks " + ", ".join(sorted(lacking)).lower().replace("_", " ")
            return {"status": "UNSUPPORTED_PROBLEM", "cause": cause}
        result = planner.solve(problem, timeout=timeout_s)
    if result.plan is None:
        return {"status": result.status.name, "cause": "it declined"}

    with factory.PlanValidator(name="sequential_plan_validator") as validator:
        verdict = validator.validate(problem, result.plan)
    if not verdict:
        sys.exit("Its plan is not valid.")
    calls = [[step.action.name, *map(str, step.actual_parameters)] for step in result.plan.actions]
    cost = next(iter((verdict.metric_evaluations or {}).values()), len(calls))
    whole = int(cost) if cost == int(cost) else float(cost)
    return {"status": result.status.name, "calls": calls, "cost": whole}


def _qualifies(engine: Any, optimal: bool) -> bool:
    if not engine.is_oneshot_planner():
        return False
    return not optimal or bool(engine.satisfies(OptimalityGuarantee.SOLVED_OPTIMALLY))


if __name__ == "__main__":
    Path("answer.json").write_text(json.dumps(answer(*json.loads(sys.argv[1]))), encoding="utf-8")
