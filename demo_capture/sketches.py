"""A track log has no pictures, so its scene is sketched from in front and above."""

from dataclasses import replace

import cv2
import numpy as np

from demo_capture.video import Frame
from world_model.colours import paints
from world_model.demonstration import Demonstration
from world_model.recording import Box, Recording, as_points, places_at

_SIZE_PX = (640, 400)


def flattened(recording: Recording, shown: Demonstration) -> tuple[Recording, Demonstration]:
    """The same, with places in pixels of a sketch."""
    slant = np.array([(1, 0), (0, -0.45), (0, -0.9)])
    paths = {hand: recording.path(hand) * recording.block_width @ slant for hand in recording.hands}
    blocks = np.reshape([item.position for item in shown.objects if item.position], (-1, 3))
    everything = np.vstack([*paths.values(), blocks @ slant])
    low, high = np.nanmin(everything, axis=0), np.nanmax(everything, axis=0)
    zoom = float(np.min(_SIZE_PX / (high - low + 3 * recording.block_width)))
    offset, width = (
        np.divide(_SIZE_PX, 2) - zoom * (low + high) / 2,
        zoom * recording.block_width,
    )

    def placed(point: tuple[float, ...]) -> tuple[tuple[float, ...], Box | None]:
        if not point:
            return (), None
        x, y = (point @ slant * zoom + offset).tolist()
        return (x, y), (x - width / 2, y - width / 2, x + width / 2, y + width / 2)

    objects = [
        replace(o, position=placed(o.position)[0], box=placed(o.position)[1]) for o in shown.objects
    ]
    moves = [
        replace(
            m,
            origin=placed(m.origin)[0],
            destination=placed(m.destination)[0],
            box=placed(m.destination)[1],
        )
        for m in shown.moves
    ]
    hands = {hand: as_points(path * zoom + offset, decimals=1) for hand, path in paths.items()}
    flat = replace(recording, hands=hands, block_width=width)
    return flat, replace(shown, objects=tuple(objects), moves=tuple(moves))


def sketch(recording: Recording, shown: Demonstration, index: int) -> Frame:
    """The blocks in one frame of what has been `flattened`."""
    image, time_s = np.full((*_SIZE_PX[::-1], 3), 95, np.uint8), recording.times_s[index]
    centres = {n: o.position for n, o in places_at(shown.objects, shown.moves, time_s).items()}
    for move in shown.moves:
        if move.lift_s < time_s <= move.land_s:
            centres[move.block] = recording.hands[move.hand][index] or move.origin
    names = [item.name for item in shown.objects]
    for name, rgb in zip(names, paints(names), strict=True):
        if centre := centres.get(name):
            corners = np.add(centre, np.array([[-0.5], [0.5]]) * recording.block_width)
            colour = [255 * part for part in rgb[::-1]]
            cv2.rectangle(image, *corners.round().astype(int).tolist(), colour, -1)
    return Frame(time_s, image)
