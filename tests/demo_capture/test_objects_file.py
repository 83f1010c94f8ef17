import json

import pytest

from demo_capture.annotations import read_objects, read_scene
from demo_capture.known_object import KnownObject
from world_model.errors import InputError

BOX = [1, 2, 30, 40]


def read(tmp_path, *entries):
    path = tmp_path / "objects.json"
    path.write_text(json.dumps({"objects": entries}), encoding="utf-8-sig")
    return read_objects(path)


def test_letter_case_does_not_matter_and_defaults_apply(tmp_path):
    tray = {"name": "Tray", "box": BOX, "kind": "Surface", "description": "my own note"}
    assert read(tmp_path, tray, {"name": " RED ", "box": BOX, "on": "TRAY"}) == (
        KnownObject("tray", (1, 2, 30, 40), "surface", "table"),
        KnownObject("red", (1, 2, 30, 40), "block", "tray"),
    )


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([], "at least 1"),
        ([{"name": "red"}], "number 1, box"),
        ([{"name": "red", "box": BOX, "knd": "block"}], "knd"),
        ([{"name": "red", "box": [50, 50, 20, 20]}], "not a width and a height"),
        ([{"name": "red", "box": BOX, "kind": "hand"}], "'block', 'surface' or"),
        ([{"name": "red", "box": BOX}] * 2, "two objects are called red"),
        ([{"name": "red", "box": BOX, "on": "blue"}], "not among the objects"),
        ([{"name": "red", "box": BOX, "on": "red"}], "circle"),
        ([{"name": "(red)", "box": BOX}], "cannot be a name"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, entries, cause):
    with pytest.raises(InputError, match=rf"objects\.json.*{cause}"):
        read(tmp_path, *entries)


def scene_with(tmp_path, keys, **beside):
    objects = [{"name": "jar"} | keys, {"name": "crate"}]
    (tmp_path / "scene.json").write_text(json.dumps({"objects": objects} | beside))
    return read_scene(tmp_path / "scene.json", 10, lambda _: None)


@pytest.mark.parametrize(
    ("keys", "place", "words"),
    [
        ({"open": True}, "on table", ("open",)),
        ({"open": False}, "on table", ("closed",)),
        ({"isOpen": 1, "state": "hot"}, "on table", ("hot", "open")),
        ({"closed": "no", "dirty": False, "full": "Yes"}, "on table", ("full", "open")),
        ({"on_top_of": "Crate"}, "on crate", ()),
        ({"containedIn": "crate"}, "in crate", ()),
        ({"note": "by the crate", "id": 1, "mass": 1, "material": "glass"}, "on table", ()),
    ],
)
def test_a_key_with_a_plain_meaning_is_read(tmp_path, keys, place, words):
    scene = scene_with(tmp_path, keys, comment="jar and crate", version=2)
    assert (str(scene.places["jar"]), scene.entities["jar"].words) == (place, words)


@pytest.mark.parametrize(
    "keys",
    [
        {"parent": "crate"},
        {"contains": ["crate"]},
        {"where": "under the crate"},
        {"relations": [{"left_of": "crate"}]},
        {"door": "open"},
        {"open": "ajar"},
        {"extra": {"hot": True}},
        {"dimensions": [1, 1, 1]},
        {"position": [0.5, 0]},
        {"support": "crate", "on": "table"},
        {"open": False, "state": "open"},
        {"clear": True},
    ],
    ids=str,
)
def test_a_key_that_says_something_else_is_refused_by_name(tmp_path, keys):
    with pytest.raises(InputError, match=rf"scene\.json.*jar.*{next(iter(keys))}"):
        scene_with(tmp_path, keys)


def test_relations_beside_the_objects_are_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="its key 'init' is about its objects"):
        scene_with(tmp_path, {}, init=["(on jar crate)"])
