import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devtools.performance import Performance
from devtools.scoring import as_triples
from devtools.scripts import random_script
from devtools.track_recording import write_track_log
from tests.scenes import ONE_STACK, read_tracks
from world_model.errors import InputError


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


def test_millimetres_are_refused_unless_the_block_size_is_in_them_too(tmp_path):
    path = edited_log(tmp_path, lambda row: scaled(row, {3, 4, 5}, 1000))
    with pytest.raises(InputError, match="in metres"):
        read_tracks(path)
    assert as_triples(read_tracks(path, 50).moves) == [("red", "table", "blue")]


def test_milliseconds_are_named_as_the_cause(tmp_path):
    with pytest.raises(InputError, match="not milliseconds"):
        read_tracks(edited_log(tmp_path, lambda row: scaled(row, {0}, 1000)))


def test_a_block_that_moves_by_itself_is_a_warning_and_no_move(tmp_path):
    path = edited_log(tmp_path, lambda row: scaled(row, {4}, 1, 0.6) if row[2] == "hand" else row)
    recording = read_tracks(path)
    assert recording.moves == ()
    assert "red changed places" in recording.doubts[0].text


def test_a_log_of_too_many_blocks_is_refused(tmp_path):
    rows = "".join(f"0,b{number},block,{number},0,0\n" for number in range(101))
    (tmp_path / "log.csv").write_text("time,name,kind,x,y,z\n" + rows)
    with pytest.raises(InputError, match="101 objects, and the limit is 100"):
        read_tracks(tmp_path / "log.csv")
