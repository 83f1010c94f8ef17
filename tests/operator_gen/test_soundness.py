"""Learned domains allow what real blocks allow, as `tests.scenes.carry_out` judges, and no more."""

import random
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from devtools.performance import Performance
from devtools.scoring import as_triples
from devtools.scripts import STYLES, ScriptedMove, arrangement
from devtools.track_recording import write_track_log
from segmentation.scripted_hand import SCRIPTED_HAND, scripted
from segmentation.segments import segment, shipped_segmenter
from tests.planner.planning import FOUR_KINDS, domain_of, learned_from, plan
from tests.scenes import blocks_task, carry_out, parse_task, read_tracks, script
from world_model.scene import Move, Scene

GOALS = ["a on b", "a on b on c", "a on b on c on d on e", "a on b, c on d on e"]


def from_log(path):
    return segment(path.stem, read_tracks(path), shipped_segmenter())


def assert_builds_every_goal(domain):
    for goal in GOALS:
        found = plan([], parse_task(goal), domain)
        assert found.status == "solved"
        end = carry_out(found.task.scene.on, as_triples(found.moves))
        assert found.task.goal_supports.items() <= end.items()


def test_each_of_twelve_demonstrations_is_enough_and_so_are_all(demo2plan):
    logs = []
    for style, hand, cubes in product(["careful", "hurried", "shaky"], ["left", "right"], [1, 2]):
        moves = (
            ScriptedMove(hand, "red", "blue", feint_at="green"),
            ScriptedMove(hand, "green", "red"),
        )[:cubes]
        logs.append(demo2plan.folder / f"{style}-{hand}-{cubes}.csv")
        write_track_log(Performance(script(*moves, style=STYLES[style], seed=len(logs))), logs[-1])
        header, *rows = logs[-1].read_text().splitlines(keepends=True)
        rng = random.Random(len(logs))
        logs[-1].write_text(header + "".join(row for row in rows if rng.random() > 0.15))
        assert_builds_every_goal(learned_from([from_log(logs[-1])]))
    demo2plan("add", *logs)
    assert demo2plan.domain.count("Seen 18 times") == demo2plan.domain.count("(:action") == 5
    for goal in GOALS:
        assert len(demo2plan("plan", goal, "--json").json["moves"]) == goal.count(" on ")


def reachable(domain, blocks):
    objects = {"gripper": "hand", "table": "support"} | dict.fromkeys(blocks, "block")
    steps = [
        operator.ground(arguments)
        for operator in domain.operators
        for arguments in product(
            *([o for o in objects if domain.is_a(objects[o], p.type)] for p in operator.parameters)
        )
    ]
    waiting = [blocks_task({}, dict.fromkeys(blocks, "table")).problem().initial]
    seen = set(waiting)
    while waiting:
        state = waiting.pop()
        for step in steps:
            if all(literal.holds_in(state) for literal in step.preconditions):
                after = step.apply(state)
                waiting += [after] * (after not in seen)
                seen.add(after)
    return seen


def arguments_of(predicate, state):
    return [atom.arguments for atom in state if atom.predicate == predicate]


def test_every_arrangement_of_five_blocks_is_reachable_and_nothing_impossible(data):
    blocks, arrangements = set("abcde"), set()
    for state in reachable(learned_from([from_log(data / "tracks" / "every-move.csv")]), blocks):
        pairs, held = arguments_of("on-top", state), [b for _, b in arguments_of("in-hand", state)]
        on, bases = dict(pairs), [below for _, below in pairs if below != "table"]
        assert len(on) == len(pairs)
        assert len(set(bases)) == len(bases)
        assert len(held) <= 1
        assert not set(held) & set(bases)
        assert blocks - set(on) <= set(held)
        for block in on:
            for _ in blocks:
                block = on.get(block, block)
            assert block == "table"
        if not held:
            arrangements.add(frozenset(pairs))
    assert len(arrangements) == 501


def test_two_hands_at_once_give_operators_for_one_gripper(data):
    assert_builds_every_goal(learned_from([from_log(data / "tracks" / "two-hands.csv")]))


@settings(max_examples=150)
@given(st.randoms(use_true_random=False))
def test_any_moves_however_misread_or_overlapping_teach_only_sound_operators(rng):
    scene = Scene.of_blocks(arrangement(rng, list("abcd")))
    on, moves = dict(scene.on), []
    for _ in range(rng.randint(1, 4)):
        block, onto = rng.sample("abcd", 2)
        moves.append(Move(block, on[block], rng.choice([onto, onto, "table"])))
        on[block] = moves[-1].onto
    # Each move is made by a hand of its own, and may begin before the one before it has ended.
    recording = scripted(scene, moves)
    early_s = [number * rng.choice([0, 1.3, 3.1, 4.8]) for number in range(len(moves))]
    events = ("grasp_s", "lift_s", "land_s", "release_s")
    shifted = tuple(
        replace(move, hand=str(n), **{e: getattr(move, e) - early_s[n] for e in events})
        for n, move in enumerate(recording.moves)
    )
    hands = {move.hand: recording.hands[SCRIPTED_HAND] for move in shifted}
    demo = segment("demo", replace(recording, hands=hands, moves=shifted), shipped_segmenter())
    sound = {replace(operator, cost=0) for operator in domain_of(*FOUR_KINDS).operators}
    assert {replace(operator, cost=0) for operator in learned_from([demo]).operators} <= sound


@pytest.mark.parametrize("kinds", [[("table", "block")], [("table", "block"), ("table", "table")]])
def test_a_domain_that_has_seen_only_stacking_cannot_unstack(kinds):
    assert plan(kinds, parse_task("a on c", "a on b, c")).status == "unsolvable"
