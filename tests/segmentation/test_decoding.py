import random
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from devtools.build_tree import build
from devtools.labelled_motions import examples
from devtools.performance import Performance
from devtools.scoring import frames_right
from devtools.scripts import ScriptedMove, random_script
from devtools.track_recording import ideal_recording
from segmentation.decoder import Decoder
from segmentation.segments import segment, shipped_segmenter
from segmentation.training import train
from segmentation.tree import rules
from tests.scenes import (
    EVERY_MOVE,
    ONE_STACK,
    learned,
    learned_domain,
    script,
    scripted_demo,
    shown,
)

CYCLE = ["reach", "take", "put", "stack", "idle-motion"]


@given(st.integers(0, 10_000), st.floats(0, 0.9), st.booleans())
def test_every_move_teaches_five_operators_however_much_of_the_hand_is_lost(seed, lost, hurried):
    recording = ideal_recording(Performance(random_script(seed)), 10)
    rng = random.Random(seed)
    hands = {
        hand: (points[0], *(None if rng.random() < lost else point for point in points[1:]))
        for hand, points in recording.hands.items()
    }
    moves = [
        replace(move, lift_s=move.grasp_s, land_s=move.release_s) if hurried else move
        for move in (replace(move, is_dictated=True) for move in recording.moves)
    ]
    demo = segment("demo", replace(recording, hands=hands, moves=tuple(moves)), shipped_segmenter())
    for hand in hands:
        own = [s for s in demo.segments if s.hand == hand]
        assert all(one.end_s == following.start_s for one, following in pairwise(own))
    result = learned_domain([demo])
    assert not result.set_aside
    for activity in CYCLE:
        assert sum(o.count for o in result.operators if o.activity == activity) == len(moves)
    assert result.domain == learned_domain([scripted_demo(demo.first_scene, demo.moves)]).domain


def test_a_tree_of_shuffled_labels_cuts_worse_and_teaches_another_domain():
    right_ones, performance = list(examples(range(0, 32, 4))), Performance(EVERY_MOVE)
    recording = ideal_recording(performance, 15)
    shuffled = [
        replace(e, labels=np.random.default_rng(0).permutation(e.labels)) for e in right_ones
    ]
    good, bad = (segment("demo", recording, train(each)) for each in (right_ones, shuffled))
    right, frames = frames_right(good, performance, 15)
    assert right > 0.93 * frames
    assert frames_right(bad, performance, 15)[0] < right - 0.1 * frames
    assert (
        learned_domain([good]).domain == learned(EVERY_MOVE).domain != learned_domain([bad]).domain
    )


def test_a_reach_that_takes_nothing_teaches_nothing():
    demo = shown(script(ScriptedMove("right", "red", "blue", feint_at="green")))
    assert learned_domain([demo]).domain == learned(ONE_STACK).domain


def test_a_hand_that_waits_beside_its_block_is_idle_until_it_goes_for_it():
    recording = ideal_recording(Performance(ONE_STACK), 15)
    (move,), path = recording.moves, recording.hands["right"]
    grasp = np.searchsorted(recording.times_s, move.grasp_s)
    x, y, z = path[grasp]
    waiting = [(x + 0.7 * recording.block_width, y, z)] * 150
    later_s = (len(waiting) - grasp) / 15
    events = ("grasp_s", "lift_s", "land_s", "release_s")
    move = replace(move, **{event: getattr(move, event) + later_s for event in events})
    points = (*waiting, *path[grasp:])
    times_s = tuple(np.arange(len(points)) / 15)
    recording = replace(recording, times_s=times_s, hands={"right": points}, moves=(move,))
    segments = segment("demo", recording, shipped_segmenter()).segments
    (reach,) = (s for s in segments if s.activity == "reach")
    assert reach.end_s - reach.start_s < 1.5


@given(st.randoms(use_true_random=False))
def test_the_decoder_finds_the_labelling_that_brute_force_does(rng):
    names, times_s = ["a", "b", "c"], np.arange(6.0)
    counts = {one: {other: rng.randint(1, 9) for other in names} for one in names}
    decoder = Decoder(counts, {name: rng.choice([0, 1.5, 2.5]) for name in names})
    scores = np.array([[-6 * rng.random() for _ in names] for _ in times_s])
    table = np.array([list(row.values()) for row in counts.values()]) + np.eye(3)
    steps = np.log(table / table.sum(axis=1, keepdims=True))

    def score(labels):
        total = sum(
            scores[frame, label] + steps[label, label] for frame, label in enumerate(labels)
        )
        total += sum(steps[a, b] for a, b in pairwise(labels) if a != b)
        ends = [n for n in range(6) if n == 5 or labels[n] != labels[n + 1]]
        short = (
            end - start < decoder.shortest_s[names[labels[end]]]
            for start, end in pairwise([0, *ends])
        )
        return total - 3 * sum(short)

    runs = decoder.decode(times_s, scores, names)
    found = [next(names.index(name) for name, last in runs if last >= frame) for frame in range(6)]
    assert score(found) == pytest.approx(max(map(score, product(range(3), repeat=6))))


@pytest.mark.slow
def test_the_shipped_tree_is_the_one_that_the_generator_gives():
    features = np.concatenate([example.frames.features for example in examples(range(20))])
    same = np.equal(build().label(features), shipped_segmenter().label(features))
    assert same.mean() > 0.999


def test_the_rules_cover_every_activity():
    assert {rule.split()[0] for rule in rules(shipped_segmenter().tree)} == {
        *CYCLE,
        "push",
        "touch",
        "use",
    }
