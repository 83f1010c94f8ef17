"""Note the pose of every body and link as a run goes on."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, cast

import numpy as np
from scipy.spatial.transform import Rotation

from executor.motion.poses import UP, Vector
from executor.simulation.clock import SimulationClock
from executor.simulation.dimensions import TABLE_TOP_M
from executor.simulation.parts import Hull
from executor.simulation.physics import Physics
from executor.simulation.robots import RobotBody
from executor.simulation.shapes import Box, Shape
from executor.simulation.world import World
from world_model.animation import AnimatedBody, Animation, Keyframe, Part, Solid
from world_model.logic import Atom
from world_model.ontology import TABLE
from world_model.predicates.vocabulary import PREDICATES
from world_model.run_log import RunLog
from world_model.scene import Scene

FRAMES_PER_S = 20
_CYLINDER_SIDES = 16
_MESH_DIRECTIONS = 90
"""A mesh is kept as its outermost point in each of so many directions."""
_MESH_COLOURS = ((0.94, 0.94, 0.94), (0.8, 0.81, 0.83))
_FINGER_COLOUR = (0.3, 0.31, 0.33)
_DECIMALS = 4


class Recorder:
    def __init__(self, world: World, robot: RobotBody, clock: SimulationClock) -> None:
        self._world, self._robot, self._physics = world, robot, world.physics
        self._link_solids = _link_solids(robot)
        self._links = [link for link in self._link_solids if link >= 0]
        self._frames: list[list[tuple[float, ...]]] = []
        self._sample()
        clock.every(1 / FRAMES_PER_S, self._sample)

    def animation(self, log: RunLog, scene: Scene) -> Animation:
        self._sample()
        world, tracks = self._world, np.array(self._frames).transpose(1, 0, 2)
        parts = {TABLE: Part.TABLE, **dict.fromkeys(world.objects, Part.OBJECT)}
        moving = [
            *((n, parts.get(n, Part.FIXTURE), _solids(world.shapes[n])) for n in world.bodies),
            *((f"link {link}", Part.ROBOT, self._link_solids[link]) for link in self._links),
        ]
        fixed: list[tuple[Part, tuple[Solid, ...], Iterable[float]]] = [
            (Part.ROBOT, self._link_solids[-1], self._robot.model.base_m),
            *((Part.SCENERY, _solids(shape), pose.position_m) for shape, pose in world.scenery),
        ]
        states = {name: tuple(_states(name, log, scene)) for name in world.objects}
        owners = {closure.fixture_name: name for name, closure in world.closures.items()}
        bodies = (
            *(
                AnimatedBody(n, part, solids, _keyframes(t), states.get(n, ()), owners.get(n))
                for (n, part, solids), t in zip(moving, tracks, strict=True)
            ),
            *(
                AnimatedBody(part, part, solids, _keyframes(np.array([[*at_m, 0, 0, 0, 1]])))
                for part, solids, at_m in fixed
            ),
        )
        return Animation(FRAMES_PER_S, len(self._frames), bodies)

    def _sample(self) -> None:
        bases = map(self._world.raw_pose, self._world.bodies)
        links = self._physics.getLinkStates(self._robot.id, self._links)
        self._frames.append([*((*p, *q) for p, q in bases), *(link[4] + link[5] for link in links)])


def _states(name: str, log: RunLog, scene: Scene) -> Iterator[tuple[int, tuple[str, ...]]]:
    """A word changes as the step that changes it ends."""
    effects = (effect.atom for done in log.steps for effect in done.step.effects)
    changed = (atom.predicate for atom in effects if atom.arguments == (name,))
    words = sorted({*scene.entities[name].words, *changed} - PREDICATES.keys())
    shown = tuple(sorted(scene.entities[name].words))
    yield from [(0, shown)] * bool(shown)
    for done in log.steps:
        now = tuple(word for word in words if Atom(word, (name,)) in done.after)
        if now != shown:
            yield int(done.end_s * FRAMES_PER_S), (shown := now)


def _keyframes(track: Vector) -> tuple[Keyframe, ...]:
    rows = np.hstack([track[:, :3] - TABLE_TOP_M * UP, track[:, 3:]]).round(_DECIMALS) + 0.0
    changes = np.flatnonzero(np.diff(rows, axis=0, prepend=np.nan).any(axis=1))
    return tuple(cast(Keyframe, (int(frame), *rows[frame].tolist())) for frame in changes)


def _solids(shape: Shape) -> tuple[Solid, ...]:
    return tuple(
        replace(_solid(part.corners_m, shape.colour), is_round=isinstance(part, Hull))
        for part in shape.parts
    )


def _solid(vertices_m: Vector, colour: Any) -> Solid:
    red, green, blue = (round(float(channel), 3) for channel in colour[:3])
    return Solid(tuple(map(tuple, vertices_m.round(_DECIMALS).tolist())), (red, green, blue))


def _link_solids(robot: RobotBody) -> dict[int, tuple[Solid, ...]]:
    """In each link's own frame. The base is link -1."""
    physics, solids = robot.physics, dict[int, tuple[Solid, ...]]()
    fingers = [finger.index for finger in robot.fingers]
    for _, link, kind, size, _, at_m, turn, colour, *_ in physics.getVisualShapeData(robot.id):
        if kind == physics.GEOM_MESH:
            colour = _FINGER_COLOUR if link in fingers else _MESH_COLOURS[link % 2]
            solids[link] = tuple(_solid(hull, colour) for hull in _hulls(physics, robot.id, link))
            continue
        vertices_m = Box(size).corners_m if kind == physics.GEOM_BOX else _cylinder(*size[:2])
        solid = _solid(Rotation.from_quat(turn).apply(vertices_m) + at_m, colour)
        solids[link] = (*solids.get(link, ()), solid)
    return solids


def _cylinder(length_m: float, radius_m: float) -> Vector:
    angles = np.arange(_CYLINDER_SIDES) * math.tau / _CYLINDER_SIDES
    return np.array(
        [
            (radius_m * math.cos(angle), radius_m * math.sin(angle), end * length_m / 2)
            for angle in angles
            for end in (-1, 1)
        ]
    )


def _hulls(physics: Physics, body: int, link: int) -> Iterator[Vector]:
    """The link's collision mesh, thinned. PyBullet gives that in the frame of its inertia."""
    vertices_m = np.array(physics.getMeshData(body, link)[1])
    at_m, turn = physics.getDynamicsInfo(body, link)[3:5]
    vertices_m = Rotation.from_quat(turn).apply(vertices_m) + at_m
    heights = np.linspace(-1, 1, _MESH_DIRECTIONS)
    spiral = np.sqrt(1 - heights**2) * np.exp(1j * np.arange(_MESH_DIRECTIONS) * 2.39996)
    directions = np.column_stack([spiral.real, spiral.imag, heights])
    yield vertices_m[np.unique((vertices_m @ directions.T).argmax(axis=0))]
