"""What rests on or in what, judged from poses and shapes alone."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import combinations

import numpy as np

from executor.simulation.dimensions import WALL_M
from executor.simulation.world import World
from world_model.ontology import TABLE, Kind
from world_model.scene import Place, Relation

_BEARING_COSINE = 0.7
"""A contact bears a thing if its normal is within 45 degrees of upright."""
_LEVEL_COSINE = 0.995
_OVERHANG_M = 0.01
_BELOW_RIM_M = 0.002

Contacts = Mapping[str, Mapping[str, float]]
"""For each object, what it touches, with the upward part of the contact's normal on the object."""


def contacts_among(world: World, present: Collection[str], touching_m: float) -> Contacts:
    solid = [TABLE, *(name for name in present if not world.shapes[name].is_flush)]
    centres_m = {name: world.centre_m(name).tolist() for name in solid}
    contacts: dict[str, dict[str, float]] = defaultdict(dict)
    for one, other in combinations(solid, 2):
        shapes = world.shapes[one], world.shapes[other]
        is_near = math.dist(centres_m[one], centres_m[other]) < touching_m + sum(
            shape.radius_m for shape in shapes
        )
        if is_near and any(shape.mass_kg for shape in shapes):
            bodies = world.bodies[one], world.bodies[other]
            if ups := [p[7][2] for p in world.physics.getClosestPoints(*bodies, touching_m)]:
                up = max(ups, key=abs)
                contacts[one][other], contacts[other][one] = up, -up
    # A flush surface takes the table's place beneath whatever has its centre over it.
    for mat in (name for name in present if world.shapes[name].is_flush):
        for name in [n for n in contacts[TABLE] if world.beyond_m(mat, world.centre_m(n)) < 0]:
            contacts[name][mat] = contacts[name].pop(TABLE)
            contacts[mat][name] = contacts[TABLE].pop(name)
    return contacts


def place_of(
    world: World, name: str, contacts: Contacts, touching_m: float, *, is_held: bool
) -> Place | None:
    """None if it is in the air."""
    centre_m, container = world.centre_m(name), _container_around(world, name, touching_m)
    bearers = [
        other
        for other, up in contacts[name].items()
        if up > _BEARING_COSINE and world.bottom_m(other) < world.bottom_m(name) + touching_m
    ]
    if container:
        fellows = (b for b in bearers if world.shapes[b].kind == Kind.BLOCK)
        bearers = [b for b in fellows if _container_around(world, b, touching_m) == container]
    if piers := _piers(world, name, bearers, touching_m):
        return Place(piers[0], Relation.ON, piers[1])
    beneath = [other for other in bearers if world.beyond_m(other, centre_m) < 0]
    if beneath:
        return Place(max(beneath, key=world.top_m))
    if container:
        return Place(container, Relation.IN)
    # One that leans is on the lowest bearer. But fingers can hold one where it would fall.
    return Place(min(bearers, key=world.top_m)) if bearers and not is_held else None


def _container_around(world: World, name: str, touching_m: float) -> str | None:
    """The innermost one, if the object's centre is over its floor and its foot below its rim."""
    around = [
        other
        for other in world.movables
        if other != name
        and world.shapes[other].kind == Kind.CONTAINER
        and world.shapes[other].size_m[0] > world.shapes[name].size_m[0]
        and world.axes(other)[2, 2] > _BEARING_COSINE
        and world.beyond_m(other, world.centre_m(name)) < -WALL_M
        and world.bottom_m(other) - touching_m
        < world.bottom_m(name)
        < world.top_m(other) - _BELOW_RIM_M - touching_m
    ]
    return min(around, key=lambda other: world.shapes[other].size_m[0], default=None)


def _piers(world: World, name: str, bearers: list[str], touching_m: float) -> list[str]:
    """The two objects that it lies level across, if there are two."""
    piers = sorted(other for other in bearers if world.shapes[other].mass_kg)
    if len(piers) != 2 or np.abs(world.axes(name)[2]).max() < _LEVEL_COSINE:
        return []
    are_abreast = abs(world.top_m(piers[0]) - world.top_m(piers[1])) < 2 * touching_m
    are_apart = world.beyond_m(piers[0], world.centre_m(piers[1])) > 0
    nearer_m, farther_m = sorted(world.beyond_m(pier, world.centre_m(name)) for pier in piers)
    # A cube that sticks out over its neighbour is no bridge, though a plank that does so is.
    shape = world.shapes[name]
    only_overhangs = (
        shape.is_square and nearer_m < 0 and shape.size_m[1] / 2 - farther_m < _OVERHANG_M
    )
    return piers if are_abreast and are_apart and not only_overhangs else []
