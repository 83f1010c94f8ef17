"""The scene that a robot's poses show, whether it is simulated or a user's own."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

from executor.interfaces import Mission, Robot, RobotWrapper
from executor.observations import FLOOR
from executor.simulation.dimensions import BLOCK_SIZE_M
from executor.targets import target_of
from world_model.english import centimetres
from world_model.errors import InputError
from world_model.names import object_name
from world_model.ontology import TABLE, Entity
from world_model.poses import Cuboid, Point
from world_model.predicates.support import ON_TOP
from world_model.predicates.vocabulary import POSITIONS, positions_in
from world_model.scene import PLACING, Scene
from world_model.skill_call import SkillCall
from world_model.support import SupportJudge

POSES = "poses"
"""The sense of a robot that gives them."""
_TOUCHING_M = 0.01
"""A camera's poses are less exact than a simulator's."""


def scene_from(
    entities: Mapping[str, Entity],
    poses: Mapping[str, Cuboid],
    touching_m: float,
    *,
    has_positions: bool,
    sensor_error_m: float = 0.0,
) -> Scene:
    """Positions take time to measure, and most tasks have no use for them."""
    sized = {name: replace(entities[name], size_m=pose.size) for name, pose in poses.items()}
    places = SupportJudge(BLOCK_SIZE_M, touching_m, sensor_error_m).places(sized, poses)
    scene = replace(Scene.of(entities, places), poses=poses)
    return (
        replace(scene, atoms=scene.atoms.union(positions_in(scene, BLOCK_SIZE_M)))
        if has_positions
        else scene
    )


def boxes_at(centres_m: Mapping[str, Point], entities: Mapping[str, Entity]) -> dict[str, Cuboid]:
    """From the robot's frame to the viewer's. What the scene does not have is left out."""
    return {
        name: Cuboid((-left, ahead, up), entities[name].extent(BLOCK_SIZE_M))
        for name, (ahead, left, up) in centres_m.items()
        if name in entities
    }


def first_scene(centres_m: Mapping[str, Point], named: Callable[[str], Entity]) -> Scene:
    """For a run that is given no scene. `named` tells what is known of an object."""
    entities = {name: named(object_name(name)) for name in centres_m if name != TABLE}
    scene = scene_from(entities, boxes_at(centres_m, entities), _TOUCHING_M, has_positions=False)
    for name in sorted(entities.keys() - {*scene.places, *scene.surfaces})[:1]:
        raise InputError(
            f"By the robot's poses, {name} rests on nothing. An object of unknown size is taken "
            f"for a {centimetres(BLOCK_SIZE_M)} cube, so give the sizes in a scene file."
        )
    return scene


class PosedRobot(RobotWrapper):
    """A robot that gives poses, for which supports, containment and positions are measured."""

    def __init__(self, robot: Robot, mission: Mission) -> None:
        super().__init__(robot)
        self._entities, self._has_positions = mission.scene.entities, mission.has_positions
        self._last_seen: dict[str, Cuboid] = {}
        """A camera may lose sight of what the gripper holds."""

    @property
    def senses(self) -> Collection[str]:
        return {*self.inner.senses, *PLACING, *POSITIONS} - {POSES}

    def perform(self, step: SkillCall) -> None:
        if target := target_of(step, self._entities, self._last_seen):
            right, away, up = (round(metres, 4) + 0.0 for metres in target)
            step = replace(step, position=(away, 0.0 - right, up))
        self.inner.perform(step)

    def observe(self) -> Iterator[str]:
        yield from self.inner.observe()
        poses = boxes_at(self.poses(), self._entities)
        self._last_seen |= poses
        fallen = {name for name, pose in poses.items() if pose.top < -BLOCK_SIZE_M}
        at_hand = {name: pose for name, pose in poses.items() if name not in fallen}
        scene = scene_from(self._entities, at_hand, _TOUCHING_M, has_positions=self._has_positions)
        yield from map(str, (*scene.atoms, *(ON_TOP(name, FLOOR) for name in fallen)))


def with_senses_derived(robot: Robot, mission: Mission) -> RobotWrapper:
    return PosedRobot(robot, mission) if POSES in robot.senses else RobotWrapper(robot)
