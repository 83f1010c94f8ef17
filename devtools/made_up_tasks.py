"""Synthetic tasks with known causes, unlike the physics experiments, for judging the learner."""

import csv
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

Trial = dict[str, Any]

WRONG_LABELS = 0.01
_DECOYS = {"room_c": (15.0, 30.0), "shift": ("early", "late", "night"), "batch": range(1, 40)}


@dataclass(frozen=True)
class MadeUpTask:
    causes: Mapping[str, Any]
    """Each with a pair of floats to draw between, or a sequence to choose from."""
    rules: Mapping[str, Callable[[Trial], bool]]
    """The outcomes, in time order. Each needs those before it."""
    fixed: tuple[str, ...] = ()
    echoes: Mapping[str, Callable[[Trial, Random], float]] = field(default_factory=dict)
    """Decoys that go with a cause, as a gauge's reading does."""

    def draw(self, random: Random) -> Trial:
        trial = {name: _drawn(among, random) for name, among in {**self.causes, **_DECOYS}.items()}
        return trial | {name: round(echo(trial, random), 3) for name, echo in self.echoes.items()}

    def succeeds(self, trial: Trial) -> bool:
        return all(rule(trial) for rule in self.rules.values())

    def table(self, rows: int, seed: int, wrong_labels: float = WRONG_LABELS) -> list[Trial]:
        random, table = Random(seed), []
        for _ in range(rows):
            trial, so_far = self.draw(random), True
            for outcome, rule in self.rules.items():
                so_far = so_far and rule(trial)
                trial[outcome] = int(so_far != (random.random() < wrong_labels))
            table.append(trial)
        return table


def write_table(rows: Sequence[Mapping[str, object]], path: Path) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def _drawn(among: Any, random: Random) -> Any:
    is_range = isinstance(among, tuple) and isinstance(among[0], float)
    return round(random.uniform(*among), 3) if is_range else random.choice(among)


def _decades(first: int, last: int) -> list[float]:
    return [float(f"{10 ** (n / 200):.4g}") for n in range(200 * first, 200 * last)]


def _throw_m(t: Trial) -> float:
    return float(t["speed"] ** 2 * math.sin(math.radians(2 * t["angle"])) / 9.81)


_UNIT = (-1.0, 1.0)
_CLEARANCE = {"steel": 0.5, "brass": 0.7, "nylon": 0.9}
_BEST_HEAT = {"pla": 205, "petg": 235, "abs": 250, "tpu": 220}

TASKS = {
    "box": MadeUpTask(
        {"tilt": (0.0, 90.0), "height": (2.0, 30.0), "flow": (1.0, 10.0)},
        {"ok": lambda t: 30 < t["tilt"] < 70 and t["height"] < 20 and t["flow"] < 7.5},
    ),
    "disc by category": MadeUpTask(
        {"dx": _UNIT, "dy": _UNIT, "peg": tuple(_CLEARANCE)},
        {"ok": lambda t: math.hypot(t["dx"], t["dy"]) < _CLEARANCE[t["peg"]]},
        fixed=("peg",),
    ),
    "curved band": MadeUpTask(
        {"speed": (3.0, 9.0), "angle": (10.0, 80.0)}, {"ok": lambda t: 2.5 < _throw_m(t) < 3.8}
    ),
    "window by category": MadeUpTask(
        {"heat": (180.0, 270.0), "filament": tuple(_BEST_HEAT), "speed": range(20, 121)},
        {"ok": lambda t: abs(t["heat"] - _BEST_HEAT[t["filament"]]) < 15 and t["speed"] < 95},
        fixed=("filament",),
    ),
    "wedge with an echo": MadeUpTask(
        {"grip": (1.0, 30.0), "mass": (0.1, 1.0)},
        {"ok": lambda t: 15 * t["mass"] < t["grip"] < 22},
        fixed=("mass",),
        echoes={"current": lambda t, random: t["grip"] / 10 + random.gauss(0, 0.25)},
    ),
    "exclusive or": MadeUpTask(
        {"a": _UNIT, "b": _UNIT}, {"ok": lambda t: (t["a"] > 0) != (t["b"] > 0)}
    ),
    "ring": MadeUpTask(
        {"x": _UNIT, "y": _UNIT, "z": _UNIT},
        {"ok": lambda t: 0.45 < math.hypot(t["x"], t["y"]) < 0.9 and t["z"] > -0.6},
    ),
    "categories": MadeUpTask(
        {"tool": tuple("abcd"), "screw": tuple("abcd"), "lit": ("yes", "no")},
        {"ok": lambda t: t["tool"] == t["screw"] or (t["tool"] == "a" and t["lit"] == "yes")},
        fixed=("screw",),
    ),
    "two stages": MadeUpTask(
        {"first": _UNIT, "second": _UNIT, "force": (0.0, 10.0)},
        {
            "seated": lambda t: abs(t["first"]) < 0.7,
            "locked": lambda t: abs(t["first"] + t["second"]) < 0.5 and t["force"] > 3,
        },
    ),
    "magnitudes": MadeUpTask(
        {"gain": _decades(-4, 2), "stiffness": _decades(5, 10), "lag": (0.0, 5.0)},
        {"ok": lambda t: 0.01 < t["gain"] < 1 and t["stiffness"] > 1e7 and t["lag"] < 3},
    ),
    "stray values": MadeUpTask(
        {"force": [*(n / 50 for n in range(500)), 999, -9999]}, {"ok": lambda t: 4 < t["force"] < 6}
    ),
    "ball of five": MadeUpTask(
        dict.fromkeys("vwxyz", _UNIT), {"ok": lambda t: sum(t[c] ** 2 for c in "vwxyz") < 1.2}
    ),
}
