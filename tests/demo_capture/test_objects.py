"""The judgements about outlines and pixels, which need no network."""

import numpy as np
import pytest

from demo_capture.images import Patch
from demo_capture.objects.appearance import Template, to_lab
from demo_capture.objects.descriptors import descriptor_of, pair_up
from demo_capture.objects.settings.judging import DescriptorSettings

SHAPE = (480, 640)
LOOKS = DescriptorSettings()


def box(*edges):
    return Patch.of_box(edges, SHAPE)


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
        return template.match(to_lab(picture(*painted, light=light)))

    assert match(white, light=0.6) > 0.85
    assert match(white, (box(150, 150, 230, 320), (90, 120, 190))) == pytest.approx(0.5, abs=0.15)
    assert match((block.shifted(150, 20), white[1])) < 0.1


def test_objects_are_known_again_elsewhere_in_dimmer_light_and_a_stranger_gets_no_name():
    colours = {"red": (30, 30, 220), "blue": (220, 80, 30), "white": (240, 240, 240)}
    places = [box(50 + 100 * n, 200, 110 + 100 * n, 260) for n in range(4)]
    first = picture(*zip(places, colours.values(), strict=False))
    known = {
        name: descriptor_of(first, at, np.ones(1), LOOKS)
        for name, at in zip(colours, places, strict=False)
    }
    later = [colours["white"], (40, 200, 40), colours["red"], colours["blue"]]
    second = picture(*zip(places, later, strict=True), light=0.85)
    new = {number: descriptor_of(second, at, np.ones(1), LOOKS) for number, at in enumerate(places)}
    assert pair_up(new, known, 0.8, LOOKS) == {0: "white", 2: "red", 3: "blue"}
