"""Attach the user's facts to a demonstration, and keep them in step with its objects' names."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from demo2plan.workspace.corrections import Correction, Rename
from world_model.demonstration import Demonstration
from world_model.facts import check_objects
from world_model.logic import Atom


def with_facts(shown: Demonstration, facts: Sequence[Atom]) -> Demonstration:
    check_objects(facts, [item.name for item in shown.objects], shown.name)
    dealings = [{m.block, support} for m in shown.moves for support in (m.source, m.onto)]
    warnings = (
        f"The fact {fact} is not about a block that is moved, or what it is moved onto or off, "
        "so no operator requires it."
        for fact in facts
        if not any(objects.issuperset(fact.arguments) for objects in dealings)
    )
    return replace(shown, facts=tuple(sorted(set(facts))), warnings=(*shown.warnings, *warnings))


def renamed(
    facts: Sequence[Atom], corrections: Iterable[Correction], except_for: Collection[str] = ()
) -> list[Atom]:
    names = {name: name for fact in facts for name in fact.arguments if name not in except_for}
    for correction in corrections:
        if isinstance(correction, Rename):
            names |= {name: correction.new for name, now in names.items() if now == correction.old}
    return [fact.substitute(names) for fact in facts]
