"""Results in the JSON form that scripts depend on. Keys may be added, never renamed."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from operator_gen.domain_file import evidence_for
from operator_gen.learning import LearnedDomain
from operator_gen.rules import Rule, rules_of
from world_model.demonstration import Demonstration
from world_model.scene import Move, Place, Scene, Supports, whereabouts
from world_model.skill_call import skill_of
from world_model.tracks import StateChange

if TYPE_CHECKING:
    from operator_gen.changes import Changes
    from planner.compact.domain import CompactDomain

Json = dict[str, object]


def demo(shown: Demonstration) -> Json:
    return {
        "name": shown.name,
        "objects": [
            {
                "name": o.name,
                "kind": o.kind,
                "noun": o.noun,
                "box": o.box,
                "type": o.type,
                "size": o.size_m or (o.estimate and o.estimate.size_m),
                "position_m": o.estimate and o.estimate.position_m,
                "state": o.words,
            }
            for o in shown.objects
        ],
        "initial_on": _supports(shown.first_scene),
        "final_on": _supports(shown.last_scene),
        "start": str(shown.first_scene),
        "end": str(shown.last_scene),
        "moves": [
            move_json(move)
            | {"hands": sorted({move.hand, move.helped_by or move.hand})}
            | {"hand": move.hand, "pick_s": move.grasp_s, "release_s": move.release_s}
            for move in shown.moves
        ],
        "events": [event_json(event) | {"time_s": event.time_s} for event in shown.events],
        "uses": [{"object": u.block, "target": u.target, "time_s": u.time_s} for u in shown.uses],
        "segments": [asdict(segment) for segment in shown.segments],
        "warnings": shown.warnings,
        "facts": [str(fact) for fact in shown.facts],
    }


def move_json(move: Move) -> dict[str, object]:
    among = move.position
    mode: dict[str, object] = {
        "relation": move.relation,
        "also_onto": move.also_onto,
        "how": move.how,
        "beside": {"side": among.predicate, "object": among.arguments[1]}
        if among and not among.arguments[2:]
        else None,
        "position": among and whereabouts(among),
    }
    return {"object": move.block, "from": move.source, "onto": move.onto, **mode}


def event_json(event: StateChange) -> dict[str, object]:
    return {"object": event.block, "word": event.word, "value": event.value}


def changes(changed: "Changes") -> Json:
    return {
        "counts": [
            {"name": r.name, "before": r.before, "after": r.after} for r in changed.recounts
        ],
        "can_now": changed.gained,
        "can_no_longer": changed.lost,
        "rules_gained": rules(changed.rules_gained),
        "rules_ended": rules(changed.rules_ended),
    }


def rules(found: Iterable[Rule]) -> list[Json]:
    return [{"text": rule.text, "evidence": rule.evidence} for rule in found]


def domain(learned: LearnedDomain, path: Path) -> Json:
    return {
        "path": str(path),
        "rules": rules(rules_of(learned)),
        "operators": [
            {
                "name": item.operator.name,
                "activity": item.activity,
                "count": item.count,
                "cost": item.operator.cost,
                "demos": item.demos,
                "evidence": list(evidence_for(item)),
            }
            for item in learned.operators
        ],
        "set_aside": [
            {"activity": item.activity, "demos": [item.occurrence.demo], "reason": item.reason}
            for item in learned.set_aside
        ],
        "slips": [{"demo": s.demo, "move": s.wrong.number, "text": str(s)} for s in learned.slips],
    }


def compact_operators(small: "CompactDomain", learned: LearnedDomain) -> list[Json]:
    """Each has the activity, the count and the demonstrations of its main step."""
    from planner.compact.composition import main_call

    shown = {item.operator.name: item for item in learned.operators}
    operators: list[Json] = []
    for operator in small.domain.operators:
        chain = small.expansions[operator.name][0]
        main = main_call(chain)[0]
        item = shown.get(main.name)
        operators.append(
            {
                "name": operator.name,
                "activity": skill_of(main),
                "count": item.count if item else 0,
                "cost": operator.cost,
                "demos": item.demos if item else [],
                "english": small.meanings[operator.name],
                "steps": [step.name for step, _ in chain.calls],
            }
        )
    return operators


def _supports(scene: Scene) -> Supports:
    """Of every object, surfaces too."""
    return {name: scene.places.get(name, Place()).support for name in scene.entities}
