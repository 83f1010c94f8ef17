"""How the files of workspace format 2 differ from today's."""

import re
import warnings
from collections.abc import Collection
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from demo2plan.files import write_whole
from demo2plan.workspace.interpretation import with_doubts
from demo2plan.workspace.mends.history import StoredDemo, corrected
from demo2plan.workspace.migration.old_results import plan_from, run_from
from demo2plan.workspace.storage import dumped, load, parsed
from demo2plan.workspace.store import Workspace
from segmentation.segments import Segmenter, shipped_segmenter
from segmentation.training import labelled, train
from world_model.doubts import Concern, Doubt
from world_model.errors import Demo2PlanWarning, InputError
from world_model.facts import fact_word
from world_model.recording import Recording, rests_of
from world_model.scene import Place, Relation

Json = dict[str, Any]
_CLOSE_CALL = re.compile(r"is taken to be (on|in) (?:the )?([\w-]+), but it may be (.+)\.$")


def upgraded(path: Path, content: Json) -> Json:
    """A demonstration's tracks must be upgraded before it is."""
    if path.name == "demo.json":
        return _demo(path.parent, content)
    if path.name.startswith("tracks"):
        names = [item["name"] for item in content["objects"]]
        doubts = [asdict(_doubt(doubt, names)) for doubt in content.get("doubts", ())]
        old = parsed(content | {"doubts": doubts}, Recording)
        rests = rests_of(old.objects, old.moves, old.times_s[-1])
        return dumped(replace(old, rests=rests), Recording)
    if path.name == "tree.json":
        return _tree(path)
    if path.name == "last.json":
        return plan_from(content)
    return run_from(content, _animation(path)) if path.parent.name == "runs" else content


def _animation(run_path: Path) -> Json | None:
    try:
        return load(run_path.parent / "animations" / run_path.name, dict)
    except InputError:
        return None


def _tree(path: Path) -> Json:
    """It asked what the moves were, which a tree must now find. So one is fitted to the segments
    that it cut, and it is kept beside that."""
    workspace = Workspace(path.parent)
    examples = [
        labelled(recording, hand, (s for s in demo.demonstration.segments if s.hand == hand))
        for demo in workspace.demos()
        for recording in [workspace.recording(demo)]
        for hand in recording.hands
    ]
    write_whole(kept := path.with_name("tree-of-an-earlier-release.json"), path.read_bytes())
    told = f"Your activity tree was fitted anew to its segments. The old one is in {kept}."
    warnings.warn(told, Demo2PlanWarning, stacklevel=1)
    return dumped(
        train(examples, shipped_segmenter()) if examples else shipped_segmenter(), Segmenter
    )


def _doubt(old: Json, names: Collection[str]) -> Doubt:
    """Doubts were English. Only a close call is worth reading back, as a mend may settle it."""
    block, time_s = old.get("block"), old.get("time_s", 0.0)
    if found := _CLOSE_CALL.search(old["text"]):
        rivals = re.findall(r"(on|in|behind) ([\w-]+)", found[3])
        own = tuple((where, None if name == "it" else name) for where, name in rivals)
        place = Place(found[2], Relation(found[1]))
        return Doubt(Concern.CLOSE_CALL, block, time_s, place, rivals=own)
    either = "|".join(map(re.escape, names)) or "(?!)"
    parts = re.split(rf"(?<![\w-])({either})(?![\w-])", old["text"])
    return Doubt(Concern.NOTE, block, time_s, others=tuple(parts[1::2]), details=tuple(parts[::2]))


def _demo(folder: Path, old: Json) -> Json:
    """Each correction was undone by itself, and facts were kept in the objects' latest names."""
    shown, reading = old["demonstration"], old["reading"]
    shown["facts"] = facts = [
        fact | {"predicate": fact_word(fact["predicate"])} for fact in shown.get("facts", ())
    ]
    for rename in (c for c in reversed(old["corrections"]) if c["kind"] == "rename"):
        rename["names"] = {rename["old"]: rename["new"]}
        back = {rename["new"]: rename["old"]}
        facts = [f | {"arguments": [back.get(n, n) for n in f["arguments"]]} for f in facts]
    is_filmed = reading.get("block_size_m") is None
    first = {
        "reading": reading
        | {"perceiver": reading.get("perceiver", "colour") if is_filmed else None},
        "tracks": old.get("tracks", "tracks.json"),
        "carried": [{"kind": "facts", "facts": facts}],
    }
    mends = [{"corrections": [correction]} for correction in old["corrections"]]
    demo = parsed(old | {"first": first, "mends": mends}, StoredDemo)
    try:
        recording = corrected(load(folder / demo.first.tracks, Recording), demo.corrections)
        read = replace(demo.demonstration, doubts=recording.doubts)
        doubts = with_doubts(read)[0].doubts
    except InputError:  # It can still teach, though it can no longer be mended.
        doubts = tuple(_doubt({"text": text}, ()) for text in shown.get("warnings", ()))
    return dumped(
        replace(demo, demonstration=replace(demo.demonstration, doubts=doubts)), StoredDemo
    )
