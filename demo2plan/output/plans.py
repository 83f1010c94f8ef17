"""A plan in words and as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from demo2plan.planning.solve import Answer
from planner.acts import acts_in_english
from planner.solve import Plan
from planner.solver import Status
from world_model.english import counted, listed
from world_model.recording import StateChange
from world_model.scene import Move


def plan_text(found: Plan) -> Iterator[str]:
    scene = found.task.scene
    if found.why_not is not None:
        yield f"{'No plan. ' if found.status == Status.UNSOLVABLE else ''}{found.explanation}"
        if found.advice:
            yield "To teach it, set up the scene and demonstrate this:"
        numbers = count(1)
        for index, line in enumerate(acts_in_english(found.advice, scene, with_sources=True)):
            is_new = index not in found.why_not.preparations
            yield f"  {next(numbers)}. {line}" if is_new else f"  -  To prepare: {line}"
    elif not found.steps:
        yield "Nothing to do: the scene already meets the goal."
    else:
        proof = ", the least possible" if found.optimal else ""
        counts = {"move": len(found.moves), "change": len(found.acts) - len(found.moves)}
        deeds = [
            counted(n, noun) + (" of state" if noun == "change" else "")
            for noun, n in counts.items()
            if n
        ]
        yield f"A plan of {listed(deeds) or '0 moves'} (cost {found.cost}{proof}):"
        yield from _numbered(acts_in_english(found.acts, scene))


def _numbered(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {number}. {line}" for number, line in enumerate(lines, start=1))


def steps_text(calls: Sequence[str]) -> Iterator[str]:
    if calls:
        yield f"Its {counted(len(calls), 'step')}:"
    yield from (f"  {n:>2}. {call}" for n, call in enumerate(calls, start=1))


def plan_json(answer: Answer) -> dict[str, object]:
    found = answer.plan
    return {
        "status": found.status,
        "optimal": found.optimal,
        "cost": found.cost,
        "steps": [str(step) for step in found.steps],
        "moves": [move_json(move) for move in found.moves],
        "domain": str(answer.domain),
        "problem": str(answer.problem),
        "plan_file": str(answer.plan_file) if found.cost is not None else None,
        "explanation": found.explanation,
        "assumptions": list(answer.assumptions),
        "demonstrate": [move_json(move) for move in found.demonstrate],
        "events": [event_json(act) for act in found.acts if isinstance(act, StateChange)],
        "demonstrate_events": [
            event_json(act) for act in found.advice if isinstance(act, StateChange)
        ],
    }


def move_json(move: Move) -> dict[str, object]:
    manner: dict[str, object] = {
        "relation": move.relation,
        "also_onto": move.also_onto,
        "how": move.how,
    }
    return {"object": move.block, "from": move.source, "onto": move.onto, **manner}


def event_json(event: StateChange) -> dict[str, object]:
    return {"object": event.block, "word": event.word, "value": event.value}
