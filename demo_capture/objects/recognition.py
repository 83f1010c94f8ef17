"""Give objects the nouns that a person would, where the model is sure enough."""

from collections.abc import Callable, Sequence

from demo_capture.images import Image
from demo_capture.objects.networks.nouns import KINDS
from demo_capture.objects.networks.recogniser import Recogniser
from demo_capture.objects.plainness import Plainness, plainness
from world_model.ontology import Kind
from world_model.tracks import Box, SceneObject

_LEAST_CHANCE = 0.65
_TO_OVERRULE = 0.8
"""The chance of a kind that is not the one seen, as when a shallow bowl may be a plate."""
_SMALL_LOAD = 0.7
"""Of its support's width."""


def nouns_of(
    objects: Sequence[SceneObject], image: Image, scale: float, load: Callable[[], Recogniser]
) -> dict[str, str]:
    """By their names. `scale` times the picture's pixels give the boxes'.

    The model is large, so `load` is not called for a set of plain blocks.
    """
    boxes = {o.name: _shrunk(o.box, scale) for o in objects if o.box}
    blocks = {o.name for o in objects if o.kind == Kind.BLOCK}
    grades = {
        n: plainness(image, box) if n in blocks else Plainness.NONE for n, box in boxes.items()
    }
    others = [name for name, grade in grades.items() if grade != Plainness.ANGULAR]
    if Plainness.NONE not in grades.values() and 2 * len(others) <= len(boxes):
        return {}
    recogniser, found = load(), {}
    for item in (item for item in objects if item.name in others):
        chances = recogniser.chances(image, boxes[item.name])
        ((noun, chance),) = chances.most_common(1)
        of_its_kind = sum(p for other, p in chances.items() if KINDS.get(other) == KINDS.get(noun))
        overrules = item.kind != Kind.BLOCK and KINDS.get(noun) not in (None, item.kind)
        if noun in KINDS and chance >= _LEAST_CHANCE and of_its_kind >= _TO_OVERRULE * overrules:
            found[item.name] = noun
    return _without_echoes(found, objects)


def _without_echoes(nouns: dict[str, str], objects: Sequence[SceneObject]) -> dict[str, str]:
    """The picture of a plate also shows the apple on it, and that of a lid its box."""
    widths, echoes = {o.name: o.extent(0)[0] for o in objects}, set()
    for load in (o for o in objects if o.name in nouns and nouns[o.name] == nouns.get(o.on)):
        if KINDS[nouns[load.name]] != Kind.CONTAINER:  # Bowls and cups do lie in each other.
            echoes.add(load.on if widths[load.name] < _SMALL_LOAD * widths[load.on] else load.name)
    return {name: noun for name, noun in nouns.items() if name not in echoes}


def _shrunk(box: Box, scale: float) -> Box:
    left, top, right, bottom = (edge / scale for edge in box)
    return left, top, right, bottom
