"""Results in the JSON form that scripts depend on. Keys may be added, never renamed."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.planning.solve import Answer
from explainer.failures import report
from operator_gen.changes import Changes
from operator_gen.domain_file import evidence_for
from operator_gen.learning import LearnedDomain
from world_model.demonstration import Demonstration
from world_model.recording import StateChange
from world_model.run_log import RunLog
from world_model.scene import Move, Place, Scene, Supports
from world_model.skill_call import activity_named_by

if TYPE_CHECKING:
    from planner.compact.domain import CompactDomain

Json = dict[str, object]


def demo(shown: Demonstration) -> Json:
    return {
        "name": shown.name,
        "objects": [
            {
                "name": o.name,
                "kind": o.kind,
                "box": o.box,
                "type": o.type,
                "size": o.size_m,
                "state": o.words,
            }
            for o in shown.objects
        ],
        "initial_on": _supports(shown.first_scene),
        "final_on": _supports(shown.last_scene),
        "start": str(shown.first_scene),
        "end": str(shown.last_scene),
        "moves": [
            _move(move) | {"hand": move.hand, "pick_s": move.grasp_s, "release_s": move.release_s}
            for move in shown.moves
        ],
        "events": [_event(event) | {"time_s": event.time_s} for event in shown.events],
        "segments": [asdict(segment) for segment in shown.segments],
        "warnings": shown.warnings,
        "facts": [str(fact) for fact in shown.facts],
    }


def changes(changed: Changes) -> Json:
    return {
        "counts": [
            {"name": r.name, "before": r.before, "after": r.after} for r in changed.recounts
        ],
        "can_now": changed.gained,
        "can_no_longer": changed.lost,
    }


def domain(learned: LearnedDomain, path: Path) -> Json:
    return {
        "path": str(path),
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
            {"activity": item.activity, "demos": [item.sighting.demo], "reason": item.reason}
            for item in learned.set_aside
        ],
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
                "activity": main.skill or activity_named_by(main.name),
                "count": item.count if item else 0,
                "cost": operator.cost,
                "demos": item.demos if item else [],
                "english": small.meanings[operator.name],
                "steps": [step.name for step, _ in chain.calls],
            }
        )
    return operators


def plan(answer: Answer) -> Json:
    found = answer.plan
    return {
        "status": found.status,
        "optimal": found.optimal,
        "cost": found.cost,
        "steps": [str(step) for step in found.steps],
        "moves": [_move(move) for move in found.moves],
        "domain": str(answer.domain),
        "problem": str(answer.problem),
        "plan_file": str(answer.plan_file) if found.cost is not None else None,
        "explanation": found.explanation,
        "demonstrate": [_move(move) for move in found.demonstrate],
        "events": [_event(act) for act in found.acts if isinstance(act, StateChange)],
        "demonstrate_events": [_event(act) for act in found.advice if isinstance(act, StateChange)],
    }


def run(answer: Answer, log: RunLog | None, video: Path | None, record: Path | None = None) -> Json:
    """Without a log, there was no plan to run."""
    return {
        "success": bool(log and log.success),
        "replans": log.replans if log else 0,
        "block_size": log and log.block_size_m,
        "final_poses": log.final_centres_m if log else {},
        "sizes": {n: [w, d, h] for n, (d, w, h) in log.sizes_m.items()} if log else {},
        "trusted": list(log.trusted) if log else [],
        "corrections": [asdict(correction) for correction in log.corrections] if log else [],
        "failures": [asdict(report(i)) for i in (log.incidents if log else ())],
        "stopped": log and log.stopped,
        "steps": [str(done.step) for done in log.steps] if log else [],
        "releases": [list(map(asdict, tower)) for tower in log.releases] if log else [],
        "duration_s": log and round(log.duration_s, 3),
        "plan": plan(answer),
        "video": str(video.resolve()) if log and video else None,
        "record": record and str(record),
    }


def _move(move: Move) -> Json:
    manner: Json = {"relation": move.relation, "also_onto": move.also_onto, "how": move.how}
    return {"object": move.block, "from": move.source, "onto": move.onto, **manner}


def _event(event: StateChange) -> Json:
    return {"object": event.block, "word": event.word, "value": event.value}


def _supports(scene: Scene) -> Supports:
    """Of every object, surfaces too."""
    return {name: scene.places.get(name, Place()).support for name in scene.entities}
