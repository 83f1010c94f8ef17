"""The patches of table that a plan needs, for all that it will build and move."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from executor.motion.poses import Vector
from executor.simulation.closures import Closure
from executor.simulation.groups import Group
from executor.simulation.shapes import Shape
from executor.simulation.sizing import Sizing
from executor.simulation.slots import Spot
from world_model.ontology import TABLE
from world_model.scene import Scene

_LEAST_PIER_GAP_M = 0.005
_WRIST_ROOM_M = 0.08
"""Beyond a lid that opens sideways, and then leans out as high as the wrist."""


@dataclass(eq=False)
class Site:
    """A patch of table, for one thing and all that will stand on it, or for piers or neighbours."""

    size_m: Vector
    members: dict[str, Vector] = field(default_factory=dict)
    """Each with its offset. There are none if the site is kept free."""
    height_m: float = 0.0
    worked_m: Vector = field(default_factory=lambda: np.zeros((1, 2)))
    """The offsets at which the gripper must work."""
    group: Group | None = None
    has_closure: bool = False
    is_turned: bool = False
    """By a quarter, to the left."""


def pier_distance_m(span: Shape, one: Shape, other: Shape) -> float:
    """Between their centres, with the span's ends flush with them if it is long enough."""
    touching_m = (one.size_m[1] + other.size_m[1]) / 2
    return max(span.size_m[1] - touching_m, touching_m + _LEAST_PIER_GAP_M)


def sites_for(
    sizing: Sizing,
    slots: Mapping[str, Sequence[Spot]],
    groups_m: Mapping[Group, Vector],
    footprint_m: Callable[[Shape], Vector],
) -> list[Site]:
    """`groups_m` says where on their supports the groups are."""
    shapes, scene = sizing.shapes, sizing.stages.scenes[0]
    sites = {
        n: Site(footprint_m(shapes[n]), {n: np.zeros(2)}) for n in shapes if root_of(scene, n) == n
    }
    parked = Site(np.zeros(2))
    has_moved: set[str] = set()
    on_table = []
    for number, stage in enumerate(sizing.stages.scenes):
        has_moved |= {n for n, place in stage.places.items() if place != scene.places[n]}
        for name, place in stage.places.items():
            root = root_of(stage, name)
            if root in has_moved and sizing.is_grouped(root, number):
                continue
            site = parked if root in has_moved else sites[root]
            site.size_m = np.maximum(site.size_m, footprint_m(shapes[name]))
            site.height_m = max(site.height_m, sizing.top_m(stage, name))
            if place.also_on:
                piers = [root_of(stage, pier) for pier in place.supports]
                distance_m = pier_distance_m(shapes[name], *(shapes[p] for p in place.supports))
                if has_moved.isdisjoint(piers):
                    _join(sites, piers, distance_m)
                elif standing := [pier for pier in piers if pier not in has_moved]:
                    sites[standing[0]].size_m[1] = 2 * distance_m + shapes[standing[0]].size_m[1]
                else:
                    parked.size_m[1] = 2 * distance_m + shapes[piers[0]].size_m[1]
        standing_alone = {
            n for n in has_moved if root_of(stage, n) == n and not sizing.is_grouped(n, number)
        }
        on_table.append((standing_alone, {n for n in has_moved if not sizing.is_grouped(n, 0)}))
    for name in slots.keys() & sites.keys():
        grouped_m = (
            m + own
            for g, m in groups_m.items()
            if g.ground == name
            for own in g.from_centre_m().values()
        )
        sites[name].worked_m = np.array([*slots[name], *grouped_m])
    for name, closure in sizing.closures.items():
        _widen(sites[name], closure)
    kept_free = []
    for group in (group for group in sizing.groups if group.ground == TABLE):
        offsets_m = group.from_centre_m()
        site = Site(group.size_m, worked_m=np.array(list(offsets_m.values())), group=group)
        for (name, _), offset_m in (pair for pair in offsets_m.items() if not pair[0][1]):
            own = sites[name]
            site.members |= {n: offset_m + m - own.members[name] for n, m in own.members.items()}
            site.height_m = max(site.height_m, own.height_m)
        sites |= dict.fromkeys(site.members, site)
        kept_free += [site] * (not site.members)
    roomy = {n for n, site in sites.items() if (site.size_m >= parked.size_m - 1e-6).all()}
    lacking = max(len(standing) - len(moved & roomy) for standing, moved in on_table)
    spare = (Site(parked.size_m, height_m=parked.height_m) for _ in range(lacking))
    return [*dict.fromkeys(sites.values()), *kept_free, *spare]


def _widen(site: Site, closure: Closure) -> None:
    """For the way of its drawer or lid, which the gripper follows."""
    least_m, most_m = closure.swept_m
    if not closure.slides and closure.outwards[1]:
        behind_m = -_WRIST_ROOM_M * closure.outwards
        least_m, most_m = least_m + behind_m.clip(max=0), most_m + behind_m.clip(min=0)
    shut_m = -(least_m + most_m)[:2] / 2
    site.size_m = np.maximum(site.size_m, (most_m - least_m)[:2])
    site.members, site.has_closure = {closure.name: shut_m}, True
    site.height_m = max(site.height_m, most_m[2] - least_m[2])
    knobs_m = [closure.knob_at_m(share)[:2] for share in (0, 1)]
    site.worked_m = shut_m + np.array([*(site.worked_m + closure.tray_at_m(1)[:2]), *knobs_m])


def root_of(stage: Scene, name: str) -> str:
    """What stands on the table beneath it."""
    while name in stage.places and stage.places[name].support != TABLE:
        name = stage.places[name].support
    return name


def _join(sites: dict[str, Site], piers: Sequence[str], distance_m: float) -> None:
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
    one.worked_m = np.array(list(one.members.values()))
    sites |= dict.fromkeys(members, one)
