"""Labels files: the segments of demonstrations, which a user edits to train their own tree."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from demo2plan.files import write_whole
from demo2plan.workspace.store import Workspace
from segmentation.segments import Segmenter, shipped_segmenter
from segmentation.training import LabelledFrames, labelled, recall, train
from world_model.demonstration import Demonstration, Segment
from world_model.errors import InputError, Remedy
from world_model.names import activity_name
from world_model.ontology import Activity
from world_model.tables import Row, read_table

_COLUMNS = ("demo", "hand", "activity", "start_s", "end_s")
_LEAST_RECALL = 0.6
MAX_ACTIVITIES = 30


def train_segmenter(workspace: Workspace, labels: Path) -> tuple[Segmenter, list[str]]:
    """Also returns what the user should be told of their labels."""
    by_demo: dict[str, list[Row]] = defaultdict(list)
    for row in read_table(labels, _COLUMNS):
        by_demo[row.text("demo").casefold()].append(row)
    examples = [example for rows in by_demo.values() for example in _examples(workspace, rows)]
    words = {word for e in examples for word in e.labels[e.is_usable].tolist()}
    if not 0 < len(words) <= MAX_ACTIVITIES:
        raise InputError(
            f"{labels} must label frames of 1 to {MAX_ACTIVITIES} activities, at times when the "
            f"hand is in sight, but it has {len(words)}.",
            Remedy.WRITE_LABELS,
            path=labels,
        )
    segmenter = train(examples, shipped_segmenter())
    notes = [
        f"The tree finds only {share:.0%} of the time that you labelled {word}. What it measures "
        "may not tell that from your other labels."
        for word, share in sorted(recall(segmenter, examples).items())
        if share < _LEAST_RECALL
    ]
    for word in sorted(words - {*Activity}):
        for meant in get_close_matches(word, {*Activity} - words, 1, 0.8):
            notes.append(f"{word} is taken for an activity of your own. Did you mean {meant}?")
    if len(words) == 1:
        notes.append(
            "With one activity, the tree has nowhere to cut, and little can be learned. Label "
            "whole demonstrations, or reset the tree."
        )
    return segmenter, notes


def _examples(workspace: Workspace, rows: Sequence[Row]) -> list[LabelledFrames]:
    try:
        demo = workspace.demo(workspace.find(rows[0].text("demo")))
    except InputError as error:
        raise rows[0].error(str(error).rstrip(".")) from error
    recording, segments = workspace.recording(demo), defaultdict(list)
    for row in rows:
        hand, start_s, end_s = row.text("hand").lower(), row.number("start_s"), row.number("end_s")
        if hand not in recording.hands:
            raise row.error(f"{demo.name} has no {hand} hand; it has {', '.join(recording.hands)}")
        if not start_s <= min(end_s, recording.times_s[-1] + 1):
            raise row.error(
                f"start_s must be before end_s and within {recording.times_s[-1]:.1f} s"
            )
        text = row.text("activity")
        try:
            segments[hand].append(Segment(hand, activity_name(text), start_s, end_s))
        except InputError as error:
            raise row.error(f"the activity {error}") from error
    return [labelled(recording, hand, own) for hand, own in segments.items()]


def write_labels(path: Path, demos: Iterable[Demonstration]) -> None:
    if path.exists():
        raise InputError(f"{path} exists, and may hold your labels. Give a new name.", path=path)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for shown in demos:
        writer.writerows(
            (shown.name, s.hand, s.activity, s.start_s, s.end_s) for s in shown.segments
        )
    write_whole(path, text.getvalue().encode())
