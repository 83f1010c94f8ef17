import pytest

from demo_capture.perceiver import ColourPerceiver
from devtools.clips import clip_labels, labelled_clip
from devtools.scoring import as_triples, match_by_box
from segmentation.segments import segment, shipped_segmenter
from tests.planner.planning import learned_from, plan
from tests.scenes import blocks_task, carry_out, read_with

pytestmark = pytest.mark.slow

CLIPS = [
    "demodiff_banana_on_plate",
    "demodiff_bowl_on_stove",
    "longvil_block_beside",
    "longvil_three_moves_stack",
    "longvil_vegetables",
    "ms_can_to_shelf",
    "ms_can_to_tray",
    "seedo_wood_two_towers",
]


def clip(data, name, variant, scratch):
    return labelled_clip(data / "clips" / f"{name}.mp4", clip_labels(data)[name], variant, scratch)


@pytest.mark.parametrize("name", CLIPS)
def test_a_clip_with_its_objects_gives_its_moves_and_a_domain_that_repeats_it(data, tmp_path, name):
    case = clip(data, name, "plain", tmp_path)
    recording = read_with(ColourPerceiver(case.objects), case.path)
    moves = recording.moves
    assert as_triples(moves) == case.moves
    for move, label in zip(moves, clip_labels(data)[name]["moves"], strict=True):
        assert move.hand == label["hand"]
        assert move.grasp_s - 0.5 < label["pick_s"] < move.lift_s + 0.5
        assert move.release_s == pytest.approx(label["release_s"], abs=0.7)

    demo = segment(name, recording, shipped_segmenter())
    start, end = demo.first_scene, demo.last_scene.on
    found = plan([], blocks_task(end, start.on, start.surfaces), learned_from([demo]))
    assert found.status == "solved"
    assert carry_out(start.on, as_triples(found.moves), start.surfaces) == end


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("longvil_three_moves_stack", "backwards"),
        ("longvil_three_moves_stack", "half size"),
        ("longvil_vegetables", "backwards"),
        ("seedo_wood_two_towers", "backwards"),
        ("seedo_wood_two_towers", "boxes shifted"),
    ],
)
def test_an_altered_clip_gives_its_moves(data, tmp_path, name, variant):
    case = clip(data, name, variant, tmp_path)
    assert as_triples(read_with(ColourPerceiver(case.objects), case.path).moves) == case.moves


@pytest.mark.parametrize(
    ("name", "variant"),
    [("longvil_three_moves_stack", "mirrored"), ("seedo_wood_two_towers", "plain")],
)
def test_blocks_are_found_with_no_objects_file(data, tmp_path, name, variant):
    case = clip(data, name, variant, tmp_path)
    recording = read_with(ColourPerceiver(), case.path)
    names = match_by_box(recording.objects, {item.name: item.box for item in case.objects})
    assert sorted(names.values()) == sorted(item.name for item in case.objects)
    assert as_triples(recording.moves, names) == case.moves
