"""Run the robot in domains that the real learner makes, with the real planner for recovery."""

from functools import partial

from devtools.robot_trials import is_built
from executor.faults import Faults, parse_faults
from executor.interfaces import Mission
from executor.simulation.simulator import Simulator
from explainer.failures import report
from planner.replan import replan
from tests.planner.planning import FOUR_KINDS, domain_of, plan
from tests.scenes import parse_task

KINDS = (*FOUR_KINDS, ("table", "tray"), ("tray", "tray"))


def run(
    goal,
    scene=None,
    *faults,
    surfaces=(),
    kinds=KINDS,
    domain=None,
    recover=True,
    simulator=None,
    **noise,
):
    task, find = parse_task(goal, scene, surfaces), partial(plan, kinds, domain=domain)
    found = find(task)

    def again(percept, _):
        return replan(domain or domain_of(*kinds), task, find, percept)

    mission = Mission(task.scene, task.initial, task.goal, found.steps, again if recover else None)
    log = (simulator or Simulator()).run(mission, Faults(parse_faults(faults), **noise))
    if not surfaces:
        assert log.success == is_built(task.goal_supports, log.final_centres_m)
    return log


def failures(log):
    reports = map(report, log.incidents)
    return [(r.kind, r.condition, r.step, r.established_by) for r in reports]
