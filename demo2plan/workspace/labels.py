"""Fit an activity tree to the segments that a user has labelled in their own demonstrations."""

import csv
import io
from collections import defaultdict
from pathlib import Path

import numpy as np

from demo2plan.workspace.demos import corrected_tracks
from demo2plan.workspace.store import Workspace
from segmentation.segments import frame_features
from segmentation.tree import Tree, fit
from world_model.errors import InputError
from world_model.ontology import Activity
from world_model.tables import Row, read_table

_COLUMNS = ("demo", "hand", "activity", "start_s", "end_s")


def train_tree(workspace: Workspace, labels: Path) -> Tree:
    by_demo: dict[str, list[Row]] = defaultdict(list)
    for row in read_table(labels, _COLUMNS):
        by_demo[row.text("demo").casefold()].append(row)
    features, activities = [], []
    for rows in by_demo.values():
        try:
            demo = workspace.demo(workspace.find(rows[0].text("demo")))
        except InputError as error:
            raise rows[0].error(str(error).rstrip(".")) from error
        recording = corrected_tracks(workspace, demo)
        times_s = np.array(recording.times_s)
        hands = {hand: frame_features(recording, hand) for hand in recording.hands}
        for row in rows:
            hand = row.text("hand").lower()
            if hand not in hands:
                raise row.error(f"{demo.name} has no {hand} hand; it has {', '.join(hands)}")
            start_s, end_s = row.number("start_s"), row.number("end_s")
            if not start_s <= min(end_s, times_s[-1] + 1):
                raise row.error(f"start_s must be before end_s and within {times_s[-1]:.1f} s")
            frames = hands[hand][slice(*np.searchsorted(times_s, (start_s, end_s)))]
            features.append(frames[~np.isnan(frames[:, 0])])
            activities += [_activity(row)] * len(features[-1])
    if len(set(activities)) < 2:
        raise InputError(
            f"{labels} must label frames of at least two activities, at times when the hand is in "
            "sight. `demos NAME --labels FILE` writes a file to start from."
        )
    return fit(np.concatenate(features), activities)


def _activity(row: Row) -> Activity:
    word = "-".join(row.text("activity").lower().replace("_", " ").split())
    if word not in list(Activity):
        raise row.error(f"the activity {word[:30]!r} is not one of {', '.join(Activity)}")
    return Activity(word)


def labels_text(workspace: Workspace, names: list[str]) -> str:
    """The present segments, as a labels file."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for name in names:
        for segment in workspace.demo(name).demonstration.segments:
            writer.writerow((name, segment.hand, segment.activity, segment.start_s, segment.end_s))
    return text.getvalue()
