"""No plan is impossible, and what is possible has a plan."""

import random

import pytest

from demo2plan import Demo2PlanError, Project
from devtools.tasks.cases import into
from devtools.tasks.judge import _lowest_top
from devtools.tasks.sized_tasks import REPERTOIRES, taught, verdict_on
from tests.tasks.showing import hand_with, places, scene_file, show
from world_model.ontology import Entity, Kind
from world_model.physics.packing import can_pack


@pytest.fixture(scope="module")
def able(tmp_path_factory):
    """It has been shown every move, with no sizes. Only a chest can be shut."""
    return taught(tmp_path_factory.mktemp("able"), "everything")


def thing(name, *sides_cm, **more):
    kind = "container" if name.rstrip("0123456789") in ("tub", "vat", "chest") else "block"
    size = {"size": [side / 100 for side in (sides_cm * 3)[:3]]} if sides_cm else {}
    return {"name": name, "kind": kind, **size, **{k.strip("_"): v for k, v in more.items()}}


@pytest.mark.parametrize("seeds", [range(6), pytest.param(range(6, 40), marks=pytest.mark.slow)])
@pytest.mark.parametrize("repertoire", REPERTOIRES)
def test_random_tasks_agree_with_the_judge(tmp_path, repertoire, seeds):
    project, offset = taught(tmp_path, repertoire), 100 * list(REPERTOIRES).index(repertoire)
    verdicts = [verdict_on(project, repertoire, offset + seed, tmp_path) for seed in seeds]
    assert [verdict.fault for verdict in verdicts if verdict.fault] == []
    assert "solved" in {verdict.status for verdict in verdicts}


def test_packing_agrees_with_trying_every_position():
    rng, answers = random.Random(0), []
    for _ in range(150):
        room = tuple(rng.randint(3, 7) for _ in range(3))
        boxes = tuple(tuple(rng.randint(2, 4) for _ in range(3)) for _ in range(rng.randint(2, 3)))
        top = _lowest_top(boxes, room)
        room_m = room[0], room[1], room[2] - 0.1
        assert can_pack(boxes, room_m) == (top is not None)
        answers.append(can_pack(boxes, room_m, room_m[2]))
        assert answers[-1] == (top is not None and top < room[2])
    assert 20 < sum(answers) < 130


@pytest.mark.parametrize(
    ("objects", "goal", "reason"),
    [
        ([thing("a", 20), thing("tub", 14, 14, 8)], "a in tub", "a (20 x 20 x 20 cm) does not fit"),
        ([thing("a", 50, 2, 2), thing("tub", 5)], "a in tub", "does not fit"),
        ([thing("a", 4), thing("b", 4), thing("tub", 7, 7, 3)], "a and b in tub", "no room"),
        (
            [thing("a", 4, 4, 12), thing("b", 15, 15, 1), thing("tub", 14, 14, 8)],
            "a in tub, b on tub",
            "cannot be closed over a",
        ),
        (
            [thing("a", 4, 4, 12), thing("chest", 14, 14, 8)],
            "a in chest, chest is not open",
            "cannot be closed over a",
        ),
        ([thing("b", 10, 10, 1), thing("tub", 14, 14, 8)], "b on tub", "would fall in"),
        ([thing("a", 3), thing("b", 8), thing("c", 8)], "a on b and c", "too short to span"),
        (
            [thing("a", 15, 5, 2), thing("b", 5), thing("c", 8)],
            "a on b and c",
            "b at 5 cm and of c at 8",
        ),
        (
            [thing(n) for n in "abcd"],
            "a on b and c, b on d, c on table, d on table",
            "equally tall",
        ),
    ],
)
def test_no_plan_gives_the_physical_reason(able, tmp_path, objects, goal, reason):
    plan = able.plan(goal, scene_file(tmp_path, objects))
    assert (plan.status, plan.demonstrate) == ("unsolvable", ())
    assert reason in plan.explanation


@pytest.mark.parametrize(
    ("objects", "goal", "moves"),
    [
        (
            [thing("a"), thing("b", on="vat"), thing("tub", in_="vat"), thing("vat")],
            "a in tub, tub in vat, b on vat",
            "bab",
        ),
        ([thing("a", 4), thing("b", 4, in_="tub"), thing("tub", 7, 7, 3)], "a in tub", "ba"),
        ([thing("a", 4), thing("b", 4), thing("tub", 5, 5, 12)], "a and b in tub", "ab ba"),
        (
            [thing("a", 15, 5, 2), thing("b", 5, 5, 8), thing("c", 5), thing("d", 5, 5, 3)],
            "a on b and c",
            "ca",
        ),
        (
            [
                thing("a", 15, 5, 2),
                thing("b", 5, position_m=[0.5, -0.2]),
                thing("c", 5, position_m=[0.5, 0.2]),
            ],
            "a on b and c",
            "ba ca",
        ),
    ],
    ids=["lid at depth", "making room", "a pile", "levelling", "piers apart"],
)
def test_a_plan_gets_round_what_is_in_the_way(able, tmp_path, objects, goal, moves):
    plan = able.plan(goal, scene_file(tmp_path, objects))
    assert plan.optimal
    assert "".join(move.block for move in plan.moves) in moves.split()


def test_a_shut_chest_is_opened_to_reach_into_what_it_holds(able, tmp_path):
    scene = scene_file(tmp_path, [thing("a"), thing("tub", in_="chest"), thing("chest")])
    assert "1. open chest\n  2. a into tub" in str(able.plan("a in tub", scene))


def test_a_pen_stands_on_end_and_the_plan_says_so(able, tmp_path):
    plan = able.plan(
        "a in tub", scene_file(tmp_path, [thing("a", 14, 1, 1), thing("tub", 8, 8, 10)])
    )
    assert "a can be stood on end" in plan.assumptions[0]


def test_a_container_never_goes_into_what_it_holds(able):
    assert places(able.plan("vat in tub", "tub in vat").moves) == ["tub on table", "vat in tub"]


def test_a_plan_from_elsewhere_is_checked_too(able, tmp_path):
    steps = able.plan("a in tub").steps
    with pytest.raises(Demo2PlanError, match=r"Step 4 cannot be done: a .* does not fit"):
        able.plan("a in tub", scene_file(tmp_path, [thing("a", 20), thing("tub", 9)]), steps=steps)


def test_what_was_seen_to_fit_does_so_though_boxes_would_not(tmp_path):
    hand = hand_with(*(Entity(name, Kind.CONTAINER, "cup", (0.08, 0.08, 0.09)) for name in "ab"))
    hand.carry("a", into("b"))
    project, _ = show(tmp_path, hand)
    assert places(project.plan("@shown").moves) == ["a in b"]
    cups = [thing(n, w, w, 9, type="cup") | {"kind": "container"} for n, w in (("x", 9), ("y", 8))]
    assert project.plan("x in y", scene_file(tmp_path, cups)).status == "unsolvable"


def test_a_container_that_is_said_to_be_shut_is_not_reached_into(tmp_path):
    hand = hand_with(Entity("bowl", Kind.CONTAINER, size_m=(0.18, 0.18, 0.06)), "a")
    hand.carry("a", into("bowl"))
    project, _ = show(tmp_path, hand)
    for state in ("closed", "shut", "not open"):
        assert "while it is shut" in project.plan("a in tin", f"a, tin is {state}").explanation


@pytest.mark.slow
def test_many_things_go_into_a_nested_container_with_one_lifting_of_the_lid(tmp_path):
    project = Project(taught(tmp_path, "everything").workspace)
    peas = [thing(f"p{number}") for number in range(30)]
    objects = [*peas, thing("b", on="vat"), thing("tub", in_="vat"), thing("vat")]
    goal = ", ".join([*(f"{pea['name']} in tub" for pea in peas), "tub in vat, b on vat"])
    assert len(project.plan(goal, scene_file(tmp_path, objects)).moves) == 32
