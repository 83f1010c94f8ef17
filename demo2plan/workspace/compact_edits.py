"""Carry edits of the compact domain over to the full one, from which it is derived.

Each edit goes to a step that only that compact operator has. The result counts only if deriving
the compact domain from it shows each edit.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from demo2plan.workspace.store import Workspace
from operator_gen.edits.actions import Action
from planner.compact.composition import Call, Chain
from planner.compact.domain import CompactDomain, compact
from planner.edited_domain import read_edited
from world_model.errors import InputError
from world_model.logic import Domain, Literal, Operator
from world_model.ontology import TABLE
from world_model.pddl.findings import LineError
from world_model.pddl.outline import Section, outline_of
from world_model.pddl.reader import parse_domain
from world_model.pddl.sexpr import parse
from world_model.predicates.support import ON_TOP

_REMEDY = "Make this change in the full domain."
_PARTS = ("preconditions", "effects")


def with_compact_edits(workspace: Workspace, full_text: str, text: str) -> str:
    path = workspace.domain_path
    wanted, full = parse_domain(text, workspace.compact_path), read_edited(path, full_text)
    small = compact(full)

    def refusal(key: str, cause: str) -> InputError:
        lines = (section.line for section in parse(text).parts[0].parts[1:] if key in section[:2])
        return LineError(next(lines, 1), f"{cause} {_REMEDY}").within(workspace.compact_path)

    for keyword, part in ((":types", "supertypes"), (":constants", "constants")):
        if getattr(wanted, part) != getattr(small.domain, part):
            raise refusal(keyword, f"`{keyword}` cannot be changed here.")
    outline, now = outline_of(full_text), {o.name: o for o in wanted.operators}
    actions = {s.key: Action.of(s) for s in outline.sections if s.is_action}
    before, old = dict(actions), {o.name: o for o in small.domain.operators}
    for name, operator in now.items():
        if name not in old or operator.parameters != old[name].parameters:
            raise refusal(
                name, "an action cannot be added, renamed or given other parameters here."
            )
    for name in old:
        _carry_over(small, old[name], now.get(name), actions)

    new_words = wanted.predicates.keys() - small.domain.predicates.keys() - full.predicates.keys()
    declared = [_declaration(wanted, word) for word in sorted(new_words)]
    needs = sorted({*wanted.requirements} - {*full.requirements})
    sections = (
        _edited(section, before, actions, {":predicates": declared, ":requirements": needs})
        for section in outline.sections
        if not section.is_action or section.key in actions
    )
    result = str(replace(outline, sections=tuple(sections)))
    changed = [name for name in old if name not in now or _gist(now[name]) != _gist(old[name])]
    try:
        derived = compact(read_edited(path, result))
    except InputError as error:
        raise refusal("".join(changed[:1]), "the full domain cannot say this.") from error
    for name in changed:
        own = _steps(small, name).difference(*(_steps(small, n) for n in old.keys() - {name}))
        heirs = [o for o in derived.domain.operators if own & _steps(derived, o.name)]
        if not (own and _came_back(old[name], now.get(name), heirs)):
            raise refusal(
                name,
                f"the change to {name} cannot be carried over. It may be implied by the rest, or "
                "be about the gripper.",
            )
    for name in old.keys() - changed:
        if any(actions.get(step) != before[step] for step in _steps(small, name)):
            raise refusal(changed[0], f"this would change {name} too, which has a step in common.")
    return result


def _steps(small: CompactDomain, name: str) -> frozenset[str]:
    return frozenset(step.name for way in small.expansions[name] for step, _ in way.calls)


def _came_back(old: Operator, wanted: Operator | None, heirs: list[Operator]) -> bool:
    """Whether each edit shows. The rest may be worded anew, since what is implied is left out."""
    if wanted is None or not heirs:
        return wanted is None and not heirs
    for part, heir in product(_PARTS, heirs):
        was, now, got = (set(getattr(operator, part)) for operator in (old, wanted, heir))
        if now - was - got or (was - now) & got:
            return False
    return min(heir.cost for heir in heirs) == wanted.cost


def _carry_over(
    small: CompactDomain, old: Operator, new: Operator | None, actions: dict[str, Action]
) -> None:
    others = (ways for name, ways in small.expansions.items() if name != old.name)
    shared = {step.name for ways in others for way in ways for step, _ in way.calls}
    costed = set[str]()
    for way in small.expansions[old.name]:
        own = [call for call in way.calls if call[0].name not in shared]
        if new is None:
            for step, _ in own:
                actions.pop(step.name, None)
            continue
        for part in _PARTS:
            was, now = (set(_in_full(getattr(o, part), small)) for o in (old, new))
            _change_literals(way, own, part, now - was, was - now, actions)
        if new.cost != old.cost and own and costed.isdisjoint(step.name for step, _ in own):
            _change_cost([step for step, _ in own], new.cost - old.cost, actions)
            costed.update(step.name for step, _ in own)


def _change_literals(
    way: Chain,
    own: list[Call],
    part: str,
    added: set[Literal],
    removed: set[Literal],
    actions: dict[str, Action],
) -> None:
    edits = [(call, x, False) for x in removed for call in way.calls]
    for literal in sorted(added):
        edits += [(call, literal, True) for call in own if _worded(literal, call)][:1]
    for call, literal, is_added in edits:
        if (text := _worded(literal, call)) and (action := actions.get(call[0].name)):
            kept = [x for x in getattr(action, part) if x != text]
            literals = (*kept, text) if is_added else tuple(kept)
            actions[action.name] = (
                replace(action, effects=literals)
                if part == "effects"
                else replace(action, preconditions=literals)
            )


def _change_cost(steps: Iterable[Operator], change: int, actions: dict[str, Action]) -> None:
    for step in steps:
        cost = max(step.cost + change, 0)
        actions[step.name] = replace(actions[step.name], cost=str(cost))
        change -= cost - step.cost


def _worded(literal: Literal, call: Call) -> str | None:
    """In the step's own variables; None if the step does not have all of its objects."""
    step, terms = call
    names = {
        term: parameter.variable for term, parameter in zip(terms, step.parameters, strict=True)
    }
    is_covered = all(term in names or term[0] != "?" for term in literal.atom.arguments)
    return str(literal.substitute(names)) if is_covered else None


def _in_full(literals: Iterable[Literal], small: CompactDomain) -> Iterator[Literal]:
    for literal in literals:
        is_on_table = literal.atom.predicate == small.words.on_table
        yield (
            replace(literal, atom=ON_TOP(*literal.atom.arguments, TABLE))
            if is_on_table
            else literal
        )


def _declaration(domain: Domain, word: str) -> str:
    places = (f"{place.variable} - {place.type}" for place in domain.predicates[word])
    return f"({' '.join([word, *places])})"


def _edited(
    section: Section,
    before: dict[str, Action],
    actions: dict[str, Action],
    additions: dict[str, list[str]],
) -> Section:
    if section.is_action and actions[section.key] != before[section.key]:
        return replace(section, text=actions[section.key].pddl(section.comments()))
    if added := additions.get(section.key):
        lines = "".join(f"\n    {line}" for line in added)
        return replace(section, text=f"{section.text[:-1].rstrip()}{lines}\n  )")
    return section


def _gist(operator: Operator) -> tuple[object, ...]:
    return operator.parameters, {*operator.preconditions}, {*operator.effects}, operator.cost
