"""Find the object at a point of a picture, for a user who clicks on it."""

from collections.abc import Sequence

import numpy as np

from demo_capture.images import Patch
from demo_capture.known_object import KnownObject
from demo_capture.objects.masks import sound
from demo_capture.objects.names import name_by_looks
from demo_capture.objects.networks.models import Models
from demo_capture.video.io import Frame
from world_model.errors import InputError
from world_model.ontology import Kind
from world_model.poses import Point

_LARGEST_SHARE = 0.3
"""Of the picture. A larger region is the table or a wall."""
_TILES = (2, 2)
_AS_GOOD = 0.08
"""Of outlines whose qualities are so close, the largest is taken: the bowl, and not its bottom."""
_HOLLOW = 0.5


def object_at(models: Models, frame: Frame, point: Point, taken: Sequence[str]) -> KnownObject:
    """With a likely kind, and a name that is not `taken`. `point` is in the source's pixels."""
    image, at = frame.image, np.divide(point, frame.scale)
    height, width = image.shape[:2]
    embedding = models.sam.embed(image, (0, 0, width, height), _TILES)
    found = [
        proposal
        for proposal in sound(models.sam.at_points(embedding, at[None]))
        if proposal.patch.area < _LARGEST_SHARE * width * height
    ]
    if not found:
        raise InputError("No object stands out there. Drag a box around it instead.")
    best = max(proposal.quality for proposal in found)
    patch: Patch = max(
        (proposal.patch for proposal in found if proposal.quality > best - _AS_GOOD),
        key=lambda patch: patch.area,
    )
    is_hollow = models.classifier.hollowness(image, patch).holds_things > _HOLLOW
    kind = Kind.CONTAINER if is_hollow else Kind.BLOCK
    left, top, right, bottom = (round(edge * frame.scale) for edge in patch.box)
    (name,) = name_by_looks([(image, patch)], [kind], taken)
    return KnownObject(name, (left, top, right, bottom), kind)
