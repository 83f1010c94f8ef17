import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devtools.performance import Performance
from devtools.scoring import as_triples
from devtools.scripts import random_script
from devtools.tasks.demonstrator import Tracker
from devtools.track_recording import write_track_log
from segmentation.segments import segment, shipped_segmenter
from tests.scenes import ONE_STACK, learned_domain, read_tracks
from tests.tasks.showing import hand_with
from world_model.errors import InputError
from world_model.ontology import Entity
from world_model.scene import Place


@pytest.mark.parametrize("name", ["one-stack.csv", "every-move.csv", "two-hands.csv"])
def test_the_sample_logs_give_their_moves(data, name):
    truth = json.loads((data / "tracks" / "truth.json").read_text())["moves"][name]
    assert [[m.block, m.onto] for m in read_tracks(data / "tracks" / name).moves] == truth


@given(st.integers(0, 10_000), st.sampled_from([15, 30, 72]))
def test_a_generated_log_gives_its_moves_and_hands(tmp_path_factory, seed, fps):
    path = tmp_path_factory.mktemp("log") / "log.csv"
    performance = Performance(random_script(seed))
    write_track_log(performance, path, fps)
    moves = read_tracks(path).moves
    assert as_triples(moves) == as_triples(performance.moves)
    assert [move.hand for move in moves] == [move.hand for move in performance.moves]


def edited_log(tmp_path, edit):
    path = tmp_path / "log.csv"
    write_track_log(Performance(ONE_STACK), path)
    header, *rows = (line.split(",") for line in path.read_text().splitlines())
    path.write_text("\n".join(",".join(row) for row in [header, *filter(None, map(edit, rows))]))
    return path


def scaled(row, columns, factor, shift=0):
    return [str(float(c) * factor + shift) if i in columns else c for i, c in enumerate(row)]


@pytest.mark.parametrize(
    "edit",
    [
        lambda row: row[:6],
        lambda row: scaled(row, {0}, 1, 1.7e9),
        lambda row: scaled(row, {5}, 1, 0.74),
        lambda row: [*row[:3], "", "NaN", "", ""] if 2.0 < float(row[0]) < 2.3 else row,
    ],
    ids=["no closed", "clock time", "z from the floor", "tracking lost"],
)
def test_logs_as_devices_write_them(tmp_path, edit):
    assert as_triples(read_tracks(edited_log(tmp_path, edit)).moves) == [("red", "table", "blue")]


def test_a_block_that_moves_by_itself_is_a_warning_and_no_move(tmp_path):
    path = edited_log(tmp_path, lambda row: scaled(row, {4}, 1, 0.6) if row[2] == "hand" else row)
    recording = read_tracks(path)
    assert recording.moves == ()
    assert "red changed places" in recording.warnings[0]


def test_a_log_of_too_many_blocks_is_refused(tmp_path):
    rows = "".join(f"0,b{number},block,{number},0,0\n" for number in range(101))
    (tmp_path / "log.csv").write_text("time,name,kind,x,y,z\n" + rows)
    with pytest.raises(InputError, match="101 objects, and the limit is 100"):
        read_tracks(tmp_path / "log.csv")


def read_shown(tmp_path, hand, tracker=None):
    return read_tracks(hand.write(tmp_path / "log.csv", tracker))


@pytest.mark.parametrize("width_m", [0.02, 0.07, 0.12])
def test_blocks_of_another_size_need_no_option(tmp_path, width_m):
    a, b, c = (Entity(name, size_m=(width_m,) * 3) for name in "abc")
    hand = hand_with(a, (b, Place("a")), c)
    hand.carry("c", Place("b"))
    hand.carry("c", Place())
    recording = read_shown(tmp_path, hand, Tracker(has_sizes=False))
    assert as_triples(recording.moves) == [("c", "table", "b"), ("c", "b", "table")]
    assert recording.first_scene.on["b"] == "a"


@pytest.mark.parametrize(("height_m", "end"), [(0.025, "table"), (-0.7, None)])
def test_a_block_that_falls_is_no_move_but_the_scene_follows_it(tmp_path, height_m, end):
    hand = hand_with("a", "b", "c")
    hand.carry("a", Place("b"))
    x, y, _ = hand.centre("b")
    hand.fall("a", (x + 0.09, y, height_m))
    hand.carry("c", Place("b"))
    recording = read_shown(tmp_path, hand)
    assert as_triples(recording.moves) == [("a", "table", "b"), ("c", "table", "b")]
    assert recording.last_scene.on.get("a") == end
    assert [doubt.block for doubt in recording.doubts] == ["a"]
    assert not learned_domain([segment("", recording, shipped_segmenter())]).set_aside


@pytest.mark.parametrize("lost_as", ["0,0,0", "frozen", ",,"])
def test_a_block_that_is_lost_while_it_is_carried_still_makes_its_move(tmp_path, lost_as):
    (move,), last = Performance(ONE_STACK).moves, []

    def edit(row):
        if row[1] != "red" or not move.grasp_s < float(row[0]) < move.release_s:
            last[:] = row[3:6] if row[1] == "red" else last
            return row
        return [*row[:3], *(last if lost_as == "frozen" else lost_as.split(",")), ""]

    (read,) = read_tracks(edited_log(tmp_path, edit)).moves
    assert (read.block, read.onto, read.how) == ("red", "blue", "carry")
    assert read.lift_s == pytest.approx(move.lift_s, abs=0.3)


def test_a_log_that_ends_in_mid_air_has_no_move(tmp_path):
    (move,) = Performance(ONE_STACK).moves
    cut_s = move.lift_s + 0.4 * (move.land_s - move.lift_s)
    recording = read_tracks(edited_log(tmp_path, lambda row: float(row[0]) < cut_s and row))
    assert (recording.moves, recording.falls) == ((), ())
    assert "still in the hand" in recording.warnings[0]


def test_frames_follow_the_rows_and_not_the_clock(tmp_path):
    rows = "".join(f"{time_s},b{n},block,{n / 10},1,0\n" for time_s in (0, 3599) for n in range(50))
    (tmp_path / "log.csv").write_text(f"time,name,kind,x,y,z\n{rows}0,right,hand,0,0,1\n")
    assert len(read_tracks(tmp_path / "log.csv").times_s) == 2


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("surface,,,,,", "a surface here, but a block above"),
        ("block,toy,,,,", "of type toy here, but fruit above"),
        ("block,,-1,,,", "a width over 0"),
        ("block,,,,,clear", "already has a meaning"),
    ],
)
def test_a_bad_cell_is_named_with_its_line(tmp_path, cells, cause):
    header = "time,name,x,y,z,kind,type,width,depth,height,state"
    (tmp_path / "log.csv").write_text(f"{header}\n0,a,1,1,1,Fruit,,,,,\n1,a,1,1,1,{cells}\n")
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        read_tracks(tmp_path / "log.csv")


@pytest.mark.parametrize(("typed", "meant"), [("stat", "state"), ("status", "state")])
def test_a_misspelt_column_is_pointed_out(tmp_path, typed, meant):
    hand = hand_with("a", "b")
    hand.carry("a", Place("b"))
    path = hand.write(tmp_path / "log.csv")
    assert not read_tracks(path).doubts
    path.write_text(path.read_text().replace(meant, typed, 1))
    assert f"'{typed}' is ignored. Did you mean {meant}?" in " ".join(read_tracks(path).warnings)
