"""A track log has no pictures, so its scene is sketched from in front and above."""

from bisect import bisect_left
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import cv2
import numpy as np

from demo_capture.preview.drawing import draw_objects
from demo_capture.video.io import Frame
from world_model.colours import paints
from world_model.demonstration import Demonstration
from world_model.ontology import Kind
from world_model.poses import Point
from world_model.recording import Recording
from world_model.scene import Place
from world_model.tracks import Box, SceneObject, as_points

SIZE_PX = (640, 400)


def flattened(recording: Recording, shown: Demonstration) -> tuple[Recording, Demonstration]:
    """The same, with places in pixels of a sketch."""
    slant = np.array([(1, 0), (0, -0.45), (0, -0.9)])
    paths = {hand: recording.path(hand) * recording.block_width @ slant for hand in recording.hands}
    centres = np.reshape([item.position for item in shown.objects if item.position], (-1, 3))
    sizes = {o.name: np.array(o.size_m or (recording.block_width,) * 3) for o in shown.objects}
    reach = np.reshape([sizes[item.name] for item in shown.objects if item.position], (-1, 3)) / 2
    everything = np.vstack([*paths.values(), (centres + reach) @ slant, (centres - reach) @ slant])
    low, high = np.nanmin(everything, axis=0), np.nanmax(everything, axis=0)
    zoom = float(np.min(SIZE_PX / (high - low + 3 * recording.block_width)))
    offset = np.divide(SIZE_PX, 2) - zoom * (low + high) / 2
    width = zoom * recording.block_width

    def placed(point: Point) -> Point:
        return tuple((point @ slant * zoom + offset).tolist()) if point else ()

    def boxed(name: str, point: Point) -> Box | None:
        if not point:
            return None
        (x, y), (half_x, half_y) = placed(point), np.abs(sizes[name] @ slant) * zoom / 2
        return x - half_x, y - half_y, x + half_x, y + half_y

    objects = (
        replace(o, position=placed(o.position), box=boxed(o.name, o.position))
        for o in shown.objects
    )
    moves = (
        replace(
            m,
            origin=placed(m.origin),
            destination=placed(m.destination),
            box=boxed(m.block, m.destination),
        )
        for m in shown.moves
    )
    touches = (replace(t, slid_to=t.slid_to and placed(t.slid_to)) for t in shown.touches)
    falls = (replace(fall, destination=placed(fall.destination)) for fall in shown.falls)
    hands = {hand: as_points(path * zoom + offset, decimals=1) for hand, path in paths.items()}
    flat = replace(recording, hands=hands, block_width=width)
    return flat, replace(
        shown,
        objects=tuple(objects),
        moves=tuple(moves),
        touches=tuple(touches),
        falls=tuple(falls),
    )


class _Carry(NamedTuple):
    start_s: float
    end_s: float
    name: str
    hand: str
    destination: Point


class LogRenderer:
    """Draws the frames of what has been `flattened`. What is on or in another goes with it."""

    def __init__(self, recording: Recording, shown: Demonstration) -> None:
        self._recording, self._shown = recording, shown
        names = [item.name for item in shown.objects]
        self._colours = dict(zip(names, paints(names), strict=True))
        self._first = {item.name: item for item in shown.objects if item.position}
        carries = [_Carry(m.lift_s, m.land_s, m.block, m.hand, m.destination) for m in shown.moves]
        carries += [
            _Carry(t.start_s, t.end_s, t.block, t.hand, t.slid_to or ()) for t in shown.touches
        ]
        carries += [_Carry(f.time_s, f.time_s, f.block, "", f.destination) for f in shown.falls]
        self._carries = [
            (j, self._going_along(j))
            for j in sorted(carries)
            if j.destination and j.name in self._first
        ]

    def frame(self, index: int) -> Frame:
        """With each object's name. A container is an outline, so that its contents show."""
        image, objects = np.full((*SIZE_PX[::-1], 3), 95, np.uint8), self.objects_at(index)
        for item in sorted(
            objects, key=lambda item: (item.kind != Kind.SURFACE, -item.position[1])
        ):
            corners = np.rint(item.box or ()).astype(int).reshape(2, 2).tolist()
            colour = [255 * part for part in self._colours[item.name][::-1]]
            cv2.rectangle(image, *corners, colour, 4 if item.kind == Kind.CONTAINER else -1)
        draw_objects(image, objects, 1)
        return Frame(self._recording.times_s[index], image)

    def _going_along(self, carry: _Carry) -> list[str]:
        places, names = self._shown.scene_at(carry.start_s).places, [carry.name]
        for name in names:
            names += [
                n
                for n, p in places.items()
                if p.support == name and n in self._first and n not in names
            ]
        return names

    def objects_at(self, index: int) -> list[SceneObject]:
        times_s = self._recording.times_s
        centres = {name: np.array(item.position) for name, item in self._first.items()}
        for carry, names in takewhile(lambda pair: pair[0].start_s < times_s[index], self._carries):
            shift = carry.destination - centres[carry.name]
            if times_s[index] <= carry.end_s:
                points = self._recording.hands[carry.hand]
                then, now = points[bisect_left(times_s, carry.start_s)], points[index]
                shift = np.subtract(now, then) if now and then else 0 * shift
            centres |= {name: centres[name] + shift for name in names}
        places, objects = self._shown.scene_at(times_s[index]).places, []
        for name, item in self._first.items():
            left, top, right, bottom = np.add(
                item.box or 0, np.tile(centres[name] - item.position, 2)
            )
            moved = replace(item, position=tuple(centres[name]), box=(left, top, right, bottom))
            objects.append(moved.at(places.get(name, Place())))
        return objects
