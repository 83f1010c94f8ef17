"""Results in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from demo2plan.workspace.corrections import Correction, Drop, Insert, Redirect, Rename, Restart
from demo2plan.workspace.demos import Relearned, Taught
from explainer.failure_reports import report
from operator_gen.changes import Changes
from operator_gen.learning import LearnedDomain
from planner.solve import Plan
from planner.solver import Status
from world_model.demonstration import Demonstration
from world_model.english import counted
from world_model.ontology import Kind, in_english, spoken
from world_model.run_log import RunLog
from world_model.scene import Scene


def demo(shown: Demonstration) -> Iterator[str]:
    names = (o.name if o.kind == Kind.BLOCK else f"{o.name} (surface)" for o in shown.objects)
    yield f"{shown.name}: {counted(len(shown.moves), 'move')} among {', '.join(names)}"
    if shown.facts:
        yield f"  Facts: {' '.join(map(str, shown.facts))}"
    yield f"  Start: {shown.first_scene}"
    for number, move in enumerate(shown.moves, start=1):
        hand = f"{move.passed_from} to {move.hand}" if move.passed_from else move.hand
        yield (
            f"  {number}. {move.block}: {move.source} → {move.onto}, "
            f"{move.grasp_s:.1f} to {move.release_s:.1f} s ({hand} hand)"
        )
    yield f"  End: {shown.last_scene}"


def correction(change: Correction) -> str:
    match change:
        case Redirect():
            return f"At {change.release_s:.1f} s, {change.block} went onto {spoken(change.onto)}"
        case Insert():
            return (
                f"At {change.release_s:.1f} s, {change.block} was also put on {spoken(change.onto)}"
            )
        case Drop():
            return f"At {change.release_s:.1f} s, {change.block} did not move"
        case Restart():
            return f"It began as {Scene(change.on)}"
        case Rename():
            return f"{change.old} is called {change.new}"
    return f"{change.name} is a surface"


def lesson_warnings(taught: Taught) -> Iterator[str]:
    shown = taught.demonstration
    if taught.known_before:
        yield f"{shown.name} was added before, and counts once."
    for warning in (*shown.warnings, *set_aside(taught.relearned.learned, shown.name)):
        yield f"Warning: {warning}"
    yield from edits_kept(taught.relearned)


def edits_kept(result: Relearned) -> Iterator[str]:
    if result.edits_kept_in:
        yield f"Your edited domain was saved as {result.edits_kept_in}"


def demo_list(demos: Sequence[Demonstration]) -> Iterator[str]:
    rows = [
        (d.name, str(len(d.moves)), str(len(d.warnings) or ""), str(d.last_scene)) for d in demos
    ]
    return _table(("Demonstration", "Moves", "Warnings", "Ends with"), rows)


def segments(shown: Demonstration) -> Iterator[str]:
    rows = [(s.hand, s.activity, f"{s.start_s:.2f}", f"{s.end_s:.2f}") for s in shown.segments]
    return _table(("Hand", "Activity", "From (s)", "To (s)"), rows)


def domain(learned: LearnedDomain) -> Iterator[str]:
    rows = [
        (item.operator.name, str(item.count), str(item.operator.cost), _some(item.demos))
        for item in learned.operators
    ]
    yield from _table(("Operator", "Seen", "Cost", "In"), rows)
    yield from set_aside(learned)


def changes(changed: Changes) -> Iterator[str]:
    parts = {
        "New operators": [r.name for r in changed.recounts if not r.before],
        "Operators gone": [r.name for r in changed.recounts if not r.after],
        "New counts": [
            f"{r.name} {r.before} → {r.after}" for r in changed.recounts if r.before and r.after
        ],
        "The robot can now": [ability.in_english() for ability in changed.gained],
        "It can no longer": [ability.in_english() for ability in changed.lost],
        "It can still": [ability.in_english() for ability in changed.narrowed],
    }
    lines = [f"{title}: {', '.join(items)}." for title, items in parts.items() if items]
    yield from lines or ["No operator has changed."]


def relearned(result: Relearned) -> Iterator[str]:
    yield from changes(result.changes)
    yield f"The domain has {counted(len(result.learned.operators), 'operator')}."


def set_aside(learned: LearnedDomain, only_demo: str | None = None) -> Iterator[str]:
    runs = groupby(learned.set_aside, key=lambda item: (item.sighting.demo, item.reason))
    for (name, reason), items in runs:
        if only_demo in (None, name):
            start_s = next(items).sighting.start_s
            yield f"Set aside: the move of {name} from {start_s:.1f} s, in which {reason}."


def plan(found: Plan) -> Iterator[str]:
    if found.explanation is not None:
        yield f"{'No plan. ' * (found.status == Status.UNSOLVABLE)}{found.explanation}"
        if found.demonstrate:
            yield "To teach it, set up the scene and `demo2plan record` this:"
        for number, move in enumerate(found.demonstrate, start=1):
            onto = "another place on " * (move.source == move.onto) + spoken(move.onto)
            yield f"  {number}. {move.block} from {spoken(move.source)} onto {onto}"
    elif not found.steps:
        yield "Nothing to do: the scene already meets the goal."
    else:
        proof = ", the least possible" if found.optimal else ""
        yield f"A plan of {counted(len(found.moves), 'move')} (cost {found.cost}{proof}):"
        for number, move in enumerate(found.moves, start=1):
            yield f"  {number}. {move.block} onto {spoken(move.onto)}"


def steps(calls: Sequence[str]) -> Iterator[str]:
    if calls:
        yield f"Its {counted(len(calls), 'step')}:"
    yield from (f"  {n:>2}. {call}" for n, call in enumerate(calls, start=1))


def run(log: RunLog) -> Iterator[str]:
    corrections = list(log.corrections)
    for number, incident in enumerate(log.incidents):
        while corrections and corrections[0].step <= incident.steps_done:
            yield f"Correction: {corrections.pop(0).text}"
        yield f"Failure: {report(incident).text}"
        if number < log.replans:
            yield f"  I looked again, and made a new plan from step {incident.steps_done + 1}."
    yield from (f"Correction: {correction.text}" for correction in corrections)
    if log.stopped:
        yield f"  Stopped: {log.stopped}"
    if log.success:
        yield f"The robot reached the goal in {counted(round(log.duration_s), 'simulated second')}."
    else:
        unmet = [in_english(goal.condition.negated()) for goal in log.unmet_goals]
        yield f"The robot missed the goal: {_some(unmet)}."


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        yield "  ".join(cell.ljust(w) for cell, w in zip(row, widths, strict=True)).rstrip()
