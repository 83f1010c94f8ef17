"""Each tracker's own format gives the tracks that were written, in the viewer's frame."""

import re
import sys
from dataclasses import replace

import numpy as np
import pytest
from rosbags.rosbag1 import Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from demo2plan import Project
from demo_capture.track_log.formats.bag import file_of_bag
from demo_capture.track_log.formats.reading import read_raw_log
from devtools.performance import Performance
from devtools.scoring import as_triples
from devtools.track_recording import write_track_log
from devtools.tracker_files import (
    WRITERS,
    Take,
    write_tf_csv,
    write_trc,
    write_vicon_objects,
    write_wide,
)
from tests.scenes import EVERY_MOVE, read_tracks
from world_model.errors import InputError, Remedy, SetupError

MOVES = [("red", "table", "blue"), ("green", "table", "red"), ("green", "red", "table")]


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    path = tmp_path_factory.mktemp("take") / "log.csv"
    write_track_log(Performance(EVERY_MOVE), path, 20, 0.0005)
    take = Take.of(path, 20)
    take.paths_m["Blue"][10:14] = np.nan
    return take


def renamed(take, **names):
    return replace(take, paths_m={names.get(n, n): path for n, path in take.paths_m.items()})


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_format_gives_the_moves_times_and_positions(take, tmp_path, write):
    read = read_tracks(file_of_bag(write(take, tmp_path)))
    assert as_triples(read.moves) == MOVES
    for move, true in zip(read.moves, Performance(EVERY_MOVE).moves, strict=True):
        assert move.hand == true.hand
        assert move.lift_s == pytest.approx(true.lift_s, abs=0.3)
        assert move.destination == pytest.approx(true.destination, abs=0.003)
    assert [len(read.rests[name]) for name in ("blue", "red")] == [1, 2]


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
@pytest.mark.parametrize("kept_bytes", [0, 60, 700])
def test_a_file_that_is_cut_off_early_is_refused_by_name(take, tmp_path, write, kept_bytes):
    path = file_of_bag(write(take, tmp_path))
    path.write_bytes(path.read_bytes()[:kept_bytes])
    try:
        read = read_tracks(path)
    except InputError as error:
        read = error
    assert path.name in str(read) if isinstance(read, InputError) else not read.moves


def test_a_bag_is_added_by_its_folder_and_outlives_it(take, tmp_path):
    project, folder = Project(tmp_path / "workspace"), WRITERS["ros 2 mcap"](take, tmp_path)
    name = project.add(folder).name
    (folder / "second.mcap").write_bytes(b"")
    with pytest.raises(InputError, match="split or compressed"):
        project.add(folder)
    assert len(project.correct(name, move=3, drop=True).moves) == 2


def test_a_bag_without_its_library_names_the_remedy(take, tmp_path, monkeypatch):
    path = WRITERS["ros 1"](take, tmp_path)
    monkeypatch.setitem(sys.modules, "rosbags.highlevel", None)
    with pytest.raises(SetupError, match="pip install rosbags"):
        read_tracks(path)


def test_a_hand_with_another_name_is_asked_for_and_then_remembered(take, tmp_path):
    path = write_trc(renamed(take, RightHand="Body 1", LeftHand="Body 2"), tmp_path)
    project = Project(tmp_path / "workspace")
    with pytest.raises(InputError, match=r"which is a hand, of .*Body 1") as refused:
        project.add(path)
    assert refused.value.remedy == Remedy.NAME_THE_HANDS
    with pytest.raises(InputError, match="tracks nothing called 'body 3'"):
        project.add(path, hands="Body 3")
    assert len(project.add(path, hands=["Body 1", "body-2"]).moves) == 3
    again = Project(tmp_path / "workspace").add(path, types=["red=fruit"])
    assert as_triples(again.moves) == MOVES


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("Cube (1)", "cube-1"),
        ("Würfel", "wurfel"),
        ("7", "item-7"),
        ("Block", "block-1"),
        ("lab:Handle", "handle"),
        ("Blue!", "blue-2"),
        ("hand_soap", "hand_soap"),
    ],
)
def test_names_are_tidied(take, tmp_path, typed, tidy):
    read = read_tracks(write_trc(renamed(take, Red=typed), tmp_path))
    assert as_triples(read.moves)[0] == (tidy, "table", "blue")


def test_numbered_markers_that_move_apart_are_separate_objects(take, tmp_path):
    path = write_trc(renamed(take, Red="Cube1", Green="Cube2", Blue="Cube3"), tmp_path)
    assert as_triples(read_tracks(path).moves)[0] == ("cube1", "table", "cube3")


def test_what_is_no_hand_or_object_is_left_out_by_name(take, tmp_path):
    hand, still = take.paths_m["RightHand"], take.paths_m["Blue"]
    others = {"RightWrist": hand + 0.03, "Head": still + 0.5, "Table": still - 0.02, "*12": hand}
    read = read_tracks(write_trc(replace(take, paths_m=take.paths_m | others), tmp_path))
    assert as_triples(read.moves) == MOVES
    assert all(name in " ".join(read.warnings) for name in others)


def test_a_plotted_vicon_export_says_which_rate_it_is_given(tmp_path):
    (tmp_path / "plot.csv").write_text(
        'Frame,Sub Frame,"Object Position - cup",,\n,,"TX","TY","TZ"\nFrames,Frames,mm,mm,mm\n'
        "100,0,1,2,3\n101,0,,,\n102,0,4,5,6\n"
    )
    log = read_raw_log(tmp_path / "plot.csv")
    (cup,) = log.bodies
    assert (cup.name, cup.track.points.tolist()) == ("cup", [[1, 2, 3], [4, 5, 6]])
    assert cup.track.times_s.tolist() == [1, 1.02]
    assert "100 Hz" in str(log.doubts[0])


def spoiled(path, numbers):
    """The last number of each of those lines, counted from the end, becomes a word."""
    lines = path.read_text().splitlines()
    for n in numbers:
        lines[-n] = re.sub(r"-?[\d.e-]+([,\t]*)$", r"lots\1", lines[-n])
    path.write_text("\n".join(lines))
    return len(lines)


@pytest.mark.parametrize("write", [write_trc, write_wide, write_tf_csv, write_vicon_objects])
def test_a_bad_cell_costs_its_row_and_a_bad_column_is_refused(take, tmp_path, write):
    count = spoiled(path := write(take, tmp_path), [100, 50])
    read = read_tracks(path)
    assert as_triples(read.moves) == MOVES
    (told,) = (str(doubt) for doubt in read.doubts if "lots" in str(doubt))
    assert told.startswith(f"In line {count - 99}, ")
    assert told.endswith("left out, 2 in all.")
    spoiled(path, range(101, 200))
    with pytest.raises(InputError, match=rf"{path.name}, line {count - 198}: .*'lots'"):
        read_tracks(path)


@pytest.mark.parametrize("column", [0, 1, 4, 10])
def test_a_bad_first_row_of_a_log_with_no_header_is_not_taken_for_a_title(take, tmp_path, column):
    path = WRITERS["tf of ros 2"](take, tmp_path)
    cells = path.read_text().split(",")
    path.write_text(",".join([*cells[:column], "lots", *cells[column + 1 :]]))
    read = read_tracks(path)
    assert as_triples(read.moves) == MOVES
    assert any(str(doubt).startswith("In line 1, ") for doubt in read.doubts)


def test_transforms_in_a_circle_are_refused(take, tmp_path):
    path = WRITERS["tf"](take, tmp_path)
    path.write_text(path.read_text().replace("world,rig", "Red,rig"))
    with pytest.raises(InputError, match="circle"):
        read_tracks(path)


def test_a_drivers_own_message_is_read_by_its_names_and_other_topics_are_named(tmp_path):
    store = get_typestore(Stores.ROS1_NOETIC)
    for name, fields in {
        "lab/msg/Body": "string name\ngeometry_msgs/Pose pose\nbool tracking_valid",
        "lab/msg/Bodies": "lab/Body[] bodies",
        "lab/msg/Models": "string[] name\ngeometry_msgs/Pose[] pose",
    }.items():
        store.register(get_types_from_msg(fields, name))
    new = store.types

    def pose(x):
        point, turn = new["geometry_msgs/msg/Point"], new["geometry_msgs/msg/Quaternion"]
        return new["geometry_msgs/msg/Pose"](point(x, 2, 3), turn(0, 0, 0, 1))

    bodies = [new["lab/msg/Body"]("cup", pose(1), True), new["lab/msg/Body"]("jar", pose(0), False)]
    messages = {
        "/bodies": new["lab/msg/Bodies"](bodies),
        "/models": new["lab/msg/Models"](["pot", "lid"], [pose(4), pose(5)]),
        "/door": new["std_msgs/msg/Bool"](True),
    }
    with Writer(tmp_path / "lab.bag") as writer:
        for topic, message in messages.items():
            connection = writer.add_connection(topic, message.__msgtype__, typestore=store)
            writer.write(connection, 10**9, store.serialize_ros1(message, message.__msgtype__))
    log = read_raw_log(tmp_path / "lab.bag")
    assert {b.name: b.track.points[0, 0] for b in log.bodies} == {"cup": 1, "pot": 4, "lid": 5}
    assert list(map(str, log.doubts)) == ["These topics are not read: /door."]


def test_a_wide_table_may_have_its_columns_in_any_order(take, tmp_path):
    lines = (path := write_wide(take, tmp_path)).read_text().splitlines()
    path.write_text("\n".join(",".join(line.split(",")[::-1]) for line in lines))
    assert as_triples(read_tracks(path).moves) == MOVES
