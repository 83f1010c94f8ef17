import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from demo_capture.video.io import VideoReader
from demo_capture.video.writing import VideoWriter
from devtools.performance import Performance
from devtools.track_recording import write_track_log
from tests.scenes import ONE_STACK, triples


@pytest.mark.slow
def test_bad_input_is_explained_and_leaves_the_domain_as_it_was(taught, sample):
    (taught.folder / "notes.mp4").write_text("not a video")
    with VideoWriter(taught.folder / "wall.mp4") as wall:
        for number in range(10):
            wall.write(np.full((240, 320, 3), 150, np.uint8), number / 10)
    with VideoReader(sample) as reader, VideoWriter(taught.folder / "still.mp4") as still:
        for time_s, image in reader.pictures():
            if time_s < 1:
                still.write(image, time_s)
    outside = {"objects": [{"name": "red", "box": [900, 10, 950, 60]}]}
    (taught.folder / "outside.json").write_text(json.dumps(outside))
    before = taught.domain
    for arguments, status, words in [
        (["add", "gone.mp4"], 2, "gone.mp4 does not exist"),
        (["add", sample, "notes.mp4"], 2, "notes.mp4 is not a video"),
        (["add", "wall.mp4"], 1, "wall.mp4: no hand was seen"),
        (["add", "still.mp4"], 1, "still.mp4: none of the blocks found"),
        (["add", sample, "--objects", "outside.json"], 2, "outside the 640 x 480 picture"),
        (["add", "moves.csv", "--name", "../up"], 2, "cannot name a demonstration"),
        (["plan", "red above blue"], 2, "expected 'on'"),
        (["plan", "red on blue", "--scene", "@move"], 2, "It has moves"),
        (["domain", "-w", "empty"], 1, "Nothing has been learned"),
        (["run", "red on blue", "--video", "moves.csv"], 2, "end its name in .mp4"),
    ]:
        outcome = taught(*arguments, "--json", status=status)
        assert words in outcome.err
        assert words in outcome.json["error"]
        assert taught.domain == before


def test_the_same_file_counts_once_and_keeps_its_corrections(taught):
    taught("correct", "moves", "--rename", "red=ruby")
    before = taught.domain
    shutil.copy(taught.folder / "moves.csv", taught.folder / "copy.csv")
    for options in ([], ["--block-size", "0.052"]):
        (demo,) = taught("add", "copy.csv", *options, "--json").json["demos"]
        assert (demo["name"], demo["moves"][0]["object"]) == ("moves", "ruby")
    assert taught.domain.count("Seen 3 times") == before.count("Seen 3 times") > 0


def test_the_domain_is_the_same_bytes_in_any_order_and_with_any_hash_seed(taught):
    write_track_log(Performance(ONE_STACK), taught.folder / "one.csv")
    taught("add", "one.csv", PYTHONHASHSEED="1")
    taught("add", "one.csv", "moves.csv", "-w", "other", PYTHONHASHSEED="2")
    assert (taught.folder / "other" / "domain.pddl").read_text() == taught.domain


def test_an_edited_domain_is_used_and_outlasts_relearning(taught):
    edited = taught.domain.replace("(:action take", "(:action take-gently")
    (taught.workspace / "domain.pddl").write_text(edited)
    taught("domain")
    outcome = taught("run", "a on b", "--json")
    assert "as you have edited it" in outcome.err
    assert "(take-gently gripper a)" in outcome.json["plan"]["steps"]
    taught("correct", "moves", "--rename", "red=ruby")
    assert taught.domain == edited
    told = taught("correct", "moves", "--move", "3", "--drop").err
    assert "take-gently is your name for take" in told
    assert (taught.workspace / "domain-before-merge.pddl").read_text() == edited
    assert edited != taught.domain
    assert "(:action take-gently" in taught.domain
    assert "(:action take " not in taught.domain


def test_a_bracket_left_open_in_an_edit_is_found_on_its_line(taught):
    lines = taught.domain.splitlines()
    broken = lines.index("      (clear ?block)")
    lines[broken] = "(clear ?block"
    (taught.workspace / "domain.pddl").write_text("\n".join(lines))
    assert f"line {broken + 1}: `(clear` is never closed" in taught("plan", "a on b", status=2).err


def test_a_scene_can_be_how_a_demonstration_ended(taught):
    plan = taught("plan", "green on red", "--scene", "@Moves", "--json").json
    assert triples(plan["moves"]) == [("green", "table", "red")]
    assert "(on-top red blue)" in Path(plan["problem"]).read_text()


def test_adding_needs_no_earlier_source_and_survives_a_damaged_cache(taught):
    write_track_log(Performance(ONE_STACK), taught.folder / "one.csv")
    for name in ("source.csv", "tracks.json"):
        (taught.workspace / "demos" / "moves" / name).unlink()
    assert "New counts: reach 3 → 4" in taught("add", "one.csv", "--verbose").out
    before = taught.domain
    (taught.workspace / "lifted.json").write_text('{"format": 1, "entries": 3')
    assert "No operator has changed" in taught("add", "one.csv", "--verbose").out
    assert taught.domain == before


def test_an_impossible_move_is_set_aside_and_domain_says_why(taught):
    assert "Set aside" in taught("correct", "moves", "--move", "2", "--onto", "blue").err
    aside = taught("domain", "--json").json["set_aside"][0]
    assert (aside["demos"], aside["reason"]) == (["moves"], "green and red are both on blue")
