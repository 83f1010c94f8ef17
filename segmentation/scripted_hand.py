"""The recording that some transitions would give, if one hand made them one after the other."""

from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np

from world_model.motion import interpolated
from world_model.ontology import TABLE
from world_model.poses import Point
from world_model.recording import ObservedMove, Recording, Touch
from world_model.scene import Move, Place, Scene
from world_model.tracks import SceneObject, as_points
from world_model.transitions import Transition

SCRIPTED_HAND = "scripted"

_FRAMES_PER_S = 10
_TRANSITION_S = 5.0
_MOMENTS_S = (1.5, 2.0, 3.0, 3.5)
"""Within a transition: the hand arrives, the object starts, it stops, and the hand leaves."""
_REST, _ORIGIN, _DESTINATION = (0.0, 0.0, 3.0), (4.0, 4.0, 0.5), (-4.0, 4.0, 0.5)


def scripted(
    scene: Scene, transitions: Sequence[Transition], unaided: Container[Transition] = ()
) -> Recording:
    """A change of state is made by a touch, unless it is `unaided`, and so teaches nothing.

    Where the objects are does not matter.
    """
    moves, touches, events = [], [], []
    waypoints: list[tuple[float, Point]] = [(0.0, _REST)]
    for number, transition in enumerate(transitions):
        start_s = number * _TRANSITION_S
        grasp_s, lift_s, land_s, release_s = (start_s + moment_s for moment_s in _MOMENTS_S)
        end = _DESTINATION if isinstance(transition, Move) else _ORIGIN
        waypoints += [(start_s + 0.5, _REST), (grasp_s, _ORIGIN), (lift_s, _ORIGIN)]
        waypoints += [(land_s, end), (release_s, end), (release_s + 1, _REST)]
        if isinstance(transition, Move):
            moves.append(_observed(transition, (grasp_s, lift_s, land_s, release_s)))
        else:
            if transition not in unaided:
                touches.append(Touch(transition.block, SCRIPTED_HAND, grasp_s, release_s))
            events.append(replace(transition, time_s=lift_s))
    times_s = np.arange(0, len(transitions) * _TRANSITION_S + 0.5, 1 / _FRAMES_PER_S).round(3)
    known_s, points = zip(*waypoints, strict=True)
    path = interpolated(times_s, np.array(known_s), np.array(points))
    objects = (
        SceneObject(e.name, e.kind, TABLE, (), type=e.type, size_m=e.size_m, words=e.words)
        for e in scene.entities.values()
    )
    return Recording(
        times_s=tuple(times_s.tolist()),
        block_width=1.0,
        hands={SCRIPTED_HAND: as_points(path, decimals=3)},
        objects=tuple(item.at(scene.places.get(item.name, Place())) for item in objects),
        moves=tuple(moves),
        touches=tuple(touches),
        events=tuple(events),
    )


def _observed(move: Move, moments_s: tuple[float, float, float, float]) -> ObservedMove:
    seen = ObservedMove(move.block, move.source, move.onto, SCRIPTED_HAND, *moments_s, (), ())
    return replace(seen.to(move.place), how=move.how, position=move.position, is_dictated=True)
