"""How the files of workspace format 1 differ from those of format 2. Each is upgraded by itself."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from segmentation.features import Feature
from world_model.abilities import moving
from world_model.english import listed
from world_model.ontology import Activity, Kind
from world_model.scene import Relation, Scene

Json = dict[str, Any]


def upgraded(path: Path, content: Json) -> Json:
    """What format 2 added to the other files has defaults."""
    upgrade = {
        "demo.json": _demo,
        "tree.json": _tree,
        "last.json": _plan,
        "last-change.json": _change,
    }
    return upgrade[path.name](content) if path.name in upgrade else content


def _demo(content: Json) -> Json:
    """The moment of a pass between hands was kept only as the start of a segment."""
    shown = content["demonstration"]
    for part in shown["segments"]:
        number = part.pop("move", None)
        if (
            number is not None
            and part["activity"] == Activity.STACK
            and shown["moves"][number]["passed_from"]
        ):
            shown["moves"][number]["passed_s"] = part["start_s"]
    return content


def _tree(content: Json) -> Json:
    """That tree told idle from reach and put from stack, and code did the rest. Now splits do."""
    from segmentation.segments import shipped_segmenter  # It needs NumPy, and few have a tree.

    def choosing(node: Json, activities: tuple[str, str], holding: int) -> Json:
        if "frames" in node:
            frames = {a: node["frames"][a] for a in activities if node["frames"].get(a)}
            return {"frames": frames or dict.fromkeys(activities, 1)}
        below, above = (choosing(node[side], activities, holding) for side in ("at_most", "above"))
        if node["feature"] == Feature.HOLDING:
            return above if holding > node["threshold"] else below
        return {**node, "at_most": below, "above": above}

    def either(feature: Feature, no: Json | str, yes: Json | str) -> Json:
        no, yes = ({"frames": {side: 1}} if isinstance(side, str) else side for side in (no, yes))
        return {"feature": feature, "threshold": 0.5, "at_most": no, "above": yes}

    free = choosing(content["tree"], (Activity.IDLE_MOTION, Activity.REACH), holding=0)
    carrying = choosing(content["tree"], (Activity.PUT, Activity.STACK), holding=1)
    # Every carry began with a put, however brief.
    put = {"frames": {Activity.PUT: 1}}
    carrying = {"feature": Feature.PROGRESS, "threshold": 0.15, "at_most": put, "above": carrying}
    resting = either(Feature.LANDED, Activity.TAKE, Activity.STACK)
    pressing = either(Feature.SLIDING, Activity.TOUCH, Activity.PUSH)
    tree = either(
        Feature.HOLDING,
        either(Feature.PRESSING, either(Feature.ARRIVED, free, Activity.REACH), pressing),
        either(Feature.AIRBORNE, resting, either(Feature.RECEIVED, carrying, Activity.STACK)),
    )
    return {**content, "tree": tree, "decoder": asdict(shipped_segmenter().decoder)}


def _plan(content: Json) -> Json:
    scene = Scene.of_blocks(content["scene"]["on"], content["scene"]["surfaces"])
    return {**content, "scene": asdict(scene)}


def _change(content: Json) -> Json:
    """Abilities are now kept as English."""

    def in_words(old: Json) -> str:
        ability = moving(Kind.BLOCK, [old["support"]], Relation.ON, places=old["places"])
        facts = listed([f'"{fact["predicate"]}"' for fact in old["facts"]])
        return ability.in_english() + (facts and f" if {facts} holds")

    changes = content["changes"]
    for key in ("gained", "lost", "narrowed"):
        changes[key] = list(map(in_words, changes.get(key, ())))
    return content
