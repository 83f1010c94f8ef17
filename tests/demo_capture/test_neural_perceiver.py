"""The real networks on real and rendered clips, with no objects file."""

import pytest

from demo2plan.workspace.sources import Source
from demo_capture.perceiver import NeuralPerceiver
from devtools.clips import clip_labels, labelled_clip, labelled_transitions
from devtools.demonstrations import seeded
from devtools.rendering import film, known_objects
from devtools.scoring import as_triples, match_by_box, transitions_seen
from devtools.stacking import stacking
from segmentation.segments import shipped_segmenter
from segmentation.sequencing import in_sequence
from tests.scenes import read_with
from world_model.progress import no_progress

pytestmark = pytest.mark.slow


def read(data, name):
    label = clip_labels(data)[name]
    (path,) = (data / "clips").rglob(f"{name}.mp4")
    recording = in_sequence(Source(path, threads=1).read(shipped_segmenter(), no_progress))
    boxes = {name: item["box_first"] for name, item in label["objects"].items()}
    names = match_by_box(recording.objects, boxes)
    assert transitions_seen(recording, names) == labelled_transitions(label)
    return recording, {names[item.name]: item for item in recording.objects}


def test_a_white_bowl_is_found_as_a_container_and_an_untouched_thing_as_a_block(data):
    recording, objects = read(data, "longvil_vegetables")
    assert {name: item.kind for name, item in objects.items()} == {
        "bowl": "container", "carrot": "block", "eggplant": "block", "banana": "block",
    }  # fmt: skip
    assert [move.relation for move in recording.moves] == ["in", "on"]


def test_a_drawer_starts_open_and_what_is_shut_in_with_it_makes_no_move(data):
    recording, objects = read(data, "longvil_banana_in_drawer")
    drawer = objects["drawer"]
    assert (drawer.kind, drawer.words) == ("container", ("open",))
    assert recording.last_scene.entities[drawer.name].words == ()
    assert recording.last_scene.places[objects["banana"].name].relation == "in"


def test_a_dragged_basket_is_one_push_and_its_contents_ride_along(data):
    recording, _ = read(data, "demodiff_basket")
    assert [move.how for move in recording.moves] == ["push"]


def test_a_tower_of_blocks_alike_is_told_apart(data):
    read(data, "seedo_wood_two_towers")


def test_a_tower_is_taken_down_with_an_objects_file(data, tmp_path):
    name = "longvil_three_moves_stack"
    source = data / "clips" / f"{name}.mp4"
    clip = labelled_clip(source, clip_labels(data)[name], "backwards", tmp_path)
    recording = read_with(NeuralPerceiver(clip.objects, threads=1), clip.path)
    assert as_triples(recording.moves) == clip.moves


@pytest.mark.parametrize(
    ("make", "seed"),
    [
        pytest.param(seeded, 8001, id="a load covers half of its support"),
        pytest.param(stacking, 9117, id="a hand rests right behind a tower"),
        pytest.param(stacking, 9156, id="two like blocks that come in turn have one outline"),
    ],
)
def test_a_hard_stacking_is_read_exactly(tmp_path, make, seed):
    performance, look = make(seed)
    film(performance, look, path := tmp_path / "stacking.mp4")
    recording = read_with(NeuralPerceiver(threads=1), path)
    boxes = {item.name: item.box for item in known_objects(performance, look)}
    names = match_by_box(recording.objects, boxes)
    assert as_triples(recording.moves, names) == as_triples(performance.moves)
