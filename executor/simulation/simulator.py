"""Carry out a plan in physics, check each step against what is measured, and recover."""

from collections.abc import Iterable, Sequence

import numpy as np

from executor.clock import Clock
from executor.faults import NO_ADVERSITY, Adversity, check_blocks
from executor.kinematics import Kinematics
from executor.layout import BLOCK_SIZE_M, TABLE_TOP_M, WORK_CENTRE_M, layout_for
from executor.mishaps import Mishaps
from executor.monitor import Monitor
from executor.physics import GRAVITY_M_S2, TIME_STEP_S, connect
from executor.placing import Placing
from executor.robot import Robot
from executor.routes import Router
from executor.sensing import Senses
from executor.skills import Skills
from executor.supervision import Supervisor
from executor.tabletop import Tabletop
from executor.viewing import Camera, Viewer
from world_model.intent import intent_of
from world_model.logic import Atom, Literal, Step
from world_model.placements import Prevent
from world_model.progress import Progress, no_progress
from world_model.run_log import Replan, RunLog
from world_model.scene import Move, Scene


def execute(
    scene: Scene,
    goal: Sequence[Literal],
    steps: Sequence[Step],
    moves: Sequence[Move],
    *,
    facts: Iterable[Atom] = (),
    adversity: Adversity = NO_ADVERSITY,
    replan: Replan | None = None,
    prevent: Prevent | None = None,
    camera: Camera | None = None,
    gui: bool = False,
    progress: Progress = no_progress,
) -> RunLog:
    """Run `steps`, which make `moves`, from `scene`. Without `replan`, a failure ends the run.

    What cannot be done is refused beforehand.
    """
    for step in steps:
        intent_of(step)
    check_blocks(adversity.faults, scene.on)
    layout = layout_for(scene, moves)
    with connect(gui) as physics, connect() as scratch:
        physics.setGravity(0, 0, -GRAVITY_M_S2)
        physics.setPhysicsEngineParameter(
            fixedTimeStep=TIME_STEP_S,
            numSolverIterations=50,
            # A quarter faster than the default, for 0.1 mm of accuracy.
            solverResidualThreshold=1e-5,
            deterministicOverlappingPairs=True,
        )
        tabletop, kinematics = Tabletop(physics, layout), Kinematics(scratch)
        clock = Clock(physics, camera, Viewer(physics) if gui else None)
        start_m = np.array(
            [*WORK_CENTRE_M, TABLE_TOP_M + (max(scene.tallest, 3) + 1) * BLOCK_SIZE_M]
        )
        robot = Robot(physics, kinematics, start_m, clock.tick)
        senses = Senses(physics, tabletop, robot)
        mishaps = Mishaps(physics, tabletop, robot, adversity, moves)
        router = Router(scratch, kinematics, tabletop, robot)
        placing = Placing(tabletop, senses, prevent)
        skills = Skills(robot, tabletop, router, senses, mishaps, placing)
        monitor = Monitor(goal, facts, senses.look())
        clock.glance = lambda: monitor.see(clock.time_s, senses.look())

        supervisor = Supervisor(skills, monitor, clock, robot, progress)
        stopped = supervisor.to_the_end(steps, replan)
        progress("Running the robot", 1.0)
        centres_m = {}
        for block in tabletop.blocks:
            x, y, z = tabletop.centre_m(block).tolist()
            centres_m[block] = (x, y, z - TABLE_TOP_M)
        return RunLog(
            BLOCK_SIZE_M,
            centres_m,
            monitor.unmet_goals(),
            clock.time_s,
            tuple(monitor.done),
            tuple(supervisor.incidents),
            supervisor.replans,
            stopped,
            monitor.sight.state,
            tuple(map(str, mishaps.waiting)),
            tuple(placing.corrections),
            tuple(placing.released),
        )
