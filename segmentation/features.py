"""What the tree knows of a hand and an object in one frame. All of it is measured from tracks.

Distances are in block widths and times in seconds, never in pixels and frames.
"""

import math
from enum import StrEnum


class Feature(StrEnum):
    SHARED_SPEED = "their shared speed"
    OBJECT_SPEED = "the object's speed"
    HAND_SPEED = "the hand's speed"
    DISTANCE = "the distance between them"
    CLOSING_SPEED = "their closing speed"
    NEXT_STOP_DISTANCE = "the distance of the hand's next stop"
    DRIFT = "their drift from the distance at which they move together"
    SEPARATION = "how far they part between two joint motions"
    RISE = "the object's rise"
    WAY_LEFT = "the distance that the object has left to go"
    WAY_DONE = "the share of its way that the object has gone"
    TIME_TO_OWN_CHANGE = "the time to a change of the object's state"
    TIME_TO_ANY_CHANGE = "the time to any change of state"

    def condition(self, above: float, at_most: float) -> str:
        """In words, that the feature lies in a range."""
        when_low, when_high, unit = _WORDINGS[self]
        if math.isfinite(above) and math.isfinite(at_most):
            return f"{self} is {above:.2f} to {at_most:.2f}{unit}"
        if math.isfinite(above):
            return f"{when_high} (over {above:.2f}{unit})"
        return f"{when_low} (at most {at_most:.2f}{unit})"


_WORDINGS = {
    Feature.SHARED_SPEED: (
        "the object does not move with the hand",
        "the object moves with the hand",
        " widths/s",
    ),
    Feature.OBJECT_SPEED: ("the object is still", "the object moves", " widths/s"),
    Feature.HAND_SPEED: ("the hand is slow", "the hand moves", " widths/s"),
    Feature.DISTANCE: ("the hand is near the object", "the hand is away from it", " widths"),
    Feature.CLOSING_SPEED: ("the hand is not closing in", "the hand closes in", " widths/s"),
    Feature.NEXT_STOP_DISTANCE: (
        "the hand next stops at the object",
        "the hand next stops elsewhere",
        " widths",
    ),
    Feature.DRIFT: (
        "the hand keeps the grip in which they move",
        "the hand keeps no grip",
        " widths of drift",
    ),
    Feature.SEPARATION: (
        "the hand stays with the object until they move on",
        "they part before they next move",
        " widths of drift",
    ),
    Feature.RISE: ("the object keeps to its support", "the object is lifted", " widths"),
    Feature.WAY_LEFT: ("the object is nearly there", "the object has some way to go", " widths"),
    Feature.WAY_DONE: ("the object is early on its way", "the object is well on its way", ""),
    Feature.TIME_TO_OWN_CHANGE: (
        "the object changes state",
        "the object keeps its state",
        " s away",
    ),
    Feature.TIME_TO_ANY_CHANGE: ("some state changes", "no state changes", " s away"),
}
