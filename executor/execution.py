"""Carry out a plan in physics, check each step against what is measured, and recover."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from executor.clock import Clock
from executor.faults import NO_ADVERSITY, Adversity, check_blocks
from executor.kinematics import Kinematics
from executor.layout import BLOCK_SIZE_M, TABLE_TOP_M, WORK_CENTRE_M, layout_for
from executor.mishaps import Mishaps
from executor.monitor import Monitor
from executor.physics import GRAVITY_M_S2, connect
from executor.robot import TIME_STEP_S, Robot
from executor.routes import Router
from executor.sensing import Senses
from executor.skills import HinderedError, Skills
from executor.tabletop import Tabletop
from executor.viewing import Camera, Viewer
from world_model.atoms import Atom, Literal
from world_model.intent import intent_of
from world_model.operators import Step
from world_model.progress import Progress, no_progress
from world_model.run_log import CannotGoOnError, Incident, Replan, RunLog
from world_model.scene import Move, Scene, Supports
from world_model.vocabulary import ON_TOP, Activity

MOST_REPLANS = 5
_MOST_ALIKE = 3
_LAST_WAIT_S = 1.0


def execute(
    scene: Scene,
    goal: Supports,
    steps: Sequence[Step],
    moves: Sequence[Move],
    *,
    facts: Iterable[Atom] = (),
    adversity: Adversity = NO_ADVERSITY,
    replan: Replan | None = None,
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
            fixedTimeStep=TIME_STEP_S, numSolverIterations=50, deterministicOverlappingPairs=True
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
        skills = Skills(robot, tabletop, router, senses, mishaps)
        monitor = Monitor((Literal(ON_TOP(*pair)) for pair in goal.items()), facts, senses.look())
        clock.glance = lambda: monitor.see(clock.time_s, senses.look())

        run = _Run(skills, monitor, clock, robot, progress)
        stopped = run.to_the_end(steps, replan)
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
            tuple(run.incidents),
            run.replans,
            stopped,
            monitor.sight.state,
            tuple(map(str, mishaps.waiting)),
        )


class _Run:
    def __init__(
        self, skills: Skills, monitor: Monitor, clock: Clock, robot: Robot, progress: Progress
    ) -> None:
        self._skills = skills
        self._monitor = monitor
        self._clock = clock
        self._robot = robot
        self._progress = progress
        self.incidents: list[Incident] = []
        self.replans = 0

    def to_the_end(self, steps: Sequence[Step], replan: Replan | None) -> str | None:
        """Returns why the robot gave up, if it did."""
        stopped = None
        try:
            while incident := self._follow(steps):
                self.incidents.append(incident)
                self._clock.mark(incident)
                steps = self._recover(incident, replan)
                self.replans += 1
        except (CannotGoOnError, HinderedError) as error:
            stopped = str(error)
        self._clock.caption = stopped or "I have reached the goal."
        self._robot.wait(_LAST_WAIT_S)
        self._clock.glance()
        return stopped

    def _follow(self, steps: Sequence[Step]) -> Incident | None:
        monitor, intents = self._monitor, [intent_of(step) for step in steps]
        total = len(monitor.done) + len(steps)
        incident = monitor.adopt(steps)
        while intents and not incident:
            intent, hindrance = intents.pop(0), None
            self._progress("Running the robot", len(monitor.done) / total)
            self._clock.caption = f"Step {len(monitor.done) + 1} of {total}: {intent}"
            try:
                self._skills.perform(intent, intents)
            except HinderedError as error:
                hindrance = str(error)
            if not intents:  # A tower at the edge of balance is slow to start falling.
                self._robot.wait(_LAST_WAIT_S)
            self._skills.settle()
            self._clock.glance()
            incident = monitor.finish_step(hindrance)
        return incident

    def _recover(self, incident: Incident, replan: Replan | None) -> Sequence[Step]:
        if replan is None:
            raise CannotGoOnError("I was told to stop at the first failure.")
        if self.replans == MOST_REPLANS:
            raise CannotGoOnError(f"I have planned again {MOST_REPLANS} times, which is my limit.")
        alike = Counter(frozenset(b.link.condition for b in i.breaches) for i in self.incidents)
        if max(alike.values()) == _MOST_ALIKE:
            raise CannotGoOnError(f"The same thing has gone wrong {_MOST_ALIKE} times.")
        self._clock.caption = "Looking again"
        self._skills.withdraw()
        self._clock.glance()
        steps = replan(self._monitor.sight)
        hindered = incident.steps[incident.steps_done - 1]
        if incident.hindrance and hindered in steps[: len(Activity)]:
            raise CannotGoOnError(incident.hindrance)
        for name in dict.fromkeys(i.support or i.block for i in map(intent_of, steps)):
            if not self._skills.reaches(name):
                raise CannotGoOnError(f"{name} is out of my reach, and the goal needs it.")
        return steps
