"""The `causal` commands, as the benchmarks call them."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.measuring import demo2plan

Json = dict[str, Any]


def causal(*arguments: object) -> Json:
    return json.loads(demo2plan("causal", *arguments, "--json").output)


def simulated(folder: Path, experiment: str, trials: int, seed: int) -> Path:
    path = folder / f"{experiment}-{trials}-{seed}.csv"
    if not path.exists():
        causal("simulate", experiment, "--trials", trials, "--seed", seed, "--jobs", 1, "-o", path)
    return path


def learned(table: Path, outcomes: Sequence[str], *options: object) -> Json:
    """The model is named after its table, in a workspace beside it."""
    name = ("--name", table.stem, "-w", table.parent)
    return causal("learn", table, "--outcome", *outcomes, *name, *options)


def explained(trained_on: Path, cases: Path, *options: object) -> list[Json]:
    return causal("explain", trained_on.stem, cases, "-w", trained_on.parent, *options)["cases"]


def rows_of(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
