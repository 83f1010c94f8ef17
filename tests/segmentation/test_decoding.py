import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from devtools.build_tree import TRAINING_SEEDS, labelled_frames
from devtools.performance import Performance
from devtools.scoring import frames_right
from devtools.scripts import Act, random_script
from devtools.track_recording import ideal_recording
from operator_gen.learning import learn
from segmentation.observations import observe
from segmentation.segments import segment
from segmentation.tree import ACTIVITIES, fit, probabilities, rules, shipped_tree
from tests.scenes import EVERY_MOVE, ONE_STACK, script, shown

CYCLE = ["reach", "take", "put", "stack", "idle-motion"]


def labels_of(tree, rows):
    return np.array(ACTIVITIES)[probabilities(tree, rows).argmax(axis=1)]


@given(st.integers(0, 10_000), st.floats(0, 0.9), st.booleans())
def test_every_move_is_one_cycle_however_much_of_the_hand_is_lost(seed, lost, hurried):
    recording = ideal_recording(Performance(random_script(seed)), 10)
    rng = random.Random(seed)
    hands = {
        hand: (points[0], *(None if rng.random() < lost else point for point in points[1:]))
        for hand, points in recording.hands.items()
    }
    moves = [
        replace(move, lift_s=move.grasp_s, land_s=move.release_s) if hurried else move
        for move in recording.moves
    ]
    demo = segment("demo", replace(recording, hands=hands, moves=tuple(moves)), shipped_tree())
    for index in range(len(moves)):
        assert [s.activity for s in demo.segments if s.move == index] == CYCLE
    for hand in hands:
        own = [s for s in demo.segments if s.hand == hand]
        assert all(one.end_s == following.start_s for one, following in pairwise(own))
    lessons = learn(observe(demo))
    assert not lessons.set_aside
    assert [item.activity for item in lessons.operators].count("reach") == 1


def test_shuffling_the_trees_labels_changes_the_segments():
    rows, labels = labelled_frames(range(8))
    performance = Performance(EVERY_MOVE)
    recording = ideal_recording(performance, 15)
    right, frames = frames_right(segment("demo", recording, fit(rows, labels)), performance, 15)
    random.Random(0).shuffle(labels)
    shuffled, _ = frames_right(segment("demo", recording, fit(rows, labels)), performance, 15)
    assert right > 0.93 * frames
    assert shuffled < right - 0.1 * frames


def test_a_reach_that_takes_nothing_belongs_to_no_move():
    demo = shown(script(Act("right", "red", "blue", feint_at="green")))
    assert [s.move for s in demo.segments if s.activity == "reach"] == [None, 0]


def test_a_reach_that_takes_nothing_is_seen_among_blocks_that_crowd_the_hands_way():
    recording = ideal_recording(
        Performance(script(Act("right", "red", "blue", feint_at="green"))), 15
    )
    crowd = [
        replace(recording.objects[0], name=f"extra-{frame}", position=(x, y, z - 0.06))
        for frame, (x, y, z) in enumerate(recording.hands["right"][::2])
        if z > 0.085
    ]
    crowded = replace(recording, objects=(*recording.objects, *crowd))
    segments = segment("demo", crowded, shipped_tree()).segments
    assert [s.move for s in segments if s.activity == "reach"] == [None, 0]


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
    segments = segment("demo", recording, shipped_tree()).segments
    (reach,) = (s for s in segments if s.activity == "reach")
    assert reach.end_s - reach.start_s < 1.5


def test_the_stored_tree_labels_as_scikit_learn_does():
    rows, labels = labelled_frames(range(6))
    model = DecisionTreeClassifier(max_leaf_nodes=12, min_samples_leaf=2, random_state=0)
    theirs = model.fit(rows, [label.value for label in labels]).predict(rows)
    assert np.mean(labels_of(fit(rows, labels), rows) == theirs) > 0.998


def test_the_shipped_tree_is_the_one_that_the_generator_gives():
    rows, labels = labelled_frames(TRAINING_SEEDS)
    assert np.mean(labels_of(fit(rows, labels), rows) == labels_of(shipped_tree(), rows)) > 0.999


def test_the_rules_cover_every_activity():
    assert {rule.split()[0] for rule in rules(shipped_tree())} == set(CYCLE)
