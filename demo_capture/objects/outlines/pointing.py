"""Find the object at a point of a picture, for a user who clicks on it."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from demo_capture.known_object import KnownObject
from demo_capture.objects.networks.models import Models
from demo_capture.objects.networks.weights import NoWeightsError
from demo_capture.objects.nouns.colours import name_by_looks
from demo_capture.objects.nouns.recognition import recognise
from demo_capture.objects.outlines.masks import Outliner
from demo_capture.objects.settings import Settings
from demo_capture.video.io import Frame
from world_model.errors import InputError
from world_model.ontology import TABLE, Kind
from world_model.poses import Point
from world_model.tracks import SceneObject


def object_at(
    models: Models, frame: Frame, point: Point, taken: Sequence[str], settings: Settings
) -> KnownObject:
    """The object at a point in the source's pixels, with a likely kind and an unused name."""
    image, at = frame.image, np.divide(point, frame.scale)
    height, width = image.shape[:2]
    embedding = models.sam.embed(image, (0, 0, width, height), settings.pointing.tiles)
    found = [
        proposal
        for proposal in Outliner(models.sam, settings).sound(
            models.sam.at_points(embedding, at[None])
        )
        if proposal.patch.area < settings.pointing.largest_share * width * height
    ]
    if not found:
        raise InputError("No object stands out there. Drag a box around it instead.")
    least = max(proposal.quality for proposal in found) - settings.pointing.slack_quality
    patch = max((p.patch for p in found if p.quality > least), key=lambda patch: patch.area)
    kind, box = Kind.BLOCK, patch.box_times(frame.scale)
    with suppress(NoWeightsError, InputError):
        _, kinds = recognise(
            [SceneObject("it", kind, TABLE, point, box)], image, frame.scale, models, settings.nouns
        )
        kind = kinds.get("it", kind)
    (name,) = name_by_looks([(image, patch)], [kind], taken)
    return KnownObject(name, box, kind)
