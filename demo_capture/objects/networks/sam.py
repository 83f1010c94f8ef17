"""SAM 2.1 on a window of a picture: the masks at given points, or in a box."""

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
_ON_OBJECT, _BOX_START, _BOX_END = 1, 2, 3
_STABILITY_LOGITS = 1.0


@dataclass(frozen=True)
class Embedding:
    """What the encoder makes of a window, which may reach past the picture's edge."""

    window: tuple[int, int, int, int]
    picture_shape: tuple[int, ...]
    fine: Array
    middle: Array
    coarse: Array

    def features_of(self, patch: Patch) -> Array:
        """What sets a patch apart from the rest of the window, as a vector of unit length."""
        left, top, right, bottom = self.window
        mask = patch.shifted(-left, -top).on_canvas((bottom - top, right - left)).astype(np.float32)
        weights = cv2.resize(mask, self.coarse.shape[:1:-1], interpolation=cv2.INTER_AREA)
        features = (self.coarse[0] * (weights - weights.mean())).sum(axis=(1, 2))
        return np.asarray(features / (np.linalg.norm(features) + 1e-6))


@dataclass(frozen=True, eq=False)
class Proposal:
    patch: Patch
    quality: float
    """The network's own guess at its intersection over union with the true mask."""
    stability: float
    """The share of the mask that a stricter threshold would keep."""


class Sam:
    def __init__(self, weights: Path, threads: int) -> None:
        self._encoder = Network("image_encoder", weights, threads)
        self._decoder = Network("mask_decoder", weights, threads)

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
            logits, qualities = self._decode(embedding, batch, [_ON_OBJECT])
            for masks, own in zip(logits, qualities, strict=True):
                yield from _proposals(embedding, masks[1:], own[1:])

    def in_boxes(self, embedding: Embedding, boxes: Sequence[Box | Array]) -> list[Proposal]:
        """At most one mask for each."""
        corners = np.array(boxes).reshape(-1, 2, 2)
        logits, qualities = self._decode(embedding, corners, [_BOX_START, _BOX_END])
        return list(_proposals(embedding, logits[:, 0], qualities[:, 0]))

    def _decode(
        self, embedding: Embedding, points: Array, labels: Sequence[int]
    ) -> tuple[Array, Array]:
        start, end = np.reshape(embedding.window, (2, 2))
        logits, qualities, *_ = self._decoder(
            fine=embedding.fine,
            middle=embedding.middle,
            coarse=embedding.coarse,
            points=((points - start) / (end - start)).astype(np.float32),
            labels=np.tile(np.array(labels, np.int64), (len(points), 1)),
            unconditioned=np.ones(1, np.float32),
        )
        return logits.reshape(len(points), -1, *embedding.fine.shape[2:]), qualities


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
