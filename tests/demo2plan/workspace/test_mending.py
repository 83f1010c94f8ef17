from dataclasses import replace

import numpy as np
import pytest

from demo2plan.workspace.mends.objects import Forget, MakeContainer, SetKind
from demo_capture.preview.drawing import ACTIVITY_COLOURS
from demo_capture.video.io import VideoReader
from devtools.performance import Performance
from devtools.track_recording import ideal_recording
from tests.scenes import ONE_STACK, triples
from world_model.doubts import Concern, Doubt
from world_model.ontology import Kind
from world_model.scene import Place, Relation


def correct(command, *arguments):
    return command("correct", "moves", *arguments, "--json").json["demos"][0]


def test_a_dropped_move_is_unlearned_and_an_inserted_one_learned(taught):
    release_s = taught("demos", "--json").json["demos"][0]["moves"][2]["release_s"]
    assert len(correct(taught, "--move", "3", "--drop")["moves"]) == 2
    assert "put-from-block" not in taught.domain
    demo = correct(taught, "--insert", "Green", "--onto", "table", "--at", release_s)
    assert triples(demo["moves"])[2] == ("green", "red", "table")
    assert "put-from-block" in taught.domain


def test_a_redirected_move_changes_where_the_next_one_starts(taught):
    demo = correct(taught, "--move", "2", "--onto", "tray", "--surface", "tray")
    assert triples(demo["moves"])[1:] == [("green", "table", "tray"), ("green", "tray", "table")]
    assert taught("plan", "a on tray", "--json").json["status"] == "solved"


def test_a_corrected_start_changes_the_first_move(taught):
    demo = correct(taught, "--start", "red on green")
    assert triples(demo["moves"])[0] == ("red", "green", "blue")
    assert taught("demos", "moves", "--json").json["demos"] == [demo]


def test_a_correction_that_real_blocks_forbid_is_set_aside_with_a_warning(taught):
    warned = taught("correct", "moves", "--move", "2", "--onto", "blue").err
    assert "green and red are both on blue" in warned
    assert taught("domain", "--json").json["set_aside"][0]["demos"] == ["moves"]


@pytest.mark.slow
def test_a_bad_correction_changes_nothing(taught):
    stored = taught.workspace / "demos" / "moves" / "demo.json"
    before = stored.read_bytes()
    for arguments, words in [
        (["--move", "4", "--drop"], "has 3 moves"),
        (["--move", "1", "--onto", "pink"], "not one of blue, green, red, table"),
        (["--move", "1", "--onto", "red"], "on itself"),
        (["--move", "1"], "Give one correction"),
        (["--move", "1", "--drop", "--move", "1", "--onto", "green"], "mends move 1 twice"),
        (["--kind", "blue=surface", "--container", "blue"], "mends the kind of blue twice"),
        (["--move", "1", "--drop", "--on-top"], "Say what it went on top of"),
        (["--insert", "red on blue, red is hot", "--at", "1"], "is not only a state"),
        (["--insert", "red", "--onto", "table", "--at", "999"], "between 0 and"),
        (["--rename", "red=blue"], "already is a blue"),
        (["--rename", "red=a)b"], "cannot be a name"),
    ]:
        assert words in taught("correct", "moves", *arguments, status=2).err
    assert stored.read_bytes() == before


@pytest.mark.slow
def test_a_users_labels_train_a_tree_that_segments_their_way(taught):
    def aims_s():
        segments = taught("demos", "--json").json["demos"][0]["segments"]
        return np.array([s["start_s"] for s in segments if s["activity"] == "stack"])

    before, shipped = aims_s(), taught("tree", "--json").json["rules"]
    taught("demos", "--labels", "labels.csv")
    labels = taught.folder / "labels.csv"
    labels.write_text(labels.read_text().replace(",put,", ",Stack,"))
    assert taught("tree", "--train", "labels.csv", "--json").json["rules"] != shipped
    assert (aims_s() < before - 0.2).all()
    assert taught("tree", "-w", "other", "--json").json["rules"] == shipped
    labels.write_text("demo,hand,activity,start_s,end_s\nmoves,right,wa)ve,0,1\n")
    assert "line 2: the activity 'wa)ve'" in taught("tree", "--train", labels, status=2).err


@pytest.mark.slow
def test_the_drawn_video_has_a_timeline_of_every_activity(taught, sample):
    taught("add", sample)
    for name in ("moves", "sample"):
        taught("demos", name, "--video", "seen.mp4")
        with VideoReader(taught.folder / "seen.mp4") as video:
            assert video.duration_s > 8
            bars = next(video.pictures())[1][-70:-25].astype(int)
        for colour in map(ACTIVITY_COLOURS.get, ("reach", "take", "put", "stack", "idle-motion")):
            assert (np.abs(bars - colour).max(axis=-1) < 25).sum() > 50


@pytest.mark.slow
def test_a_kind_is_changed_and_a_false_object_forgotten(taught):
    demo = taught("correct", "moves", "--kind", "Blue=Surface", "--json").json["demos"][0]
    assert {item["name"]: item["kind"] for item in demo["objects"]}["blue"] == "surface"
    assert "stack-on-surface" in taught.domain
    assert (
        "Drop that move first" in taught("correct", "moves", "--kind", "red=surface", status=2).err
    )
    assert "tray=surface" in taught("correct", "moves", "--kind", "red", status=2).err

    demo = taught("correct", "moves", "--forget", "red", "--json").json["demos"][0]
    assert [item["name"] for item in demo["objects"]] == ["blue", "green"]
    assert [(m["object"], m["onto"]) for m in demo["moves"]] == [("green", "table")] * 2
    assert len(taught("correct", "moves", "--undo", "--json").json["demos"][0]["moves"]) == 3


def test_giving_a_type_says_what_the_robot_can_do_instead(taught):
    told = taught("correct", "moves", "--type", "red=fruit", "--type", "green=fruit").out
    assert "It can no longer: take a block off" in told
    assert "The robot can now: take a fruit off" in told


def test_a_kind_settles_whether_something_is_on_it_or_in_it():
    close_calls = [
        Doubt(Concern.CLOSE_CALL, "red", 3, Place("blue", Relation.IN), rivals=(("on", None),)),
        Doubt(Concern.CLOSE_CALL, "red", 3, Place("blue"), rivals=(("behind", "blue"),)),
    ]
    recording = replace(ideal_recording(Performance(ONE_STACK), 15), doubts=tuple(close_calls))
    assert SetKind("blue", Kind.SURFACE).apply(recording).doubts == (close_calls[1],)
    assert MakeContainer("blue").apply(recording).doubts == (close_calls[1],)
    assert Forget("blue").apply(recording).doubts == ()
