"""Read a stored video again with other boxes, and keep what the user has said of it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from demo2plan.workspace.corrections.applying import Correction
from demo2plan.workspace.corrections.moves import Drop, Insert, Redirect
from demo2plan.workspace.corrections.objects import AddSurface, MakeContainer, Rename, Retype
from demo2plan.workspace.store import StoredDemo
from world_model.ontology import TABLE, Kind


def lasting_corrections(demo: StoredDemo, boxed: Collection[str]) -> tuple[Correction, ...]:
    """In today's names. Boxes state their objects' names, kinds and places, so those are left out.

    So is a move's correction that names an object which is no longer there.
    """
    unboxed = [
        item
        for item in demo.demonstration.objects
        if not item.position and item.name not in boxed and item.kind != Kind.BLOCK
    ]
    kept = list[Correction]()
    for item in unboxed:
        kept.append((AddSurface if item.kind == Kind.SURFACE else MakeContainer)(item.name))
        kept += [Retype(item.name, item.type)] if item.type else []
    present = {*boxed, *(item.name for item in unboxed), TABLE}
    for change in _moves_in_todays_names(demo.corrections):
        supports = () if isinstance(change, Drop) else (change.onto, change.also_onto or TABLE)
        if present.issuperset([change.block, *supports]):
            kept.append(change)
    return tuple(kept)


def _moves_in_todays_names(corrections: Sequence[Correction]) -> Iterator[Redirect | Drop | Insert]:
    for number, change in enumerate(corrections):
        today = _renaming(corrections[number:])
        if isinstance(change, Drop):
            yield replace(change, block=today(change.block))
        elif isinstance(change, Redirect | Insert):
            second = change.also_onto and today(change.also_onto)
            yield replace(
                change, block=today(change.block), onto=today(change.onto), also_onto=second
            )


def _renaming(later: Sequence[Correction]) -> Callable[[str], str]:
    def today(name: str) -> str:
        for change in later:
            if isinstance(change, Rename) and change.old == name:
                name = change.new
        return name

    return today
