"""Rendered scenes with exact truth, through the real hand tracker."""

from dataclasses import replace

import pytest

from demo_capture.perceiver import ColourPerceiver
from demo_capture.video.writing import VideoWriter
from devtools.demonstrations import seeded
from devtools.performance import Performance
from devtools.render_settings import RenderSettings
from devtools.rendering import frames, known_objects
from devtools.scoring import as_triples, match_by_box
from devtools.scripts import STYLES, Script, ScriptedMove
from tests.scenes import ONE_STACK, read_with, script

pytestmark = pytest.mark.slow

LOOK = RenderSettings(fps=10, distance_m=0.78)
HURRIED = STYLES["hurried"]

SCENES = {
    "an overhang, after a feint": script(
        ScriptedMove("right", "red", "blue", (0.02, 0), feint_at="green"), style=HURRIED
    ),
    "behind is not on": script(ScriptedMove("right", "red", "table", (0.0, 0.09))),
    "in front is not under": script(ScriptedMove("right", "red", "table", (0.0, -0.09))),
    "a hand on a block at the start": script(
        ScriptedMove("left", "blue", "red"), starts_on_block=True
    ),
    "a pass between hands": script(ScriptedMove("right", "red", "blue", passed_to="left")),
    "put down and taken again": script(
        ScriptedMove("right", "red", "blue"), ScriptedMove("right", "red", "green"), style=HURRIED
    ),
    "blocks of one colour": Script(
        {"red": "table", "red-2": "table", "red-3": "table"},
        {"red": (-0.14, 0), "red-2": (0, -0.02), "red-3": (0.14, 0)},
        (ScriptedMove("right", "red", "red-3"),),
    ),
    "towers at the start, one with a hand on it": Script(
        {"orange": "table", "yellow": "orange", "green": "table", "pink": "green"},
        {"orange": (-0.13, 0), "green": (0.13, 0)},
        (
            ScriptedMove("right", "yellow", "table", (0, -0.04)),
            ScriptedMove("right", "pink", "orange"),
        ),
        starts_on_block=True,
    ),
    "a tray": script(
        ScriptedMove("right", "red", "tray", (0.02, -0.14)),
        spots={"tray": (0.02, -0.14)},
        surfaces=("tray",),
    ),
}


def read(tmp_path, performance, look=LOOK, keep=lambda time_s: True):
    with VideoWriter(tmp_path / "scene.mp4") as writer:
        for time_s, image in frames(performance, look):
            if keep(time_s):
                writer.write(image, time_s)
    known = known_objects(performance, look)
    recording = read_with(
        ColourPerceiver(known if performance.script.surfaces else None), tmp_path / "scene.mp4"
    )
    names = match_by_box(recording.objects, {item.name: item.box for item in known})
    return as_triples(recording.moves, names), recording.doubts


@pytest.mark.parametrize("scene", SCENES)
def test_a_hard_scene_gives_its_moves(tmp_path, scene):
    performance = Performance(SCENES[scene])
    assert read(tmp_path, performance)[0] == as_triples(performance.moves)


@pytest.mark.parametrize(
    ("seed", "moves"),
    [
        pytest.param(6002, 1, id="a tower's boxes overlap, under a hand"),
        pytest.param(6005, 4, id="the hands have more corners than the room"),
        pytest.param(6036, 2, id="a steep camera sees a strip of a tower's foot"),
    ],
)
def test_a_hard_view_gives_its_moves(tmp_path, seed, moves):
    whole, look = seeded(seed)
    performance = Performance(replace(whole.script, moves=whole.script.moves[:moves]))
    assert read(tmp_path, performance, look)[0] == as_triples(performance.moves)


def test_a_handheld_camera_in_dim_light_with_deep_shadows(tmp_path):
    look = replace(LOOK, drift_px=18, brightness=0.6, shadow=0.45, noise=4)
    assert read(tmp_path, Performance(ONE_STACK), look)[0] == [("red", "table", "blue")]


def test_a_block_still_in_the_air_at_the_end_is_a_warning_and_no_move(tmp_path):
    performance = Performance(ONE_STACK)
    midway_s = (performance.moves[0].lift_s + performance.moves[0].land_s) / 2
    moves, doubts = read(tmp_path, performance, keep=lambda time_s: time_s < midway_s)
    assert moves == []
    assert [doubt.block for doubt in doubts] == ["red"]


def test_a_block_that_jumps_with_no_hand_at_it_makes_no_move(tmp_path):
    performance = Performance(ONE_STACK)
    last_s = performance.duration_s - 0.6
    moves, doubts = read(tmp_path, performance, keep=lambda time_s: not 0.35 < time_s < last_s)
    assert moves == []
    assert [doubt.block for doubt in doubts] == ["red"]
