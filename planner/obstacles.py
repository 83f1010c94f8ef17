"""Say in English what stands between a scene and a goal that is proven out of reach."""

from collections.abc import Iterator

from planner.task import Task
from world_model.operators import Domain
from world_model.vocabulary import ON_TOP, TABLE, Kind, spoken

_A_SUPPORT = {Kind.BLOCK: "another block", Kind.SURFACE: "a surface", Kind.SUPPORT: "the table"}


def explain_unsolvable(domain: Domain, task: Task) -> str:
    """Name a goal, and the change of support that it needs and that no operator makes."""
    kinds = {**task.scene.kinds, TABLE: Kind.SUPPORT}
    for block, wanted in task.goal.items():
        if task.scene.on[block] == wanted:
            continue
        goal = f"{block} cannot get onto {spoken(wanted)}"
        if not _some_operator_changes(domain, kinds[wanted], adds=True):
            return f"{goal}: nothing you have shown puts a block on {_A_SUPPORT[kinds[wanted]]}."
        for mover in _must_move(task, block, wanted):
            support = task.scene.on[mover]
            if not _some_operator_changes(domain, kinds[support], adds=False):
                return (
                    f"{goal}: {mover} is on {spoken(support)}, and nothing you have shown "
                    f"takes a block off {_A_SUPPORT[kinds[support]]}."
                )
    return "No sequence of the moves you have shown leads from this scene to this goal."


def _must_move(task: Task, block: str, wanted: str) -> Iterator[str]:
    """`block`, and the blocks that cover it or its destination."""
    for tower in task.scene.towers():
        if block in tower:
            yield from tower[tower.index(block) :]
        if wanted in tower:
            yield from tower[tower.index(wanted) + 1 :]


def _some_operator_changes(domain: Domain, support_kind: Kind, adds: bool) -> bool:
    for operator in domain.operators:
        types = {parameter.variable: parameter.type for parameter in operator.parameters}
        for effect in operator.effects:
            if effect.atom.predicate == ON_TOP.name and effect.positive == adds:
                support = effect.atom.arguments[1]
                if support == TABLE and support_kind == Kind.SUPPORT:
                    return True
                if support in types and domain.is_a(support_kind, types[support]):
                    return True
    return False
