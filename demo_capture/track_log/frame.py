"""Find the viewer's frame in a log's own: which way is up, to the right and away."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from demo_capture.track_log.gravity import Gravity
from demo_capture.track_log.log import RawLog, TrackLog, refusal
from demo_capture.track_log.options import AXES, LogOptions, direction_in
from world_model.errors import Remedy
from world_model.motion import Floats

_DIRECTIONS = 6000
_UNNOTICED_RAD = math.radians(5.5)
"""A lesser tilt is left to the fit of the table's plane."""
_SAME_RAD, _FAR_RAD, _ROUGHLY_RAD = map(math.radians, (8, 35, 60))
_USUAL_AXIS, _TILTED, _OTHER_AXIS, _AXIS_RAD = 1000.0, 200.0, 30.0, math.radians(3)
"""How much likelier beforehand than any other direction, and within what."""
_PLAINLY_BETTER = 2.5
_TO_ONE_SIDE_M = 0.05


def up_in(
    path: Path, gravity: Gravity, places: Callable[[Floats], object], usual: str, given: str | None
) -> Floats:
    """The likeliest direction. One that the user gives is only corrected for a tilt.

    `places` tells where the objects would rest, in a frame. It is what a doubt would change.
    """
    expected, axes = np.array(direction_in(given or usual)), np.array([*AXES.values()])

    def posterior(ups: Floats) -> Floats:
        nearness = np.exp((ups @ np.vstack([expected, axes]).T - 1) / _AXIS_RAD**2)
        tilted = _TILTED * np.exp((ups @ expected - 1) / _SAME_RAD**2)
        prior = 1 + tilted + nearness @ [_USUAL_AXIS, *[_OTHER_AXIS] * len(axes)]
        return gravity.log_likelihood(ups) + np.log(prior)

    ups = np.vstack([expected, axes, _sphere(_DIRECTIONS)])
    ups = ups[ups @ expected > math.cos(_ROUGHLY_RAD)] if given else ups
    scores = posterior(ups)
    near = ups[scores.argmax()] + _AXIS_RAD * np.mgrid[-1:1:7j, -1:1:7j, -1:1:7j].reshape(3, -1).T
    near /= np.linalg.norm(near, axis=1, keepdims=True)
    best = near[posterior(near).argmax()]
    is_likely = scores > scores.max() - _PLAINLY_BETTER
    for axis, likely in zip(ups[: 1 + len(axes) * (not given)], is_likely, strict=False):
        if axis @ best > math.cos(_SAME_RAD if likely else _UNNOTICED_RAD):
            best = axis
            break
    order = np.argsort(-scores)[: is_likely.sum()]
    is_as_expected = best @ expected > math.cos(2 * _SAME_RAD)

    def matters(rival: Floats) -> bool:
        """Only a carry can cast doubt on the expected axis, and a tilt from that does no harm."""
        is_far = bool(rival @ best < math.cos(_FAR_RAD))
        if is_as_expected:
            return is_far and gravity.has_lifts
        return is_far or places(_upright(rival)) != places(_upright(best))

    for rival in _spread(ups[order], best):
        if matters(rival):
            if given:
                return expected
            raise refusal(
                path,
                f"does not show which way is up: {called(best)} and {called(rival)} both fit how "
                "its objects rest and move. Say which way is up",
                Remedy.SAY_WHAT_IS_UP,
            )
    return best


def _spread(ups: Floats, best: Floats) -> Iterator[Floats]:
    """In order, each that is not close to an earlier one."""
    while len(ups := ups[ups @ best < math.cos(_SAME_RAD)]):
        yield (best := ups[0])


def _upright(up: Floats, right_axis: str | None = None) -> Floats:
    sideways = "x" if abs(up[0]) < math.sqrt(0.5) else "y" if up[0] > 0 else "-y"
    away = np.cross(up, AXES[right_axis or sideways])
    away /= np.linalg.norm(away) or 1
    return np.array([np.cross(away, up), away, up])


def frame_of(path: Path, up: Floats, raw: RawLog, log: TrackLog, options: LogOptions) -> Floats:
    """The rows are right, away and up. Unless the user says, x runs to the right."""
    right_axis, away_axis = (options.view or ",").split(",")
    right, away, _ = _upright(up, right_axis)
    if away_axis and abs(away @ AXES[away_axis]) < math.sin(_SAME_RAD):
        cause = f"has {called(up)} up, so {options.view} cannot run to the right and away"
        raise refusal(path, cause, Remedy.SAY_WHAT_IS_UP)
    if away_axis:
        away *= np.sign(away @ AXES[away_axis])
    elif raw.is_plain and called(up) == "y" and log.hands and log.tracks:
        # Unity's frame is the mirror of OpenGL's, and only the hands' side tells them apart.
        hands, objects = (
            np.mean([track.points.mean(axis=0) for track in tracks.values()], axis=0)
            for tracks in (log.hands, log.tracks)
        )
        away *= -1 if (hands - objects) @ away > _TO_ONE_SIDE_M else 1
    return np.array([right, away, up])


def called(direction: Floats) -> str:
    """As the user would give it."""
    named = (name for name, axis in AXES.items() if direction @ axis > math.cos(_UNNOTICED_RAD))
    return next(named, ",".join(f"{round(part, 2) + 0:g}" for part in direction))


def _sphere(count: int) -> Floats:
    """Evenly spread directions: a Fibonacci lattice."""
    numbers = np.arange(count) + 0.5
    z, angles = 1 - 2 * numbers / count, math.pi * (1 + math.sqrt(5)) * numbers
    radii = np.sqrt(1 - z**2)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles), z])
