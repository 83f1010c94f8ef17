"""Plan in domains that the real learner makes of a few kinds of move."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from segmentation.imagined import imagined

from operator_gen.learning import learn
from planner.lint.files import PddlFile, PddlTask
from planner.solve import find_plan
from planner.solver import Options
from segmentation.observations import observe
from world_model.pddl.writer import domain_pddl, problem_pddl
from world_model.scene import Move, Scene

FOUR_KINDS = [(source, onto) for source in ("table", "block") for onto in ("table", "block")]


def demonstrations(kinds):
    """Of a move for each `(source, onto)`, where these are `table`, `block` or `tray`."""
    for source, onto in kinds:
        source, onto = source.replace("block", "y"), onto.replace("block", "z")
        scene = Scene({"x": source, "y": "table", "z": "table"}, ("tray",))
        yield imagined(scene, [Move("x", source, onto)])


def learned_from(demos):
    named = (replace(demo, name=f"demo-{number}") for number, demo in enumerate(demos))
    return learn(seen for demo in named for seen in observe(demo)).domain


@cache
def domain_of(*kinds):
    return learned_from(demonstrations(kinds))


def pddl_task(domain, task):
    texts = domain_pddl(domain), problem_pddl(domain, task.problem())
    return PddlTask(*(PddlFile(Path("test.pddl"), text) for text in texts))


def plan(kinds, task, domain=None, **options):
    """`domain` stands for the user's edit of the one that `kinds` teach."""

    def imagine(scene, moves):
        return learned_from([*demonstrations(kinds), imagined(scene, moves)])

    used = domain or domain_of(*kinds)
    pddl = pddl_task(used, task)
    return find_plan(used, task, pddl, imagine, Options(**options), is_edited=domain is not None)
