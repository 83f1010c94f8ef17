"""Scenes and goals as people type them: `red on green, apple in bowl, drawer is not open`."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from planner.problem import goal_of
from world_model.english import listed
from world_model.errors import InputError
from world_model.logic import Atom, Literal
from world_model.names import object_name, state_name
from world_model.ontology import TABLE, Entity, Hierarchy, Kind
from world_model.predicates.vocabulary import check_possible
from world_model.scene import Place, Relation, Scene

MAX_OBJECTS = 500

_EXAMPLE = (
    'Write towers top block first, like "red on green on blue, yellow on table". There are also '
    '"apple in bowl", "plank on a and b" and "drawer is not open".'
)
_RELATIONS = {"on": Relation.ON, "in": Relation.IN, "inside": Relation.IN}
_VERBS = ("is", "are")
_CONNECTIVES = (*_RELATIONS, *_VERBS, "and")
_ALL = "all "
"""Begins a subject that stands for every object of a type. No name has a space."""


@dataclass(frozen=True)
class Description:
    """What a text says, before it is known what its names stand for."""

    what: str
    names: tuple[str, ...]
    places: tuple[tuple[str, Place], ...]
    states: tuple[tuple[str, str, bool], ...]

    @property
    def containers(self) -> set[str]:
        return {place.support for _, place in self.places if place.relation == Relation.IN} - {
            TABLE
        }

    @property
    def quantified_types(self) -> list[str]:
        subjects = [*(place[0] for place in self.places), *(state[0] for state in self.states)]
        return [subject.removeprefix(_ALL) for subject in subjects if subject.startswith(_ALL)]


def describe(text: str, what: str) -> Description:
    """`what` is "scene" or "goal"."""
    names: list[str] = []
    places: list[tuple[str, Place]] = []
    states: list[tuple[str, str, bool]] = []
    try:
        for clause in filter(str.strip, text.lower().split(",")):
            _read_clause(deque(clause.split()), names, places, states)
        distinct = tuple(dict.fromkeys(n for n in names if n != TABLE and not n.startswith(_ALL)))
        if not distinct and not any(name.startswith(_ALL) for name in names):
            raise InputError("it names no block")
        if len(distinct) > MAX_OBJECTS:
            raise InputError(f"it names {len(distinct)} objects, and the limit is {MAX_OBJECTS}")
        found = Description(what, distinct, tuple(places), tuple(states))
        if found.quantified_types and what != "goal":
            raise InputError("'all' can be used only in a goal, so name each object")
    except InputError as error:
        raise error.within(f"Cannot read the {what} {_quoted(text)}", _EXAMPLE) from error
    return found


def _read_clause(
    words: deque[str],
    names: list[str],
    places: list[tuple[str, Place]],
    states: list[tuple[str, str, bool]],
) -> None:
    subjects = first_subjects = _read_names(words, may_be_all=True)
    names += subjects
    while words:
        word = words.popleft()
        if word in _VERBS and not (len(words) > 1 and words[0] in _RELATIONS):
            if subjects is not first_subjects:
                raise InputError(f"it is unclear what {word!r} is said of; begin a new clause")
            stated = _read_states(words, word)
            states += [(subject, *state) for subject in subjects for state in stated]
            return
        word = words.popleft() if word in _VERBS else word
        if word not in _RELATIONS:
            raise InputError(
                f"expected 'on', 'in', 'is' or a comma after {names[-1]!r}, not {word!r}"
            )
        if not words:
            raise InputError(f"{word!r} needs a name on each side")
        supports = _read_names(words)
        if len(supports) > 1 and (words or len(supports) > 2 or word != Relation.ON):
            raise InputError(
                "after 'on', 'and' joins the two supports of a bridge and ends the clause. "
                "Put a comma between clauses"
            )
        first, *second = sorted(set(supports))
        places += [(subject, Place(first, _RELATIONS[word], *second)) for subject in subjects]
        names += supports
        subjects = supports


def _read_names(words: deque[str], may_be_all: bool = False) -> list[str]:
    """Articles and connectives are told by their position, so an object may be called `in`."""
    names = []
    while True:
        is_all = (
            may_be_all and len(words) > 1 and words[0] == "all" and words[1] not in _CONNECTIVES
        )
        if is_all:
            words.popleft()
        if len(words) > 1 and words[0] == "the" and words[1] not in _CONNECTIVES:
            words.popleft()
        if not words or words[0] in ("on", "and"):
            raise InputError(f"{words[0] if words else 'and'!r} needs a name on each side")
        word = words.popleft()
        names.append(_ALL + word if is_all else word if word == TABLE else object_name(word))
        if not words or words[0] != "and":
            return names
        words.popleft()


def _read_states(words: deque[str], verb: str) -> list[tuple[str, bool]]:
    states = []
    for part in " ".join(words).split(" and "):
        match part.split():
            case ["not", word]:
                states.append((state_name(word), False))
            case [word]:
                states.append((state_name(word), True))
            case _:
                raise InputError(f"expected one state word, or 'not' and one, after {verb!r}")
    return states


def scene_of(said: Description, entities: Mapping[str, Entity]) -> Scene:
    """What is given no place stands on the table."""
    places, states = _resolved(said, entities, {})
    placed = (name for name, entity in entities.items() if entity.kind != Kind.SURFACE)
    scene = _checked(Scene(entities, dict.fromkeys(placed, Place()) | places), said.what)
    for literal in states:
        scene = scene.with_word(literal.atom.arguments[0], literal.atom.predicate, literal.positive)
    return scene


def goal_in(said: Description, scene: Scene, supertypes: Mapping[str, str]) -> tuple[Literal, ...]:
    for name in said.names:
        if name not in scene.entities:
            near = get_close_matches(name, [*scene.entities, TABLE])
            has = f"It has {_quoted(', '.join(scene.entities))[1:-1]}."
            hint = f"Did you mean {' or '.join(near)}?" if near else has
            raise InputError(f"The goal names {name}, which is not in the scene. {hint}", name=name)
    places, states = _resolved(said, scene.entities, supertypes)
    if not places and not states:
        raise InputError(f"The goal does not put any block on anything. {_EXAMPLE}")
    loose = (name for name, kind in scene.kinds.items() if kind != Kind.SURFACE)
    _checked(Scene(scene.entities, dict.fromkeys(loose, Place()) | places), said.what)
    return (*goal_of(places), *states)


def is_of_type(entity: Entity, wanted: str, supertypes: Mapping[str, str]) -> bool:
    """`wanted` may be a plural, or a kind."""
    lineage = {*Hierarchy(supertypes).lineage(entity.pddl_type), entity.kind}
    return bool(lineage & {wanted, wanted.removesuffix("s"), wanted.removesuffix("es")})


def _resolved(
    said: Description, entities: Mapping[str, Entity], supertypes: Mapping[str, str]
) -> tuple[dict[str, Place], list[Literal]]:
    def each(subject: str) -> list[str]:
        if not subject.startswith(_ALL):
            return [subject]
        wanted = subject.removeprefix(_ALL)
        if found := [n for n, e in entities.items() if is_of_type(e, wanted, supertypes)]:
            return found
        types = listed(sorted({entity.pddl_type for entity in entities.values()})[:20]) or "none"
        raise InputError(
            f"the scene has nothing of the type {wanted[:64]!r}; its types are {types}"
        )

    places: dict[str, Place] = {}
    states: dict[Atom, bool] = {}
    try:
        for name, place in (
            (name, place) for subject, place in said.places for name in each(subject)
        ):
            if name != TABLE and entities[name].kind == Kind.SURFACE and place == Place():
                continue
            if places.setdefault(name, place) != place:
                raise InputError(f"{name} cannot be both {places[name]} and {place}")
        for name, word, value in (
            (n, w, v) for subject, w, v in said.states for n in each(subject)
        ):
            if name == TABLE:
                raise InputError("the table has no state; put a surface in its stead")
            if states.setdefault(Atom(word, (name,)), value) != value:
                raise InputError(f"{name} cannot be both {word} and not {word}")
    except InputError as error:
        raise error.within(f"Nothing can be as the {said.what} says") from error
    return places, [Literal(atom, value) for atom, value in states.items()]


def _checked(scene: Scene, what: str) -> Scene:
    try:
        check_possible(scene)
    except InputError as error:
        raise error.within(f"Nothing can be as the {what} says") from error
    return scene


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 80 else text[:77] + "...")
