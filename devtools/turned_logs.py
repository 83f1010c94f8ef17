"""Generated logs as a tracker with another frame, unit and clock would have written them."""

import csv
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from demo_capture.track_log.options import LogOptions
from demo_capture.track_log.perceiver import TrackLogPerceiver
from devtools.performance import Performance
from devtools.scripts import random_script
from devtools.tasks.cases import TASKS
from devtools.tasks.trials import write_case
from devtools.track_recording import write_track_log
from segmentation.moves import read_moves
from segmentation.segments import shipped_segmenter
from world_model.motion import Floats

_SIDES = ("width", "depth", "height")


@dataclass(frozen=True)
class Frame:
    axes: Floats
    """The columns are the viewer's right, away and up."""
    units_per_m: float = 1.0
    origin_m: tuple[float, ...] = (0.0, 0.0, 0.0)
    ticks_per_s: float = 1.0
    start_s: float = 0.0


def random_frame(rng: random.Random) -> Frame:
    """Half are turned by right angles, as trackers' frames are. Some of each half are mirrored."""
    if rng.random() < 0.5:
        axes = Rotation.from_quat([rng.gauss(0, 1) for _ in range(4)]).as_matrix()
    else:
        axes = Rotation.create_group("O")[rng.randrange(24)].as_matrix().round()
    return Frame(
        axes * (rng.choice((1, 1, 1, -1)), 1, 1),
        rng.choice((1, 100, 1000)),
        tuple(rng.uniform(-3, 3) for _ in "xyz"),
        rng.choice((1, 1e3, 1e6, 1e9)),
        rng.choice((0, 1.7e9)),
    )


def write_clean_log(seed: int, folder: Path) -> Path:
    """Odd seeds show one of the tasks, with sizes. Even ones move cubes, with none."""
    if seed % 2:
        write_case([*TASKS.values()][seed // 2 % len(TASKS)], seed, folder)
    else:
        rate_hz = random.Random(seed).choice((15, 30, 60))
        write_track_log(Performance(random_script(seed)), folder / "shown.csv", rate_hz)
    return folder / "shown.csv"


def write_turned(clean: Path, frame: Frame, path: Path) -> Path:
    """The width stays the side that lies nearer to the log's x, or else to its y."""
    with clean.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    sideways = frame.axes[0 if abs(frame.axes[0, 2]) < 0.5**0.5 else 1]
    sides = _SIDES if abs(sideways[0]) >= abs(sideways[1]) else ("depth", "width", "height")
    for row in rows:
        point_m = frame.axes @ np.array([float(row[axis]) for axis in "xyz"]) + frame.origin_m
        row |= dict(zip("xyz", (point_m * frame.units_per_m).round(5), strict=True))
        row["time"] = f"{(float(row['time']) + frame.start_s) * frame.ticks_per_s:.3f}"
        if row.get("width"):
            sizes = [float(row[side]) * frame.units_per_m for side in sides]
            row |= dict(zip(_SIDES, sizes, strict=True))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def what_is_read(path: Path, options: LogOptions = LogOptions()) -> list[str]:
    """The start, the moves and the changes of state. Sides are left out, as they turn too."""
    read = read_moves(TrackLogPerceiver(options=options).perceive(path), shipped_segmenter())
    return [
        *(f"{item.name} {item.place}" for item in read.objects),
        *(f"{move.how} {move.block} {move.place}" for move in read.moves),
        *map(str, read.events),
    ]
