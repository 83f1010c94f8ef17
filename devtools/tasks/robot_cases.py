"""Seeded scenes of five tasks for the robot, faults in them, and judges that read poses alone."""

import json
import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from demo2plan import Project
from devtools.robot_trials import Poses
from devtools.tasks import cases
from devtools.tasks.trials import write_case

Json = dict[str, Any]
_TOLERANCE_M = 0.004
_WALL_M = 0.005


@dataclass(frozen=True)
class RobotCase:
    objects: list[Json]
    """Of a scene file. Each has a size."""
    wanted: list[tuple[str, ...]]
    """Each an object, `on` or `in`, and its supports."""

    @property
    def goal(self) -> str:
        return ", ".join(f"{n} {how} {' and '.join(below)}" for n, how, *below in self.wanted)

    @property
    def sizes_m(self) -> dict[str, Sequence[float]]:
        return {item["name"]: item["size"] for item in self.objects}

    def write(self, path: Path) -> Path:
        path.write_text(json.dumps({"objects": self.objects}), encoding="utf-8")
        return path

    def is_done(self, poses_m: Poses) -> bool:
        return all(lies(poses_m, self.sizes_m, *place) for place in self.wanted)


def lies(
    poses_m: Poses, sizes_m: Mapping[str, Sequence[float]], name: str, how: str, *below: str
) -> bool:
    """For things that are square with the table. A size has its width along y."""
    (x, y, z), (width_m, _, height_m) = poses_m[name], sizes_m[name]
    for support in below:
        (sx, sy, sz), (wide_m, deep_m, tall_m) = poses_m[support], sizes_m[support]
        floor_m = sz - tall_m / 2 + _WALL_M if how == "in" else sz + tall_m / 2
        reach_m = (wide_m + (width_m if len(below) > 1 else 0)) / 2
        is_over = abs(x - sx) < deep_m / 2 and abs(y - sy) < reach_m
        # An egg that is dropped into a container may come to lie on its side.
        heights_m = sizes_m[name] if how == "in" else [height_m]
        if not is_over or min(abs(z - m / 2 - floor_m) for m in heights_m) > _TOLERANCE_M:
            return False
    return True


def thing(name: str, width_m: float, depth_m: float, height_m: float, **more: str) -> Json:
    return {"name": name, "size": [round(m, 3) for m in (width_m, depth_m, height_m)], **more}


def _small(rng: random.Random, name: str, **more: str) -> Json:
    depth_m = rng.uniform(0.03, 0.048)
    return thing(name, depth_m + rng.uniform(0, 0.01), depth_m, rng.uniform(0.02, 0.05), **more)


def hanoi(rng: random.Random) -> RobotCase:
    """In about half, the largest disc is wider than the gripper."""
    widths_m = [rng.uniform(0.035, 0.06)]
    for _ in range(3):
        widths_m.append(widths_m[-1] * rng.uniform(1.2, 1.4))
    pegs, height_m = ["left", "middle", "right"], rng.uniform(0.015, 0.035)
    start, end = rng.sample(pegs, 2)
    objects = [thing(peg, widths_m[3], widths_m[3], 0.02, type="peg") for peg in pegs]
    for (name, below), m in zip(pairwise(["d1", "d2", "d3", start]), widths_m, strict=False):
        objects.append(thing(name, m, m, height_m, type="disc", on=below))
    return RobotCase(objects, [(a, "on", b) for a, b in pairwise(["d1", "d2", "d3", end])])


def sorting(rng: random.Random) -> RobotCase:
    objects, wanted = [], []
    for box, own, content in (("basin", "dish", "fruit"), ("chest", "bin", "toy")):
        sides_m = rng.uniform(0.18, 0.2), rng.uniform(0.16, 0.18), rng.uniform(0.04, 0.09)
        objects.append(thing(box, *sides_m, kind="container", type=own))
        for number in range(rng.randint(1, 3)):
            objects.append(_small(rng, f"{content}{number + 1}", type=content))
            wanted.append((f"{content}{number + 1}", "in", box))
    return RobotCase(objects, list(wanted))


def lid(rng: random.Random) -> RobotCase:
    objects, wanted = [], []
    for number in range(1, rng.randint(1, 2) + 1):
        box, side_m = f"box{number}", rng.uniform(0.1, 0.14)
        objects += [
            thing(box, side_m, side_m, rng.uniform(0.06, 0.09), kind="container"),
            thing(f"lid{number}", side_m + 0.01, side_m + 0.01, 0.012, type="lid", on=box),
            _small(rng, f"piece{number}", type="piece"),
        ]
        wanted += [(f"piece{number}", "in", box), (f"lid{number}", "on", box)]
    return RobotCase(objects, list(wanted))


def bridge(rng: random.Random) -> RobotCase:
    side_m, height_m = rng.uniform(0.04, 0.06), rng.uniform(0.04, 0.08)
    span_m = rng.uniform(0.14, 0.22), rng.uniform(0.04, 0.06), rng.uniform(0.012, 0.03)
    objects = [thing(pier, side_m, side_m, height_m) for pier in ("east", "west")]
    objects += [thing("deck", *span_m), _small(rng, "car")]
    return RobotCase(objects, [("deck", "on", "east", "west"), ("car", "on", "deck")])


def push(rng: random.Random) -> RobotCase:
    depth_m, mat_m = rng.uniform(0.04, 0.09), rng.uniform(0.12, 0.2)
    objects = [
        thing("mat", mat_m, mat_m, 0.002, kind="surface"),
        thing("crate", depth_m + rng.uniform(0, 0.02), depth_m, rng.uniform(0.03, 0.07)),
        *(_small(rng, f"other{number}") for number in range(rng.randint(0, 3))),
    ]
    return RobotCase(objects, [("crate", "on", "mat")])


CASES: dict[str, Callable[[random.Random], RobotCase]] = {
    case.__name__: case for case in (hanoi, sorting, lid, bridge, push)
}


def case_of(task: str, seed: int) -> RobotCase:
    return CASES[task](random.Random(f"{task} {seed}"))


def taught(task: str, folder: Path) -> Path:
    """A workspace that has been shown the task once, with other objects."""
    folder.mkdir(parents=True, exist_ok=True)
    write_case(cases.TASKS[task], 0, folder)
    Project(folder / "workspace").add(folder / "shown.csv")
    return folder / "workspace"


@dataclass(frozen=True)
class ExpectedFailure:
    fault: str
    conditions: tuple[str, ...]
    """Any one will do. A bridge has two."""
    step: int
    offset_cm: tuple[float, float] | None = None

    def is_told_by(self, failure: Json) -> bool:
        return failure["condition"] in self.conditions and failure["step"] == self.step

    def has_causes(self, failure: Json) -> bool:
        """The larger offset must be blamed, and nothing that was not injected."""
        right_cm, away_cm = self.offset_cm or (0, 0)
        true = {
            "too far right" if right_cm > 0 else "too far left": abs(right_cm),
            "too far away" if away_cm > 0 else "too near": abs(away_cm),
        }
        told = {(c["object"], c["direction"]): c["error_cm"] for c in failure["causes"]}
        name = self.fault.split(":")[1]
        if self.offset_cm is None:
            return not told
        return (name, max(true, key=true.__getitem__)) in told and all(
            who == name and abs(true.get(way, math.inf) - cm) < 0.5
            for (who, way), cm in told.items()
        )


def random_fault(case: RobotCase, moves: Sequence[Json], seed: int) -> ExpectedFailure:
    """What must be reported follows from the moves alone: a carry has five steps, a push three."""
    rng, is_push = random.Random(f"fault {seed}"), moves[0]["how"] == "push"
    length, leaves, lands = (3, 2, 2) if is_push else (5, 3, 4)
    kind = rng.choice(["remove", "knock", "undo", *([] if is_push else ["slip", "offset"])])
    name = rng.choice(moves)["object"]
    own = [number for number, move in enumerate(moves) if move["object"] == name]
    fault = f"{kind}:{name}"
    if kind == "slip":
        return ExpectedFailure(fault, (f"(in-hand gripper {name})",), length * own[0] + lands)
    if kind == "remove":
        condition = f"(on-top {name} {moves[own[0]]['from']})"
        return ExpectedFailure(fault, (condition,), length * own[0] + leaves)
    struck = next(n for n in own if kind == "undo" or moves[n]["onto"] != "table")
    move, later = moves[struck], [n for n in own if n > struck]
    word = "inside" if move["relation"] == "in" else "on-top"
    conditions = tuple(f"({word} {name} {s})" for s in (move["onto"], move["also_onto"]) if s)
    step = length * later[0] + leaves if later else length * (struck + 1)
    if kind != "offset":
        return ExpectedFailure(fault, conditions, step)
    # Far enough that it cannot stay: across a bridge, and from anywhere in a container.
    axis = 1 if move["also_onto"] or word == "inside" else rng.randrange(2)
    far_cm = (
        14.5 if word == "inside" else 50 * case.sizes_m[move["onto"]][axis] + rng.uniform(0.6, 2)
    )
    offset_cm = [round(rng.uniform(-0.8, 0.8), 1)] * 2
    offset_cm[axis] = round(rng.choice((-1, 1)) * far_cm, 1)
    right_cm, away_cm = offset_cm
    return ExpectedFailure(f"{fault}:{right_cm},{away_cm},0", conditions, step, (right_cm, away_cm))
