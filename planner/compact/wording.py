"""A plain name and a line of English for each operator of the compact domain."""

from planner.compact.composition import Chain, main_call
from world_model.english import listed
from world_model.facts import is_static
from world_model.logic import Atom, Domain, Literal
from world_model.ontology import TABLE, Activity, Kind, spoken
from world_model.predicates.containment import INSIDE
from world_model.predicates.support import ON_TOP
from world_model.predicates.vocabulary import PREDICATES, in_english
from world_model.skill_call import activity_named_by

# For picking and for placing: the verb, and the word before a support's type.
_TABLE = ("pick-up", "from"), ("put-down", "on")
_BLOCK = ("unstack", "from"), ("stack", "on")
_CONTAINER = ("take-out", "of"), ("put-in", "")
_TWO = ("lift-bridge", "from"), ("lay-bridge", "on")
_LID = ("uncover", ""), ("cover", "")


def name_of(chain: Chain, full: Domain) -> str:
    """Such as `pick-up`, `stack-disc-on-peg` and `put-fruit-in-dish`."""
    held, places = _carry(chain)
    if not (held and places):
        return main_call(chain)[0].name
    is_placing, support = chain.carried_before is not None, places[0].arguments[1]
    own, below = chain.types[held], chain.types.get(support, support)
    if places[0].predicate == INSIDE.name:
        verbs, is_usual = _CONTAINER, below == Kind.CONTAINER
    elif len(places) > 1 or full.is_a(below, Kind.BLOCK):
        verbs, is_usual = _TWO if len(places) > 1 else _BLOCK, below == Kind.BLOCK
    elif full.is_a(below, Kind.CONTAINER):
        verbs, is_usual = _LID, False
    else:
        verbs, is_usual = _TABLE, support == TABLE
    verb, preposition = verbs[is_placing]
    words = [verb, "" if own == Kind.BLOCK else own, *(() if is_usual else (preposition, below))]
    if verbs is _LID:
        words = (
            [verb, below, *(() if own == Kind.BLOCK else ("with", own))]
            if is_placing
            else [verb, below]
        )
    elif verbs is _CONTAINER and is_placing and own != Kind.BLOCK:
        words = ["put", own, "in", below]
    outcome = [
        e.atom.predicate if e.positive else f"not-{e.atom.predicate}" for e in _states(chain)
    ]
    facts = sorted({x.atom.predicate for x in _facts(chain, full)} - PREDICATES.keys())
    words += [*(["to", *outcome] if outcome else ()), *(["if", *facts] if facts else ())]
    return "-".join(filter(None, words))


def meaning_of(chain: Chain, full: Domain) -> str:
    def thing(term: str) -> str:
        own = chain.types.get(term)
        return f"the {own} {term}" if own else spoken(term)

    held, places = _carry(chain)
    supports = listed([thing(place.arguments[1]) for place in places])
    is_in = bool(places) and places[0].predicate == INSIDE.name
    operator, _ = main_call(chain)
    activity = operator.skill or activity_named_by(operator.name)
    if held and places and chain.carried_before:
        deed = f"Put {thing(held)} {'into' if is_in else 'on'} {supports}"
    elif held and places:
        deed = f"Lift {thing(held)} {'out of' if is_in else 'off'} {supports}"
    elif activity in (Activity.PUSH, Activity.TOUCH) and chain.types:
        ends = [thing(atom.arguments[1]) for atom in _places(chain, positive=True)]
        deed = f"{activity.capitalize()} {thing(next(iter(chain.types)))}"
        deed += f" onto {listed(ends)}" if ends else ""
    else:
        deed = f"Do {operator.name} with {listed(list(map(thing, chain.types))) or 'nothing'}"
    outcome, facts = (
        listed(list(map(in_english, xs))) for xs in (_states(chain), _facts(chain, full))
    )
    return f"{deed}{outcome and f', so that {outcome}'}{facts and f', if {facts}'}."


def _carry(chain: Chain) -> tuple[str | None, list[Atom]]:
    """What it picks or places, and the atoms of the place. Nothing if it does neither or both."""
    before, after = chain.carried_before, chain.carried_after
    if (before is None) == (after is None):
        return None, []
    held = before or after
    return held, [a for a in _places(chain, positive=before is not None) if a.arguments[0] == held]


def _places(chain: Chain, *, positive: bool) -> list[Atom]:
    atoms = (effect.atom for effect in chain.effects if effect.positive == positive)
    return [a for a in atoms if a.predicate in (ON_TOP.name, INSIDE.name) and len(a.arguments) == 2]


def _states(chain: Chain) -> list[Literal]:
    return [effect for effect in chain.effects if effect.atom.predicate not in PREDICATES]


def _facts(chain: Chain, full: Domain) -> list[Literal]:
    return [need for need in chain.preconditions if is_static(need.atom, full)]
