"""The demonstration that some moves would be, if a hand made them one after the other."""

from collections.abc import Sequence

from world_model.demonstration import Demonstration, Segment
from world_model.ontology import MOVE_CYCLE, TABLE
from world_model.recording import ObservedMove, SceneObject
from world_model.scene import Move, Scene

_HAND = "imagined"


def imagined(scene: Scene, moves: Sequence[Move]) -> Demonstration:
    """Each activity takes a second."""
    objects = (SceneObject(n, kind, scene.on.get(n, TABLE), ()) for n, kind in scene.kinds.items())
    observed, segments = [], []
    for index, move in enumerate(moves):
        start_s = index * len(MOVE_CYCLE)
        events_s = (start_s + 1, start_s + 2, start_s + 3.5, start_s + 4)
        observed.append(ObservedMove(move.block, move.source, move.onto, _HAND, *events_s, (), ()))
        segments += [
            Segment(_HAND, activity, start_s + number, start_s + number + 1, index)
            for number, activity in enumerate(MOVE_CYCLE)
        ]
    return Demonstration("imagined", tuple(objects), tuple(observed), tuple(segments))
