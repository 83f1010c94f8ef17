"""What a valid plan takes for granted, of which its user should be told."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from operator import gt

from planner.solve import Plan
from world_model.english import listed, with_article
from world_model.logic import Domain
from world_model.ontology import GRIPPER, SUPERTYPES, TABLE, Entity
from world_model.predicates.size import NARROWER
from world_model.scene import Relation

_MOST_NAMED = 3


def caveats(found: Plan, domain: Domain, *, sizes_bind: bool) -> Iterator[str]:
    entities = found.task.scene.entities
    needs = (need.atom for step in found.steps for need in step.preconditions)
    compared = {
        name for atom in needs if atom.predicate == NARROWER.name for name in atom.arguments
    }
    unsized = [name for name, e in entities.items() if name in compared and not e.size_m]
    if sizes_bind and unsized:
        names = listed([*unsized[:_MOST_NAMED], *(["others"] if unsized[_MOST_NAMED:] else [])])
        yield f"no size is known of {names}, so the domain's size rule was not checked."
    for move in found.moves:
        thing, container = (
            entities[move.block].size_m,
            entities.get(move.onto, Entity(TABLE)).size_m,
        )
        # Stood on end, a thing needs room only for its two shorter sides.
        if (
            move.relation == Relation.IN
            and thing
            and container
            and any(map(gt, sorted(thing), sorted(container[:2])))
        ):
            yield f"{move.block} is too large for {move.onto}, but nothing shown forbids that move."
            break
    yield from islice(_bypassed_types(found, domain), 1)
    yield from islice(_joined_towers(found), 1)


def _joined_towers(found: Plan) -> Iterator[str]:
    """A tower's last block may stand anywhere, and so on another of the goal's towers."""
    wanted, scene = found.task.goal_supports, found.task.scene
    ends = {**scene.on, **{move.block: move.onto for move in found.moves}}
    feet = [name for name in dict.fromkeys(wanted.values()) if name in ends and name not in wanted]
    for foot in feet if found.steps else ():
        below = ends[foot]
        while below in ends and below not in wanted:
            below = ends[below]
        if below in ends:
            yield (
                f"the tower on {foot} ends on top of the one with {below}, since the goal leaves "
                f'{foot} free. To forbid that, add "{foot} on table".'
            )


def _bypassed_types(found: Plan, domain: Domain) -> Iterator[str]:
    """What is shown with untyped objects applies to every type, even to one with stricter rules."""
    operators = {operator.name: operator for operator in domain.operators}
    named = {parameter.type for operator in domain.operators for parameter in operator.parameters}
    for step in found.steps if named - SUPERTYPES.keys() else ():
        used = operators[step.name]
        if all(GRIPPER in effect.atom.arguments for effect in step.effects):
            continue
        for name, parameter in zip(step.arguments, used.parameters, strict=True):
            entity = found.task.scene.entities.get(name)
            if entity is None or entity.type not in named or parameter.type != entity.kind:
                continue
            own = (
                o for o in domain.operators if replace(parameter, type=entity.type) in o.parameters
            )
            if not any(
                o.effects == used.effects and set(o.preconditions) <= set(used.preconditions)
                for o in own
            ):
                yield (
                    f"{name} is {with_article(entity.pddl_type)}, but the plan uses {step.name}, "
                    f"which was shown with {with_article(entity.kind)} of no type and so applies "
                    "to all. To keep to one task's rules, give it a workspace of its own."
                )
