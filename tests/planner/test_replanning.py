from functools import partial

import pytest

from planner.low_towers import kept_low
from planner.replan import replan
from tests.planner.planning import FOUR_KINDS, domain_of, plan
from tests.planner.test_planning import assert_sound
from tests.scenes import parse_task
from world_model.predicates.vocabulary import measure
from world_model.run_log import CannotGoOnError, Percept
from world_model.scene import Scene, scenes_along
from world_model.snapshot import HandState, Snapshot

DOMAIN = domain_of(*FOUR_KINDS)


def tallest(found):
    return max(scene.tallest for scene in scenes_along(found.task.scene, found.moves))


@pytest.mark.parametrize(
    ("goal", "scene", "kinds"),
    [
        ("a on b on c", "c on d on e, a, b", FOUR_KINDS),
        ("b on e", "a on b, c on d on f, e on g", [*FOUR_KINDS, *[("block", "block")] * 3]),
    ],
    ids=["building on a high block", "parking on a tower"],
)
def test_a_dearer_plan_is_taken_if_the_cheapest_builds_too_high(goal, scene, kinds):
    cheapest = plan(kinds, parse_task(goal, scene))
    assert tallest(cheapest) > 3
    low = kept_low(cheapest, domain_of(*kinds), 3, lambda domain, task: plan(kinds, task, domain))
    assert_sound(low)
    assert tallest(low) == 3
    assert low.task == cheapest.task
    assert low.cost > cheapest.cost
    assert not low.optimal


def holding_a(on):
    scene = Scene.of_blocks({"a": "table", **on}).with_place("a", None)
    return Percept(
        measure(Snapshot(scene, {"gripper": HandState(False, has_travelled=True, holds="a")}))
    )


@pytest.mark.parametrize(("under_b", "first"), [("c", "b"), ("table", "table")])
def test_a_held_block_goes_to_its_place_if_that_is_ready_and_is_parked_if_not(under_b, first):
    task, percept = parse_task("a on b on c"), holding_a({"b": under_b, "c": "table"})
    steps = replan(DOMAIN, task, partial(plan, FOUR_KINDS), percept)
    assert f"(on-top a {first})" in map(str, steps[0].effects)
    state = percept.state
    for step in steps:
        assert all(need.holds_in(state) for need in step.preconditions)
        state = step.apply(state)
    assert all(need.holds_in(state) for need in task.problem().goal)


def test_a_held_block_is_not_parked_on_the_table_unless_that_was_shown():
    kinds, percept = [("table", "block")], holding_a({"b": "table", "c": "table"})
    with pytest.raises(CannotGoOnError, match="no plan from here"):
        replan(domain_of(*kinds), parse_task("a on b on c"), partial(plan, kinds), percept)
