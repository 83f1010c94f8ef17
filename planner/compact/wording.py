"""A plain name and a line of English for each operator of the compact domain."""

from planner.compact.composition import Chain, main_call
from world_model.english import listed
from world_model.facts import is_static
from world_model.logic import Atom, Domain, Literal
from world_model.names import words_for
from world_model.ontology import TABLE, Activity, Kind, kind_in, spoken
from world_model.predicates.containment import INSIDE
from world_model.predicates.support import CARRIES_TWO
from world_model.predicates.vocabulary import PREDICATES, in_english, position_given
from world_model.scene import PLACING
from world_model.skill_call import skill_of

_NAMES = {
    "table": ("pick-up-{thing}", "put-down-{thing}"),
    Kind.SURFACE: ("pick-up-{thing}-from-{support}", "put-{thing}-on-{support}"),
    "any block": ("unstack-{thing}", "stack-{thing}"),
    Kind.BLOCK: ("unstack-{thing}-from-{support}", "stack-{thing}-on-{support}"),
    "two": ("lift-bridge-{thing}", "lay-bridge-{thing}"),
    Kind.CONTAINER: ("take-{thing}-off-{support}", "put-{thing}-on-{support}"),
    "in": ("take-{thing}-out-of-{support}", "put-{thing}-in-{support}"),
}
"""Names for picking and for placing, by the support. A plain block's type is left out."""


def name_of(chain: Chain, full: Domain) -> str:
    """An operator's name, such as `pick-up`, `stack-disc-on-peg` or `put-fruit-in-dish`."""
    held, places = _carry(chain)
    if not (held and places):
        return main_call(chain)[0].name
    own, support = chain.types[held], places[0].arguments[1]
    below = chain.types.get(support, support)
    cases: dict[str, bool] = {
        "in": places[0].predicate == INSIDE.name,
        "two": len(places) > 1,
        "table": support == TABLE,
        "any block": below == Kind.BLOCK,
        Kind.BLOCK: kind_in(full, below) == Kind.BLOCK,
        Kind.CONTAINER: kind_in(full, below) == Kind.CONTAINER,
    }
    case = next((case for case, applies in cases.items() if applies), Kind.SURFACE)
    template = _NAMES[case][chain.carried_before is not None]
    if own == Kind.BLOCK:
        template = template.replace("-{thing}", "")
    outcome = words_for(_states(chain))
    facts = words_for(x for x in sorted(_facts(chain, full)) if x.atom.predicate not in PREDICATES)
    among = position_given(chain.effects, held)
    beside = [among.predicate, *(chain.types[n] for n in among.arguments[1:])] if among else []
    beside += ["with-another"] * any(e.atom.predicate == CARRIES_TWO.name for e in chain.effects)
    endings = [*beside, *(["to", *outcome] if outcome else ()), *(["if", *facts] if facts else ())]
    return "-".join([template.format(thing=own, support=below), *endings])


def meaning_of(chain: Chain, full: Domain) -> str:
    def thing(term: str) -> str:
        own = chain.types.get(term)
        return f"the {own} {term}" if own else spoken(term)

    held, places = _carry(chain)
    supports = listed([thing(place.arguments[1]) for place in places])
    is_in = bool(places) and places[0].predicate == INSIDE.name
    operator, _ = main_call(chain)
    activity = skill_of(operator)
    if held and places and chain.carried_before:
        action = f"Put {thing(held)} {'into' if is_in else 'on'} {supports}"
    elif held and places:
        action = f"Lift {thing(held)} {'out of' if is_in else 'off'} {supports}"
    elif activity in (Activity.PUSH, Activity.TOUCH) and chain.types:
        ends = [thing(atom.arguments[1]) for atom in _places(chain, positive=True)]
        action = f"{activity.capitalize()} {thing(next(iter(chain.types)))}"
        action += f" onto {listed(ends)}" if ends else ""
    elif activity == Activity.USE and len(chain.types) > 1:
        action = "Use {} on {}".format(*map(thing, chain.types))
    else:
        action = f"Do {operator.name} with {listed(list(map(thing, chain.types))) or 'nothing'}"
    among = position_given(chain.effects, held or next(iter(chain.types), ""))
    gives = [*([Literal(among)] if among else []), *_states(chain)]
    outcome, facts = (listed(list(map(in_english, xs))) for xs in (gives, _facts(chain, full)))
    return f"{action}{outcome and f', so that {outcome}'}{facts and f', if {facts}'}."


def _carry(chain: Chain) -> tuple[str | None, list[Atom]]:
    """What it picks or places, and the atoms of the place. Nothing if it does neither or both."""
    before, after = chain.carried_before, chain.carried_after
    if (before is None) == (after is None):
        return None, []
    held = before or after
    return held, [a for a in _places(chain, positive=before is not None) if a.arguments[0] == held]


def _places(chain: Chain, *, positive: bool) -> list[Atom]:
    atoms = (effect.atom for effect in chain.effects if effect.positive == positive)
    return [a for a in atoms if a.predicate in PLACING and len(a.arguments) == 2]


def _states(chain: Chain) -> list[Literal]:
    return [effect for effect in chain.effects if effect.atom.predicate not in PREDICATES]


def _facts(chain: Chain, full: Domain) -> list[Literal]:
    return [need for need in chain.preconditions if is_static(need.atom, full)]
