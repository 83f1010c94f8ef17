"""A state word that the simulator measures: a light is lit while it is slid against its contact.

After a demonstration in which a thing of the type `light` is touched, and is then lit:

    demo2plan run "torch is lit" --type torch=light --robot examples/switch.py:SwitchRobot
"""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from demo2plan import Simulator, SkillCall
from executor.motion.poses import Vector
from executor.simulation.manipulator import Manipulator
from executor.simulation.shapes import Shape, slab
from executor.simulation.world import World
from world_model.scene import Scene

LEFT = np.array([0.0, 1.0, 0.0])
THROW_M, CONTACT_M = 0.03, 0.008


def gap_m(world: World, name: str) -> float:
    return float(world.bounds_m(f"{name}'s contact")[0, 1] - world.bounds_m(name)[1, 1])


def is_lit(world: World) -> Iterator[tuple[str]]:
    lights = (name for name in world.objects if f"{name}'s contact" in world.bodies)
    return ((name,) for name in lights if gap_m(world, name) < THROW_M / 2)


def flick(robot: Manipulator, step: SkillCall) -> None:
    """The open fingers are around the light, so one of them pushes it. They end touching it."""
    world = robot.look()
    side = 1 if gap_m(world, step.object) > THROW_M / 2 else -1
    slack_m = (robot.arm.opening_m - world.shapes[step.object].size_m[1]) / 2
    end = robot.arm.aim.shifted(side * (slack_m + THROW_M) * LEFT)
    robot.arm.follow(robot.planner.straight_to(end), speed_m_s=0.05)


class SwitchRobot(Simulator):
    skills: ClassVar = {**Simulator.skills, "touch": flick}
    predicates: ClassVar = {"lit": is_lit}

    def footprint_m(self, shape: Shape) -> Vector:
        return (shape.extent_m + 2 * (THROW_M + CONTACT_M) * LEFT)[:2]

    def furnish(self, world: World, scene: Scene) -> None:
        for light in (entity for entity in scene.entities.values() if entity.type == "light"):
            _, width_m, height_m = world.shapes[light.name].size_m
            left_m = (width_m + CONTACT_M) / 2 + THROW_M * ("lit" not in light.words)
            at = world.pose(light.name).shifted(np.array([0, left_m, (CONTACT_M - height_m) / 2]))
            world.add(f"{light.name}'s contact", slab([CONTACT_M] * 3, (0.8, 0.6, 0.2)), at)
