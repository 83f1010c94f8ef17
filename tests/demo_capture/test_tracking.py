"""Changes, carries and things, in drawn footage with given hands. The network is the real one."""

import cv2
import numpy as np
import pytest

from demo_capture.hands.landmarks import Hand
from demo_capture.images import Patch
from demo_capture.objects.appearance import ground
from demo_capture.objects.interpretation import Interpretation
from demo_capture.objects.networks.models import Models
from demo_capture.objects.outlines.masks import Outliner
from demo_capture.objects.settings import Settings
from demo_capture.objects.settings.changes import ChangeSettings
from demo_capture.objects.settings.outlines import MaskSettings
from demo_capture.objects.settings.scenery import ScenerySettings
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.seeds import Seeds
from demo_capture.objects.tracking.timing import timing_of
from demo_capture.objects.tracking.tracker import Tracker
from demo_capture.video.footage import Footage
from demo_capture.video.io import Frame
from devtools import hand_model
from segmentation.moves import read_moves
from segmentation.segments import shipped_segmenter
from world_model.doubts import Concern

SETTINGS = Settings(
    masks=MaskSettings(tiles=2),
    scenery=ScenerySettings(points=12),
    changes=ChangeSettings(first_looks=6, looks_per_s=0.5),
)
RED, BLUE, SKIN = (40, 40, 200), (200, 90, 40), (120, 150, 205)
JOINTS = hand_model.joints("right", np.zeros(3), 1, 62)[:21, ::2] * (700, -700)
HOME, LEFT, RIGHT = (200, 20), (80, 200), (310, 200)
ON_RIGHT = (310, 164)
FPS, PHASE_S = 10, 0.8


def draw_cube(image, centre, colour):
    x, y = map(round, centre)
    cv2.rectangle(image, (x - 22, y - 12), (x + 22, y + 26), np.multiply(colour, 0.8).tolist(), -1)
    cv2.rectangle(image, (x - 22, y - 26), (x + 22, y - 12), colour, -1)


def clip_of(fixed, colour, start, end, *, keep_s=99, is_found=True):
    """A hand comes, carries one cube from `start` to `end`, and goes."""
    grasps = np.array(
        [HOME, HOME, start, start, np.add(start, end) / 2 - (0, 70), end, end, HOME, HOME]
    )
    knots_s, footage = PHASE_S * np.array([0, 1, 2, 2.5, 3, 3.5, 4, 5, 6]), None
    for time_s in np.arange(0, min(knots_s[-1], keep_s), 1 / FPS):
        grasp = np.array([np.interp(time_s, knots_s, own) for own in grasps.T])
        held = start if time_s < knots_s[3] else end if time_s > knots_s[5] else grasp
        image = np.full((288, 400, 3), (190, 200, 195), np.uint8)
        for cube in (*fixed, (held, colour)):
            draw_cube(image, *cube)
        (hand := Hand(JOINTS + grasp - (0, 14), 1)).paint(image, SKIN)
        cv2.line(image, hand.landmarks[0].astype(int).tolist(), (200, -20), SKIN, 24)
        footage = Footage(Frame(0, image, 1)) if footage is None else footage
        footage.append(Frame(time_s, image, 1), [hand] * is_found)
    return Clip(footage, SETTINGS)


def tracks_of(clip):
    with clip.footage:
        tracker = Tracker(clip, Outliner(Models(threads=1).sam, SETTINGS))
        return Interpretation(clip, tracker.things).tracks(tracker.doubts, tracker.arm_tips)


def test_the_likeliest_hints_are_at_both_places_of_a_move_and_not_along_the_way():
    clip = clip_of([], RED, LEFT, RIGHT)
    with clip.footage:
        seeds, found = Seeds(clip), set()
        while len(found) < 4:
            seed = seeds.pop()
            place = min((LEFT, RIGHT), key=lambda at: abs(at[0] - 8 * seed.cell[1]))
            assert np.abs(np.subtract(place, np.multiply(seed.cell[::-1], 8))).max() < 32
            found.add((place, seed.is_arrival))
            seeds.drop(seed.around(70, clip.shape), seed.is_arrival, seed.edge, 0, clip.last)


def test_a_departure_is_timed_between_the_grasp_and_the_landing():
    clip = clip_of([], RED, LEFT, RIGHT)
    with clip.footage:
        timing = timing_of(Patch.of_box((58, 174, 102, 226), clip.shape), clip, 0, clip.last)
    assert 1.2 < timing.present / FPS < 2.1 <= timing.absent / FPS < 2.6
    assert not timing.is_brief


def test_a_hand_that_is_at_a_place_also_while_that_is_empty_holds_nothing_there():
    clip = clip_of([], RED, LEFT, RIGHT)
    with clip.footage:
        at_home, at_left = (
            Patch.of_box((x - 22, y - 26, x + 22, y + 26), clip.shape) for x, y in (HOME, LEFT)
        )
        assert clip.is_held(at_left, [17, 18], empty=[clip.last])
        assert clip.is_held(at_home, [0, 4], empty=[18])
        assert not clip.is_held(at_home, [0, 4], empty=[clip.last])


@pytest.mark.parametrize("colour", [BLUE, RED])
@pytest.mark.slow
def test_a_block_is_stacked_and_taken_down_also_on_its_like(colour):
    for start, end, supports in ((LEFT, ON_RIGHT, [False, True]), (ON_RIGHT, LEFT, [True, False])):
        tracks = tracks_of(clip_of([(RIGHT, colour)], RED, start, end))
        (rests,) = (own for own in tracks.rests.values() if own[1:])
        assert len(tracks.objects) == 2
        assert [rest.place.support != "table" for rest in rests] == supports
        assert np.abs(np.subtract([r.position for r in rests], [start, end])).max() < 10


def test_a_block_that_is_still_in_the_air_at_the_end_is_named_in_a_warning():
    tracks = tracks_of(clip_of([], RED, LEFT, RIGHT, keep_s=2.65))
    assert not any(own[1:] for own in tracks.rests.values())
    assert [(d.concern, d.block) for d in tracks.doubts] == [(Concern.NOT_PUT_DOWN, "red")]


def test_an_arm_stands_for_a_hand_that_is_not_found_and_that_is_said():
    tracks = tracks_of(clip_of([(RIGHT, BLUE)], RED, LEFT, ON_RIGHT, is_found=False))
    moves = read_moves(tracks, shipped_segmenter()).moves
    assert [(move.block, move.onto) for move in moves] == [("red", "blue")]
    assert [doubt.concern for doubt in tracks.doubts] == [Concern.HAND_MISSED]


def test_sizes_and_positions_are_guessed_from_the_hand():
    blue, red = (
        o.estimate for o in tracks_of(clip_of([(RIGHT, BLUE)], RED, LEFT, ON_RIGHT)).objects
    )
    assert not red.is_round
    assert red.size_m[0] == pytest.approx(44 / 700, rel=0.5)
    apart_m = np.subtract(blue.position_m, red.position_m)
    assert apart_m == pytest.approx((230 / 44 * red.size_m[0], 0), abs=0.03)


def test_a_strip_along_the_pictures_foot_has_no_ground():
    lab = np.full((100, 200, 3), 128, np.uint8)
    assert not ground(lab, Patch.of_box((0, 80, 200, 100), lab.shape)).any()
