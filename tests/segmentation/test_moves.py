"""Moves are read off the tree's segments, and from nothing else."""

from dataclasses import replace
from itertools import islice

import pytest

from demo_capture.track_log.perceiver import TrackLogPerceiver
from devtools.performance import Performance
from devtools.render_settings import random_look
from devtools.scripts import random_script
from devtools.tasks import cases
from devtools.tasks.demonstrator import Tracker
from devtools.track_recording import ideal_recording
from segmentation.moves import read_moves
from segmentation.segments import shipped_segmenter
from segmentation.training import labelled, train
from segmentation.tree import rules
from tests.tasks.showing import hand_with, places
from world_model.demonstration import Segment
from world_model.recording import rests_of
from world_model.scene import Place


def tracks_of(tmp_path, hand, tracker=None):
    return TrackLogPerceiver().perceive(hand.write(tmp_path / "log.csv", tracker))


@pytest.fixture(params=["hanoi", "lid", "push"])
def tracks(request, tmp_path):
    cases.TASKS[request.param](hand := hand_with())
    found = tracks_of(tmp_path, hand)
    assert read_moves(found, shipped_segmenter()).moves
    return found


def test_a_hand_that_is_frozen_makes_no_move(tracks):
    frozen = {hand: (path[0],) * len(path) for hand, path in tracks.hands.items()}
    recording = read_moves(replace(tracks, hands=frozen), shipped_segmenter())
    assert not recording.moves
    assert recording.falls


@pytest.mark.parametrize("base", [None, shipped_segmenter()], ids=["afresh", "refined"])
def test_a_tree_that_was_told_all_is_idle_finds_no_move(tracks, base):
    recording = read_moves(tracks, shipped_segmenter())
    idle = labelled(recording, "right", [Segment("right", "idle-motion", -1, 1e3)])
    assert not read_moves(tracks, train([idle], base)).moves


def test_the_main_rule_of_a_carry_is_that_the_object_moves_with_the_hand():
    put = next(rule for rule in rules(shipped_segmenter().tree) if rule.startswith("put"))
    assert put.startswith("put if the object moves with the hand")


def test_a_carry_with_both_hands_is_one_carry(tmp_path):
    hand = hand_with("a", "b")
    hand.carry("a", Place("b"))
    tracker = Tracker(hand_marker_m=(0.04, 0, 0), second_hand_m=(-0.08, 0, 0))
    recording = read_moves(tracks_of(tmp_path, hand, tracker), shipped_segmenter())
    assert places(recording.moves) == ["a on b"]
    assert {recording.moves[0].hand, recording.moves[0].helped_by} == {"left", "right"}
    assert not recording.touches


def filmed(script):
    """As a video gives it: an object is hidden from the grasp until after the release."""
    performance = Performance(script)
    recording = ideal_recording(performance, 15, random_look(0))
    hidden = [replace(m, lift_s=m.grasp_s, land_s=m.release_s + 0.3) for m in recording.moves]
    rests = rests_of(recording.objects, hidden, recording.times_s[-1])
    objects = (replace(o, box=(0, 0, *[recording.block_width] * 2)) for o in recording.objects)
    return replace(recording, objects=tuple(objects), rests=rests), performance.moves


def test_a_hidden_object_is_passed_from_hand_to_hand():
    scripts = (s for s in map(random_script, range(200)) if any(a.passed_to for a in s.moves))
    pairs = [
        ((move.hand, move.passed_from), (true.hand, true.passed_from))
        for tracks, truth in map(filmed, islice(scripts, 8))
        for move, true in zip(read_moves(tracks, shipped_segmenter()).moves, truth, strict=True)
    ]
    passes = [read == true for read, true in pairs if true[1]]
    assert sum(passes) >= 0.6 * len(passes)
    assert all(read == true for read, true in pairs if not true[1])
