"""Lay a scene out within a robot's reach, with room for all that its plan will build."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.poses import Pose, Vector
from executor.simulation.as_seen import Seen, as_seen
from executor.simulation.dimensions import (
    BLOCK_SIZE_M,
    MAX_TOWER_BLOCKS,
    MAX_TOWER_M,
    TABLE_NEAR_EDGE_M,
    TABLE_SIZE_M,
    TABLE_TOP_M,
    WORK_CENTRE_M,
)
from executor.simulation.groups import Group
from executor.simulation.robots import RobotModel
from executor.simulation.shapes import Shape
from executor.simulation.sizing import Sizing, Spot
from world_model.errors import InputError
from world_model.ontology import TABLE, Activity, Kind
from world_model.scene import Relation, Scene
from world_model.skill_call import SkillCall

_NEAR_ROW_M = 0.52
"""Any nearer, and TIAGo's arm cannot fold enough to fetch a block from behind a tall tower."""
_GAPS_M = (0.12, 0.085, 0.075, 0.06)
"""Between neighbours, from the first that is tried. In that one, a block has room to fall."""
_TIGHT_GAPS_M = (0.06, 0.04, 0.025)
_WIDEST_ROW_GAP_M = 0.10
_REACH_M = (0.40, 0.72, 0.445)
"""The least and the greatest x, and the greatest y either way, at which the gripper works."""
_SHOULDER_X_M, _FARTHEST_M = 0.09, 0.705
"""The corners of that range are too far from the shoulder."""
_GRID_M = 0.005
_PUSHING_ROOM_M = 0.06
_LEAST_PIER_GAP_M = 0.005
_NOT_AS_SEEN = "The sizes that the picture suggests do not suit the robot, so it uses its own."


class _Packing(Enum):
    ROWS = auto()
    CENTRED = auto()
    CORNERED = auto()
    """From the far left, which wastes least room."""


@dataclass(frozen=True)
class Layout:
    shapes: Mapping[str, Shape]
    poses: Mapping[str, Pose]
    spots: Mapping[str, tuple[Spot, ...]]
    """Where things may be set down: on the table, and in the frame of each surface or container."""
    notes: tuple[str, ...] = ()
    reserved: Mapping[tuple[str, str], Spot] = field(default_factory=dict)
    """By an object and a support: where it leaves room for the neighbours that it is to have."""
    gaps_m: Mapping[str, float] = field(default_factory=dict)
    """Between neighbours, by their support."""


@dataclass(eq=False)
class _Site:
    """A patch of table, for one thing and all that will stand on it, or for piers or neighbours."""

    size_m: Vector
    members: dict[str, Vector] = field(default_factory=dict)
    """Each with its offset. There are none if the site is kept free."""
    height_m: float = 0.0
    worked_m: Vector = field(default_factory=lambda: np.zeros(2))
    """How far from its middle the gripper must work."""
    wanted_m: Vector | Spot = WORK_CENTRE_M
    centre_m: Vector | None = None
    group: Group | None = None


def off_centre_m(spot: Sequence[float] | Vector) -> float:
    """Sideways counts for less, since the reach is wider than it is deep."""
    return math.hypot(spot[0] - WORK_CENTRE_M[0], 0.4 * (spot[1] - WORK_CENTRE_M[1]))


def pier_distance_m(span: Shape, one: Shape, other: Shape) -> float:
    """Between their centres, with the span's ends flush with them if it is long enough."""
    touching_m = (one.size_m[1] + other.size_m[1]) / 2
    return max(span.size_m[1] - touching_m, touching_m + _LEAST_PIER_GAP_M)


def layout_for(
    scene: Scene,
    calls: Sequence[SkillCall],
    model: RobotModel,
    footprint_m: Callable[[Shape], Vector],
) -> Layout:
    """Raises `InputError` if the robot cannot reach all of it, but never because of a guess."""
    if seen := as_seen(scene):
        with suppress(InputError):
            return _layout(scene, calls, model, footprint_m, seen)
    layout = _layout(scene, calls, model, footprint_m, {})
    return replace(layout, notes=(*layout.notes, _NOT_AS_SEEN)) if seen else layout


def _layout(
    scene: Scene,
    calls: Sequence[SkillCall],
    model: RobotModel,
    footprint_m: Callable[[Shape], Vector],
    seen: Mapping[str, Seen],
) -> Layout:
    sizing = Sizing(scene, calls, model.gripper, seen)
    tallest_m = max((sizing.top_m(s, n) for s in sizing.stages for n in s.places), default=0)
    if tallest_m > MAX_TOWER_M:
        blocks = max(stage.tallest for stage in sizing.stages)
        raise InputError(
            f"This task has a tower of {blocks} blocks, {100 * tallest_m:.0f} cm high, and the "
            f"robot reaches over {MAX_TOWER_BLOCKS} cubes at most. `plan` has no such limit."
        )
    spots = {
        n: sizing.slots_m(n)
        for n, kind in scene.kinds.items()
        if kind != Kind.BLOCK or n in sizing.roomy
    }
    pushes = {c.object: c.target for c in calls if c.activity == Activity.PUSH and c.target}
    centres_m: dict[Group, Vector] = {}
    for group in (group for group in sizing.groups if group.ground != TABLE):
        centres_m[group], spots[group.ground] = (
            np.array(spots[group.ground][0]),
            spots[group.ground][1:],
        )
    sites = _sites(scene, sizing, spots, centres_m, footprint_m)
    for site in sites:
        if pictured := [seen[name].centre_m for name in site.members if name in seen]:
            site.wanted_m = np.mean(pictured, axis=0)
    ways = [
        *product(_GAPS_M, (_Packing.ROWS, _Packing.CENTRED)),
        *product(_TIGHT_GAPS_M, [_Packing.CORNERED]),
    ]
    for gap_m, packing in ways:
        if _pack(scene, sites, pushes, gap_m, packing):
            break
    else:
        raise InputError(
            f"The robot's reach has no room for the {len(sites)} places that this task needs on "
            "the table. Use fewer or smaller objects. `plan` has no such limit."
        )
    ground = {
        name: site.centre_m + offset_m
        for site in sites
        for name, offset_m in site.members.items()
        if site.centre_m is not None
    }
    free = [s.centre_m for s in sites if not (s.members or s.group) and s.centre_m is not None]
    vacated = [
        m for name, m in ground.items() if name in scene.places and not sizing.is_grouped(name, 0)
    ]
    spots[TABLE] = tuple((float(x), float(y)) for x, y in (*free, *vacated))
    centres_m |= {
        site.group: site.centre_m for site in sites if site.group and site.centre_m is not None
    }
    grouped = {
        (stay, group.ground): centre_m + offset_m
        for group, centre_m in centres_m.items()
        for stay, offset_m in sorted(group.from_centre_m().items(), key=lambda pair: pair[0][1])
    }
    return Layout(
        sizing.shapes,
        _poses(
            scene,
            sizing,
            ground,
            spots,
            {name: m for ((name, stage), _), m in grouped.items() if not stage},
        ),
        spots,
        tuple(sizing.notes()),
        {
            (name, support): (float(m[0]), float(m[1]))
            for ((name, _), support), m in grouped.items()
        },
        {group.ground: group.gap_m for group in sizing.groups},
    )


def _sites(
    scene: Scene,
    sizing: Sizing,
    slots: Mapping[str, Sequence[Spot]],
    groups_m: Mapping[Group, Vector],
    footprint_m: Callable[[Shape], Vector],
) -> list[_Site]:
    shapes = sizing.shapes
    sites = {
        n: _Site(footprint_m(shapes[n]), {n: np.zeros(2)}) for n in shapes if _root(scene, n) == n
    }
    parked = _Site(np.zeros(2))
    has_moved: set[str] = set()
    on_table = []
    for number, stage in enumerate(sizing.stages):
        has_moved |= {n for n, place in stage.places.items() if place != scene.places[n]}
        for name, place in stage.places.items():
            root = _root(stage, name)
            if root in has_moved and sizing.is_grouped(root, number):
                continue
            site = parked if root in has_moved else sites[root]
            site.size_m = np.maximum(site.size_m, footprint_m(shapes[name]))
            site.height_m = max(site.height_m, sizing.top_m(stage, name))
            if place.also_on:
                piers = [_root(stage, pier) for pier in place.supports]
                distance_m = pier_distance_m(shapes[name], *(shapes[p] for p in place.supports))
                if has_moved.isdisjoint(piers):
                    _join(sites, piers, distance_m)
                elif standing := [pier for pier in piers if pier not in has_moved]:
                    sites[standing[0]].size_m[1] = 2 * distance_m + shapes[standing[0]].size_m[1]
                else:
                    parked.size_m[1] = 2 * distance_m + shapes[piers[0]].size_m[1]
        standing_alone = {
            n for n in has_moved if _root(stage, n) == n and not sizing.is_grouped(n, number)
        }
        on_table.append((standing_alone, {n for n in has_moved if not sizing.is_grouped(n, 0)}))
    for name in slots.keys() & sites.keys():
        grouped_m = (
            m + own
            for g, m in groups_m.items()
            if g.ground == name
            for own in g.from_centre_m().values()
        )
        sites[name].worked_m = np.abs(np.array([*slots[name], *grouped_m])).max(axis=0)
    kept_free = []
    for group in (group for group in sizing.groups if group.ground == TABLE):
        offsets_m = group.from_centre_m()
        site = _Site(
            group.size_m, worked_m=np.abs(list(offsets_m.values())).max(axis=0), group=group
        )
        for (name, _), offset_m in (pair for pair in offsets_m.items() if not pair[0][1]):
            own = sites[name]
            site.members |= {n: offset_m + m - own.members[name] for n, m in own.members.items()}
            site.height_m = max(site.height_m, own.height_m)
        sites |= dict.fromkeys(site.members, site)
        kept_free += [site] * (not site.members)
    roomy = {n for n, site in sites.items() if (site.size_m >= parked.size_m - 1e-6).all()}
    lacking = max(len(standing) - len(moved & roomy) for standing, moved in on_table)
    spare = (_Site(parked.size_m, height_m=parked.height_m) for _ in range(lacking))
    return [*dict.fromkeys(sites.values()), *kept_free, *spare]


def _root(stage: Scene, name: str) -> str:
    """What stands on the table beneath it."""
    while name in stage.places and stage.places[name].support != TABLE:
        name = stage.places[name].support
    return name


def _join(sites: dict[str, _Site], piers: Sequence[str], distance_m: float) -> None:
    """Make one site of two, with the piers so far apart."""
    one, other = (sites[pier] for pier in piers)
    if one is other:
        return
    ys, other_ys = (
        {name: float(m[1]) for name, m in site.members.items()} for site in (one, other)
    )
    side = -1 if ys[piers[0]] < 0 else 1
    mirror = side * (-1 if other_ys[piers[1]] > 0 else 1)
    shift_m = ys[piers[0]] + side * distance_m - mirror * other_ys[piers[1]]
    members = ys | {name: shift_m + mirror * y for name, y in other_ys.items()}
    middle_m, spread_m = np.mean(list(members.values())), np.ptp(list(members.values()))
    one.members = {name: np.array([0, y - middle_m]) for name, y in members.items()}
    one.size_m = np.maximum(one.size_m, other.size_m)
    one.size_m[1] = max(one.size_m[1], spread_m + min(other.size_m[1], distance_m))
    one.worked_m = np.array([0, spread_m / 2])
    sites |= dict.fromkeys(members, one)


def _pack(
    scene: Scene, sites: Sequence[_Site], pushes: Mapping[str, str], gap_m: float, packing: _Packing
) -> bool:
    """Give each site the best place that is free. The largest and tallest choose first."""
    gaps_m = np.array([min(gap_m, _WIDEST_ROW_GAP_M), gap_m])
    rows_m = (_NEAR_ROW_M, _NEAR_ROW_M + BLOCK_SIZE_M + gaps_m[0])
    xs = rows_m if packing == _Packing.ROWS else np.arange(_REACH_M[0], _REACH_M[1], 2 * _GRID_M)
    grid_m = np.array(list(product(xs, np.arange(-0.44, 0.441, _GRID_M)))).round(4)
    site_of = {name: site for site in sites for name in site.members}
    targets = {site_of[n]: site_of.get(t) for n, t in pushes.items() if n in site_of}
    taken: list[tuple[Vector, Vector]] = []
    for site in sorted(sites, key=lambda site: _priority(scene, site, targets)):
        target = targets.get(site)
        goal_m = target.centre_m if target and target is not site else None
        if (given_m := _given_centre_m(scene, site)) is not None:
            site.centre_m = given_m
        elif len(free_m := grid_m[_is_free(grid_m, site, taken, gaps_m)]):
            # What is to be pushed goes in line with where it is pushed to.
            origin_m, weights = (site.wanted_m, (1, 0.4)) if goal_m is None else (goal_m, (3, 1))
            if packing == _Packing.CORNERED and goal_m is None:
                origin_m, weights = (2, 2), (1, 0.2)
            costs = np.linalg.norm((free_m - origin_m) * weights, axis=1).round(6)
            site.centre_m = free_m[costs.argmin()]
        else:
            return False
        taken.append((site.centre_m, site.size_m))
        if goal_m is not None:
            lane_m = np.abs(site.centre_m - goal_m) + site.size_m + (0, _PUSHING_ROOM_M)
            taken.append(((site.centre_m + goal_m) / 2, lane_m))
    return True


def _priority(
    scene: Scene, site: _Site, targets: Mapping[_Site, _Site | None]
) -> tuple[object, ...]:
    return (
        _given_centre_m(scene, site) is None,
        site not in targets.values(),
        site not in targets,
        -round(float(np.prod(site.size_m)), 5),
        -site.height_m,
    )


def _given_centre_m(scene: Scene, site: _Site) -> Vector | None:
    for name, offset_m in site.members.items():
        if position_m := scene.entities[name].position_m:
            return np.subtract(position_m, offset_m)
    return None


def _is_free(
    grid_m: Vector, site: _Site, taken: Sequence[tuple[Vector, Vector]], gaps_m: Vector
) -> np.typing.NDArray[np.bool_]:
    x, y = grid_m[:, 0], np.abs(grid_m[:, 1])
    (deep_m, wide_m), (half_depth_m, half_width_m) = site.worked_m, site.size_m / 2
    free = (x - deep_m >= _REACH_M[0]) & (x + deep_m <= _REACH_M[1]) & (y + wide_m <= _REACH_M[2])
    free &= (x - half_depth_m > TABLE_NEAR_EDGE_M) & (y + half_width_m < TABLE_SIZE_M[1] / 2)
    free &= np.hypot(x + deep_m - _SHOULDER_X_M, y + wide_m) <= _FARTHEST_M
    for centre_m, size_m in taken:
        apart_m = np.abs(grid_m - centre_m) - (size_m + site.size_m) / 2
        free &= (apart_m >= gaps_m - 1e-6).any(axis=1)
    return free


def _poses(
    scene: Scene,
    sizing: Sizing,
    ground: Mapping[str, Vector],
    slots: Mapping[str, Sequence[Spot]],
    grouped_m: Mapping[str, Vector],
) -> dict[str, Pose]:
    unused = {name: iter(own) for name, own in slots.items()}
    level_m = {
        name: np.array(scene.entities[name].position_m or centre_m)
        for name, centre_m in ground.items()
    }
    for name in _from_below(scene):
        place = scene.places[name]
        if name not in level_m:
            level_m[name] = np.mean([level_m[support] for support in place.supports], axis=0)
            if name in grouped_m:
                level_m[name] += grouped_m[name]
            elif place.relation == Relation.IN or place.support in sizing.roomy:
                level_m[name] += next(unused[place.support])
    heights_m = {n: sizing.bottom_m(scene, n) + s.size_m[2] / 2 for n, s in sizing.shapes.items()}
    _check_given_positions(scene, sizing.shapes, level_m)
    turned = {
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


def _check_given_positions(
    scene: Scene, shapes: Mapping[str, Shape], level_m: Mapping[str, Vector]
) -> None:
    given = [n for n, e in scene.entities.items() if e.position_m and _root(scene, n) == n]
    table_m = np.array([TABLE_NEAR_EDGE_M + TABLE_SIZE_M[0] / 2, 0])
    for name in given:
        if (np.abs(level_m[name] - table_m) > np.divide(TABLE_SIZE_M[:2], 2)).any():
            raise InputError(
                f"The position of {name} is off the table. The robot reaches from x = "
                f"{_REACH_M[0]} to {_REACH_M[1]} m, and y = {_REACH_M[2]} m to either side."
            )
        for other in (other for other in given if other < name):
            touching_m = np.add(shapes[name].size_m[:2], shapes[other].size_m[:2]) / 2
            if (np.abs(level_m[name] - level_m[other]) < touching_m - 1e-4).all():
                raise InputError(f"At the positions given, {other} and {name} overlap.")
