"""What a description says of a scene's objects: a scene, or a goal's literals and choices."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain, islice, product

from planner.goals.claims import (
    ANYTHING,
    Claim,
    Compound,
    Description,
    Formula,
    Quantifier,
    Term,
    place_in,
)
from planner.goals.reading import EXAMPLE, quoted
from planner.goals.words import singulars
from world_model.english import listed
from world_model.errors import InputError
from world_model.goal import Choice
from world_model.logic import Atom, Literal
from world_model.ontology import TABLE, Entity, Hierarchy, Kind
from world_model.predicates.position import places_shared
from world_model.predicates.support import CLEAR, ON_TOP
from world_model.predicates.vocabulary import (
    POSITIONS,
    PREDICATES,
    check_possible,
    converse_of,
    in_english,
)
from world_model.scene import PLACING, Place, Scene, place_atoms

_MOST_ALTERNATIVES = 1000


def scene_of(said: Description, entities: Mapping[str, Entity]) -> Scene:
    """The scene that is described. An unplaced object is on the table, or beside its neighbour."""
    scene = _pictured(list(said.formula.claims()), entities, said.what)
    for name, word, value in said.states:
        scene = scene.with_word(name, word, value)
    return scene


def goal_in(
    said: Description, scene: Scene, supertypes: Mapping[str, str]
) -> tuple[tuple[Literal, ...], tuple[Choice, ...]]:
    """The literals that must all hold, and the choices."""
    grounder = _Grounder(scene, supertypes)
    for name in (
        name for name in said.names if name not in scene.entities and not grounder.of_type(name)
    ):
        near = get_close_matches(name, [*scene.entities, TABLE])
        has = f"It has {quoted(', '.join(scene.entities))[1:-1]}."
        hint = f"Did you mean {' or '.join(near)}?" if near else has
        raise InputError(f"The goal names {name}, which is not in the scene. {hint}", name=name)
    try:
        parts = [_alternatives(part) for part in _conjuncts(grounder.ground(said.formula))]
    except InputError as error:
        raise error.within("Nothing can be as the goal says") from error
    certain = [claim for part in parts if len(part) == 1 for claim in part[0]]
    last = {(c.predicate, c.terms): c for c in certain if c.is_commanded}
    certain = [last[c.predicate, c.terms] if c.is_commanded else c for c in certain]
    if not parts:
        raise InputError(f"The goal does not put any block on anything. {EXAMPLE}")
    _pictured(certain, scene.entities, said.what)
    choices = [_possible(part, certain, scene) for part in parts if len(part) > 1]
    certain += (claim for choice in choices if len(choice) == 1 for claim in choice[0])
    open_choices = (
        tuple(_literals(each, scene) for each in own) for own in choices if len(own) > 1
    )
    return _literals(certain, scene), tuple(dict.fromkeys(open_choices))


def is_of_type(entity: Entity, wanted: str, supertypes: Mapping[str, str]) -> bool:
    """`wanted` may be a plural, or a kind."""
    lineage = {*Hierarchy(supertypes).lineage(entity.pddl_type), entity.kind}
    lineage |= {"cube"} if entity.kind == Kind.BLOCK else set()
    return not lineage.isdisjoint(singulars(wanted))


class _Grounder:
    def __init__(self, scene: Scene, supertypes: Mapping[str, str]) -> None:
        self._scene, self._supertypes = scene, supertypes

    def of_type(self, word: str) -> list[str]:
        if singulars(word) & {ANYTHING, "object"}:
            return list(self._scene.places)
        return [n for n, e in self._scene.entities.items() if is_of_type(e, word, self._supertypes)]

    def ground(self, formula: Formula) -> Formula:
        """Expand quantifiers into names. "The fruit" is all fruit, and "in the slot" any slot."""
        if isinstance(formula, Compound):
            if formula.subject and self._is_of_many(formula.subject):
                return self._of_each(formula, formula.subject, is_any=False)
            return replace(formula, parts=tuple(map(self.ground, formula.parts)))
        first, *rest = formula.terms
        is_bare = first == Term(ANYTHING, Quantifier.ALL) and not formula.positive and rest
        if (
            is_bare
            and formula.predicate == ON_TOP.name
            and self._scene.kinds.get(rest[0].word, Kind.SURFACE) != Kind.SURFACE
        ):
            return Claim(CLEAR.name, tuple(rest))
        for number, term in enumerate(formula.terms):
            if self._is_of_many(term):
                return self._of_each(formula, term, is_any=number > 0 and formula.positive)
        return _with_rephrasings(formula)

    def _is_of_many(self, term: Term) -> bool:
        return bool(term.quantifier) or term.word not in (*self._scene.entities, TABLE)

    def _of_each(self, formula: Formula, term: Term, *, is_any: bool) -> Compound:
        """The formula for each member of a term. For a bare noun, `is_any` makes it a choice."""
        named = {each for claim in formula.claims() for each in claim.terms}
        members = (Term(name) for name in self._members(term) if Term(name) not in named)
        return Compound(
            tuple(self.ground(formula.with_term(term, member)) for member in members),
            term.quantifier == Quantifier.ANY if term.quantifier else is_any,
        )

    def _members(self, term: Term) -> list[str]:
        for name in (name for name in term.excepted if name not in self._scene.entities):
            raise InputError(f"it excepts {name}, which is not in the scene")
        if found := self.of_type(term.word):
            return [name for name in found if name not in term.excepted]
        types = listed(sorted({e.pddl_type for e in self._scene.entities.values()})[:20]) or "none"
        raise InputError(
            f"the scene has nothing of the type {term.word[:64]!r}; its types are {types}"
        )


def _with_rephrasings(claim: Claim) -> Formula:
    """A position as a choice among its equivalents, one of which may have been shown."""
    position = POSITIONS.get(claim.predicate)
    if position is None or not position.rephrasings:
        return claim
    ways = (
        Compound(tuple(Claim(word, tuple(claim.terms[n] for n in order)) for word, order in way))
        for way in position.rephrasings
    )
    either = Compound((replace(claim, positive=True), *ways), is_choice=True)
    return either if claim.positive else either.negated()


def _conjuncts(formula: Formula) -> Iterator[Formula]:
    if isinstance(formula, Compound) and not (formula.is_choice and len(formula.parts) != 1):
        yield from chain.from_iterable(map(_conjuncts, formula.parts))
    else:
        yield formula


def _alternatives(formula: Formula) -> list[tuple[Claim, ...]]:
    """Its disjunctive normal form."""
    if isinstance(formula, Claim):
        return [(formula,)]
    own = map(_alternatives, formula.parts)
    ways = chain(*own) if formula.is_choice else (tuple(chain(*each)) for each in product(*own))
    found = list(islice(ways, _MOST_ALTERNATIVES + 1))
    if not 0 < len(found) <= _MOST_ALTERNATIVES:
        limit = f"over {_MOST_ALTERNATIVES:,} ways to meet it, which is the limit"
        raise InputError(f"one of its parts leaves {limit if found else 'nothing to choose from'}")
    return found


def _possible(
    alternatives: Sequence[tuple[Claim, ...]], certain: Sequence[Claim], scene: Scene
) -> list[tuple[Claim, ...]]:
    """The alternatives that are consistent with the certain claims about the same objects."""
    found, errors = [], []
    for claims in alternatives:
        named = {term for claim in claims for term in claim.terms}
        about = [claim for claim in certain if named.intersection(claim.terms)]
        present = {term.word for claim in (*about, *claims) for term in claim.terms} - {TABLE}
        try:
            _pictured([*about, *claims], {name: scene.entities[name] for name in present}, "goal")
            found.append(claims)
        except InputError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return found


def _atoms(claim: Claim) -> list[Atom]:
    name, *others = (term.word for term in claim.terms)
    if claim.predicate in PLACING:
        return place_atoms(name, place_in(claim.predicate, *others))
    return [Atom(claim.predicate, (name, *others))]


def _literals(claims: Sequence[Claim], scene: Scene) -> tuple[Literal, ...]:
    """The claims as literals, with places first. Surfaces' places are left out."""
    found = (Literal(atom, claim.positive) for claim in claims for atom in _atoms(claim))
    said = (
        x
        for x in found
        if not (x.atom.predicate in PLACING and x.atom.arguments[0] in scene.surfaces)
    )
    return tuple(sorted(dict.fromkeys(said), key=lambda x: x.atom.predicate not in PLACING))


def _pictured(claims: Sequence[Claim], entities: Mapping[str, Entity], what: str) -> Scene:
    """A scene in which the claims hold. Raises `InputError` if there can be none."""
    places, values = dict[str, Place](), dict[Atom, bool]()
    try:
        for claim in claims:
            name, *others = (term.word for term in claim.terms)
            if claim.predicate not in PREDICATES and name == TABLE:
                raise InputError("the table has no state; put a surface in its stead")
            if claim.predicate in PLACING and claim.positive:
                place = place_in(claim.predicate, *others)
                if place == Place() and name != TABLE and entities[name].kind == Kind.SURFACE:
                    continue
                if places.setdefault(name, place) != place:
                    raise InputError(f"{name} cannot be both {places[name]} and {place}")
            elif claim.predicate in PLACING and len(others) > 1:
                raise InputError(
                    f"it is unclear whether {name} must be off both {listed(others)}; write 'or'"
                )
            for atom in _implied(claim):
                if values.setdefault(atom[0], atom[1]) != atom[1]:
                    said = in_english(Literal(atom[0])).removeprefix(f"{name} is ")
                    raise InputError(f"{name} cannot be both {said} and not {said}")
        positions = [
            a for c in claims if c.predicate in POSITIONS and c.positive for a in _atoms(c)
        ]
        scene = _with_neighbours(entities, places, positions)
        check_possible(scene)
    except InputError as error:
        raise error.within(f"Nothing can be as the {what} says") from error
    return scene


def _implied(claim: Claim) -> Iterator[tuple[Atom, bool]]:
    for atom in _atoms(claim):
        yield atom, claim.positive
        if atom.predicate in POSITIONS:
            yield converse_of(atom), claim.positive
        elif atom.predicate == ON_TOP.name and claim.positive:
            yield CLEAR(atom.arguments[1]), False


def _with_neighbours(
    entities: Mapping[str, Entity], places: Mapping[str, Place], positions: Sequence[Atom]
) -> Scene:
    places = places_shared(places, positions, entities)
    loose = (name for name, entity in entities.items() if entity.kind != Kind.SURFACE)
    scene = Scene.of(entities, dict.fromkeys(loose, Place()) | places)
    return replace(scene, atoms=scene.atoms.union(positions))
