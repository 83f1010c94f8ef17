"""Seeded runs with faults, and questions about them whose answers the stored poses settle.

Of a run's record, only the times of its steps are used, to say which step a frame is in.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from demo2plan import Project
from demo2plan.results.runs import Run
from demo2plan.services.records import animation_path
from demo2plan.workspace.storage import load
from devtools.replay import Replay
from devtools.robot_trials import rearrangement
from devtools.tasks.robot_cases import CASES, case_of, random_fault
from world_model.animation import Animation
from world_model.ontology import Kind

CUBES = "cubes"
TASKS = (CUBES, *CASES)
_FALL_M, _MOVE_M, _TOUCH_M = (0.008, 0.02), (0.001, 0.02), (0.002, 0.015)
"""Between each pair, the poses settle nothing, and nothing is asked."""


@dataclass(frozen=True)
class Check:
    question: str
    did: bool
    says: str = ""
    """A pattern that the answer must have."""
    step: int | None = None

    def fault_in(self, project: Project) -> str | None:
        found = project.ask(self.question)
        sentences = found.text.removesuffix(".").split(". ")
        is_right = found.did == self.did and self.step in (None, found.step)
        if is_right and re.search(self.says, found.text) and len({*sentences}) == len(sentences):
            return None
        return f"{self}: did {found.did}, step {found.step}. {found.text}"


def generated_run(project: Project, task: str, seed: int, folder: Path) -> Run:
    rng = random.Random(f"run {task} {seed}")
    if task == CUBES:
        start, goal = rearrangement(seed)
        plan = project.plan(str(goal), str(start), buildable=True)
        moved = [move.block for move in plan.moves]
        kinds = ["slip:{}", "knock:{}", "undo:{}", "remove:{}", "offset:{}:{},{},0"]
        faults = [
            kind.format(rng.choice(moved), *(round(rng.uniform(-3, 3), 1) for _ in "xy"))
            for kind in rng.choices(kinds, [3, 3, 3, 1, 6], k=rng.randint(0, 2) * bool(moved))
        ]
    else:
        case = case_of(task, seed)
        plan = project.plan(case.goal, case.write(folder / "scene.json"), buildable=True)
        faults = [random_fault(case, plan.to_json()["moves"], seed).fault]  # type: ignore[arg-type]
    robot, recover = rng.choice(["tiago", "tiago", "panda"]), rng.random() < 0.6
    return project.run(plan, faults=faults, seed=seed, recover=recover, robot=robot)


def checks_of(run: Run, seed: int) -> Iterator[Check]:
    assert run.record
    scene, rng = run.plan.scene, random.Random(seed)
    replay = Replay(load(animation_path(run.record), Animation), scene.of_kind(Kind.CONTAINER))
    spans = {s.number: (replay.frame(s.start_s), replay.frame(s.end_s)) for s in run.steps}
    for name in sorted(scene.places):
        called = rng.choice([name, f"the {name}"])
        yield from _of_falls(replay, spans, name, called, rng)
        yield from _of_handling(replay, spans, name, called, rng)
        yield from _of_places(replay, spans, name, called, rng)
    moved = {n: int(c.argmax()) for n, c in replay.carried.items() if replay.carried_m(n) > 0.02}
    for name in moved:
        first = min(moved, key=moved.__getitem__)
        yield Check(f"Did you move {name} first?", name == first, rf"I \w+ {first} ")


def _settled(value: float, bounds: tuple[float, float]) -> list[bool]:
    return [] if bounds[0] < value < bounds[1] else [value >= bounds[1]]


def _of_falls(
    replay: Replay, spans: dict[int, tuple[int, int]], name: str, called: str, rng: random.Random
) -> Iterator[Check]:
    falls_m = {step: replay.fall_m(name, *span) for step, span in spans.items()}
    places = {step: [replay.place(name, frame) for frame in span] for step, span in spans.items()}
    # To be dropped within a container, where the gripper does not fit, is no fall.
    meant = [s for s, (a, b) in places.items() if a and a == b and a[0] == "in" and falls_m[s] > 0]
    falls_m |= dict.fromkeys(meant, 0.0)
    if any(not _settled(m, _FALL_M) for m in falls_m.values()):
        return
    steps = [step for step, m in falls_m.items() if m >= _FALL_M[1]]
    says, last = "", max(steps, default=None)
    if last and falls_m[last] < 0.5:
        cm = round(100 * falls_m[last])
        says = rf"step {last}, .*{name} [^.]*fell ({cm - 1}|{cm}|{cm + 1}) cm"
    for form in rng.sample(["Did {} fall?", "Why did {} fall?", "When did {} fall?"], 2):
        yield Check(form.format(called), bool(steps), says, last)
    for step in {*steps, *rng.sample(sorted(spans), min(len(spans), 1))}:
        yield Check(f"Did {called} fall in step {step}?", step in steps)
    if steps:
        count = {1: "Once", 2: "Twice"}.get(len(steps), f"{len(steps)} times")
        yield Check(f"How many times did {called} fall?", True, f"^{count}")
        yield Check("Which things fell?", True, rf"{name} [^.]*fell")


def _of_handling(
    replay: Replay, spans: dict[int, tuple[int, int]], name: str, called: str, rng: random.Random
) -> Iterator[Check]:
    for did in _settled(replay.carried_m(name), _MOVE_M):
        form = rng.choice(["Did you move {}?", "Why did you move {}?"])
        yield Check(form.format(called), did)
        for is_far in [False] if did else _settled(replay.gap_m(name), _TOUCH_M):
            yield Check(f"Did you touch {called}?", not is_far)
    for step in rng.sample(sorted(spans), min(len(spans), 3)):
        for did in _settled(replay.carried_m(name, *spans[step]), _MOVE_M):
            yield Check(f"Did you move {called} at step {step}?", did)


def _of_places(
    replay: Replay, spans: dict[int, tuple[int, int]], name: str, called: str, rng: random.Random
) -> Iterator[Check]:
    moments = {"at the start": 0, "at the end": -1}
    moments |= {f"after step {s}": spans[s][1] for s in rng.sample(sorted(spans), bool(spans))}
    for moment, frame in moments.items():
        if not (place := replay.place(name, frame)):
            continue
        relation, support = place
        spoken = "the table" if support == "table" else support
        says = rf"{name} was {relation} (\w+ and )?{spoken}\b"
        yield Check(f"Where was {called} {moment}?", True, says)
        yield Check(f"What was {relation} {spoken} {moment}?", True, says)
        other = rng.choice([spoken, *(n for n in replay.names if n != name)])
        yield Check(f"Was {called} {relation} {other} {moment}?", other == spoken, says)
        if frame == -1:
            yield Check(f"Why is {called} {relation} {spoken}?", True, says)
