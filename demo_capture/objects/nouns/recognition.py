"""Give objects the nouns that a person would, where the model is sure enough."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from demo_capture.images import Image, Patch
from demo_capture.objects.networks.models import Models
from demo_capture.objects.networks.weights import NoWeightsError
from demo_capture.objects.nouns.block_shapes import BlockShape, block_shape
from demo_capture.objects.nouns.vocabulary import HOLDERS, HOLLOW, KINDS
from demo_capture.objects.settings.judging import NounSettings
from world_model.errors import InputError
from world_model.ontology import Kind
from world_model.tracks import Box, SceneObject


def recognise(
    objects: Sequence[SceneObject],
    image: Image,
    scale: float,
    models: Models,
    settings: NounSettings,
) -> tuple[dict[str, str], dict[str, Kind]]:
    """The nouns and the kinds that it is sure of. `scale` times the pixels give the boxes'.

    The model is large, so it is not fetched for a set of plain blocks.
    """
    boxes = {o.name: _shrunk(o.box, scale) for o in objects if o.box}
    seen_as = {o.name: o.kind for o in objects}
    grades = {
        name: block_shape(image, box, settings) if seen_as[name] == Kind.BLOCK else BlockShape.NONE
        for name, box in boxes.items()
    }
    others = [name for name, grade in grades.items() if grade != BlockShape.ANGULAR]
    if BlockShape.NONE not in grades.values() and 2 * len(others) <= len(boxes):
        return {}, {}
    recogniser, nouns, kinds = models.recogniser, {}, {}
    for number, name in enumerate(others):
        models.progress("Naming objects", number / len(others))
        by_looks = recogniser.chances(image, boxes[name], settings)
        chances = _given_the_kind(by_looks, seen_as[name], settings)
        of_kinds = Counter[Kind | None]()
        for noun, chance in chances.items():
            of_kinds[KINDS.get(noun)] += chance
        ((noun, chance),), ((kind, of_kind),) = chances.most_common(1), of_kinds.most_common(1)
        if noun in KINDS and chance >= settings.least_chance:
            nouns[name] = noun
        elif kind in (Kind.CONTAINER, Kind.SURFACE) and of_kind >= settings.least_chance:
            kinds[name] = kind  # It may be a mug or a cup.
    nouns = _without_echoes(nouns, objects, settings)
    return nouns, kinds | {name: kind for name in nouns if (kind := KINDS[nouns[name]])}


def holds_things(models: Models, image: Image, patch: Patch, settings: NounSettings) -> bool:
    """Whether it looks like a container or a surface. Without the model, nothing does."""
    with suppress(NoWeightsError, InputError):
        if block_shape(image, patch.box, settings) != BlockShape.ANGULAR:
            chances = models.recogniser.chances(image, patch.box, settings)
            return sum(chances[noun] for noun in HOLDERS) > settings.holder_chance
    return False


def _given_the_kind(chances: Counter[str], seen_as: Kind, settings: NounSettings) -> Counter[str]:
    """By Bayes's rule. A shallow bowl looks like a plate, so its looks alone must not decide."""
    odds = settings.seen_hollow_odds if seen_as == Kind.CONTAINER else 1
    weights = {noun: chance * (odds if noun in HOLLOW else 1) for noun, chance in chances.items()}
    total = sum(weights.values())
    return Counter({noun: weight / total for noun, weight in weights.items()})


def _without_echoes(
    nouns: dict[str, str], objects: Sequence[SceneObject], settings: NounSettings
) -> dict[str, str]:
    """The picture of a plate also shows the apple on it, and that of a lid its box."""
    widths, echoes = {o.name: o.extent(0)[0] for o in objects}, set()
    for load in (o for o in objects if o.name in nouns and nouns[o.name] == nouns.get(o.on)):
        if KINDS[nouns[load.name]] != Kind.CONTAINER:  # Bowls and cups do lie in each other.
            is_small = widths[load.name] < settings.small_load_widths * widths[load.on]
            echoes.add(load.on if is_small else load.name)
    return {name: noun for name, noun in nouns.items() if name not in echoes}


def _shrunk(box: Box, scale: float) -> Box:
    left, top, right, bottom = (edge / scale for edge in box)
    return left, top, right, bottom
