"""What the tree knows of a hand in a frame. Block widths and seconds, never pixels and frames."""

import math
from enum import StrEnum


class Feature(StrEnum):
    ARRIVED = "arrived"
    HOLDING = "holding"
    AIRBORNE = "airborne"
    LANDED = "landed"
    RECEIVED = "received"
    PRESSING = "pressing"
    SLIDING = "sliding"
    PULLING = "pulling"
    CHANGING = "changing"
    SPEED = "speed"
    CLOSING_SPEED = "closing speed"
    SLOWEST_CLOSING_AHEAD = "slowest closing speed still to come"
    TARGET_DISTANCE = "distance to the target"
    CARRIED_DISTANCE = "distance carried"
    PROGRESS = "share of the way done"

    def condition(self, above: float, at_most: float) -> str:
        """In words, that the feature lies in a range."""
        if self in _WHEN_TRUE_AND_FALSE:
            return _WHEN_TRUE_AND_FALSE[self][above < 0]
        bounds = [f"over {above:.2f}"] if math.isfinite(above) else []
        bounds += [f"at most {at_most:.2f}"] if math.isfinite(at_most) else []
        unit = " widths/s" if "speed" in self else " widths" if "distance" in self else ""
        return f"its {self} is {' but '.join(bounds)}{unit}"


_WHEN_TRUE_AND_FALSE = {
    Feature.ARRIVED: ("it has just come to an object", "it is at no object"),
    Feature.HOLDING: ("the hand holds an object", "the hand is empty"),
    Feature.AIRBORNE: ("it has an object in the air", "it has nothing in the air"),
    Feature.LANDED: ("it has set an object down", "it has set nothing down"),
    Feature.RECEIVED: ("it was handed the object", "it was handed nothing"),
    Feature.PRESSING: ("it presses on an object", "it presses on nothing"),
    Feature.SLIDING: ("an object slides with it", "nothing slides with it"),
    Feature.PULLING: ("it goes ahead of a sliding object", "it goes ahead of no sliding object"),
    Feature.CHANGING: ("it changes a state", "it changes no state"),
}
