"""Give objects the nouns that a person would, where the model is sure enough."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from demo_capture.images import Image, Patch
from demo_capture.objects.networks.models import Models
from demo_capture.objects.networks.weights import NoWeightsError
from demo_capture.objects.nouns.plainness import Plainness, plainness
from demo_capture.objects.nouns.vocabulary import HOLDERS, KINDS
from world_model.errors import InputError
from world_model.ontology import Kind
from world_model.tracks import Box, SceneObject

_LEAST_CHANCE = 0.65
_MAY_HOLD_THINGS = 0.3
_SMALL_LOAD = 0.7
"""Of its support's width."""


def recognise(
    objects: Sequence[SceneObject], image: Image, scale: float, models: Models
) -> tuple[dict[str, str], dict[str, Kind]]:
    """The nouns and the kinds that it is sure of. `scale` times the pixels give the boxes'.

    The model is large, so it is not fetched for a set of plain blocks.
    """
    boxes = {o.name: _shrunk(o.box, scale) for o in objects if o.box}
    blocks = {o.name for o in objects if o.kind == Kind.BLOCK}
    grades = {
        n: plainness(image, box) if n in blocks else Plainness.NONE for n, box in boxes.items()
    }
    others = [name for name, grade in grades.items() if grade != Plainness.ANGULAR]
    if Plainness.NONE not in grades.values() and 2 * len(others) <= len(boxes):
        return {}, {}
    recogniser, nouns, kinds = models.recogniser, {}, {}
    for number, name in enumerate(others):
        models.progress("Naming objects", number / len(others))
        chances, of_kinds = recogniser.chances(image, boxes[name]), Counter[Kind | None]()
        for noun, chance in chances.items():
            of_kinds[KINDS.get(noun)] += chance
        ((noun, chance),), ((kind, of_kind),) = chances.most_common(1), of_kinds.most_common(1)
        if noun in KINDS and chance >= _LEAST_CHANCE:
            nouns[name] = noun
        elif kind in (Kind.CONTAINER, Kind.SURFACE) and of_kind >= _LEAST_CHANCE:
            kinds[name] = kind  # It may be a mug or a cup.
    nouns = _without_echoes(nouns, objects)
    return nouns, kinds | {name: kind for name in nouns if (kind := KINDS[nouns[name]])}


def holds_things(models: Models, image: Image, patch: Patch) -> bool:
    """Whether it looks like a container or a surface. Without the model, nothing does."""
    with suppress(NoWeightsError, InputError):
        if plainness(image, patch.box) != Plainness.ANGULAR:
            chances = models.recogniser.chances(image, patch.box)
            return sum(chances[noun] for noun in HOLDERS) > _MAY_HOLD_THINGS
    return False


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
