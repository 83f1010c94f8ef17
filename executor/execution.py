"""Carry out a plan in physics, and judge it by where the blocks end up."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from executor.kinematics import Kinematics
from executor.layout import BLOCK_SIZE_M, MAX_TOWER_BLOCKS, TABLE_TOP_M, Layout, lay_out
from executor.physics import Physics, connect
from executor.robot import TIME_STEP_S, Robot
from executor.skills import skill_for
from executor.tabletop import Tabletop
from executor.viewing import Camera, Viewer, render
from world_model.atoms import Literal
from world_model.errors import InputError
from world_model.operators import Step
from world_model.progress import Progress, no_progress
from world_model.run_log import RunLog, UnmetGoal
from world_model.scene import Move, Scene, Supports
from world_model.vocabulary import ON_TOP, TABLE

_SETTLING_S = 1.0
_START_M = (0.46, -0.15, TABLE_TOP_M + 0.2)


def execute(
    scene: Scene,
    goal: Supports,
    steps: Sequence[Step],
    moves: Sequence[Move],
    *,
    camera: Camera | None = None,
    gui: bool = False,
    progress: Progress = no_progress,
) -> RunLog:
    """Run `steps`, which make `moves`, from `scene`. What cannot be done is refused beforehand."""
    skills = [skill_for(step) for step in steps]
    layout = _layout_for(scene, moves)
    with connect(gui) as physics, connect() as scratch:
        physics.setGravity(0, 0, -9.81)
        physics.setPhysicsEngineParameter(fixedTimeStep=TIME_STEP_S, numSolverIterations=50)
        tabletop = Tabletop(physics, layout)
        clock = _Clock(physics, camera, Viewer(physics) if gui else None)
        start_m = np.array(_START_M)
        start_m[2] = max(start_m[2], tabletop.highest_top_m() + BLOCK_SIZE_M)
        robot = Robot(physics, Kinematics(scratch), start_m, clock.tick)
        for number, (step, skill) in enumerate(zip(steps, skills, strict=True), start=1):
            progress("Running the robot", (number - 1) / len(steps))
            clock.caption = f"{number}/{len(steps)}  {step}"
            skill(robot, tabletop)
        clock.caption = "done"
        robot.wait(_SETTLING_S)
        progress("Running the robot", 1.0)

        centres = {}
        for block in tabletop.blocks:
            x, y, z = tabletop.centre_m(block).tolist()
            centres[block] = (x, y, z - TABLE_TOP_M)
        return RunLog(BLOCK_SIZE_M, centres, _unmet(goal, tabletop.supports(), steps), clock.time_s)


class _Clock:
    """Steps the simulation, and serves whoever is watching."""

    def __init__(self, physics: Physics, camera: Camera | None, viewer: Viewer | None) -> None:
        self._physics = physics
        self._camera = camera
        self._viewer = viewer
        self._frames = 0
        self.time_s = 0.0
        self.caption = ""

    def tick(self) -> None:
        self._physics.stepSimulation()
        self.time_s += TIME_STEP_S
        if self._camera and self.time_s * self._camera.fps >= self._frames:
            self._camera.on_frame(render(self._physics, self._camera), self.caption)
            self._frames += 1
        if self._viewer:
            self._viewer.wait_for(self.time_s)


def _layout_for(scene: Scene, moves: Sequence[Move]) -> Layout:
    """A layout with room for every scene that `moves` pass through."""
    on = dict(scene.on)
    scenes = [scene]
    for move in moves:
        on[move.block] = move.onto
        scenes.append(Scene(dict(on), scene.surfaces))
    tallest = max(len(tower) for stage in scenes for tower in stage.towers())
    if tallest > MAX_TOWER_BLOCKS:
        raise InputError(
            f"This task has a tower of {tallest} blocks, and the robot reaches over "
            f"{MAX_TOWER_BLOCKS} at most. `plan` has no such limit."
        )
    loads = [Counter(stage.on.values()) for stage in scenes]
    return lay_out(scene, {s: max(load[s] for load in loads) for s in (TABLE, *scene.surfaces)})


def _unmet(goal: Supports, measured: Supports, steps: Sequence[Step]) -> tuple[UnmetGoal, ...]:
    unmet = []
    for block, support in goal.items():
        if measured.get(block) != support:
            condition = Literal(ON_TOP(block, support))
            makers = (n for n, step in enumerate(steps, start=1) if condition in step.effects)
            unmet.append(UnmetGoal(condition, max(makers, default=None)))
    return tuple(unmet)
