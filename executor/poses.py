"""The scene that a robot's poses show, whether it is simulated or a user's own."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from executor.interfaces import Mission, Robot, RobotWrapper
from executor.observations import FLOOR
from executor.simulation.dimensions import BLOCK_SIZE_M
from world_model.ontology import Entity
from world_model.poses import Cuboid
from world_model.predicates.support import ON_TOP
from world_model.predicates.vocabulary import POSITIONS, positions_in
from world_model.scene import PLACING, Scene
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
) -> Scene:
    """Positions take time to measure, and most tasks have no use for them."""
    sized = {name: replace(entities[name], size_m=pose.size) for name, pose in poses.items()}
    places = SupportJudge(BLOCK_SIZE_M, touching_m).places(sized, poses)
    scene = replace(Scene.of(entities, places), poses=poses)
    return (
        replace(scene, atoms=scene.atoms.union(positions_in(scene, BLOCK_SIZE_M)))
        if has_positions
        else scene
    )


class PosedRobot(RobotWrapper):
    """A robot that gives poses, for which supports, containment and positions are measured."""

    def __init__(self, robot: Robot, mission: Mission) -> None:
        super().__init__(robot)
        self._entities, self._has_positions = mission.scene.entities, mission.has_positions

    @property
    def senses(self) -> Collection[str]:
        return {*self.inner.senses, *PLACING, *POSITIONS} - {POSES}

    def observe(self) -> Iterator[str]:
        yield from self.inner.observe()
        poses = {
            name: Cuboid((-left, ahead, up), self._entities[name].extent(BLOCK_SIZE_M))
            for name, (ahead, left, up) in self.poses().items()
            if name in self._entities
        }
        fallen = {name for name, pose in poses.items() if pose.top < -BLOCK_SIZE_M}
        at_hand = {name: pose for name, pose in poses.items() if name not in fallen}
        scene = scene_from(self._entities, at_hand, _TOUCHING_M, has_positions=self._has_positions)
        yield from map(str, (*scene.atoms, *(ON_TOP(name, FLOOR) for name in fallen)))


def with_senses_derived(robot: Robot, mission: Mission) -> RobotWrapper:
    return PosedRobot(robot, mission) if POSES in robot.senses else RobotWrapper(robot)
