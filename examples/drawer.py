"""A drawer on a slide, added to the simulator with one predicate and one skill.

Every container of the scene becomes a drawer. After a demonstration that opens and shuts one:

    demo2plan run "pen in locker, locker is not open" --robot examples/drawer.py:DrawerRobot
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from demo2plan import Simulator, SkillCall
from executor.motion.poses import Vector
from executor.simulation.manipulator import Manipulator
from executor.simulation.shapes import Box, Shape
from executor.simulation.world import World
from world_model.ontology import Kind
from world_model.scene import Scene

OUTWARDS = np.array([0.0, 1.0, 0.0])
"""To the robot's left."""


def drawers(world: World) -> list[str]:
    return [name for name in world.objects if world.shapes[name].kind == Kind.CONTAINER]


def drawn_out(world: World, name: str) -> float:
    """As a share of the drawer's length."""
    way_m = world.centre_m(name) - world.centre_m(f"{name}'s cabinet")
    return float(way_m @ OUTWARDS / world.shapes[name].size_m[1])


def is_open(world: World) -> Iterator[tuple[str]]:
    return ((name,) for name in drawers(world) if drawn_out(world, name) > 0.5)


def slide(robot: Manipulator, step: SkillCall) -> None:
    """The open fingers are around the handle, so one of them pulls or pushes it."""
    world, name = robot.look(), step.object
    opens = any(e.positive and e.atom.predicate == "open" for e in step.step.effects)
    way_m = (opens - drawn_out(world, name)) * world.shapes[name].size_m[1]
    slack_m = (robot.arm.opening_m - world.shapes[name].handles[0].size_m[1]) / 2
    end = robot.arm.aim.shifted((way_m + np.sign(way_m) * slack_m) * OUTWARDS)
    robot.arm.follow(robot.planner.straight_to(end), speed_m_s=0.1)
    robot.feel_towards(end.shifted(np.sign(way_m) * 0.005 * OUTWARDS))  # To end in touch.


class DrawerRobot(Simulator):
    skills: ClassVar = {**Simulator.skills, "push": slide}
    predicates: ClassVar = {"open": is_open}

    def footprint_m(self, shape: Shape) -> Vector:
        """A drawer needs room to slide."""
        return shape.extent_m[:2] * (1, 3 if shape.kind == Kind.CONTAINER else 1)

    def furnish(self, world: World, scene: Scene) -> None:
        for name in drawers(world):
            tray, shut = world.shapes[name], world.pose(name)
            way_m = (
                tray.size_m[1] * OUTWARDS if "open" in scene.entities[name].words else 0 * OUTWARDS
            )
            for thing in (t for t, place in scene.places.items() if place.support == name):
                world.set_pose(thing, world.pose(thing).shifted(way_m))
            world.add(f"{name}'s cabinet", cabinet_for(tray), shut)
            world.add(name, with_handle(tray), shut.shifted(way_m))
            physics, body, centre = world.physics, world.bodies[name], (0, 0, 0)
            physics.createConstraint(
                body, -1, -1, -1, physics.JOINT_PRISMATIC, OUTWARDS, centre, shut.position_m
            )
            physics.changeDynamics(body, -1, linearDamping=50)  # Or it would coast on its slide.


def with_handle(tray: Shape) -> Shape:
    _, length, height = tray.size_m
    stem = Box((0.015, 0.04, 0.006), (0, length / 2 + 0.02, 0.006 - height / 2))
    handle = Box((0.1, 0.01, 0.03), (0, length / 2 + 0.04, 0.024 - height / 2))
    return replace(tray, parts=(*tray.parts, stem, handle), handles=(handle,))


def cabinet_for(tray: Shape) -> Shape:
    depth, length, height = tray.size_m
    tall = height + 0.025
    roof = Box((depth + 0.024, length, 0.008), (0, -0.004, tall + 0.004 - height / 2))
    sides = [
        Box((0.008, length, tall), (side * (depth / 2 + 0.008), -0.004, (tall - height) / 2))
        for side in (-1, 1)
    ]
    return Shape(Kind.SUPPORT, tray.size_m, (0.55, 0.38, 0.22), (roof, *sides))
