"""What bears what, judged from outlines of simulated solids and of plain boxes."""

import numpy as np
import pytest

from demo_capture.images import Patch
from demo_capture.objects.judge.history import best_history
from demo_capture.objects.judge.pairs import SpatialRelation
from demo_capture.objects.judge.relations import judge
from demo_capture.objects.layout import Layout
from demo_capture.objects.perceptron import shipped
from demo_capture.objects.settings import Settings
from demo_capture.objects.things import Outline, Stay, Thing
from devtools.judging.simulated import labelled_features
from devtools.judging.solids import Camera
from world_model.scene import Place

PITCH = np.radians(35)
FORWARD = np.array([0, np.cos(PITCH), -np.sin(PITCH)])
CAMERA = Camera(-12 * FORWARD, np.array([(1, 0, 0), np.cross(FORWARD, (1, 0, 0)), FORWARD]), 700)
CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (0, 1)])


def solid(*foot, size=(1, 1, 1)):
    return CAMERA.silhouette(CORNERS * size + foot).shifted(320, 300)


def photo(**solids):
    """The place of each. They are given from the farthest to the nearest."""
    patches, names, lab = list(solids.values()), {}, np.full((480, 640, 3), 128, np.uint8)
    for number, (name, patch) in enumerate(solids.items()):
        for nearer in patches[number + 1 :]:
            patch = patch.without(nearer)
        names[Thing([Stay([Outline(patch)])])] = name
        patch.paint(lab, (150, 70 + 30 * number, 190 - 30 * number))
    layout = Layout(list(names), judge(list(names), lambda _: lab, Settings()), Settings())
    return {name: layout.place(thing.stays[0], names) for thing, name in names.items()}


def test_most_simulated_pairs_that_it_was_not_fitted_to_are_judged_rightly():
    features, relations = labelled_features(seed=1000, count=300)
    bears = shipped("stances").chances(features)[:, : SpatialRelation.BEHIND].sum(axis=1) > 0.5
    assert np.mean(bears == (relations < SpatialRelation.BEHIND)) > 0.9


@pytest.mark.parametrize("x", [-2, 0, 1.5])
def test_on_is_told_from_behind_and_in_front(x):
    assert photo(a=solid(x, 0, 0), b=solid(x + 0.1, 0, 1))["b"] == Place("a")
    assert photo(b=solid(x + 0.3, 1.3, 0), a=solid(x, 0, 0)) == {"a": Place(), "b": Place()}


def test_a_bridge_has_two_supports():
    plank = solid(0, 0, 1, size=(2.8, 0.9, 0.4))
    assert photo(a=solid(-1, 0, 0), b=solid(1, 0, 0), c=plank)["c"].supports == ("a", "b")


def test_a_block_on_a_tray_bears_what_is_put_on_it():
    tray = solid(0, 0, 0, size=(5, 4, 0.1))
    places = photo(tray=tray, a=solid(-1, 0, 0.1), b=solid(-1, 0, 1.1), c=solid(1, 0, 0.1))
    assert [places[name].support for name in "abc"] == ["tray", "a", "tray"]


def stay(left, **times):
    return Stay([Outline(Patch(left, 0, np.ones((40, 40), bool)))], **times)


def on(chance):
    return np.array([chance, 0, 0, 1 - chance, 0, 0])


def test_a_call_is_mended_when_the_support_later_leaves_from_under_it():
    def verdict(**times):
        lower, upper = stay(0, **times), stay(0, since=10)
        chances = {lower: {}, upper: {lower: on(0.8)}}
        return best_history([Thing([lower]), Thing([upper])], chances, Settings())[upper]

    assert verdict().supports
    assert not verdict(until=30, gone_by=35).supports


def test_of_two_that_seem_to_be_on_one_block_the_likelier_is_though_it_came_later():
    lower, early, late = stay(0), stay(0, since=10), stay(0, since=20)
    chances = {lower: {}, early: {lower: on(0.6)}, late: {lower: on(0.95)}}
    verdicts = best_history([Thing([own]) for own in chances], chances, Settings())
    assert (verdicts[early].supports, verdicts[late].supports) == ((), (lower,))


def test_an_even_chance_is_a_close_call_that_names_the_other_place():
    lower, upper = stay(0), stay(0, since=10)
    names = {Thing([lower]): "blue", Thing([upper]): "red"}

    def doubt(chance):
        verdicts = best_history(list(names), {lower: {}, upper: {lower: on(chance)}}, Settings())
        return Layout(list(names), verdicts, Settings()).close_call(upper, names)

    assert "red is taken to be on blue, but it may be behind blue" in str(doubt(0.55))
    assert doubt(0.95) is None


@pytest.mark.parametrize("is_solid", [True, False])
def test_a_gap_between_the_outlines_of_like_blocks_is_filled_if_it_has_their_colour(is_solid):
    lower, upper = solid(0, 0, 0), solid(0, 0, 1)
    lower = lower.without(upper.grown(15))
    lab = np.full((480, 640, 3), 128, np.uint8)
    for patch in (solid(0, 0, 0) if is_solid else lower, upper):
        patch.paint(lab, (150, 70, 190))
    base, landed = Stay([Outline(lower)]), Stay([Outline(upper)], since=10)
    things = [Thing([base]), Thing([Stay([Outline(solid(3, 0, 0))], until=5, gone_by=6), landed])]
    assert judge(things, lambda _: lab, Settings())[landed].supports == (base,) * is_solid
