"""Which tasks the fast path takes, and their simpler form."""

from collections.abc import Mapping
from dataclasses import dataclass

from planner.problem import Task, goal_of
from planner.solver import Query
from world_model.ontology import TABLE, Hierarchy, Kind
from world_model.predicates.size import NARROWER
from world_model.scene import Place, Supports


@dataclass(frozen=True)
class BlocksTask:
    """Blocks stand in towers on grounds, which stay put and have room for any number."""

    task: Task
    on: Supports
    goal: Supports
    grounds: tuple[str, ...]
    """The table, the surfaces and the insides of containers."""
    types: Mapping[str, str]
    """Each object's nearest type that an operator names. Objects that share it behave alike."""


def as_blocks_task(query: Query) -> BlocksTask | None:
    """The task in the fast path's form, if it has one.

    It has none if there is a bridge, a position, two things on a block, a covered or moved
    container, or a change of state.
    """
    task, scene = query.task, query.task.scene
    loaded = [[s for s in on.values() if s in scene.on] for on in (scene.on, task.goal_supports)]
    if task.positions or any(len(set(own)) < len(own) for own in loaded):
        return None
    for name, place in (*scene.places.items(), *task.goal_places.items()):
        is_raised_container = scene.kinds[name] == Kind.CONTAINER and place != Place()
        if place.also_on or scene.is_lid(place) or is_raised_container:
            return None
    goal = {name: support for name, support in task.goal_supports.items() if name in scene.on}
    placing = set(goal_of({name: task.goal_places[name] for name in goal}))
    if not all(literal in placing or literal.holds_in(task.initial) for literal in task.goal):
        return None
    named = {p.type for operator in query.domain.operators for p in operator.parameters}
    hierarchy = Hierarchy(query.domain.supertypes)
    types = {
        name: next((t for t in hierarchy.lineage(entity.pddl_type) if t in named), entity.kind)
        for name, entity in scene.entities.items()
    }
    grounds = (TABLE, *scene.surfaces, *scene.of_kind(Kind.CONTAINER))
    return BlocksTask(task, scene.on, goal, grounds, types | {TABLE: Kind.SUPPORT})


def is_plain(query: Query) -> bool:
    """Whether the task has only blocks and surfaces, and no type, size rule or state matters."""
    blocks, scene = as_blocks_task(query), query.task.scene
    return (
        blocks is not None
        and set(blocks.types.values()) <= {Kind.BLOCK, Kind.SURFACE, Kind.SUPPORT}
        and not any(entity.words for entity in scene.entities.values())
        and not any(fact.predicate == NARROWER.name for fact in query.task.facts)
    )
