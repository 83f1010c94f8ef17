"""The compact domain against the full one, by visiting every state of small scenes in both."""

import json
import random
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from demo2plan import Project
from devtools.scripts import arrangement
from devtools.tasks.cases import TASKS
from devtools.tasks.trials import write_case
from planner.compact.domain import compact
from planner.compact.plans import contracted, expanded
from planner.export.strips import as_strips
from planner.fitting import fitted
from planner.grounding import groundings
from planner.problem import Task
from tests.planner.planning import FOUR_KINDS, domain_of, plan
from tests.planner.test_edited_domains import edited
from tests.scenes import parse_task
from world_model.logic import Atom
from world_model.predicates.hand import AT_REST
from world_model.predicates.vocabulary import PREDICATES
from world_model.scene import Scene
from world_model.validation import replay

ALL_KINDS = (*FOUR_KINDS, ("table", "tray"), ("tray", "block"), ("tray", "tray"))
compacted = cache(lambda kinds: compact(domain_of(*kinds)))


def reachable(domain, problem):
    steps = list(groundings(domain, problem))
    seen, waiting = {problem.initial}, [problem.initial]
    while waiting:
        state = waiting.pop()
        taken = (s for s in steps if all(need.holds_in(state) for need in s.preconditions))
        new = {step.apply(state) for step in taken} - seen
        seen |= new
        waiting += new
    return seen


def arrangements(states, at_rest, words):
    def told(atom):
        is_on_table = atom.predicate == "on-table"
        return Atom("on-top", (*atom.arguments, "table")) if is_on_table else atom

    return {
        frozenset(atom for atom in map(told, state) if atom.predicate in words)
        for state in states
        if state.issuperset(at_rest)
    }


def assert_same_arrangements(full, task, small=None):
    """Returns how many there are."""
    small = small or compact(full)
    words = {"on-top", "inside", *(full.fluents - PREDICATES.keys())} & full.predicates.keys()
    strips, empty = as_strips(small.domain), [Atom(small.words.empty, ())]
    truth = arrangements(reachable(full, task.problem()), AT_REST, words)
    problem = small.problem(task)
    assert arrangements(reachable(small.domain, problem), empty, words) == truth
    assert arrangements(reachable(strips.domain, strips.problem(problem)), empty, words) == truth
    return len(truth)


def test_cubes_give_the_textbooks_blocksworld():
    operators = compacted(tuple(FOUR_KINDS)).domain.operators
    assert {o.name: " ".join(map(str, o.preconditions)) for o in operators} == {
        "pick-up": "(hand-empty) (clear ?block) (on-table ?block)",
        "unstack": "(hand-empty) (clear ?top) (on-top ?top ?below)",
        "put-down": "(holding ?block)",
        "stack": "(holding ?top) (clear ?below)",
    }
    assert assert_same_arrangements(domain_of(*FOUR_KINDS), parse_task("a on b on c on d")) == 73


def test_sussmans_anomaly_takes_six_steps_which_expand_to_the_full_plan():
    small, task = compacted(tuple(FOUR_KINDS)), parse_task("a on b on c", "c on a, b")
    full = plan(FOUR_KINDS, task).steps
    calls = list(contracted(full, small))
    assert len(replay(small.domain, small.problem(task), calls)) == 6
    assert list(expanded(calls, small)) == [(step.name, *step.arguments) for step in full]


@given(st.sets(st.sampled_from(ALL_KINDS), min_size=1), st.integers(0, 1000))
def test_both_reach_the_same_arrangements_whichever_moves_were_shown(kinds, seed):
    kinds, on = tuple(sorted(kinds)), arrangement(random.Random(seed), "abc", ("table", "tray"))
    task = Task(Scene.of_blocks(on, ["tray"]), ())
    assert_same_arrangements(domain_of(*kinds), task, compacted(kinds))


@given(st.data())
def test_both_reach_the_same_arrangements_when_an_edit_drops_a_literal(data):
    """Such an edit breaks invariants, and what they implied must then stay."""
    full = domain_of(*FOUR_KINDS)
    operator = data.draw(st.sampled_from(full.operators))
    part = data.draw(st.sampled_from(["preconditions", "effects"]))
    literals = [x for x in getattr(operator, part) if "?hand" not in x.atom.arguments]
    dropped = data.draw(st.sampled_from(literals or [None]))
    changed = replace(operator, **{part: tuple(x for x in getattr(operator, part) if x != dropped)})
    full = replace(full, operators=tuple(changed if o is operator else o for o in full.operators))
    assert_same_arrangements(full, parse_task("a on b", "b on a, c"))


def test_a_rule_of_the_users_stays():
    full = edited(
        ("(:predicates", "(:predicates (sturdy ?b - block)"),
        (
            "      (clear ?below)\n      (clear ?top)",
            "      (clear ?below) (sturdy ?below) (clear ?top)",
        ),
    )
    task = replace(parse_task("a on b on c"), facts=(Atom("sturdy", ("c",)),))
    assert assert_same_arrangements(full, task) == 3
    assert "stack-if-sturdy" in compact(full).meanings


@pytest.mark.parametrize(
    ("needs", "ending"),
    [("(not (glued ?top))", "not-glued"), ("(not (glued ?top)) (wet ?top)", "wet-not-glued")],
)
def test_a_name_says_which_of_its_rules_is_negated(needs, ending):
    full = edited(
        ("(:predicates", "(:predicates (glued ?b - block) (wet ?b - block)"),
        ("      (clear ?below)\n      (clear ?top)", f"(clear ?below) (clear ?top) {needs}"),
    )
    assert f"stack-if-{ending}" in compact(full).meanings


def assert_same_for(project, goal, scene, facts=()):
    found = project.plan(goal, scene, facts=facts)
    answer, in_use = found.grounds
    task = answer.task
    full = fitted(in_use.domain, task)
    assert assert_same_arrangements(full, task) > 1
    small, steps = compact(full), answer.steps
    calls = list(contracted(steps, small))
    replay(small.domain, small.problem(task), calls)
    assert (
        project.plan(goal, scene, facts=facts, steps=list(map(" ".join, calls))).moves
        == found.moves
    )


@pytest.mark.parametrize("name", [name for name in TASKS if name != "packing"])
def test_both_reach_the_same_arrangements_in_each_generated_task(name, tmp_path):
    case, project = write_case(TASKS[name], 0, tmp_path), Project(tmp_path / "workspace")
    project.add(tmp_path / "shown.csv", facts=case.facts_shown)
    assert_same_for(project, case.goal, tmp_path / "scene.json", case.facts)


@pytest.mark.parametrize(
    "name", ["hanoi", "sorting", "lid", "drawer", "push", "bridge", "lamp", "wipe"]
)
def test_both_reach_the_same_arrangements_in_each_task_of_the_outside_data(name, data, tmp_path):
    folder, project = data / "tasks", Project(tmp_path)
    project.add(folder / f"{name}.csv")
    goal = json.loads((folder / "goals.json").read_text())[name]["goal"]
    assert_same_for(project, goal, folder / f"{name}.scene.json")
