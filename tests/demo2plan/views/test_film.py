import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from demo2plan.views.film.settings import video_size_px
from demo2plan.views.film.stage import Stage
from demo_capture.video.io import VideoReader
from world_model.animation import AnimatedBody, Animation, Part, Solid
from world_model.errors import InputError

RED, BLUE = (1.0, 0.0, 0.0), (0.0, 0.0, 1.0)


def box(colour, centre_m, size_m):
    corners = [tuple(np.multiply(size_m, np.subtract(c, 0.5))) for c in np.ndindex(2, 2, 2)]
    keyframes = ((0, *centre_m, 0, 0, 0, 1),)
    return AnimatedBody("", Part.FIXTURE, (Solid(tuple(corners), colour),), keyframes)


def pixels_of(colour, *bodies):
    picture = Stage(Animation(20, 1, bodies), (320, 180)).picture(0).astype(int)
    blue, green, red = picture.transpose(2, 0, 1)
    return np.count_nonzero((red - green if colour == RED else blue - green) > 100)


def test_a_small_thing_at_the_far_end_of_a_plank_is_painted_over_it():
    plank, cube = (
        box(BLUE, (0.6, 0, 0.01), (0.4, 0.2, 0.02)),
        box(RED, (0.45, 0, 0.03), (0.02,) * 3),
    )
    assert pixels_of(RED, plank, cube) == pixels_of(RED, cube, plank) > 20


def test_what_is_behind_a_wall_is_hidden():
    wall, cube = (
        box(BLUE, (0.6, 0, 0.1), (0.01, 0.4, 0.2)),
        box(RED, (0.65, -0.05, 0.02), (0.04,) * 3),
    )
    assert pixels_of(RED, wall, cube) == pixels_of(RED, cube, wall) == 0


@pytest.mark.parametrize("middle_m", [(0.45, -0.35), (0.57, 0), (0.7, 0.35)])
def test_the_robots_right_is_the_pictures_right(middle_m):
    x, y = middle_m
    left, right = (box(c, (x, y + m, 0.02), (0.04,) * 3) for c, m in ((BLUE, 0.04), (RED, -0.04)))
    picture = Stage(Animation(20, 1, (left, right)), (320, 180)).picture(0).astype(int)
    blue, green, red = picture.transpose(2, 0, 1)
    assert np.nonzero(red - green > 100)[1].mean() > np.nonzero(blue - green > 100)[1].mean() + 10


def test_a_state_word_is_drawn_from_its_frame_on():
    plain = replace(box(RED, (0.6, 0, 0.02), (0.04,) * 3), name="lamp", part=Part.OBJECT)
    lit = replace(plain, states=((1, ("lit",)),))
    stages = [Stage(Animation(20, 2, (body,)), (320, 180)) for body in (plain, lit)]
    assert [np.array_equal(*(s.picture(frame) for s in stages)) for frame in (0, 1)] == [
        True,
        False,
    ]


@pytest.mark.slow
def test_a_run_is_drawn_later_at_any_size_with_its_colours_and_no_simulator(taught):
    objects = [{"name": "banana", "colour": "#ff00ff", "size": [0.12, 0.04, 0.03]}, {"name": "b"}]
    (taught.folder / "scene.json").write_text(json.dumps({"objects": objects}))
    taught("run", "b on banana", "--scene", "scene.json")
    (taught.folder / "pybullet.py").write_text("raise ImportError")
    path = taught("film", "later.mp4", "--size", "400x300", "--json").json["path"]
    with VideoReader(taught.folder / path) as video:
        first, *_, last = (picture.astype(int) for _, picture in video.pictures())
    assert last.shape == (300, 400, 3)
    assert np.count_nonzero(last[..., [0, 2]].min(axis=-1) - last[..., 1] > 100) > 300
    assert np.abs(first - last)[-25:].max() < 60, "a player's controls hide only a shadow"
    assert "has no run 7" in taught("film", "x.mp4", "--run", "7", status=2).err
    shutil.rmtree(taught.workspace / "runs")
    assert "has no run yet" in taught("film", "x.mp4", status=2).err


def test_sizes_as_people_write_them():
    assert {video_size_px(s) for s in ("1280x720", " 1281 X 720", "720p", (1280, 720))} == {
        (1280, 720)
    }
    for size in ("big", "10x10", "99999x720", "1280"):
        with pytest.raises(InputError, match="as 1280x720"):
            video_size_px(size)
