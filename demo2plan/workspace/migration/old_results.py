"""The plans and runs of formats 1 and 2, in the shape of `Plan` and `Run`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from demo2plan.workspace.storage import dumped
from demo2plan.workspace.storage import parsed as parsed_as
from explainer.policy.robot.deeds import Deed, Fate
from planner.goals.reading import describe
from planner.problem import goal_of
from world_model.facts import fact_word
from world_model.logic import Atom, Literal
from world_model.ontology import GRIPPER, TABLE, Activity, Entity, Kind
from world_model.run_log import Loss
from world_model.scene import Place, Relation, Scene, place_atoms
from world_model.skill_call import activity_named_by

Json = dict[str, Any]


def plan_from(old: Json) -> Json:
    acts, goal = old.get("acts"), old.get("goal") or {"places": {}, "states": []}
    acts = old["moves"] or old["demonstrate"] if acts is None else acts
    places = {name: parsed_as(place, Place) for name, place in goal["places"].items()}
    facts = [asdict(_fact(text)) for text in old.get("missing_facts", ())]
    why_not = old["explanation"] and {"text": old["explanation"], "advice": acts, "facts": facts}
    return old | {
        "scene": _scene(old["scene"]),
        "goal": _goal(places, goal["states"]),
        "facts": [asdict(_fact(text)) for text in old["question"].get("facts", ())],
        "acts": [] if why_not else acts,
        "why_not": why_not,
        "doubts": [
            {"concern": "note", "details": [text.removeprefix("Warning: ")]}
            for text in old.get("warnings", ())
        ],
        "folder": f"plans/{old.get('pddl', '')}",
    }


def run_from(old: Json) -> Json:
    facts = {text: str(_fact(text)) for text in old["facts"]}

    def renamed(atoms: Sequence[str]) -> list[str]:
        return [facts.get(text, text) for text in atoms]

    typed = old.get("goal_places") or [f"{name} on {below}" for name, below in old["goal"].items()]
    goal, scene = ", ".join([*typed, *old.get("goal_states", ())]), _first_scene(old)
    said = describe(goal, "goal") if goal else None
    plan = {
        "question": {"goal": goal, "scene": str(scene)},
        "scene": dumped(scene, Scene),
        "goal": _goal(dict(said.places), said.states) if said else [],
        "facts": [asdict(_fact(text)) for text in old["facts"]],
        "status": "solved",
        "steps": old["plan"],
        "folder": f"plans/{old['pddl']}",
    }
    return old | {
        "plan": plan,
        "steps": [s | {key: renamed(s[key]) for key in ("before", "after")} for s in old["steps"]],
        "final_state": renamed(old["final_state"]),
        "failures": list(map(_failure, old["failures"])),
        "deeds": old.get("deeds") or list(map(asdict, _deeds(old))),
        "warnings": [f"Warning: {text}" for text in old.get("warnings", ())],
    }


def _scene(old: Json) -> Json:
    places = {name: parsed_as(place, Place) for name, place in old["places"].items()}
    placing = (atom for name, place in places.items() for atom in place_atoms(name, place))
    return {"entities": old["entities"], "atoms": list(map(asdict, placing))}


def _atom(text: str) -> Atom:
    word, *objects = re.findall(r"[^\s(),]+", text.lower())
    return Atom(word, tuple(objects))


def _fact(text: str) -> Atom:
    return Atom(fact_word(_atom(text).predicate), _atom(text).arguments)


def _goal(places: dict[str, Place], states: Sequence[Sequence[Any]]) -> list[Json]:
    words = (Literal(Atom(word, (name,)), value) for name, word, value in states)
    return list(map(asdict, (*goal_of(places), *words)))


def _first_scene(old: Json) -> Scene:
    kinds = dict.fromkeys(old["scene"], Kind.BLOCK) | dict.fromkeys(old["surfaces"], Kind.SURFACE)
    kinds |= dict.fromkeys(old.get("containers", ()), Kind.CONTAINER)
    true = old["steps"][0]["before"] if old["steps"] else old["final_state"]
    places = {
        name: Place(below, Relation.IN if f"(inside {name} {below})" in true else Relation.ON)
        for name, below in old["scene"].items()
    }
    return Scene.of({name: Entity(name, kind) for name, kind in kinds.items()}, places)


def _failure(old: Json) -> Json:
    is_negated, atom = old["condition"].startswith("(not ("), old["condition"].removeprefix("(not ")
    return old | {
        "broken": asdict(Literal(_atom(atom), not is_negated)) if atom else None,
        "loss": next((loss for loss in Loss if loss in old["text"]), None),
    }


def _deeds(old: Json) -> Iterator[Deed]:
    """Format 1 had only its steps' PDDL. Those are of blocks and surfaces."""
    steps = [step["action"] for step in old["steps"]] if old["replans"] else old["plan"]
    failed = [failure["step"] for failure in old["failures"] if failure["kind"] == "effect"]
    parsed = [[w for w in step.strip("()").split() if w != GRIPPER] for step in steps]
    activities = [activity_named_by(name) for name, *_ in parsed]
    for index, (_, *names) in enumerate(parsed):
        first = index - (activities[index] == Activity.IDLE_MOTION)
        later = zip(activities[first:], parsed[first:], strict=True)
        ends = (w[2:] for kind, w in later if kind == Activity.STACK and w[1:2] == names[:1])
        place = next((Place((*supports, TABLE)[0]) for supports in ends), None)
        fate = Fate.FAILED if index + 1 in failed else Fate.DONE
        fate = Fate.PENDING if index >= len(old["steps"]) else fate
        yield Deed(index + 1, activities[index], "".join(names[:1]), place, fate)
