"""The judgements about outlines and pixels, which need no network."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from demo_capture.images import Patch
from demo_capture.objects.appearance import Template, to_lab
from demo_capture.objects.bearings import bearing_of
from demo_capture.objects.looks import looks_of, pair_up
from demo_capture.objects.regions import Region, Stay

SHAPE = (480, 640)


def box(*edges):
    return Patch.of_box(edges, SHAPE)


def borne_by(upper, is_uncut=True, **lowers):
    names = {Region([Stay(patch, 0)]): name for name, patch in lowers.items()}
    bearing = bearing_of(upper, {region: region.stays[0].patch for region in names}, is_uncut)
    return [names[support] for support in bearing.supports], names.get(bearing.rival)


@given(st.integers(20, 90), st.integers(100, 400), st.floats(-0.3, 0.3))
def test_a_block_is_on_the_one_whose_top_it_hides_and_not_on_one_that_it_stands_before(
    side, left, shift
):
    lower, x = box(left, 250, left + side, 250 + side), left + shift * side

    def block_with_foot_at(depth):
        return box(x, 250 + (depth - 1) * side, x + side, 250 + depth * side)

    assert borne_by(block_with_foot_at(0.35), lower=lower) == (["lower"], None)
    assert borne_by(block_with_foot_at(1.45), lower=lower) == ([], None)
    assert borne_by(block_with_foot_at(-0.5), lower=lower) == ([], None)


def test_outlines_that_merely_meet_are_a_close_call_settled_by_whether_the_foot_is_hidden():
    lower, upper = box(100, 200, 160, 260), box(115, 160, 160, 200)
    assert borne_by(upper, is_uncut=True, lower=lower) == (["lower"], "lower")
    assert borne_by(upper, is_uncut=False, lower=lower) == ([], "lower")


def test_a_bridge_has_two_supports_and_a_block_on_a_tray_bears_what_is_put_on_it():
    legs = {"a": box(100, 200, 150, 260), "b": box(170, 200, 220, 260)}
    assert borne_by(box(110, 185, 210, 212), **legs) == (["a", "b"], None)
    laden = {"tray": box(50, 150, 350, 330), "a": legs["a"]}
    assert borne_by(box(100, 160, 150, 218), **laden) == (["a"], None)
    assert borne_by(box(250, 200, 300, 260), **laden) == (["tray"], None)


def picture(*painted, light=1.0):
    image = np.full((*SHAPE, 3), 170, np.uint8)
    for patch, colour in painted:
        patch.paint(image, colour)
    return (image * light).astype(np.uint8)


def test_an_object_is_in_place_under_a_shadow_half_so_when_half_hidden_and_not_once_gone():
    block = box(200, 200, 260, 260)
    white = (block, (205, 205, 205))
    template = Template(to_lab(picture(white)), block)

    def match(*painted, light=1.0):
        return template.match(to_lab(picture(*painted, light=light)))[0]

    assert match(white, light=0.6) > 0.85
    assert match(white, (box(150, 150, 230, 320), (90, 120, 190))) == pytest.approx(0.5, abs=0.15)
    assert match((block.shifted(150, 20), white[1])) < 0.1


def test_objects_are_known_again_elsewhere_in_dimmer_light_and_a_stranger_gets_no_name():
    colours = {"red": (30, 30, 220), "blue": (220, 80, 30), "white": (240, 240, 240)}
    places = [box(50 + 100 * n, 200, 110 + 100 * n, 260) for n in range(4)]
    first = picture(*zip(places, colours.values(), strict=False))
    known = {
        name: looks_of(first, at, np.ones(1)) for name, at in zip(colours, places, strict=False)
    }
    later = [colours["white"], (40, 200, 40), colours["red"], colours["blue"]]
    second = picture(*zip(places, later, strict=True), light=0.85)
    new = {number: looks_of(second, at, np.ones(1)) for number, at in enumerate(places)}
    assert pair_up(new, known, 0.8) == {0: "white", 2: "red", 3: "blue"}
