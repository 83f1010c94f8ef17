"""Random tasks with sizes, planned by the product and checked by the judge."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from demo2plan import Plan, Project
from demo2plan.workspace.mends.history import Perception, Reading, StoredDemo
from demo2plan.workspace.store import Workspace
from devtools.tasks.judge import ON_THE_TABLE, Action, Box, Judge, Skill, Spot, State, meets
from segmentation.scripted_hand import scripted
from segmentation.segments import segment, shipped_segmenter
from world_model.ontology import Entity, Kind
from world_model.scene import Move, Place, Relation, Scene, move_to
from world_model.tracks import StateChange

_NAMES = {"block": "abcde", "container": ("tub", "vat", "chest"), "surface": ("tray",)}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names}
_CAN_SHUT = ("chest",)
_SPOTS = [("on", "table"), ("on", "block"), ("in", "container"), ("on", "container")]
_ALL: list[Skill] = [
    *((verb, "block", *s) for verb in ("lift", "set") for s in (*_SPOTS, ("on", "surface"))),
    *((verb, "block", "on", "block", "block") for verb in ("lift", "set")),
    *((verb, "container", *s) for verb in ("lift", "set") for s in (_SPOTS[0], _SPOTS[2])),
    ("open",),
    ("shut",),
]
REPERTOIRES: dict[str, list[Skill]] = {
    "everything": _ALL,
    "nothing is taken out": [s for s in _ALL if s[:1] + s[2:3] != ("lift", "in")],
    "nothing goes to the table": [s for s in _ALL if s[:1] + s[3:] != ("set", "table")],
    "nothing is opened or uncovered": [
        s for s in _ALL if s not in (("open",), ("lift", "block", "on", "container"))
    ],
}


@dataclass(frozen=True)
class SizedTask:
    judge: Judge
    start: State
    goal: tuple[Action, ...]

    @property
    def goal_text(self) -> str:
        return ", ".join(
            f"{name} is {'' if wanted else 'not '}open"
            if isinstance(wanted, bool)
            else f"{name} {wanted[0]} {' and '.join(wanted[1:])}"
            for name, wanted in self.goal
        )

    def write(self, path: Path) -> Path:
        objects = []
        for name, kind in self.judge.kinds.items():
            how, *supports = self.start.where(name)
            is_open = name in _CAN_SHUT and name not in self.start.shut
            objects.append(
                {
                    "name": name,
                    "kind": kind,
                    "size": [side_cm / 100 for side_cm in self.judge.sizes_cm[name]],
                    how: supports if supports[1:] else supports[0],
                    "state": ["open"] * is_open,
                }
            )
        path.write_text(json.dumps({"objects": objects}), encoding="utf-8")
        return path


@dataclass(frozen=True)
class Verdict:
    status: str
    fault: str | None
    is_physical: bool
    """Whether there is no plan, and the explanation gives sizes."""


def teach(
    project: Project,
    name: str,
    scene: Scene,
    actions: Sequence[Move | StateChange],
    unaided: Sequence[StateChange] = (),
) -> None:
    """Store a demonstration by a scripted hand, which passes through all but perception."""
    workspace, recording = Workspace(project.workspace), scripted(scene, actions, unaided)
    shown = StoredDemo(
        "source",
        Perception(Reading(name), "tracks.json"),
        segment(name, recording, shipped_segmenter()),
    )
    with workspace.locked():
        workspace.create(shown, recording, Path(__file__))


def taught(folder: Path, repertoire: str) -> Project:
    project = Project(folder / repertoire.replace(" ", "-"))
    for number, (scene, action) in enumerate(_examples(REPERTOIRES[repertoire])):
        # A chest that stays shut is known to be one only if it is seen to open some time.
        opening = [StateChange("chest", "open", True, 0)] * isinstance(action, Move)
        teach(project, f"shown-{number}", scene, [action, *opening], opening)
    project.domain()
    return project


def _examples(skills: Sequence[Skill]) -> Iterator[tuple[Scene, Move | StateChange]]:
    """Each skill, both in the open and in a container. No object has a size."""
    entities = {name: Entity(name, Kind(kind)) for name, kind in _KINDS.items()}
    plain = Scene.of(entities, {name: Place() for name in entities if name != "tray"})
    things = {"block": "a", "container": "chest"}
    supports = {"table": "table", "block": "b", "container": "tub", "surface": "tray"}
    for (verb, *rest), is_nested in product(skills, (False, True)):
        scene = plain.with_word("chest", "open", verb != "open")
        if not rest:
            scene = scene.with_place("chest", Place("vat", Relation.IN) if is_nested else Place())
            yield scene, StateChange("chest", "open", verb == "open", 0)
            continue
        thing, place = things[rest[0]], Place(supports[rest[2]], Relation(rest[1]))
        if rest[3:]:
            place = Place("b", Relation.ON, "c")
        elif is_nested and place.support in scene.places:
            scene = scene.with_place(place.support, Place("vat", Relation.IN))
        # The move's other half is one that every repertoire has.
        other = Place() if verb == "set" else Place("vat", Relation.IN)
        source, target = (other, place) if verb == "set" else (place, other)
        scene = scene.with_word("chest", "open", not is_nested)
        yield scene.with_place(thing, source), move_to(thing, source.support, target)


def random_task(seed: int) -> SizedTask:
    rng = random.Random(seed)
    is_bridging = rng.random() < 0.3
    names = [*_NAMES["block"][: rng.randint(3, 4) if is_bridging else rng.randint(2, 3)]]
    names += rng.sample(
        _NAMES["container"], rng.randint(0, 1) if is_bridging else rng.randint(1, 2)
    )
    names += ["tray"] * (rng.random() < 0.2)
    kinds = {name: _KINDS[name] for name in names}
    judge = Judge(kinds, {name: _random_size_cm(rng, kinds[name]) for name in names}, _CAN_SHUT)
    movable = [name for name in names if kinds[name] != "surface"]
    start = State(tuple((name, ON_THE_TABLE) for name in movable), frozenset(_CAN_SHUT) & {*names})
    start = _wandered(rng, judge, start, rng.randint(0, 6))
    # Half of the goals can be, and the rest are possible only for things of other sizes.
    other = Judge(kinds, {name: _random_size_cm(rng, kinds[name]) for name in names}, _CAN_SHUT)
    flat = State(tuple((name, ON_THE_TABLE) for name in movable), frozenset())
    end = _wandered(rng, rng.choice([judge, other]), flat, 8)
    goal: list[Action] = [(n, s) for n, s in end.spots if s != ON_THE_TABLE or rng.random() < 0.3]
    goal += [(n, n not in end.shut) for n in _CAN_SHUT if n in names and rng.random() < 0.5]
    if is_bridging and rng.random() < 0.6:
        goal = [("a", ("on", "b", "c"))]
    return SizedTask(judge, start, tuple(goal or end.spots[:1]))


def _random_size_cm(rng: random.Random, kind: str) -> Box:
    if kind == "container":
        side_cm = rng.choice((4, 5, 6, 8, 9))
        return side_cm, side_cm + rng.choice((0, 0, 2)), rng.choice((3, 4, 6, 8))
    if kind == "surface":
        return rng.randint(2, 6), rng.randint(2, 6), 1
    if rng.random() < 0.3:
        return rng.choice((6, 9, 10)), rng.choice((2, 6, 9)), rng.choice((1, 2))
    return rng.randint(2, 4), rng.randint(2, 4), rng.choice((2, 2, 4, 4, 6))


def _wandered(rng: random.Random, judge: Judge, state: State, count: int) -> State:
    for _ in range(count):
        if actions := [
            action for action in judge.actions(state, _ALL) if action[1] != ON_THE_TABLE
        ]:
            state = state.after(rng.choice(actions))
    return state


def verdict_on(project: Project, repertoire: str, seed: int, folder: Path) -> Verdict:
    task, skills = random_task(seed), REPERTOIRES[repertoire]
    plan = project.plan(task.goal_text, task.write(folder / f"scene-{seed}.json"))
    if plan.status == "solved":
        return Verdict(plan.status, _fault_of(plan, task), False)
    is_solvable = task.judge.can_reach(task.start, task.goal, skills)
    fault = f"a false {plan.status}: {plan.explanation}" if is_solvable else None
    return Verdict(plan.status, fault, " cm" in str(plan.explanation))


def _fault_of(plan: Plan, task: SizedTask) -> str | None:
    state = task.start
    for made in plan.transitions:
        if isinstance(made, StateChange):
            action: Action = made.block, made.value
        else:
            spot: Spot = (made.relation, *sorted(made.place.supports))
            action = made.block, spot
        if not task.judge.allows(state, action):
            return f"an impossible plan, at {action}:\n{plan}"
        state = state.after(action)
    return None if meets(state, task.goal) else f"a plan that misses its goal:\n{plan}"
