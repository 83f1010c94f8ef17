"""A robot in PyBullet. Subclass `Simulator` to add skills, predicates and fixtures."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from inspect import unwrap
from typing import ClassVar

import numpy as np

from executor.faults import NO_FAULTS, Faults, check_blocks
from executor.faulty_robot import FaultyRobot
from executor.interfaces import Mission, Robot, Skill, StepError
from executor.motion.poses import Vector
from executor.observations import FLOOR
from executor.prevention import CarefulRobot
from executor.simulation.compromise import layout_for
from executor.simulation.dimensions import TABLE_TOP_M, WORK_CENTRE_M
from executor.simulation.disturbances import PhysicalDisturbances
from executor.simulation.manipulator import Manipulator, trying
from executor.simulation.openings import OPENING_WORDS, Opening, openings_in
from executor.simulation.physics import GRAVITY_M_S2, TIME_STEP_S, Physics, PhysicsError, connect
from executor.simulation.recorder import Recorder
from executor.simulation.robots import MODELS
from executor.simulation.shapes import Shape
from executor.simulation.sites import root_of
from executor.simulation.stages import Stages
from executor.simulation.world import World
from executor.skills import SKILLS
from executor.skills.pressing import push, touch
from executor.supervisor import supervise
from executor.user_robot import described
from world_model.english import listed
from world_model.errors import Demo2PlanError, InputError
from world_model.logic import Atom, State
from world_model.placements import Correction, Prevent, Tower
from world_model.predicates.support import ON_TOP
from world_model.predicates.vocabulary import MEASURED_PREDICATES, measure
from world_model.progress import Progress, no_progress
from world_model.run_log import Loss, RunLog
from world_model.scene import Scene
from world_model.skill_call import SkillCall, calls_of

_LAST_WAIT_S = 1.0
"""A tower at the edge of balance is slow to start falling."""
_VIEWER_CAMERA = (1.1, -55, -38)
"""Distance in metres, and yaw and pitch in degrees."""

SensedPredicate = Callable[[World], Iterable[tuple[str, ...]]]
"""Gives the arguments of which a predicate is true, in the world as the robot measures it."""


class Simulator:
    """Runs plans on a simulated robot: "tiago" or "panda"."""

    skills: ClassVar[Mapping[str, Skill]] = SKILLS
    """For each activity."""
    predicates: ClassVar[Mapping[str, SensedPredicate]] = {}
    """Measured besides the built-in ones, such as a state word."""

    def __init__(self, model: str = "tiago") -> None:
        if model not in MODELS:
            raise InputError(f"There is no simulated {model}. Choose {listed(list(MODELS), 'or')}.")
        self.model = model

    @cached_property
    def name(self) -> str:
        """Its experience is kept under it. A subclass may behave otherwise, so it has its own."""
        own = type(self).__name__
        return self.model if type(self) is Simulator else own + "-panda" * (self.model == "panda")

    def footprint_m(self, shape: Shape) -> Vector:
        """The depth and width of table that an object needs."""
        return shape.extent_m[:2]

    def furnish(self, world: World, scene: Scene) -> None:
        """Add fixtures, or give an object another body. It is called for each copy of the world."""

    def run(
        self,
        mission: Mission,
        faults: Faults = NO_FAULTS,
        prevent: Prevent | None = None,
        *,
        gui: bool = False,
        progress: Progress = no_progress,
    ) -> RunLog:
        """What cannot be done is refused beforehand."""
        calls, model = calls_of(mission.steps), MODELS[self.model]
        for call in calls:
            self.skill_for(call)
        check_blocks(faults.events, mission.scene.places)
        openings, notes = self._openings(mission, calls)
        layout = layout_for(
            Stages(mission.scene, calls, mission.may_push),
            model.gripper,
            openings,
            self.footprint_m,
        )
        with connect(gui) as physics, connect() as scratch:
            _set_up(physics)
            world, copy = World(physics, layout, model), World(scratch, layout, model)
            for name in (n for n, own in layout.style.openings.items() if own.starts_open):
                contents = (n for n in mission.scene.places if root_of(mission.scene, n) == name)
                world.set_opened(name, 1, set(contents) - {name})
            self.furnish(world, mission.scene)
            self.furnish(copy, mission.scene)
            arm = Manipulator(world, copy, model, faults.sensor_noise_mm, faults.seed)
            arm.sensors.measures_positions = mission.has_positions
            recorder = Recorder(world, arm.arm.body, arm.clock)
            if gui:
                _show(world, arm)
            simulated = SimulatedRobot(self, world, arm, mission.initial)
            robot: Robot
            robot = faulty = FaultyRobot(simulated, PhysicalDisturbances(world, arm), faults)
            if prevent:
                robot = CarefulRobot(robot, simulated, prevent)
            log = supervise(robot, mission, arm.clock, progress)
            return replace(
                log,
                block_size_m=layout.style.block_size_m,
                sizes_m={name: world.shapes[name].size_m for name in world.objects},
                unstruck=tuple(fault.in_english() for fault in faulty.waiting),
                corrections=tuple(robot.corrections if isinstance(robot, CarefulRobot) else ()),
                releases=tuple(arm.placements.released),
                animation=recorder.animation(log, mission.scene),
                notes=(*notes, *layout.notes),
            )

    def skill_for(self, step: SkillCall) -> Skill:
        if step.activity not in self.skills:
            raise InputError(
                f"The robot has no skill for {step}. It performs the operators whose skill, or "
                f"else the first word of whose name, is {listed(list(self.skills), 'or')}."
            )
        return self.skills[step.activity]

    def _openings(
        self, mission: Mission, calls: Sequence[SkillCall]
    ) -> tuple[Mapping[str, Opening], list[str]]:
        """A subclass that measures whether things are open brings its own mechanisms."""
        if not self.predicates.keys().isdisjoint(OPENING_WORDS):
            return {}, []
        able = [name for name, skill in self.skills.items() if unwrap(skill) in (push, touch)]
        return openings_in(mission, calls, able)


class SimulatedRobot:
    """The `Robot` of one simulated run."""

    def __init__(
        self, simulator: Simulator, world: World, manipulator: Manipulator, initial: State
    ) -> None:
        self._simulator, self._world, self._robot = simulator, world, manipulator
        self._sensors = manipulator.sensors
        self._openings = world.layout.style.openings
        words = {word for opening in self._openings.values() for word in opening.words}
        self._lasting = [
            atom
            for atom in initial
            if atom.predicate in words and self._openings.keys().isdisjoint(atom.arguments)
        ]
        """Of things with no mechanism, such as that a bowl is open."""
        self.senses: Collection[str] = {*MEASURED_PREDICATES, *simulator.predicates, *words}

    def observe(self) -> Iterator[str]:
        yield from map(str, measure(self._sensors.snapshot()))
        for name, loss in self._sensors.lost().items():
            if loss == Loss.FALLEN:
                yield str(ON_TOP(name, FLOOR))
        for name, opening in self._openings.items():
            words = opening.true_words(is_open=self._sensors.is_open(name))
            yield from (str(Atom(word, (name,))) for word in words)
        yield from map(str, self._lasting)
        for word, true_of in self._simulator.predicates.items():
            yield from (str(Atom(word, tuple(found))) for found in true_of(self._sensors.seen()))

    def perform(self, step: SkillCall) -> None:
        skill = self._simulator.skill_for(step)
        try:
            with trying(step.english):
                skill(self._robot, step)
        except Exception as error:
            is_built_in = unwrap(skill) in SKILLS.values()
            if is_built_in or isinstance(error, (Demo2PlanError, PhysicsError)):
                raise
            raise StepError(f"The skill {step.activity} raised {described(error)}.") from error
        finally:
            if not step.coming:
                self._robot.clock.wait(_LAST_WAIT_S)
            self._robot.settle()
        if self._sensors.held() is None:
            self._robot.placements.note_outcome()

    def withdraw(self) -> None:
        """Draw back from the objects. One that is held in the air stays held."""
        robot, held = self._robot, self._sensors.held()
        robot.placements.unsettled, robot.placements.intended = (), None
        if held is None or held in self._sensors.places():
            robot.open_and_rise()
        else:
            with trying(f"lift {held}"):
                robot.arm.follow(robot.planner.upwards(robot.load(held)))
        robot.settle()

    def reaches(self, name: str) -> bool:
        world = self._world
        is_loose = name in world.movables and world.shapes[world.handled(name)].handles
        return not is_loose or self._robot.planner.reaches(self._robot.grasps(name))

    def poses(self) -> dict[str, tuple[float, float, float]]:
        """As the simulator has them, with z = 0 at the table top."""
        centres_m = {name: self._world.centre_m(name).tolist() for name in self._world.objects}
        return {name: (x, y, z - TABLE_TOP_M) for name, (x, y, z) in centres_m.items()}

    def unsettled_tower(self) -> Tower:
        placements = self._robot.placements
        return placements.measure() if placements.intended else placements.unsettled

    def held_tower(self) -> Tower:
        return self._robot.placements.measure()

    def correct(self, correction: Correction) -> None:
        placements = self._robot.placements
        offset_m = np.array([correction.away_cm, -correction.right_cm, 0]) / 100
        self._robot.shift(placements.edges(placements.unsettled[0].support).apply(offset_m))
        self._robot.settle()


def _set_up(physics: Physics) -> None:
    physics.setGravity(0, 0, -GRAVITY_M_S2)
    physics.setPhysicsEngineParameter(
        fixedTimeStep=TIME_STEP_S,
        numSolverIterations=50,
        # A quarter faster than the default, for 0.1 mm of accuracy.
        solverResidualThreshold=1e-5,
        deterministicOverlappingPairs=True,
    )


def _show(world: World, robot: Manipulator) -> None:
    """Frame and name the objects in PyBullet's viewer, and hold the simulation to real time."""
    physics, started_s = world.physics, time.monotonic()
    physics.configureDebugVisualizer(physics.COV_ENABLE_GUI, 0)
    physics.resetDebugVisualizerCamera(*_VIEWER_CAMERA, (*WORK_CENTRE_M, TABLE_TOP_M + 0.1))
    for name in world.objects:
        beside_m = np.divide(world.shapes[name].size_m, 2) * (1.1, 0, 0)
        physics.addUserDebugText(name, beside_m, (0, 0, 0), parentObjectUniqueId=world.bodies[name])
    robot.clock.every(
        TIME_STEP_S, lambda: time.sleep(max(0.0, started_s + robot.clock.time_s - time.monotonic()))
    )
