"""Objects get the nouns that a person would give them."""

import cv2
import numpy as np
import pytest

from demo2plan import Project
from demo2plan.workspace.naming import recognised, with_kinds, with_nouns
from demo_capture.objects.networks.models import Models
from demo_capture.objects.networks.weights import GRAPHS
from demo_capture.objects.nouns.block_shapes import BlockShape, block_shape
from demo_capture.objects.nouns.vocabulary import KINDS, PHRASES
from demo_capture.objects.settings.judging import NounSettings
from demo_capture.video.io import VideoReader
from world_model.names import object_name, type_name
from world_model.ontology import Kind
from world_model.recording import Recording
from world_model.scene import Place, Relation
from world_model.tracks import SceneObject

CUBE = np.array([(100, 60), (140, 80), (140, 125), (100, 145), (60, 125), (60, 80)])
BOX = (60, 60, 140, 145)


def picture(draw):
    draw(image := np.full((200, 200, 3), 190, np.uint8))
    return image


def cube(image):
    cv2.fillPoly(image, [CUBE], (30, 30, 200))


def ball(image):
    cv2.ellipse(image, (100, 102), (40, 42), 0, 0, 360, (30, 30, 200), -1)


def striped(image):
    cube(image)
    cv2.line(image, (60, 100), (140, 100), (200, 40, 30), 25)


def thing(name, left, width, on="table", kind=Kind.BLOCK):
    return SceneObject(
        name, kind, on, (left, 0), (left, 0, left + width, 40), colour=name.split("-")[0]
    )


def still(*objects):
    return Recording(times_s=(), block_width=1, hands={}, objects=objects, moves=())


def test_each_phrase_is_embedded_and_each_noun_can_be_a_name_and_a_type():
    assert len(np.load(GRAPHS / "nouns.npy")) == len(PHRASES)
    assert all(object_name(noun) == type_name(noun) == noun for noun in KINDS)


def test_a_cube_is_plain_and_a_ball_or_a_label_is_not():
    grades = [block_shape(picture(draw), BOX, NounSettings()) for draw in (cube, ball, striped)]
    assert grades == [BlockShape.ANGULAR, BlockShape.ROUNDED, BlockShape.NONE]


def test_a_ball_on_a_table_of_its_own_hue_is_not_taken_for_a_cube():
    ball(image := np.full((200, 200, 3), (20, 25, 90), np.uint8))
    assert block_shape(image, BOX, NounSettings()) == BlockShape.NONE


@pytest.mark.parametrize(("draw", "is_needed"), [(cube, False), (striped, True)])
def test_the_model_is_looked_for_only_if_something_is_no_plain_block(tmp_path, draw, is_needed):
    seen = still(SceneObject("red", Kind.BLOCK, "table", (100, 100), BOX))
    named = recognised(seen, (picture(draw), 1), Models(tmp_path))
    assert named.objects == seen.objects
    assert ("siglip-base-patch16-224" in str(named.warnings)) == is_needed


def test_things_of_one_noun_are_told_apart_and_no_name_is_given_twice():
    seen = still(*(thing(n, 50 * x, 40) for x, n in enumerate(["red", "blue", "blue-2", "orange"])))
    nouns = {"red": "mug", "blue": "mug", "blue-2": "mug"}
    assert [o.name for o in with_nouns(seen, nouns, ()).objects] == [
        *("red-mug", "blue-mug", "blue-mug-2", "orange")
    ]
    assert with_nouns(seen, {"red": "orange"}, ()).objects[0].name == "orange-2"
    assert with_nouns(seen, {"red": "mug"}, {"mug"}).objects[0].name == "mug-2"


@pytest.mark.parametrize(
    ("noun", "load_width", "kind", "relation"),
    [
        ("bowl", 30, Kind.CONTAINER, Relation.IN),
        ("bowl", 100, Kind.BLOCK, Relation.ON),
        ("plate", 30, Kind.SURFACE, Relation.ON),
        ("box", 30, Kind.BLOCK, Relation.ON),
    ],
)
def test_a_noun_brings_its_kind_and_no_type(noun, load_width, kind, relation):
    seen = still(thing("white", 0, 100), thing("red", 0, load_width, on="white"))
    below, load = with_nouns(
        with_kinds(seen, {"white": KINDS[noun] or Kind.BLOCK}), {"white": noun}, ()
    ).objects
    assert (below.name, below.noun, below.kind, below.type) == (noun, noun, kind, None)
    assert load.place == Place(noun, relation)


def test_a_thing_that_is_only_known_to_be_hollow_is_named_for_that():
    seen = still(thing("white", 0, 100), thing("red", 0, 30, on="white"))
    below, load = with_nouns(with_kinds(seen, {"white": Kind.CONTAINER}), {}, ()).objects
    assert (below.name, below.noun) == ("white-container", None)
    assert load.place == Place("white-container", Relation.IN)


@pytest.mark.slow
def test_a_bowl_is_put_on_a_stove(demo2plan, data):
    said = demo2plan("add", data / "clips" / "demodiff_bowl_on_stove.mp4").out
    assert "1. bowl: table → stove" in said
    (demo,) = demo2plan("demos", "--json").json["demos"]
    assert {(o["noun"], o["kind"], o["type"]) for o in demo["objects"]} >= {
        ("bowl", "container", None),
        ("stove", "surface", None),
    }
    assert demo2plan("plan", "pot on hob", "--container", "pot", "--surface", "hob").out
    demo2plan(*said.partition("types: demo2plan ")[2].split())
    assert "A bowl goes only onto a stove" in demo2plan("domain").out
    assert demo2plan("run", "bowl on stove", "--json").json["success"]


@pytest.mark.slow
def test_a_bent_thing_has_its_own_colour_and_not_the_tables(demo2plan, data):
    demo2plan("add", data / "clips" / "demodiff_banana_on_plate.mp4")
    shown = Project(demo2plan.workspace).demos()[0].shown
    bananas = [(o.name, o.colour) for o in shown.objects if o.noun == "banana"]
    assert bananas == [("banana", "yellow")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("clip", "box", "seen_as", "kind"),
    [
        ("more/v2s_peach_in_bowl", (187, 262, 306, 359), Kind.BLOCK, Kind.SURFACE),
        ("more/v2s_peach_in_bowl", (187, 262, 306, 359), Kind.CONTAINER, Kind.CONTAINER),
        ("demodiff_banana_on_plate", (1362, 762, 1680, 999), Kind.CONTAINER, Kind.SURFACE),
    ],
)
def test_what_was_seen_to_hold_a_thing_is_flat_only_if_it_plainly_looks_so(
    data, clip, box, seen_as, kind
):
    with VideoReader(data / "clips" / f"{clip}.mp4") as video:
        _, first = next(video.pictures())
    seen = still(SceneObject("dish", seen_as, "table", box[:2], box))
    (dish,) = recognised(seen, (first, 1), Models()).objects
    assert dish.kind == kind
    assert KINDS.get(dish.noun, kind) == kind
