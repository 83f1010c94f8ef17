"""Seeded scenes with drawers, lids, round things and seen places, judged from stored poses."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter
from scipy.spatial.transform import Rotation

from demo2plan import Project, Run
from devtools.robot_trials import is_built, rearrangement
from devtools.tasks.demonstrator import Demonstrator
from devtools.tasks.robot_cases import Json, RobotCase, lies, thing
from world_model.animation import Animation
from world_model.motion import Floats
from world_model.ontology import Entity
from world_model.scene import Place

_THINGS = ("apple", "banana", "can", "brick")


def animation_of(run: Run) -> Animation:
    assert run.record
    stored = run.record.parent / "animations" / run.record.name
    return TypeAdapter(Animation).validate_json(stored.read_bytes())


def poses_of(animation: Animation, name: str) -> Floats:
    """A position and a quaternion for each change."""
    return np.array(next(body.keyframes for body in animation.bodies if body.name == name))[:, 1:]


def travel_of(animation: Animation, name: str) -> Floats:
    """Of a container since its first pose: its lid's turn in degrees, or else its slide in cm."""
    if any(body.name == f"{name}'s lid" for body in animation.bodies):
        turns = Rotation.from_quat(poses_of(animation, f"{name}'s lid")[:, 3:])
        return np.degrees((turns * turns[0].inv()).magnitude())
    centres_m = poses_of(animation, name)[:, :3]
    return 100 * np.linalg.norm(centres_m - centres_m[0], axis=1)


@dataclass(frozen=True)
class Trial:
    task: str
    """What the workspace must have been shown."""
    run: Callable[..., Run]
    """Takes the project, a folder for its files, and the run's options."""
    is_done: Callable[[Run], bool]


def _small(rng: random.Random, noun: str, number: int, **more: str) -> Json:
    side_m = rng.uniform(0.03, 0.05)
    length_m = 2 * side_m if noun == "banana" else side_m
    return thing(f"{noun}{number}", length_m, side_m, side_m, **more)


def _closing(rng: random.Random, noun: str, least_travel: float) -> Trial:
    """One or two things go into a container that is shut before and after."""
    size_m = rng.uniform(0.17, 0.22), rng.uniform(0.14, 0.17), rng.uniform(0.06, 0.09)
    objects = [_small(rng, rng.choice(_THINGS), number) for number in range(rng.randint(1, 2))]
    wanted: list[tuple[str, ...]] = [(item["name"], "in", noun) for item in objects]
    case = RobotCase([*objects, thing(noun, *size_m, kind="container")], wanted)

    def run(project: Project, folder: Path, **options: Any) -> Run:
        goal, scene = f"{case.goal}, {noun} is shut", case.write(folder / "scene.json")
        return project.run(goal, scene, **options)

    def is_done(run: Run) -> bool:
        travel = travel_of(animation_of(run), noun)
        is_shut = travel[-1] < 0.05 * travel.max()
        return bool(travel.max() > least_travel and is_shut and case.is_done(run.final_poses))

    return Trial("drawer", run, is_done)


def drawer(rng: random.Random) -> Trial:
    return _closing(rng, "drawer", least_travel=12)


def chest(rng: random.Random) -> Trial:
    return _closing(rng, "chest", least_travel=90)


def fruit(rng: random.Random) -> Trial:
    """Two to four go into a bowl of unknown size."""
    nouns = rng.choices(("apple", "plum", "lemon", "banana"), k=rng.randint(2, 4))
    objects = [_small(rng, noun, number, type="fruit") for number, noun in enumerate(nouns)]
    case = RobotCase([*objects, {"name": "basin", "kind": "container", "type": "dish"}], [])

    def run(project: Project, folder: Path, **options: Any) -> Run:
        scene = case.write(folder / "scene.json")
        return project.run("all fruit in basin", scene, **options)

    def is_done(run: Run) -> bool:
        names = (item["name"] for item in objects)
        return all(lies(run.final_poses, run.sizes_m, name, "in", "basin") for name in names)

    return Trial("sorting", run, is_done)


def logged(rng: random.Random) -> Trial:
    """A log of towers that stand anywhere on a table is repeated from its own first scene."""
    starts = (rearrangement(rng.randrange(10**6))[0] for _ in count())
    start = next(scene for scene in starts if scene.tallest > 1)
    hand, spots_m = Demonstrator(rng), list[tuple[float, float]]()
    while len(spots_m) < len(start.on):
        spot_m = rng.uniform(-0.4, 0.4), rng.uniform(0.25, 0.65)
        spots_m += [spot_m] * all(math.dist(spot_m, other) > 0.11 for other in spots_m)
    for name, spot_m in zip(start.on, spots_m, strict=True):
        hand.add(Entity(name, size_m=(0.05, 0.05, 0.05)), at=spot_m)
    for tower in start.towers():
        for below, above in pairwise(tower):
            hand.carry(above, Place(below))

    def run(project: Project, folder: Path, **options: Any) -> Run:
        own = Project(folder / "workspace")
        own.add(hand.write(folder / "shown.csv"))
        return own.run("@shown", **options)

    return Trial("sorting", run, lambda run: is_built(start.on, run.final_poses))


TRIALS = {trial.__name__: trial for trial in (drawer, chest, fruit, logged)}
