"""Actions with a held thing, goals with a choice, and a demonstration's end among other objects."""

import pytest

from devtools.tasks import cases
from tests.tasks.showing import hand_with, places, scene_file, show
from world_model.errors import Demo2PlanError
from world_model.ontology import Entity, Kind
from world_model.scene import Place


@pytest.fixture
def pouring(tmp_path):
    jug = Entity("jug", type="pitcher", size_m=(0.07, 0.07, 0.14), words=("full",))
    hand = hand_with(jug, Entity("cup", Kind.CONTAINER, "mug", (0.08, 0.08, 0.08)))
    hand.hold_over("jug", "cup", ("cup", "full", True), ("jug", "full", False), pauses=4)
    hand.carry("jug", Place())
    return show(tmp_path, hand)[0]


def test_pouring_is_a_use_of_the_jug_on_the_cup(pouring):
    run = pouring.run("cup is full", "jug is full, cup")
    assert run.success
    (use,) = (step for step in run.plan.steps if step.startswith("(use"))
    assert use.endswith("jug cup)")
    actions = pouring.domain().pddl.split("(:action ")[1:]
    changing = [a.split()[0] for a in actions if "(full" in a.partition(":effect")[2]]
    assert changing == [use[1:].split()[0]]


def test_with_an_empty_jug_the_advice_is_to_fill_it(pouring):
    assert "1. fill jug" in str(pouring.plan("cup is full", "jug, cup"))


def test_the_planner_takes_the_cheaper_alternative(taught):
    plan = taught("plan", "a on b or c", "--scene", "d on b, a, c", "--json").json
    assert cases.moves_of(plan) == ["a on c"]
    plan = taught("plan", "a not on b, c is clear", "--scene", "a on b, d on c", "--json").json
    assert sorted(move["object"] for move in plan["moves"]) == ["a", "d"]


def test_parts_are_shared_out_among_slots_that_hold_one_each(tmp_path):
    slot = Entity("hole", Kind.CONTAINER, "slot", (0.07, 0.07, 0.04))
    hand = hand_with(slot, Entity("pin", type="part", size_m=cases.CUBE_M))
    hand.carry("pin", cases.into("hole"))
    project, _ = show(tmp_path, hand)
    objects = [
        *({"name": n, "kind": "container", "type": "slot", "size": slot.size_m} for n in "stu"),
        *({"name": n, "type": "part", "size": cases.CUBE_M} for n in "pqr"),
    ]
    plan = project.plan("all part in a slot", scene_file(tmp_path, objects))
    assert sorted(move.onto for move in plan.moves) == list("stu")
    assert project.plan("all part in a slot", scene_file(tmp_path, objects[1:])).status != "solved"


@pytest.mark.parametrize("task", ["sorting", "lid"])
def test_what_was_shown_is_carried_over_to_other_objects(tmp_path, task):
    case = cases.TASKS[task](hand := hand_with())
    project, _ = show(tmp_path, hand)
    scene = scene_file(tmp_path, case.scene)
    plan = project.plan("@shown", scene)
    assert sorted(places(plan.moves)) == sorted(places(project.plan(case.goal, scene).moves))
    assert "these stand for the objects of shown, by kind and type" in str(plan)


def test_a_scene_without_the_types_that_were_shown_is_refused(tmp_path):
    cases.sorting(hand := hand_with())
    with pytest.raises(Demo2PlanError, match="if there are a bin and a dish"):
        show(tmp_path, hand)[0].plan("@shown", "a, b")


def test_all_that_is_dirty_is_wiped_as_one_thing_was(tmp_path):
    case = cases.wipe(hand := hand_with())
    scene = scene_file(tmp_path, [*case.scene, {"name": "ledge", "kind": "surface"}])
    plan = show(tmp_path, hand)[0].plan("@shown", scene)
    assert {"mop on hob", "mop on sill"} <= set(places(plan.moves))
    assert "mop on ledge" not in places(plan.moves)
