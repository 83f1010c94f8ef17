"""Demonstrations and what is learned from them, in words."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from demo2plan.results.base import as_warnings
from demo2plan.workspace.relearning import Mended, Relearned, Taught
from operator_gen.changes import Changes
from operator_gen.learning import LearnedDomain
from operator_gen.rules import Rule, rules_of
from world_model.abilities import abilities
from world_model.demonstration import Demonstration
from world_model.doubts import Concern, Doubt
from world_model.english import counted, listed, moves_and_changes, some_of
from world_model.ontology import Kind
from world_model.predicates.vocabulary import as_typed
from world_model.scene import ContactMode, whereabouts
from world_model.tracks import SceneObject


def demo(shown: Demonstration) -> Iterator[str]:
    counts = moves_and_changes(len(shown.moves), len(shown.events))
    yield f"{shown.name}: {counts} among {', '.join(map(_introduced, shown.objects))}"
    if shown.facts:
        yield f"  Facts: {', '.join(map(as_typed, shown.facts))}"
    yield f"  Start: {shown.first_scene}"
    lines = [(event.time_s, f"  -  {event} at {event.time_s:.1f} s") for event in shown.events]
    lines += ((u.time_s - 1e-3, f"  -  {u.block} was used on {u.target}") for u in shown.uses)
    others = len(lines)
    for number, move in enumerate(shown.moves, start=1):
        hand = f"{move.passed_from} to {move.hand}" if move.passed_from else move.hand
        hand = "both hands" if move.helped_by else f"{hand} hand"
        where = str(move.place).removeprefix("on ") + (
            f", {whereabouts(move.position)}" if move.position else ""
        )
        pushed = "pushed, " if move.how == ContactMode.PUSH else ""
        times = f"{move.grasp_s:.1f} to {move.release_s:.1f} s"
        lines.append(
            (
                move.land_s,
                f"  {number}. {move.block}: {move.source} → {where}, {pushed}{times} ({hand})",
            )
        )
    # Moves keep their order, and each change of state comes after the moves that had landed.
    events = sorted(lines[:others], reverse=True)
    for time_s, line in lines[others:]:
        while events and events[-1][0] < time_s:
            yield events.pop()[1]
        yield line
    yield from (line for _, line in reversed(events))
    yield f"  End: {shown.last_scene}"


def _introduced(item: SceneObject) -> str:
    words = [word for word in (item.type, item.kind) if word not in (None, Kind.BLOCK)]
    return f"{item.name} ({', '.join(map(str, words))})" if words else item.name


def lost_with(done: Mended) -> Iterator[str]:
    if done.facts_gone:
        yield f"That ends {counted(done.facts_gone, 'fact')} about what is gone."
    yield from (f"This earlier mend does not fit, and is left out: {c}." for c in done.lost)


def teaching_warnings(taught: Taught) -> Iterator[str]:
    shown = taught.demonstration
    if taught.known_before:
        yield f"{shown.name} was added before, and counts once."
    yield from as_warnings([*shown.warnings, *taught.slips])
    yield from _facts_outweighed(shown, taught.relearned.learned)
    yield from edits_kept(taught.relearned)


def _facts_outweighed(shown: Demonstration, learned: LearnedDomain) -> Iterator[str]:
    schemas = [operator.schema for operator in learned.operators]
    at_times = {atom.predicate for schema in schemas for atom in schema.not_always}
    required = {fact.predicate for schema in schemas for fact in schema.facts}
    if words := sorted({fact.predicate for fact in shown.facts} & at_times - required):
        yield (
            f"Warning: no operator requires {listed(words, 'or')}, since the same move was also "
            "shown without that. If it held then too, give that demonstration the fact as well."
        )


def edits_kept(result: Relearned) -> Iterator[str]:
    if (edits := result.edits) is None:
        return
    if edits.fault:
        yield (
            f"Warning: {edits.fault} Your file is left as it is. What was just learned is merged "
            "into it once that is mended."
        )
    elif edits.carried_over or not edits.conflicts:
        yield f"Your edits were carried over: {'; '.join(edits.carried_over) or 'your comments'}."
    for conflict in edits.conflicts:
        yield (
            f"Warning: {conflict}. Your version was kept. To take the learned one, make it as it "
            f"is in {edits.learned_path}."
        )


def evaluation(
    alone: Mapping[str, Mapping[str, bool]], together: Mapping[str, bool]
) -> Iterator[str]:
    def row(name: str, goals: Mapping[str, bool]) -> tuple[str, ...]:
        unsolved = [f'"{goal}"' for goal, is_solved in goals.items() if not is_solved]
        return name, f"{sum(goals.values())} of {len(goals)}", some_of(unsolved)

    rows = [*(row(name, goals) for name, goals in alone.items()), row("All together", together)]
    yield from _table(("Demonstration", "Solved", "Not solved"), rows)
    if tried := [is_solved for goals in alone.values() for is_solved in goals.values()]:
        yield f"One demonstration alone solves {sum(tried) / len(tried):.0%} of its goals."


def demo_list(demos: Sequence[Demonstration]) -> Iterator[str]:
    rows = [
        (d.name, str(len(d.moves)), str(len(d.warnings) or ""), str(d.last_scene)) for d in demos
    ]
    return _table(("Demonstration", "Moves", "Warnings", "Ends with"), rows)


def segments(shown: Demonstration) -> Iterator[str]:
    rows = [(s.hand, s.activity, f"{s.start_s:.2f}", f"{s.end_s:.2f}") for s in shown.segments]
    return _table(("Hand", "Activity", "From (s)", "To (s)"), rows)


def domain(learned: LearnedDomain) -> Iterator[str]:
    yield from _listing("Rules", rules_of(learned))
    can = [ability.in_english() for ability in abilities(learned.domain)]
    yield from _titled({"The robot can": can})
    yield from set_aside(learned)
    yield f"The domain has {counted(len(learned.operators), 'operator')}."


def operators(learned: LearnedDomain) -> Iterator[str]:
    rows = [
        (item.operator.name, str(item.count), str(item.operator.cost), some_of(item.demos))
        for item in learned.operators
    ]
    return _table(("Operator", "Seen", "Cost", "In"), rows)


def changes(changed: Changes) -> list[str]:
    return [
        *_listing("Rules gained", changed.rules_gained),
        *_listing("Rules ended", changed.rules_ended),
        *changed_abilities(changed),
    ] or ["No rule has changed, and there is no new kind of move."]


def changed_abilities(changed: Changes) -> list[str]:
    return _titled(
        {
            "The robot can now": changed.gained,
            "It can no longer": changed.lost,
            "It can still": changed.narrowed,
            "Only your edits still let it": changed.kept_by_edits,
        }
    )


def count_changes(changed: Changes) -> list[str]:
    parts = {
        "New operators": [r.name for r in changed.recounts if not r.before],
        "Operators gone": [r.name for r in changed.recounts if not r.after],
        "New counts": [
            f"{r.name} {r.before} → {r.after}" for r in changed.recounts if r.before and r.after
        ],
    }
    return _titled(parts) or ["No operator has changed."]


def _listing(title: str, rules: Sequence[Rule]) -> list[str]:
    return [f"{title}:", *(f"  {rule}" for rule in rules)] if rules else []


def _titled(parts: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{title}: {', '.join(items)}." for title, items in parts.items() if items]


def relearned(result: Relearned) -> Iterator[str]:
    yield from changes(result.changes)
    yield f"The domain has {counted(len(result.learned.operators), 'operator')}."


def set_aside(learned: LearnedDomain) -> Iterator[str]:
    runs = groupby(learned.set_aside, key=lambda item: (item.occurrence.demo, item.reason))
    for (name, reason), items in runs:
        yield str(
            Doubt(Concern.SET_ASIDE, None, next(items).occurrence.start_s, details=(name, reason))
        )
    yield from map(str, learned.slips)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        yield "  ".join(cell.ljust(w) for cell, w in zip(row, widths, strict=True)).rstrip()
