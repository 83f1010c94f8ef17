import json
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from demo_capture.photo import open_photo

ORIENTATION, TURNED_RIGHT = 0x0112, 6


def save_turned(image, path):
    """As a phone that is held upright does: the pixels lie on their side, and a tag says so."""
    tags = Image.Exif()
    tags[ORIENTATION] = TURNED_RIGHT
    image.rotate(90, expand=True).save(path, exif=tags, quality=92)


def test_a_photo_opens_upright_and_alike_from_each_format(tmp_path):
    image = Image.new("RGB", (1280, 720), "grey")
    image.paste("red", (0, 0, 300, 200))
    image.convert("RGBA").save(tmp_path / "a.png")
    save_turned(image, tmp_path / "a.JPG")
    plain, turned = (open_photo(tmp_path / name) for name in ("a.png", "a.JPG"))
    assert (plain.image.shape, plain.scale, turned.scale) == ((360, 640, 3), 2, 2)
    assert np.abs(plain.image.astype(int) - turned.image).mean() < 1


def test_a_heic_photo_opens():
    image = open_photo(Path(__file__).with_name("red_corner.heic")).image
    assert image.shape == (480, 640, 3)
    assert image[20, 20, 2] > 200 > image[400, 600, 2]


@pytest.mark.slow
def test_what_is_no_photo_is_refused_by_name(demo2plan):
    (demo2plan.folder / "notes.jpg").write_text("a list")
    Image.new("RGB", (20, 20)).save(demo2plan.folder / "icon.png")
    for arguments, cause in [
        (["notes.jpg"], "notes.jpg: it is damaged, or is no JPEG"),
        (["gone.png"], "gone.png: No such file"),
        (["icon.png"], "only 20 x 20"),
        (["icon.png", "-o", "icon.png"], "ends in .json"),
        ([], "either a photo or a camera"),
    ]:
        assert cause in demo2plan("scene", *arguments, status=2).err


def frames_of(path):
    with av.open(str(path)) as video:
        first, *_, last = video.decode(video=0)
    return first.to_image(), last.to_image()


@pytest.mark.slow
def test_two_photos_give_the_move_between_them_under_the_names_that_were_shown(demo2plan, data):
    clip = data / "clips" / "longvil_three_moves_stack.mp4"
    first, last = frames_of(clip)
    save_turned(first, demo2plan.folder / "start.jpg")
    last.save(demo2plan.folder / "goal.png")
    demo2plan("add", clip, "--name", "shown")
    demo2plan("correct", "shown", "--rename", "red=peg")

    plan = demo2plan("plan", "goal.png", "--scene", "start.jpg", "--json").json
    assert [(move["object"], move["onto"]) for move in plan["moves"]] == [("peg", "blue")]

    seen = demo2plan("scene", "goal.png", "-o", "goal.json", "--json").json
    assert {item["name"]: item["on"] for item in seen["objects"]} == {
        "blue": "table", "green": "table", "peg": "blue", "purple": "table",
    }  # fmt: skip
    assert json.loads((demo2plan.folder / "goal.json").read_text()) == {"objects": seen["objects"]}
    assert Image.open(demo2plan.folder / seen["picture"]).width == 1280
    assert not demo2plan("plan", "peg on blue", "--scene", "goal.json", "--json").json["moves"]


@pytest.mark.slow
def test_one_video_of_a_peach_teaches_to_put_other_things_in_a_bowl(demo2plan, data):
    demo2plan("add", data / "clips" / "more" / "v2s_peach_in_bowl.mp4")
    moves = demo2plan("plan", "apple in bowl, pear in bowl", "--json").json["moves"]
    assert sorted((m["object"], m["relation"], m["onto"]) for m in moves) == [
        ("apple", "in", "bowl"),
        ("pear", "in", "bowl"),
    ]


@pytest.mark.slow
def test_an_empty_bowl_in_a_photo_is_the_container_that_was_shown(demo2plan, data):
    clip = data / "clips" / "more" / "v2s_peach_in_bowl.mp4"
    frames_of(clip)[0].save(demo2plan.folder / "table.png")
    (shown,) = demo2plan("add", clip, "--name", "shown", "--json").json["demos"]
    (bowl,) = (item["name"] for item in shown["objects"] if item["kind"] == "container")
    demo2plan("correct", "shown", "--rename", f"{bowl}=basin")
    seen = demo2plan("scene", "table.png", "--json").json["objects"]
    assert [item["kind"] for item in seen if item["name"] == "basin"] == ["container"]


@pytest.mark.slow
def test_a_camera_takes_the_photo(demo2plan, sample):
    seen = demo2plan("scene", "--camera", sample, "--json").json
    assert {"red", "green", "blue"} <= {item["name"] for item in seen["objects"]}
