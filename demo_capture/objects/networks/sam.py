"""SAM 2.1 on a window of a picture: the masks at given points, or of an object that it recalls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from demo_capture.images import Image, Patch
from demo_capture.objects.networks.runtime import Array, Network, as_input
from world_model.tracks import Box

TILE_PX = 224
"""The encoder attends within tiles of this side, so any other size pays for padding."""
_PROMPTS_AT_ONCE = 8
_ON_OBJECT, _BOX_START, _BOX_END, _NO_POINT = 1, 2, 3, -1
_STABILITY_LOGITS = 1.0


@dataclass(frozen=True)
class Embedding:
    """What the encoder makes of a window, which may reach past the picture's edge."""

    window: tuple[int, int, int, int]
    picture_shape: tuple[int, ...]
    fine: Array
    middle: Array
    coarse: Array


@dataclass(frozen=True, eq=False)
class Proposal:
    patch: Patch
    quality: float
    """The network's own guess at its intersection over union with the true mask."""
    stability: float
    """The share of the mask that a stricter threshold would keep."""


@dataclass(frozen=True)
class Memory:
    features: Array
    pointer: Array


class Sam:
    def __init__(self, weights: Path, threads: int) -> None:
        self._encoder = Network("image_encoder", weights, threads)
        self._decoder = Network("mask_decoder", weights, threads)
        self._memory_encoder = Network("memory_encoder", weights, threads)
        self._attention = Network("memory_attention", weights, threads)

    def embed(self, image: Image, box: Sequence[float], tiles: tuple[int, int]) -> Embedding:
        """`tiles` is how many go across and down, and so sets the detail and the cost."""
        left, top, right, bottom = window = tuple(round(edge) for edge in box)
        inside = image[max(top, 0) : bottom, max(left, 0) : right]
        over = -top, bottom - image.shape[0], -left, right - image.shape[1]
        crop = cv2.copyMakeBorder(inside, *(max(0, px) for px in over), cv2.BORDER_CONSTANT)
        features = self._encoder(image=as_input(crop, (tiles[0] * TILE_PX, tiles[1] * TILE_PX)))
        return Embedding(window, image.shape[:2], *features)  # type: ignore[arg-type]

    def at_points(self, embedding: Embedding, points: Array) -> Iterator[Proposal]:
        """Up to three masks for each point: a whole, a part, and a part of that."""
        for start in range(0, len(points), _PROMPTS_AT_ONCE):
            batch = points[start : start + _PROMPTS_AT_ONCE, None]
            logits, qualities, *_ = self._decode(embedding, batch, [_ON_OBJECT])
            for masks, own in zip(logits, qualities, strict=True):
                yield from _proposals(embedding, masks[1:], own[1:])

    def around(self, embedding: Embedding, points: Array) -> list[Proposal]:
        """The masks that hold all of `points`."""
        logits, qualities, *_ = self._decode(embedding, points[None], [_ON_OBJECT] * len(points))
        return list(_proposals(embedding, logits[0], qualities[0]))

    def in_box(self, embedding: Embedding, box: Box) -> list[Proposal]:
        corners = np.reshape(box, (1, 2, 2))
        logits, qualities, *_ = self._decode(embedding, corners, [_BOX_START, _BOX_END])
        return list(_proposals(embedding, logits[0], qualities[0]))

    def memorise(self, embedding: Embedding, patch: Patch, pointer: Array | None = None) -> Memory:
        if pointer is None:
            corners = np.reshape(patch.box, (1, 2, 2))
            pointer = self._decode(embedding, corners, [_BOX_START, _BOX_END])[3][0, 0]
        left, top, right, bottom = embedding.window
        window = Patch(left, top, np.ones((bottom - top, right - left), np.bool_))
        size = [4 * side for side in embedding.fine.shape[:1:-1]]
        mask = cv2.resize(window.overlap(patch).astype(np.float32), size)[None, None]
        return Memory(self._memory_encoder(coarse=embedding.coarse, mask=mask)[0], pointer)

    def recall(
        self, embedding: Embedding, given: Memory, recent: Sequence[Memory]
    ) -> tuple[list[Proposal], Array | None]:
        """Masks for the object of `given`, best first, and a pointer to memorise it by.

        `recent` has the latest sighting last. There are no masks if the object seems absent.
        """
        bank = given, *recent
        (conditioned,) = self._attention(
            coarse=embedding.coarse,
            memories=np.concatenate([memory.features for memory in bank]),
            pointers=np.stack([memory.pointer for memory in bank]),
            ages=np.array([0, *range(len(recent), 0, -1)], np.int64),
        )
        logits, qualities, presence, pointers = self._decode(
            embedding, np.zeros((1, 1, 2)), [_NO_POINT], conditioned
        )
        if presence[0, 0] <= 0:
            return [], None
        order = 1 + np.argsort(-qualities[0, 1:])
        masks = list(_proposals(embedding, logits[0, order], qualities[0, order]))
        return masks, pointers[0, order[0]]

    def _decode(
        self,
        embedding: Embedding,
        points: Array,
        labels: Sequence[int],
        conditioned: Array | None = None,
    ) -> list[Array]:
        start, end = np.reshape(embedding.window, (2, 2))
        logits, *rest = self._decoder(
            fine=embedding.fine,
            middle=embedding.middle,
            coarse=embedding.coarse if conditioned is None else conditioned,
            points=((points - start) / (end - start)).astype(np.float32),
            labels=np.tile(np.array(labels, np.int64), (len(points), 1)),
            unconditioned=np.array([conditioned is None], np.float32),
        )
        return [logits.reshape(len(points), -1, *embedding.fine.shape[2:]), *rest]


def _proposals(embedding: Embedding, masks: Array, qualities: Array) -> Iterator[Proposal]:
    for logits, quality in zip(masks, qualities, strict=True):
        if (patch := _patch(embedding, logits)) is not None:
            strict, lax = (np.count_nonzero(logits > s * _STABILITY_LOGITS) for s in (1, -1))
            yield Proposal(patch, float(quality), strict / lax)


def _patch(embedding: Embedding, logits: Array) -> Patch | None:
    left, top, right, bottom = embedding.window
    mask = cv2.resize(logits, (right - left, bottom - top)) > 0
    height, width = embedding.picture_shape
    inside = mask[max(-top, 0) : height - top, max(-left, 0) : width - left]
    return Patch.around(inside, max(left, 0), max(top, 0)) if inside.any() else None
