"""Laying a table: one place is shown, and two are asked for with other objects."""

import random

from devtools.robot_trials import Poses
from devtools.tasks.demonstrator import Demonstrator
from devtools.tasks.robot_cases import RobotCase, lies, thing
from world_model.ontology import Entity, Kind
from world_model.scene import Place

_PLACES = (1, 2)
_WIDEST_GAP_M, _MOST_STAGGER_M = 0.06, 0.03


def show_one_place(hand: Demonstrator) -> None:
    hand.add(Entity("mat", Kind.SURFACE, "placemat", (0.4, 0.28, 0.003)), at=(0, 0.5))
    hand.add(Entity("plate", type="dish", size_m=(0.16, 0.16, 0.02)), at=(-0.35, 0.25))
    for name, x in (("fork", 0), ("knife", 0.15)):
        hand.add(Entity(name, type="cutlery", size_m=(0.025, 0.15, 0.012)), at=(x, 0.2))
    for name, x in (("plate", 0), ("fork", -0.13), ("knife", 0.13)):
        hand.carry(name, Place("mat"), at=(x, 0.5))


def two_places(seed: int) -> RobotCase:
    rng, objects = random.Random(f"table {seed}"), []
    for number in _PLACES:
        plate_m = rng.uniform(0.08, 0.12)
        mat_m = plate_m + rng.uniform(0.14, 0.17), rng.uniform(0.15, 0.18), 0.003
        objects += [
            thing(f"cloth{number}", *mat_m, kind="surface", type="placemat"),
            thing(f"dish{number}", plate_m, plate_m, rng.uniform(0.015, 0.025), type="dish"),
        ]
        for piece in ("fork", "knife"):
            size_m = rng.uniform(0.018, 0.028), rng.uniform(0.08, 0.13), rng.uniform(0.01, 0.016)
            objects.append(thing(f"{piece}{number}", *size_m, type="cutlery"))
    rng.shuffle(objects)
    return RobotCase(objects, [])


def is_laid(case: RobotCase, poses_m: Poses) -> bool:
    """Each cloth has a dish, with a fork close on the robot's left, at +y, and a knife opposite."""
    sizes_m = case.sizes_m

    def on(cloth: str, piece: str) -> list[str]:
        names = (f"{piece}{number}" for number in _PLACES)
        return [name for name in names if lies(poses_m, sizes_m, name, "on", cloth)]

    def is_beside(name: str, dish: str, side: int) -> bool:
        away_m, left_m, _ = (a - b for a, b in zip(poses_m[name], poses_m[dish], strict=True))
        gap_m = side * left_m - (sizes_m[name][0] + sizes_m[dish][0]) / 2
        return 0 < gap_m < _WIDEST_GAP_M and abs(away_m) < _MOST_STAGGER_M

    def has_a_place(cloth: str) -> bool:
        match [on(cloth, piece) for piece in ("fork", "dish", "knife")]:
            case [[fork], [dish], [knife]]:
                return is_beside(fork, dish, 1) and is_beside(knife, dish, -1)
        return False

    return all(has_a_place(f"cloth{number}") for number in _PLACES)
