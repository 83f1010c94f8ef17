import random

import pytest

from devtools.scoring import as_triples
from devtools.scripts import arrangement
from planner.blocks.moves import MoveSet
from planner.blocks.shortening import performed, shortened
from planner.blocks.task import as_blocks_task
from planner.engines.fast_downward import fast_downward
from planner.engines.process import Deadline
from planner.solver import Query
from tests.planner.planning import FOUR_KINDS, domain_of, pddl_task, plan
from tests.scenes import blocks_task, carry_out, parse_task
from world_model.scene import Move


def random_task(rng, count, surfaces=()):
    blocks = [f"b{number}" for number in range(count)]
    start, goal = (arrangement(rng, blocks, ("table", *surfaces)) for _ in range(2))
    if rng.random() < 0.4:
        goal = dict(rng.sample(sorted(goal.items()), rng.randint(1, count)))
    return blocks_task(goal, start, surfaces)


def assert_sound(found):
    assert found.status == "solved"
    scene = found.task.scene
    end = carry_out(scene.on, as_triples(found.moves), scene.surfaces)
    assert found.task.goal_supports.items() <= end.items()


@pytest.mark.parametrize("part", range(4))
def test_rearrangements_of_3_to_100_blocks_take_at_most_two_moves_a_block(part):
    for seed in range(part, 200, 4):
        count = 3 + seed * 97 // 199
        found = plan(FOUR_KINDS, random_task(random.Random(seed), count))
        assert_sound(found)
        assert len(found.moves) <= 2 * count


@pytest.mark.parametrize("seed", range(24))
def test_up_to_six_blocks_the_cost_is_that_of_plain_a_star(seed):
    rng = random.Random(seed)
    surfaces = ("tray",) * (seed % 3 == 0)
    places = ["table", "block", *surfaces]
    kinds = [*FOUR_KINDS, *((rng.choice(places), rng.choice(places)) for _ in range(seed % 9))]
    kinds += [("tray", "tray")] * len(surfaces)
    task = random_task(rng, 3 + seed % 4, surfaces)
    found = plan(kinds, task)
    assert_sound(found)
    with fast_downward(pddl_task(domain_of(*kinds), task), Deadline(120)) as planner:
        assert found.cost == planner.search("astar(blind(), {})").cost
    assert found.optimal


def test_a_large_plan_is_called_optimal_only_if_it_meets_the_bound():
    names = [f"b{number}" for number in range(40)]
    tower = " on ".join(names)
    assert plan(FOUR_KINDS, parse_task(tower)).optimal
    swapped = " on ".join([*names[:-2], names[-1], names[-2]])
    assert plan(FOUR_KINDS, parse_task(swapped, tower)).optimal
    assert not plan(FOUR_KINDS, random_task(random.Random(0), 100)).optimal


@pytest.mark.parametrize("seed", range(12))
def test_what_is_proven_cheapest_with_deadlocks_and_a_partial_goal_is_so(seed):
    rng = random.Random(seed)
    blocks = [f"b{number}" for number in range(7)]
    goal = {b: below for b, below in arrangement(rng, blocks).items() if rng.random() < 0.8}
    task = blocks_task(goal, arrangement(rng, blocks))
    kinds = [*FOUR_KINDS, *[("table", "block")] * (seed % 3), *[("block", "table")] * (seed % 2)]
    found = plan(kinds, task)
    assert_sound(found)
    with fast_downward(pddl_task(domain_of(*kinds), task), Deadline(120)) as planner:
        assert (found.cost, found.optimal) == (planner.cheapest_plan().cost, True)


@pytest.mark.parametrize("seed", range(5))
def test_with_no_way_to_the_table_towers_are_shifted_onto_each_other(seed):
    rng, blocks = random.Random(seed), [f"b{number}" for number in range(30)]

    def on_three_feet():
        tops, on = ["f0", "f1", "f2"], dict.fromkeys(["f0", "f1", "f2"], "table")
        for block in rng.sample(blocks, len(blocks)):
            index = rng.randrange(3)
            on[block], tops[index] = tops[index], block
        return on

    task = blocks_task(on_three_feet(), on_three_feet())
    assert_sound(plan([("block", "block")], task, timeout_s=20))


@pytest.mark.parametrize("count", [3, 30])
@pytest.mark.parametrize(("often", "seldom"), [("tray", "table"), ("table", "tray")])
def test_a_block_in_the_way_is_parked_where_blocks_were_put_more_often(count, often, seldom):
    kinds = [("block", often)] * 3 + [("block", seldom), ("table", "block")]
    names = [f"b{number}" for number in range(count)]
    found = plan(kinds, parse_task(f"{names[-1]} on a", f"a, {' on '.join(names)}", ["tray"]))
    assert {move.onto for move in found.moves[:-1]} == {often}


def test_needless_moves_are_dropped():
    task = as_blocks_task(Query(domain_of(*FOUR_KINDS), parse_task("a on b", "a, b, c, d")))
    move_set = MoveSet(domain_of(*FOUR_KINDS), task)
    wandering = ["a table c", "d table b", "d b table", "a c b", "c table d"]
    ways = performed([Move(*move.split()) for move in wandering], task, move_set)
    (way,) = shortened(ways, task, move_set, Deadline(60))
    assert way.move == Move("a", "table", "b")


def test_a_goal_that_holds_gets_an_empty_plan_even_from_an_empty_domain():
    found = plan([], parse_task("a on b", "a on b, c"))
    assert (found.status, found.steps, found.cost, found.optimal) == ("solved", (), 0, True)


def test_running_out_of_time_is_not_called_unsolvable():
    task = random_task(random.Random(1), 40)
    found = plan(FOUR_KINDS, task, optimal=True, timeout_s=0.5)
    assert (found.status, found.demonstrate) == ("timeout", ())
