"""Goals from photos and from demonstrations, and the literals that a goal implies."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from demo2plan.requests.scenes import with_entities
from planner.problem import goal_of
from world_model.demonstration import Demonstration
from world_model.doubts import Concern, Doubt
from world_model.english import listed
from world_model.errors import InputError
from world_model.goal import Choice, Goal
from world_model.logic import Atom, Literal
from world_model.ontology import TABLE, Hierarchy, Kind
from world_model.predicates.support import BRIDGING
from world_model.predicates.vocabulary import POSITIONS, PREDICATES, check_possible
from world_model.scene import Place, Relation, Scene, places_in


def goal_as_seen(model: Scene, photo: str, scene: Scene) -> tuple[Literal, ...]:
    strangers = model.entities.keys() - scene.entities.keys()
    stacked = {n for name, p in model.places.items() if p != Place() for n in (name, *p.supports)}
    if missing := sorted(strangers & stacked):
        raise InputError(
            f"{photo} shows {listed(missing)}, like nothing in the scene, which has "
            f"{listed(sorted(scene.entities))}. Take both photos of the same things in the same "
            "light, or write the goal out."
        )
    places = {
        name: replace(place, relation=Relation.ON)
        if scene.kinds.get(place.support) != Kind.CONTAINER
        else place
        for name, place in model.places.items()
        if name in scene.places
    }
    _check_goal(places, scene, photo)
    return tuple(goal_of(places))


def unmatched(pictured: Collection[str], photo: str, scene: Scene) -> Iterator[Doubt]:
    """Each object that only one of a goal's photo and the scene has."""
    for name in sorted(set(pictured) - {*scene.entities, TABLE}):
        yield Doubt(Concern.NOT_IN_SCENE, name, details=(photo,))
    for name in (name for name in scene.places if name not in pictured):
        yield Doubt(Concern.NOT_IN_PHOTO, name, details=(photo,))


def _check_goal(places: Mapping[str, Place], scene: Scene, model: str) -> None:
    try:
        check_possible(Scene.of(scene.entities, {**dict.fromkeys(scene.places, Place()), **places}))
    except InputError as error:
        raise error.within(f"This scene cannot be as in {model}") from error


def goal_as_shown(
    shown: Demonstration, at_start: bool, scene: Scene, hierarchy: Hierarchy
) -> tuple[tuple[Literal, ...], tuple[str, ...]]:
    """Every place, position and state of a demonstration, and what is assumed in carrying it over.

    What it left alone need not be in the scene.
    """
    model = with_entities(
        shown.first_scene if at_start else shown.last_scene, lambda e: e, f"as in {shown.name}"
    )
    used = {name for m in shown.moves for name in (m.block, *m.place.supports)}
    used |= {name for atom in model.positions for name in atom.arguments}
    used = (used | {event.block for event in shown.events}) & model.entities.keys()
    if used <= scene.entities.keys():
        places, literals = _as_in(model, shown, scene.entities)
        _check_goal(places, scene, shown.name)
        return literals, ()
    from demo2plan.requests.analogy import Analogy

    start = shown.last_scene if at_start else shown.first_scene
    moved, changed = {m.block for m in shown.moves}, {(e.block, e.word) for e in shown.events}
    brought_about = [
        x
        for x in _as_in(model, shown, used)[1]
        if (
            x.atom.arguments[0] in moved
            if x.atom.predicate in PREDICATES
            else (*x.atom.arguments, x.atom.predicate) in changed
        )
    ]
    goal, matching = Analogy(shown.name, start, brought_about, scene, hierarchy).goal()
    _check_goal(places_in(x.atom for x in goal), scene, shown.name)
    return tuple(goal), (matching,)


def _as_in(
    model: Scene, shown: Demonstration, names: Collection[str]
) -> tuple[dict[str, Place], tuple[Literal, ...]]:
    """The places and the literals of `model` that are about `names` only."""
    present = {*names, TABLE}
    places = {n: p for n, p in model.places.items() if present.issuperset([n, *p.supports])}
    words = {(e.name, w) for e in model.entities.values() for w in e.words}
    words |= {(event.block, event.word) for event in shown.events}
    states = (
        Literal(Atom(w, (n,)), w in model.entities[n].words)
        for n, w in sorted(words)
        if n in present & model.entities.keys()
    )
    positions = (Literal(atom) for atom in model.positions if present.issuperset(atom.arguments))
    return places, (*goal_of(places), *positions, *states)


def on_one_support(goal: Iterable[Literal]) -> tuple[Literal, ...]:
    """Literals that forbid bridges which were not asked for, since a bridge is on each pier."""
    places = places_in(literal.atom for literal in goal if literal.positive)
    on_one = (
        n
        for n, p in places.items()
        if p.relation == Relation.ON and not p.also_on and p.support != TABLE
    )
    return tuple(Literal(BRIDGING(name), positive=False) for name in on_one)


def on_the_table(
    goal: Sequence[Literal], scene: Scene, choices: Sequence[Choice]
) -> tuple[Literal, ...]:
    """Literals that put the base of each tower on the table, if the goal leaves it free."""
    places = places_in(literal.atom for literal in goal if literal.positive)
    supports = (name for place in places.values() for name in place.supports)
    told = Goal.of(
        [x for x in goal if not x.positive or x.atom.predicate in POSITIONS], choices
    ).names
    feet = (n for n in supports if n not in (*places, *told) and scene.kinds.get(n) == Kind.BLOCK)
    return tuple(goal_of(dict.fromkeys(feet, Place())))
