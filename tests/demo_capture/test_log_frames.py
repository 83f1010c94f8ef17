"""A log gives the same moves in any frame, unit and clock, or is refused with the cause."""

import random

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from demo2plan import Project
from demo_capture.track_log.options import LogOptions
from devtools.performance import Performance
from devtools.track_recording import write_track_log
from devtools.turned_logs import Frame, random_frame, what_is_read, write_clean_log, write_turned
from tests.scenes import EVERY_MOVE, ScriptedMove, read_tracks, script
from tests.tasks.showing import hand_with
from world_model.errors import InputError, Remedy
from world_model.scene import Place

OPENGL = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
UNITY = np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0]])
CAMERA = Rotation.from_euler("x", 125, degrees=True).as_matrix()


@pytest.fixture
def clean(tmp_path):
    write_track_log(Performance(EVERY_MOVE), tmp_path / "clean.csv", 20)
    return tmp_path / "clean.csv"


def test_random_frames_give_the_clean_moves_or_a_refusal_with_its_remedy(tmp_path):
    remedies = []
    for seed in range(20):
        clean = write_clean_log(seed, tmp_path)
        turned = write_turned(clean, random_frame(random.Random(seed)), tmp_path / "turned.csv")
        truth = what_is_read(clean)
        try:
            assert what_is_read(turned) == truth, seed
        except InputError as error:
            remedies.append(error.remedy)
    assert len(remedies) <= 3
    assert set(remedies) <= {Remedy.SAY_WHAT_IS_UP, Remedy.GIVE_THE_UNITS}


@pytest.mark.parametrize("scale", [0.25, 0.5])
def test_small_blocks_of_no_given_size_are_measured_by_how_close_they_lie(tmp_path, clean, scale):
    small = write_turned(clean, Frame(np.eye(3), units_per_m=scale), tmp_path / "small.csv")
    assert what_is_read(small) == what_is_read(clean)
    told = Project(tmp_path / "workspace").add(small).warnings
    assert any("are read as blocks of" in warning for warning in told)


def sides_taught(tmp_path, axes, **options):
    hand = hand_with()
    for name, at in {"a": (0, 0.5), "b": (0.3, 0.3), "c": (-0.3, 0.35)}.items():
        hand.add(hand_with(name).entities[name], at=at)
    hand.carry("b", Place(), at=(-0.07, 0.5))
    hand.carry("c", Place(), at=(0, 0.57))
    path = write_turned(hand.write(tmp_path / "a.csv"), Frame(axes), tmp_path / "b.csv")
    demo = Project(tmp_path / "workspace").add(path, **options)
    return [move.position.predicate for move in demo.moves], " ".join(demo.warnings)


@pytest.mark.parametrize(("axes", "away"), [(OPENGL, "-z"), (UNITY, "z"), (CAMERA, "0")])
def test_usual_frames_teach_the_viewers_sides_and_say_so(tmp_path, axes, away):
    sides, warnings = sides_taught(tmp_path, axes)
    assert sides == ["left-of", "behind"]
    assert f"the viewer's right x, and away {away}" in warnings


def test_a_view_can_be_given(tmp_path):
    ros = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])
    assert sides_taught(tmp_path, ros)[0] == ["behind", "right-of"]
    assert sides_taught(tmp_path, ros, view="-y, +x")[0] == ["left-of", "behind"]
    with pytest.raises(InputError, match="has z up, so z,x cannot"):
        sides_taught(tmp_path, ros, view="z,x")


def test_a_slide_that_shows_no_way_up_is_refused_until_that_is_given(tmp_path, demo2plan):
    rows = ["time,name,kind,x,y,z"]
    for time_s in np.arange(0, 4, 0.05):
        hand = np.interp(time_s, [0, 1, 1.4, 2.4, 2.8, 4], [-0.2, -0.03, -0.03, 0.17, 0.17, -0.2])
        box = np.interp(time_s, [1.4, 2.4], [0, 0.2])
        rows += [f"{time_s},right,hand,1,1,{1 + hand}", f"{time_s},box,block,1,1,{1 + box}"]
    (tmp_path / "slide.csv").write_text("\n".join(rows))
    refused = demo2plan("add", tmp_path / "slide.csv", status=2)
    assert "which way is up" in refused.err
    assert "--up" in refused.err
    assert "pushed" in demo2plan("add", tmp_path / "slide.csv", "--up", "-y").out


def test_an_axis_that_is_given_is_corrected_for_the_cameras_tilt(clean, tmp_path):
    turned = write_turned(clean, Frame(CAMERA), tmp_path / "turned.csv")
    assert what_is_read(turned, LogOptions(up="-y")) == what_is_read(clean)


def test_the_units_that_were_taken_are_said(clean, tmp_path):
    frame = Frame(np.eye(3), 1000, ticks_per_s=1e9, start_s=1.7e9)
    path = write_turned(clean, frame, tmp_path / "turned.csv")
    for block_size in (0.05, 50):
        read = read_tracks(path, block_size)
        assert (len(read.moves), read.block_width) == (3, 0.05)
        assert ["in ns" in read.warnings[0], "in mm" in read.warnings[1]] == [True, True]


@pytest.mark.parametrize("units_per_m", [320, 1e5])
def test_a_scale_that_fits_no_one_unit_is_refused(clean, tmp_path, units_per_m):
    with pytest.raises(InputError, match="states no unit") as refused:
        read_tracks(write_turned(clean, Frame(np.eye(3), units_per_m), tmp_path / "turned.csv"))
    assert refused.value.remedy == Remedy.GIVE_THE_UNITS


def test_a_unit_that_is_given_sets_the_scale(clean, tmp_path):
    path = write_turned(clean, Frame(np.eye(3), 1 / 0.0254), tmp_path / "turned.csv")
    demo = Project(tmp_path / "workspace").add(path, units="Inches")
    true = Performance(EVERY_MOVE).moves[0].destination
    assert demo.shown.moves[0].destination == pytest.approx(true, abs=0.003)


@pytest.mark.parametrize(
    "option", [{"up": "w"}, {"up": "0,0,0"}, {"up": "nan,1,1"}, {"units": "ell"}, {"view": "x,-x"}]
)
def test_a_bad_option_is_refused_at_once(clean, tmp_path, option):
    with pytest.raises(InputError, match="is not a"):
        Project(tmp_path / "workspace").check(clean, **option)


@pytest.mark.parametrize("seed", range(5))
def test_jumps_of_one_frame_are_ignored(clean, tmp_path, seed):
    rng, (header, *lines) = np.random.default_rng(seed), clean.read_text().splitlines()
    rows = [line.split(",") for line in lines]
    for row in (row for row in rows if rng.random() < 0.05):
        jump_m = rng.normal(size=3)
        jump_m *= rng.choice((0.04, 0.3)) / np.linalg.norm(jump_m)
        row[3:6] = map(str, np.array(row[3:6], float) + jump_m)
    (tmp_path / "jumps.csv").write_text("\n".join([header, *map(",".join, rows)]))
    assert what_is_read(tmp_path / "jumps.csv") == what_is_read(clean)
    assert not read_tracks(tmp_path / "jumps.csv").warnings


def test_a_block_that_is_lifted_by_a_centimetre_and_a_half_is_carried(tmp_path):
    """All heights are pressed to 0.3, so that the blocks are tiles and the carry is low."""
    move = ScriptedMove("right", "green", "table", (-0.1, 0.08))
    write_track_log(Performance(script(move)), clean := tmp_path / "clean.csv", 30)
    low = write_turned(clean, Frame(np.diag([1, 1, 0.3])), tmp_path / "low.csv")
    assert what_is_read(low)[-1] == what_is_read(clean)[-1] == "carry green on table"
