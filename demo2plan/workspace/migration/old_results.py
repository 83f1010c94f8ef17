"""The plans and runs of formats 1 and 2, in the shape of `Plan` and `Run`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from demo2plan.workspace.storage import dumped
from demo2plan.workspace.storage import parsed as parsed_as
from executor.events import Centres, Interval
from explainer.policy.robot.planned import PlannedStep, StepStatus
from planner.goals.reading import describe
from planner.problem import goal_of
from world_model.events import Event, EventKind
from world_model.facts import fact_word
from world_model.logic import Atom, Literal, State, Step
from world_model.ontology import GRIPPER, TABLE, Activity, Entity, Kind
from world_model.predicates.hand import IN_HAND
from world_model.predicates.vocabulary import MEASURED_PREDICATES, PREDICATES
from world_model.run_log import Loss, Percept
from world_model.scene import Place, Relation, Scene, place_atoms
from world_model.skill_call import SkillCall, activity_named_by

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
        "transitions": [] if why_not else acts,
        "why_not": why_not,
        "doubts": [
            {"concern": "note", "details": [text.removeprefix("Warning: ")]}
            for text in old.get("warnings", ())
        ],
        "folder": f"plans/{old.get('pddl', '')}",
    }


def run_from(old: Json, animation: Json | None) -> Json:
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
    steps = [s | {key: renamed(s[key]) for key in ("before", "after")} for s in old["steps"]]
    planned = [parsed_as(step, PlannedStep) for step in old.get("deeds", ())] or list(_planned(old))
    planned[: len(steps)] = map(_with_changes, planned, steps)
    events = _events(planned, steps, old["failures"], animation)
    trusted = sorted({event.word for event in events if event.kind == EventKind.SET_STATE})
    return old | {
        "plan": plan,
        "steps": steps,
        "final_state": renamed(old["final_state"]),
        "failures": list(map(_failure, old["failures"])),
        "planned": list(map(asdict, planned)),
        "events": list(map(asdict, events)),
        "trusted": old.get("trusted", trusted),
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


def _planned(old: Json) -> Iterator[PlannedStep]:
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
        fate = StepStatus.FAILED if index + 1 in failed else StepStatus.DONE
        fate = StepStatus.PENDING if index >= len(old["steps"]) else fate
        yield PlannedStep(index + 1, activities[index], "".join(names[:1]), place, fate)


def _with_changes(planned: PlannedStep, step: Json) -> PlannedStep:
    changed = sorted(set(step["before"]) ^ set(step["after"]))
    literals = (Literal(_atom(text), text in step["after"]) for text in changed)
    words = (x for x in literals if x.atom.predicate not in PREDICATES)
    return replace(planned, changes=tuple(x for x in words if len(x.atom.arguments) == 1))


def _events(
    planned: Sequence[PlannedStep],
    steps: Sequence[Json],
    failures: Sequence[Json],
    animation: Json | None,
) -> list[Event]:
    """No events were kept, so they are found in the states between the steps, and in the poses."""
    track, events = list(_track(animation)) if animation else [], list[Event]()
    for own, step in zip(planned, steps, strict=False):
        start_s, end_s = step["start_s"], step["end_s"]
        before, after = (frozenset(map(_atom, step[key])) for key in ("before", "after"))
        is_release = own.activity == Activity.IDLE_MOTION
        effects = (*own.changes, *[Literal(IN_HAND(GRIPPER, own.object), False)] * is_release)
        is_placing = is_release or own.activity in (Activity.STACK, Activity.PUSH)
        place = own.destination if is_placing else None
        call = SkillCall(Step("", (), (), effects, 0), own.activity, own.object, place)
        percepts = [
            (start_s, Percept(before)),
            (end_s, Percept(after, _lost(before, after, failures))),
        ]
        poses = [(time_s, at) for time_s, at in track if start_s <= time_s <= end_s]
        events += Interval(own.step, call, percepts, poses, MEASURED_PREDICATES).events(events)
    # The moment of a release was not kept, so a miss is known only by its measured cause.
    blamed = {(f["found_after"], c["object"]) for f in failures for c in f.get("causes", ())}
    misses = [e for e in events if e.kind == EventKind.SHIFT and (e.step, e.object) in blamed]
    return [replace(e, kind=EventKind.MISS) if e in misses else e for e in events]


def _lost(before: State, after: State, failures: Sequence[Json]) -> dict[str, Loss]:
    names = [{name for atom in state for name in atom.arguments} for state in (before, after)]
    texts = " ".join(failure["text"] for failure in failures)
    return {
        name: Loss.FALLEN if f"{name} {Loss.FALLEN}" in texts else Loss.GONE
        for name in names[0] - names[1]
    }


def _track(animation: Json) -> Iterator[tuple[float, Centres]]:
    bodies = [body for body in animation["bodies"] if body["part"] == "object"]
    keyframes = {b["name"]: {row[0]: tuple(row[1:4]) for row in b["keyframes"]} for b in bodies}
    centres: Centres = {}
    for frame in range(animation["frames"]):
        centres = {name: rows.get(frame) or centres[name] for name, rows in keyframes.items()}
        yield frame / animation["frames_per_s"], centres
