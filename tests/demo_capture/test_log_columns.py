"""However a log tells of states, they are read. A column that is not read is named."""

import csv
import random

import pytest

from tests.scenes import read_tracks
from tests.tasks.showing import hand_with
from world_model.errors import InputError
from world_model.scene import Place


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    hand = hand_with("box", "a", "b")
    hand.touch("box", ("box", "open", True))
    hand.carry("a", Place("b"))
    hand.touch("box", ("box", "open", False))
    with hand.write(tmp_path_factory.mktemp("log") / "log.csv").open() as file:
        return list(csv.DictReader(file)), hand.events


def read_rows(tmp_path, rows):
    with (tmp_path / "log.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, dict.fromkeys(key for row in rows for key in row))
        writer.writeheader()
        writer.writerows(rows)
    return read_tracks(tmp_path / "log.csv")


def retold(rows, tell):
    """`tell` gets a row's number among the box's, whether it is open, and whether that is new."""
    number, was_open = 0, False
    for row in rows:
        is_open, told = bool(row["state"]), {}
        if row["name"] == "box":
            told = tell(number, is_open, is_open != was_open)
            number, was_open = number + 1, is_open
        yield row | {"state": ""} | told


WAYS = {
    "on change": lambda n, is_open, new: {"state": ("open" if is_open else "closed") * new},
    "denied": lambda n, is_open, new: {"state": ("open" if is_open else "not open") * new},
    "none": lambda n, is_open, new: {"state": ("Open" if is_open else "none") * new},
    "lower rate": lambda n, is_open, new: {"state": "open" * (is_open and n % 6 == 0)},
    "half rate": lambda n, is_open, new: {"state": "open" * (is_open and n % 2 == 0)},
    "both words": lambda n, is_open, new: {"state": ("open" if is_open else "shut") * (n % 6 == 3)},
    "uneven": lambda n, is_open, new: {
        "state": "open" * (is_open and random.Random(n).random() < 0.4)
    },
    "truths": lambda n, is_open, new: {"open": is_open},
    "digits": lambda n, is_open, new: {"isOpen": int(is_open)},
    "truths on change": lambda n, is_open, new: {"open": is_open} if new else {},
    "closed": lambda n, is_open, new: {"closed": "no" if is_open else "yes"},
}


@pytest.mark.parametrize("tell", WAYS.values(), ids=WAYS)
def test_each_way_of_telling_a_state_gives_its_changes(shown, tmp_path, tell):
    rows, events = shown
    read = read_rows(tmp_path, list(retold(rows, tell)))
    assert [str(event) for event in read.events] == [str(event) for event in events]
    assert [e.time_s for e in read.events] == pytest.approx([e.time_s for e in events], abs=0.25)
    assert not any(item.words for item in read.objects)


def test_a_state_that_is_written_once_lasts_and_that_is_said(shown, tmp_path):
    read = read_rows(tmp_path, list(retold(shown[0], lambda n, *_: {"state": "hot" * (n == 0)})))
    assert (read.first_scene.entities["box"].words, read.events) == (("hot",), ())
    assert "state of box is written in only some rows" in read.warnings[0]


def test_what_is_first_said_to_shut_began_open(shown, tmp_path):
    read = read_rows(tmp_path, list(retold(shown[0], lambda n, *_: {"state": "shut" * (n == 50)})))
    assert read.first_scene.entities["box"].words == ("open",)
    assert list(map(str, read.events)) == ["box stopped being open"]


def test_other_columns_are_no_states_and_are_named(shown, tmp_path):
    extra = {"qw": 1, "qx": 0, "parent": "b", "active": "true"}
    rows = [row | extra | {"held": n % 2, "opening": n / 9} for n, row in enumerate(shown[0])]
    read = read_rows(tmp_path, rows)
    assert {event.word for event in read.events} == {"open"}
    assert read.warnings == ("These columns are not read: parent, active, held, opening.",)


def test_a_column_of_truths_with_a_reserved_name_is_refused(shown, tmp_path):
    with pytest.raises(InputError, match=r"the column 'clear' .* Rename it"):
        read_rows(tmp_path, list(retold(shown[0], lambda n, is_open, new: {"clear": is_open})))


def test_rows_that_are_marked_as_untracked_are_lost(shown, tmp_path):
    rows = [
        row | ({"tracked": 0, "x": 2} if 0.1 < float(row["time"]) < 0.5 else {"tracked": 1})
        for row in shown[0]
    ]
    read = read_rows(tmp_path, rows)
    assert (len(read.rests["b"]), read.warnings) == (1, ())


def test_headings_may_have_other_names_and_units_and_the_kind_may_be_left_out(shown, tmp_path):
    rows = [
        {"Timestamp": f"2026-03-01T10:00:{float(row['time']):06.3f}Z", "Object": row["name"]}
        | {f"pos_{axis} [cm]": 100 * float(row[axis]) for axis in "xyz"}
        | {"width_mm": row["width"] and 50}
        for row in shown[0]
    ]
    read = read_rows(tmp_path, rows)
    assert [(move.block, move.onto, move.hand) for move in read.moves] == [("a", "b", "right")]
    assert read.objects[0].size_m == (0.05, 0.05, 0.05)


@pytest.mark.parametrize("column", ["time", "x", "width"])
def test_a_bad_cell_costs_one_row_and_a_bad_column_is_refused(shown, tmp_path, column):
    rows, events = [dict(row) for row in shown[0]], shown[1]
    own = [row for row in rows if row["name"] == "a"]
    own[20][column] = "#REF!"
    read = read_rows(tmp_path, rows)
    assert ([m.block for m in read.moves], len(read.events)) == (["a"], len(events))
    assert f"In line {rows.index(own[20]) + 2}, {column} is '#REF!'" in str(read.doubts[0])
    for row in own:
        row[column] = "#REF!"
    with pytest.raises(InputError, match=f"{column} is '#REF!'"):
        read_rows(tmp_path, rows)


def test_a_state_is_kept_though_its_row_has_a_bad_position(shown, tmp_path):
    rows = list(retold(shown[0], WAYS["on change"]))
    next(row for row in rows if row["state"])["y"] = "?"
    assert len(read_rows(tmp_path, rows).events) == len(shown[1])


def test_a_size_that_only_a_bad_cell_gives_is_refused(shown, tmp_path):
    rows = [row | dict.fromkeys(("width", "depth", "height"), "") for row in shown[0]]
    next(row for row in rows if row["name"] == "a")["width"] = "small"
    with pytest.raises(InputError, match="width is 'small'"):
        read_rows(tmp_path, rows)


def test_a_name_with_a_stray_full_stop_is_no_new_object(shown, tmp_path):
    rows = [dict(row) for row in shown[0]]
    [row for row in rows if row["name"] == "a"][20] |= {"name": "A.", "kind": "block."}
    assert [item.name for item in read_rows(tmp_path, rows).objects] == ["a", "b", "box"]
