"""Simulated robots with a hidden weakness, the demonstrations for each, and tasks that meet it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from demo2plan import Project, Simulator, SkillCall
from devtools.tasks.demonstrator import Demonstrator
from devtools.tasks.robot_cases import RobotCase, thing
from executor.interfaces import Mission, Skill
from executor.simulation.manipulator import Manipulator
from world_model.experience.weakness import Weakness
from world_model.ontology import Entity, Kind
from world_model.run_log import RunLog
from world_model.scene import Place

KINDS = ("wide", "type", "tower", "skill")
_TYPES = ("can", "jar", "carton")
_CUBE_M = (0.05, 0.05, 0.05)


@dataclass(frozen=True)
class Defect:
    kind: str
    skill: str = ""
    limit: Any = None
    """The widest thing in metres, the type, or the most things beneath one that is let go."""

    def is_named_by(self, rule: Weakness) -> bool:
        found = rule.condition
        if rule.skill != self.skill or (found is None) != (self.kind == "skill"):
            return False
        if found is None or self.kind == "type":
            return found is None or (found.feature, found.value) == ("type", self.limit)
        if self.kind == "tower":
            return (found.feature, found.value) == ("to_level", self.limit)
        is_width = found.feature in ("width_cm", "depth_cm") and not found.is_negated
        return is_width and abs(float(found.value) - 100 * self.limit) <= 1


def random_defect(seed: int) -> Defect:
    random, kind = Random(f"flaw {seed}"), KINDS[seed % len(KINDS)]
    return {
        "wide": Defect(kind, "put", random.uniform(0.055, 0.075)),
        "type": Defect(kind, "push", random.choice(_TYPES)),
        "tower": Defect(kind, "idle-motion", random.choice((1, 2))),
        "skill": Defect(kind, random.choice(("push", "take"))),
    }[kind]


class WeakRobot(Simulator):
    """The defect acts in the physics. Besides, each step does nothing with the chance `mishaps`."""

    def __init__(self, defect: Defect | None, mishaps: float = 0.0, seed: int = 0) -> None:
        super().__init__()
        self._defect, self._mishaps, self._seed = defect, mishaps, seed

    def run(self, mission: Mission, *arguments: Any, **options: Any) -> RunLog:
        self._entities = mission.scene.entities
        self._random = Random(f"{self._seed} {mission.scene} {list(map(str, mission.steps))}")
        return super().run(mission, *arguments, **options)

    def skill_for(self, step: SkillCall) -> Skill:
        return partial(self._perform, super().skill_for(step))

    def _perform(self, skill: Skill, robot: Manipulator, step: SkillCall) -> None:
        is_struck = self._strikes(robot, step)
        if self._random.random() < self._mishaps or (
            is_struck and step.activity in ("push", "take")
        ):
            return
        if is_struck and step.activity == "idle-motion":
            robot.shift(np.array([0, 0.06, 0]))
        if is_struck and step.activity == "put":
            robot.move_to(robot.arm.aim.shifted(np.array([0, 0, 0.03])))
            robot.arm.slacken()
            robot.clock.wait(0.5)
        else:
            skill(robot, step)

    def _strikes(self, robot: Manipulator, step: SkillCall) -> bool:
        defect, entity = self._defect, self._entities[step.object]
        if defect is None or step.activity != defect.skill:
            return False
        if defect.kind == "tower":
            places, name, beneath = robot.sensors.places(), step.object, -1
            while name in places:
                name, beneath = places[name].support, beneath + 1
            return bool(beneath > defect.limit)
        if defect.kind == "wide":
            return bool(max((entity.size_m or _CUBE_M)[:2]) > defect.limit)
        return defect.limit in (None, entity.type)


def teach(defect: Defect, folder: Path) -> Project:
    """Two ways are shown, and the one that the robot is bad at is the cheaper."""
    hand = Demonstrator(Random(0))
    show: Callable[[Demonstrator], None] = _show_towers
    if defect.kind != "tower":
        types = _TYPES if defect.kind == "type" else (None,)
        show = partial(_show_mat, types=types, carries=1 if defect.skill == "push" else 2)
    show(hand)
    folder.mkdir(parents=True, exist_ok=True)
    project = Project(folder / "workspace")
    project.add(hand.write(folder / "shown.csv"))
    return project


def _show_mat(hand: Demonstrator, types: Sequence[str | None], carries: int) -> None:
    hand.add(Entity("mat", Kind.SURFACE, size_m=(1.2, 0.2, 0.002)), at=(0, 1.1))
    ways = [(word, is_pushed) for word in types for is_pushed in (True, *[False] * carries)]
    places_m = np.linspace(-0.45, 0.45, len(ways))
    for number, ((word, _), x_m) in enumerate(zip(ways, places_m, strict=True)):
        hand.add(Entity(f"{word or 'cube'}{number}", type=word, size_m=_CUBE_M), at=(x_m, 0.8))
    for name, (_, is_pushed), x_m in zip(list(hand.entities)[1:], ways, places_m, strict=True):
        if is_pushed:
            hand.push(name, (x_m, 1.1))
        else:
            hand.carry(name, Place("mat"), at=(x_m, 1.1))


def _show_towers(hand: Demonstrator) -> None:
    for name in "abcd":
        hand.add(Entity(name, size_m=_CUBE_M))
    for name, support in (("a", "b"), ("c", "a"), ("c", "d"), ("a", "table")):
        hand.carry(name, Place(support))


def new_task(defect: Defect, seed: int) -> RobotCase:
    """Its cheapest demonstrated plan meets the defect, and another plan does not."""
    random = Random(f"task {seed}")

    def block(name: str, widths_m: tuple[float, float], **more: str) -> dict[str, Any]:
        width_m = round(random.uniform(*widths_m), 3)
        return thing(name, width_m, width_m, round(random.uniform(0.035, 0.05), 3), **more)

    if defect.kind == "tower":
        names = [f"floor{number}" for number in range(defect.limit + random.randint(1, 2))]
        # The goal does not say where the top floor is to be, so it can be taken down first.
        tower = [
            block(n, (0.045, 0.055), on=on) for n, on in zip(names, ["table", *names], strict=False)
        ]
        return RobotCase([*tower, block("roof", (0.04, 0.05))], [("roof", "on", names[-1])])
    widths_m = (defect.limit + 0.002, 0.095) if defect.kind == "wide" else (0.04, 0.07)
    types = [defect.limit, random.choice(_TYPES)] if defect.kind == "type" else ["", ""]
    typed = [{"type": word} if word else {} for word in types]
    objects = [block("one", widths_m, **typed[0]), block("other", (0.035, 0.055), **typed[1])]
    wanted = [(item["name"], "on", "mat") for item in objects[: random.randint(1, 2)]]
    return RobotCase([thing("mat", 0.3, 0.25, 0.002, kind="surface"), *objects], list(wanted))
