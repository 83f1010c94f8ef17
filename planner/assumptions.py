"""The assumptions behind an answer, which its user should be told of."""

from collections.abc import Iterator

from planner.answer import Answer
from world_model.doubts import Concern, Doubt
from world_model.english import briefly_listed
from world_model.goal import as_clauses
from world_model.logic import Atom, Domain
from world_model.physics.geometry import Geometry
from world_model.predicates.size import NARROWER
from world_model.scene import Move, Relation
from world_model.transitions import after


def assumptions(found: Answer, domain: Domain) -> Iterator[str]:
    task, entities = found.task, found.task.scene.entities
    given = {atom for step in found.steps for atom in step.added}
    relied_on = task.assumed & (found.why_not.unmet if found.why_not else given)
    for word in sorted({atom.predicate for atom in relied_on}):
        names = [name for name in entities if Atom(word, (name,)) in relied_on]
        yield (
            f"{briefly_listed(names)} must first be made {word}, since others of that kind were "
            f"shown with that word. If it is {word} already or has no such state, say "
            f'"{names[0]} is {word}" in the scene, or give it a type that was shown without the '
            "word."
        )
    if task.chosen and not found.why_not:
        taken = [as_clauses((each,)) for each in task.chosen]
        yield f"any of the goal's alternatives will do. This plan chose: {briefly_listed(taken)}."
    used = {step.name for step in found.steps}
    moved = {name for step in found.steps for name in step.arguments}
    named = {p.type for operator in domain.operators for p in operator.parameters}
    for own in sorted(
        {e.type for n, e in entities.items() if e.type and n in moved} if used else ()
    ):
        kinds = [e.kind for e in entities.values() if e.type == own]
        if not any(domain.is_a(own, other) for other in named - {kinds[0]}):
            yield f"the type {own}, which was never shown, is handled like a {kinds[0]} of no type."
    needs = (need.atom for step in found.steps for need in step.preconditions)
    compared = {
        name
        for atom in needs
        if atom in task.assumed
        for name in atom.arguments[:2]
        if atom.predicate == NARROWER.name
    }
    if unsized := [n for n, e in entities.items() if n in compared and not e.size_m]:
        yield (
            f"the size rule is not about {briefly_listed(unsized)}, since things of unknown size "
            "were also shown being stacked. To have it bind them, give their sizes."
        )
    scene, on_end = task.scene, dict[str, None]()
    fills_containers = any(move.relation == Relation.IN for move in found.moves)
    for transition in found.transitions if fills_containers else ():
        scene = after(scene, transition)
        is_inward = isinstance(transition, Move) and transition.relation == Relation.IN
        if is_inward and Geometry(scene).stands_on_end(transition.block):
            on_end[transition.block] = None
    if on_end:
        yield f"{briefly_listed(list(on_end))} can be stood on end, to go into a container."


def joined_towers(found: Answer) -> Iterator[Doubt]:
    """Warn if the plan builds one of the goal's towers on another, as a free base block allows."""
    wanted, scene = found.task.goal_supports, found.task.scene
    ends = {**scene.on, **{move.block: move.onto for move in found.moves}}
    feet = [name for name in dict.fromkeys(wanted.values()) if name in ends and name not in wanted]
    for foot in feet if found.steps else ():
        below = ends[foot]
        while below in ends and below not in wanted:
            below = ends[below]
        if below in ends:
            yield Doubt(Concern.JOINED_TOWERS, foot, others=(below,))
