"""Lay a scene out within a robot's reach, with room for all that its plan will build."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.poses import Pose, Vector
from executor.simulation.as_seen import lies_lengthways, places_seen_m
from executor.simulation.closures import Closure
from executor.simulation.dimensions import (
    MAX_TOWER_BLOCKS,
    MAX_TOWER_M,
    TABLE_NEAR_EDGE_M,
    TABLE_SIZE_M,
    TABLE_TOP_M,
    WORK_CENTRE_M,
)
from executor.simulation.groups import Group
from executor.simulation.packing import REACH_M, Preferences, packed, packed_as_seen
from executor.simulation.robots import Gripper
from executor.simulation.shapes import Shape
from executor.simulation.sites import Site, root_of, sites_for
from executor.simulation.sizing import NoRoomError, Sizing, Style
from executor.simulation.slots import Spot
from executor.simulation.stages import Stages
from world_model.errors import InputError
from world_model.ontology import TABLE, Kind
from world_model.scene import Relation, Scene

Footprint = Callable[[Shape], Vector]

_QUARTER_TURN = np.array([[0, 1], [-1, 0]])
"""To the left, of row vectors."""
_NOT_AS_SEEN = "The places that were seen leave the robot no room, so it uses its own."


@dataclass(frozen=True)
class Layout:
    style: Style
    shapes: Mapping[str, Shape]
    poses: Mapping[str, Pose]
    """As they are with every drawer shut."""
    spots: Mapping[str, tuple[Spot, ...]]
    """Where things may be set down: on the table, and in the frame of each surface or container."""
    notes: tuple[str, ...] = ()
    reserved: Mapping[tuple[str, str], Spot] = field(default_factory=dict)
    """By an object and a support: where it leaves room for the neighbours that it is to have."""
    gaps_m: Mapping[str, float] = field(default_factory=dict)
    """Between neighbours, by their support."""
    closures: Mapping[str, Closure] = field(default_factory=dict)


def off_centre_m(spot: Sequence[float] | Vector) -> float:
    """Sideways counts for less, since the reach is wider than it is deep."""
    return math.hypot(spot[0] - WORK_CENTRE_M[0], 0.4 * (spot[1] - WORK_CENTRE_M[1]))


def lay_out(stages: Stages, gripper: Gripper, style: Style, footprint_m: Footprint) -> Layout:
    """Raises `InputError` if the robot cannot reach all of it."""
    scene, sizing = stages.scenes[0], Sizing(stages, gripper, style)
    _check_height(sizing)
    holders = (n for n, kind in scene.kinds.items() if kind != Kind.BLOCK or n in stages.roomy)
    spots = {name: sizing.slots_m(name) for name in holders}
    groups_m: dict[Group, Vector] = {}
    for group in (group for group in sizing.groups if group.ground != TABLE):
        groups_m[group] = np.array(spots[group.ground][0])
        spots[group.ground] = spots[group.ground][1:]
    sites = sites_for(sizing, spots, groups_m, footprint_m)
    centres_m, notes = _placed(sizing, sites, gripper)
    ground_m = {n: m + offset_m for s, m in centres_m.items() for n, offset_m in s.members.items()}
    free_m = [m for site, m in centres_m.items() if not (site.members or site.group)]
    vacated_m = [
        m for n, m in ground_m.items() if n in scene.places and not sizing.is_grouped(n, 0)
    ]
    spots[TABLE] = tuple((float(x), float(y)) for x, y in (*free_m, *vacated_m))
    groups_m |= {site.group: centre_m for site, centre_m in centres_m.items() if site.group}
    grouped_m = {
        (stay, group.ground): centre_m + offset_m
        for group, centre_m in groups_m.items()
        for stay, offset_m in sorted(group.from_centre_m().items(), key=lambda pair: pair[0][1])
    }
    first_m = {name: m for ((name, stage), _), m in grouped_m.items() if not stage}
    turned = {name for site in centres_m if site.is_turned for name in site.members}
    return Layout(
        style,
        sizing.shapes,
        _poses(sizing, ground_m, spots, first_m, turned),
        spots,
        (*sizing.notes(), *notes),
        {(name, on): (float(m[0]), float(m[1])) for ((name, _), on), m in grouped_m.items()},
        {group.ground: group.gap_m for group in sizing.groups},
        sizing.closures,
    )


def _placed(
    sizing: Sizing, sites: Sequence[Site], gripper: Gripper
) -> tuple[dict[Site, Vector], list[str]]:
    """Each site's centre, and a note if they are not where they were seen."""
    preferences = _preferences(sizing, sites)
    if preferences.seen_m:
        for own in ([_as_it_lay(site, preferences, sizing) for site in sites], sites):
            if centres_m := packed_as_seen(own, _preferences(sizing, own), gripper.room_m):
                return {site: centres_m[site] for site in own}, []
    if (centres_m := packed(sites, preferences)) is None:
        raise NoRoomError(
            f"The robot's reach has no room for the {len(sites)} places that this task needs on "
            "the table. Use fewer or smaller objects. `plan` has no such limit."
        )
    return {site: centres_m[site] for site in sites}, [_NOT_AS_SEEN] * bool(preferences.seen_m)


def _preferences(sizing: Sizing, sites: Sequence[Site]) -> Preferences:
    scene, given_m, seen_m = sizing.stages.scenes[0], {}, {}
    places_m = places_seen_m(scene)
    for name, opening in sizing.style.openings.items():
        if name in places_m:
            places_m[name] -= sizing.closures[name].tray_at_m(opening.starts_open)[:2]
    for site in sites:
        for name, offset_m in reversed(site.members.items()):
            if position_m := scene.entities[name].position_m:
                given_m[site] = np.subtract(position_m, offset_m)
        own_m = [places_m[n] - offset_m for n, offset_m in site.members.items() if n in places_m]
        if own_m and site not in given_m:
            seen_m[site] = np.mean(own_m, axis=0)
    site_of = {name: site for site in sites for name in site.members}
    pushes = {site_of[n]: site_of.get(t) for n, t in sizing.stages.pushes.items() if n in site_of}
    return Preferences(given_m, seen_m, pushes)


def _as_it_lay(site: Site, preferences: Preferences, sizing: Sizing) -> Site:
    """Turned, if its longer side pointed away. Piers, neighbours and pushes need their own way."""
    is_bound = (
        site.group
        or site.has_closure
        or site in (*preferences.pushes, *preferences.pushes.values())
    )
    if is_bound or site not in preferences.seen_m or len(site.members) > 1:
        return site
    stages, (name,) = sizing.stages, site.members
    is_pier = any(name in piers for piers in stages.piers.values())
    has_groups = any(group.ground != TABLE for group in sizing.groups)
    if is_pier or has_groups or not lies_lengthways(stages.scenes[0].entities[name]):
        return site
    worked_m = site.worked_m @ _QUARTER_TURN
    return replace(site, size_m=site.size_m[::-1], worked_m=worked_m, is_turned=True)


def _poses(
    sizing: Sizing,
    ground_m: Mapping[str, Vector],
    slots: Mapping[str, Sequence[Spot]],
    grouped_m: Mapping[str, Vector],
    turned: set[str],
) -> dict[str, Pose]:
    scene, unused = sizing.stages.scenes[0], {name: iter(own) for name, own in slots.items()}
    level_m = {name: np.array(scene.entities[name].position_m or m) for name, m in ground_m.items()}
    turned = {name for name in scene.entities if root_of(scene, name) in turned}
    for name in _from_below(scene):
        place = scene.places[name]
        if name not in level_m:
            level_m[name] = np.mean([level_m[support] for support in place.supports], axis=0)
            if name in grouped_m:
                level_m[name] += grouped_m[name]
            elif place.relation == Relation.IN or place.support in sizing.stages.roomy:
                slot_m = np.array(next(unused[place.support]))
                level_m[name] += slot_m @ _QUARTER_TURN if name in turned else slot_m
    heights_m = {n: sizing.bottom_m(scene, n) + s.size_m[2] / 2 for n, s in sizing.shapes.items()}
    _check_given_positions(scene, sizing.shapes, level_m)
    turned |= {
        name
        for group in sizing.groups
        for (name, stage), footprint_m in group.footprints_m.items()
        if not stage and footprint_m[0] > footprint_m[1]
    }
    return {
        name: Pose(
            np.array([*level_m[name], TABLE_TOP_M + height_m]),
            Rotation.from_euler("z", math.pi / 2 * (name in turned)),
        )
        for name, height_m in heights_m.items()
    }


def _from_below(scene: Scene) -> Iterator[str]:
    done = {TABLE, *scene.surfaces}
    while ready := [
        n for n, p in scene.places.items() if n not in done and done.issuperset(p.supports)
    ]:
        done.update(ready)
        yield from ready


def _check_height(sizing: Sizing) -> None:
    scenes = sizing.stages.scenes
    tallest_m = max((sizing.top_m(s, n) for s in scenes for n in s.places), default=0)
    if tallest_m > MAX_TOWER_M:
        blocks = max(stage.tallest for stage in scenes)
        raise InputError(
            f"This task has a tower of {blocks} blocks, {100 * tallest_m:.0f} cm high, and the "
            f"robot reaches over {MAX_TOWER_BLOCKS} cubes at most. `plan` has no such limit."
        )


def _check_given_positions(
    scene: Scene, shapes: Mapping[str, Shape], level_m: Mapping[str, Vector]
) -> None:
    given = [n for n, e in scene.entities.items() if e.position_m and root_of(scene, n) == n]
    table_m = np.array([TABLE_NEAR_EDGE_M + TABLE_SIZE_M[0] / 2, 0])
    for name in given:
        room_m = np.subtract(TABLE_SIZE_M[:2], np.divide(shapes[name].size_m[:2], 2)) / 2
        if (np.abs(level_m[name] - table_m) > room_m).any():
            raise InputError(
                f"The position of {name} is off the table, or so near its edge that it would fall. "
                f"The robot reaches from x = {REACH_M[0]} to {REACH_M[1]} m, and y = {REACH_M[2]} "
                "m to either side."
            )
        for other in (other for other in given if other < name):
            touching_m = np.add(shapes[name].size_m[:2], shapes[other].size_m[:2]) / 2
            if (np.abs(level_m[name] - level_m[other]) < touching_m - 1e-4).all():
                raise InputError(f"At the positions given, {other} and {name} overlap.")
