"""Generated takes with their true activities, as poor trackers and cameras would give them."""

import math
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path

import numpy as np

from demo_capture.track_log.perceiver import TrackLogPerceiver
from devtools.performance import Performance
from devtools.render_settings import random_look
from devtools.scripts import random_script
from devtools.tasks import cases
from devtools.tasks.demonstrator import Demonstrator, random_conditions
from devtools.track_recording import ideal_recording, write_track_log
from segmentation.training import LabelledFrames, labelled
from world_model.demonstration import Segment
from world_model.motion import interpolated
from world_model.ontology import Activity, Entity, Kind
from world_model.recording import ObservedMove, Recording, Touch, rests_of
from world_model.scene import Place
from world_model.tracks import Tracks, as_points

Take = tuple[Recording, Sequence[Segment]]
"""With the true moves and touches, and every segment but the idle ones."""
_LOWEST_LIFT_SHARE = 0.2


def examples(seeds: range) -> Iterator[LabelledFrames]:
    for recording, segments in map(take, seeds):
        for hand in recording.hands:
            own = (part for part in segments if part.hand == hand)
            yield labelled(
                recording, hand, [Segment(hand, Activity.IDLE_MOTION, -1, math.inf), *own]
            )


def take(seed: int) -> Take:
    return (_logged_cubes, _filmed_cubes, _logged_task, _logged_task)[seed % 4](seed)


def _without_feints(seed: int) -> Performance:
    """A hand that stops at a block and leaves again cannot be told from one that touches it."""
    script = random_script(seed)
    return Performance(
        replace(script, moves=tuple(replace(a, feint_at=None) for a in script.moves))
    )


def _logged_cubes(seed: int) -> Take:
    """Rises are scaled down, since people may lift a block just clear of the table."""
    performance, share = _without_feints(seed), random.Random(seed).uniform(_LOWEST_LIFT_SHARE, 1)
    with tempfile.TemporaryDirectory() as scratch:
        write_track_log(performance, path := Path(scratch, "log.csv"), (15, 30, 60)[seed % 3])
        tracks = TrackLogPerceiver().perceive(path)
    rests = {
        name: tuple(replace(rest, rise=rest.rise and rest.rise * share) for rest in own)
        for name, own in tracks.rests.items()
    }
    return _with_truth(replace(tracks, rests=rests), performance.moves), performance.segments


def _filmed_cubes(seed: int) -> Take:
    """A hand hides its block for a while, is found off its grasp point, and is at times lost."""
    performance, rng = _without_feints(seed), np.random.default_rng(seed)
    recording = ideal_recording(performance, 15, random_look(seed))
    times_s, width, hands = np.array(recording.times_s), recording.block_width, {}
    knots_s = np.arange(0, times_s[-1] + 1, 0.8)
    for hand in recording.hands:
        wander = rng.normal(rng.normal(0, 0.4, 2), rng.uniform(0, 0.3), (len(knots_s), 2))
        path = recording.path(hand) + interpolated(times_s, knots_s, wander)
        for lost_s in rng.uniform(0.5, times_s[-1], rng.integers(3)):
            path[np.abs(times_s - lost_s) < rng.uniform(0.1, 0.4)] = np.nan
        hands[hand] = as_points(path * width, decimals=1)
    hidden = [replace(m, lift_s=m.grasp_s, land_s=m.release_s + 0.3) for m in recording.moves]
    rests = {
        name: tuple(
            replace(rest, unseen_s=rest.unseen_s and (rest.unseen_s[0] + 1, rest.start_s - 1.2))
            for rest in own
        )
        for name, own in rests_of(recording.objects, hidden, times_s[-1]).items()
    }
    objects = (replace(o, box=(0, 0, width, width)) for o in recording.objects)
    return replace(
        recording, objects=tuple(objects), hands=hands, rests=rests
    ), performance.segments


def _logged_task(seed: int) -> Take:
    rng = random.Random(seed)
    style, tracker = random_conditions(rng)
    tracker = replace(tracker, hand_marker_m=tuple(rng.gauss(0, 0.012) for _ in "xyz"))
    if rng.random() < 0.5:
        marker_m = rng.uniform(-0.06, 0.06), rng.uniform(-0.2, 0), rng.uniform(0, 0.08)
        tracker = replace(
            tracker,
            hand_marker_m=marker_m,
            marker_swing_rad=rng.uniform(0, 0.4),
            play_m=rng.uniform(0, 0.02),
        )
    hand = Demonstrator(rng, style)
    task = rng.choice(
        (_tools, _tools, _switches, _switches, cases.push, cases.drawer, cases.lid, cases.pedal_bin)
    )
    task(hand)
    with tempfile.TemporaryDirectory() as scratch:
        tracker = replace(tracker, rate_hz=min(tracker.rate_hz, 30), has_sizes=rng.random() < 0.7)
        tracks = TrackLogPerceiver().perceive(hand.write(Path(scratch, "log.csv"), tracker))
    return _with_truth(tracks, hand.moves, hand.touches), hand.segments


def _tools(hand: Demonstrator) -> None:
    hand.add(Entity("jug", size_m=(0.07, 0.07, 0.14)))
    hand.add(Entity("spoon", size_m=(0.03, 0.03, 0.12)))
    hand.add(Entity("pot", Kind.CONTAINER, size_m=(0.14, 0.14, 0.08)))
    hand.add(Entity("slate", Kind.SURFACE, size_m=(0.22, 0.16, 0.02)))
    hand.hold_over("jug", "pot", ("pot", "full", True), pauses=4)
    hand.carry("jug", Place())
    hand.hold_over("spoon", "pot", pauses=6)
    hand.stir("spoon", 2, 0.02)
    hand.carry("spoon", Place("slate"), ("slate", "wet", True))
    start_s = max(hand.moves[-1].land_s + 0.005, hand.events[-1].time_s - 0.2)
    hand.segments.append(
        Segment(hand.moves[-1].hand, Activity.USE, start_s, hand.moves[-1].release_s)
    )
    hand.carry("spoon", Place())


def _switches(hand: Demonstrator) -> None:
    hand.add(Entity("lamp", size_m=(0.07, 0.07, 0.14)))
    hand.add(Entity("chest", Kind.CONTAINER, size_m=(0.2, 0.15, 0.1)))
    hand.add(Entity("brick", size_m=cases.CUBE_M))
    hand.touch("lamp", ("lamp", "lit", True))
    hand.touch("chest", ("chest", "open", True), stroke_m=(0, -0.1, 0.05))
    hand.touch("brick")
    x, y, _ = hand.centre("brick")
    hand.push("brick", (x + 0.1, y - 0.08), wobble_m=0.01)
    hand.wait(2, ("lamp", "lit", False))


def _with_truth(
    tracks: Tracks, moves: Sequence[ObservedMove], touches: Sequence[Touch] = ()
) -> Recording:
    seen = {field.name: getattr(tracks, field.name) for field in fields(Tracks)}
    return Recording(
        **seen, moves=tuple(replace(m, is_dictated=True) for m in moves), touches=tuple(touches)
    )
