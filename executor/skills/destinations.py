"""Where exactly to set an object down, wherever the others have got to."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from executor.interfaces import HinderedError
from executor.motion.poses import UP, Pose, Vector, heading_rad
from executor.simulation.dimensions import WALL_M, WORK_CENTRE_M
from executor.simulation.groups import GAPS_M, arranged
from executor.simulation.layout import off_centre_m
from executor.simulation.manipulator import Manipulator
from executor.simulation.sites import pier_distance_m
from executor.simulation.world import World
from world_model.english import listed
from world_model.logic import Atom
from world_model.ontology import TABLE, Activity
from world_model.scene import Place, Relation
from world_model.skill_call import SkillCall

_GRID_M = 0.025
_SEARCHED_M = (np.arange(-0.1, 0.17, _GRID_M), np.arange(-0.45, 0.46, _GRID_M))
"""Around the middle of the arm's reach."""
_LEAST_OVERLAP_M = 0.005
_FINGER_ROOM_M, _SLIGHT_M = 0.02, 0.005
_GRID_POINTS = 15
"""Along each side of a surface or container."""


def base_pose_for(robot: Manipulator, name: str, place: Place, step: SkillCall) -> Pose:
    """The middle of the object's foot, turned as the object should be."""
    seen = robot.sensors.seen()
    if place.also_on:
        return _across(seen, name, place)
    support = place.support
    turn, height_m = _turn_of(seen, support), seen.top_m(support)
    if place.relation == Relation.IN:
        height_m = seen.bottom_m(support) + WALL_M
    placing = next((c for c in (step, *step.coming) if c.object == name and c.place), step)
    if placing.among:
        return _among(seen, placing.among, support).at_height(height_m)
    if place.relation == Relation.ON and not seen.has_room_for_several(support):
        return Pose(seen.centre_m(support), turn).at_height(height_m)
    x, y = _free_spot_m(robot, name, place, step)
    return Pose(np.array([x, y, height_m]), turn)


def _among(seen: World, position: Atom, support: str) -> Pose:
    thing, *neighbours = position.arguments
    footprints_m = [
        np.array(seen.shapes[thing].size_m[:2]),
        *(2 * seen.half_size_m(n)[:2] for n in neighbours),
    ]
    offsets_m, is_turned = arranged(
        position, footprints_m, seen.layout.gaps_m.get(support, GAPS_M[0])
    )
    centres_m = [seen.centre_m(name)[:2] for name in neighbours]
    x, y = offsets_m[0] + np.mean(centres_m - offsets_m[1:], axis=0)
    return Pose(np.array([x, y, 0]), Rotation.from_rotvec(is_turned * math.pi / 2 * UP))


def _across(seen: World, span: str, place: Place) -> Pose:
    one_m, other_m = (seen.centre_m(pier) for pier in place.supports)
    gap_m = math.dist(one_m[:2], other_m[:2]) - sum(
        seen.shapes[pier].size_m[1] / 2 for pier in place.supports
    )
    if gap_m + 2 * _LEAST_OVERLAP_M > seen.shapes[span].size_m[1]:
        raise HinderedError(
            f"I cannot lay {span} across {listed(place.supports)}: they are too far apart."
        )
    x, y, _ = other_m - one_m
    turn = Rotation.from_rotvec(math.remainder(math.atan2(y, x) - math.pi / 2, math.pi) * UP)
    return Pose((one_m + other_m) / 2, turn).at_height(max(map(seen.top_m, place.supports)))


def _turn_of(seen: World, name: str) -> Rotation:
    """The least turn from the robot's axes to an object's, with its longer side along y."""
    axes = seen.axes(name)
    if name == TABLE or seen.shapes[name].is_square or abs(axes[2, 2]) < 0.5:
        turn_rad = math.remainder(heading_rad(seen.pose(name).rotation), math.pi / 2)
    else:
        turn_rad = math.remainder(math.atan2(axes[1, 0], axes[0, 0]), math.pi)
    return Rotation.from_rotvec(turn_rad * UP)


def _free_spot_m(robot: Manipulator, name: str, place: Place, step: SkillCall) -> Vector:
    """With room for the fingers, and well within reach."""
    seen, support = robot.sensors.seen(), place.support
    half_m, here_m = seen.shapes[name].extent_m[:2] / 2, seen.centre_m(name)[:2]
    ignored = {TABLE, *robot.load(name), *_beneath(robot, support)}
    others_m = np.reshape([m[:, :2] for m in _obstacles_m(seen, ignored)], (-1, 2, 2))
    is_in = place.relation == Relation.IN
    room_m = _FINGER_ROOM_M if is_in else robot.gripper.room_m
    # How far its centre may be from the support's, along that one's own sides.
    play_m = np.divide(seen.shapes[support].size_m[:2], 2) - half_m - (WALL_M if is_in else 0)
    centre_m, axes = seen.centre_m(support)[:2], seen.axes(support)[:2, :2]
    turned_m = np.abs(_turn_of(seen, support).as_matrix()[:2, :2]) @ half_m

    def crowding_m(spot_m: Vector) -> float:
        apart_m = np.maximum(others_m[:, 0] - spot_m, spot_m - others_m[:, 1]) - turned_m
        to_walls_m = play_m - np.abs((spot_m - centre_m) @ axes) if is_in else []
        return round(max(0.0, room_m - min([1, *apart_m.max(axis=1), *to_walls_m])), 3)

    reserved_m = seen.layout.reserved.get((name, support))
    if reserved_m and any(call.among and name in call.among.arguments for call in step.coming):
        spot_m = np.array(reserved_m) if support == TABLE else centre_m + axes @ reserved_m
        if crowding_m(spot_m) < room_m:
            return spot_m
    spots_m, tightness_m = np.reshape(seen.layout.spots[support], (-1, 2)), 0.0
    if support == TABLE:
        if beside_m := list(_beside_other_pier_m(robot, name, step)):
            return min(beside_m, key=lambda spot_m: (crowding_m(spot_m), off_centre_m(spot_m)))
        grid_m = np.add(list(product(*_SEARCHED_M)), WORK_CENTRE_M)
    else:
        shares = np.array(list(product(np.linspace(-1, 1, _GRID_POINTS), repeat=2)))
        if seen.shapes[support].is_round:
            shares = _on_round_floor(seen, name, support, shares, play_m)
        spots_m, grid_m = (centre_m + m @ axes.T for m in (spots_m, shares * play_m.clip(0)))
        # On a small support, the usual places are closer together than the gripper would like.
        tightness_m = max(
            room_m
            - (play_m - np.abs(np.reshape(seen.layout.spots[support], (-1, 2)))).min(initial=1),
            0,
        )
    candidates = [m for m in spots_m if crowding_m(m) <= min(tightness_m + _SLIGHT_M, room_m)]
    if not candidates:  # Things lie among the usual places.
        least_m = min(map(crowding_m, grid_m))
        candidates = [m for m in grid_m if crowding_m(m) == least_m]
    return min(candidates, key=lambda m: off_centre_m(m) + math.dist(m, here_m) / 2)


def _obstacles_m(seen: World, ignored: set[str]) -> Iterator[Vector]:
    """The bounds of each. A drawer or a lid needs all its way kept free."""
    for closure in seen.closures.values():
        if closure.name not in ignored:
            yield seen.centre_m(closure.fixed) + closure.swept_m
    fixtures = {closure.fixture_name for closure in seen.closures.values()}
    yield from map(seen.bounds_m, seen.bodies.keys() - ignored - fixtures)


def _on_round_floor(seen: World, name: str, support: str, shares: Vector, play_m: Vector) -> Vector:
    """Those shares of the play that keep all of the object over the floor, and the middle."""
    floor_m = np.subtract(seen.shapes[support].parts[0].size_m[:2], 2 * WALL_M)
    outline_m = seen.shapes[name].corners_m
    points_m = (shares * play_m.clip(0))[:, None] + outline_m[:, :2]
    is_over = (np.linalg.norm(2 * points_m / floor_m, axis=2) < 1).all(axis=1)
    return np.vstack([shares[is_over], np.zeros(2)])


def _beneath(robot: Manipulator, name: str) -> Iterator[str]:
    """The object, and all that bears it."""
    yield name
    if place := robot.sensors.places().get(name):
        for support in place.supports:
            yield from _beneath(robot, support)


def _beside_other_pier_m(robot: Manipulator, name: str, step: SkillCall) -> Iterator[Vector]:
    """If the object is to be a bridge's pier, the places that suit a pier which is in position."""
    seen, moved = robot.sensors.seen(), set[str]()
    later = [call for call in step.coming if call.place and call.activity == Activity.STACK]
    for call in later[step.place is None :]:
        if call.place and call.place.also_on and name in call.place.supports:
            (other,) = set(call.place.supports) - {name}
            if moved.isdisjoint((name, other)):
                apart_m = pier_distance_m(*(seen.shapes[n] for n in (call.object, name, other)))
                yield from (
                    np.add(seen.centre_m(other)[:2], (0, side * apart_m)) for side in (-1, 1)
                )
            return
        moved.add(call.object)
