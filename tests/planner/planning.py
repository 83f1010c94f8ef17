"""Plan in domains that the real learner makes of a few kinds of move."""

from functools import cache

from planner.fitting import fitted
from planner.solve import find_plan
from planner.solver import Options, Query
from tests.scenes import learned_domain, scripted_demo
from world_model.scene import Move, Scene

FOUR_KINDS = [(source, onto) for source in ("table", "block") for onto in ("table", "block")]


@cache
def demonstration(source, onto):
    """Of one move. Each end is `table`, `block` or `tray`."""
    source, onto = source.replace("block", "y"), onto.replace("block", "z")
    scene = Scene.of_blocks({"x": source, "y": "table", "z": "table"}, ("tray",))
    return scripted_demo(scene, [Move("x", source, onto)])


def demonstrations(kinds):
    return [demonstration(*kind) for kind in kinds]


def learned_from(demos):
    return learned_domain(demos).domain


@cache
def domain_of(*kinds):
    return learned_from(demonstrations(kinds))


def pddl_task(domain, task):
    return Query(domain, task).pddl


def plan(kinds, task, domain=None, **options):
    """`domain` stands for the user's edit of the one that `kinds` teach."""

    query = Query(fitted(domain or domain_of(*kinds), task), task)
    return find_plan(query, Learner(kinds), Options(**options), is_edited=domain is not None)


class Learner:
    state_words = ()

    def __init__(self, kinds):
        self.kinds = kinds

    def after_seeing(self, scene, transitions, unaided):
        return learned_from([*demonstrations(self.kinds), scripted_demo(scene, transitions)])
