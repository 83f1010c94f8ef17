"""Are the moves of real motion capture read? Name a clone of the data's repository.

In each take, one hand stirs with a whisk while the other pours from a bottle.
"""

import csv
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from demo2plan import Project

_FRAMES_PER_S, _TOLERANCE_S = 60, 1.5
_LIFT, _PLACE = 3, 4


def write_log(frames: Path, path: Path) -> None:
    """Each object's position is the middle of its box, in metres."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["time", "name", "kind", "x", "y", "z"])
        for frame in frames.glob("frame_*.json"):
            time_s = int(frame.stem.removeprefix("frame_")) / _FRAMES_PER_S
            for item in json.loads(frame.read_bytes()):
                name, box = item["class_name"].lower(), item["bounding_box"]
                centre = [(box[f"{axis}0"] + box[f"{axis}1"]) / 2000 for axis in "xyz"]
                writer.writerow(
                    [
                        time_s,
                        name.removesuffix("hand"),
                        "hand" if "hand" in name else "block",
                        *centre,
                    ]
                )


def true_moves(labels: Path) -> dict[str, tuple[str, float, float]]:
    """Each object's hand, and when it is lifted and placed. Frames and actions alternate."""
    moves = {}
    for hand, items in json.loads(labels.read_bytes()).items():
        actions = {items[n][0]: n for n in range(1, len(items), 2)}
        lift, place = actions[_LIFT], actions[_PLACE]
        moments_s = items[lift - 1] / _FRAMES_PER_S, items[place + 1] / _FRAMES_PER_S
        moves[items[lift][2].rpartition("_")[0]] = (hand.removesuffix("_hand"), *moments_s)
    return moves


def is_exact(demo: dict[str, Any], truth: dict[str, tuple[str, float, float]]) -> bool:
    return sorted(move["object"] for move in demo["moves"]) == sorted(truth) and all(
        (move["hand"], move["onto"]) == (hand, "table")
        and abs(move["pick_s"] - lift_s) < _TOLERANCE_S
        and abs(move["release_s"] - place_s) < _TOLERANCE_S
        for move in demo["moves"]
        for hand, lift_s, place_s in [truth[move["object"]]]
    )


def main() -> None:
    root, exact, silent = Path(sys.argv[1]), 0, 0
    takes = sorted(root.glob("optitrack_data_ground_truth/*/*/take_*.json"))
    for labels in takes:
        subject, task = labels.parts[-3].replace("_", ""), labels.parent.name
        with tempfile.TemporaryDirectory() as scratch:
            log = Path(scratch, "take.csv")
            write_log(
                root / "optitrack_derived_data" / subject / task / labels.stem / "3d_objects", log
            )
            demo: dict[str, Any] = Project(Path(scratch, "workspace")).add(log, keep=True).to_json()
        if is_exact(demo, true_moves(labels)):
            exact += 1
        else:
            silent += not any("no move" in warning for warning in demo["warnings"])
            print(f"{subject} {labels.stem}: {demo['moves']} {demo['warnings']}")
    print(f"Exact: {exact} of {len(takes)}; wrong with no warning of a lost move: {silent}")


if __name__ == "__main__":
    main()
