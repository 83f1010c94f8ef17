"""How the files of workspace format 1 differ from those of format 2. Each is upgraded by itself."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from world_model.abilities import moving
from world_model.english import listed
from world_model.ontology import Activity, Kind
from world_model.scene import Relation, Scene

Json = dict[str, Any]


def upgraded(path: Path, content: Json) -> Json:
    """What format 2 added to the other files has defaults."""
    upgrade = {
        "demo.json": _demo,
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


def _plan(content: Json) -> Json:
    scene = Scene.of_blocks(content["scene"]["on"], content["scene"]["surfaces"])
    return {
        **content,
        "scene": {
            "entities": asdict(scene)["entities"],
            "places": {n: asdict(p) for n, p in scene.places.items()},
        },
    }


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
