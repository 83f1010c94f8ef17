"""Scenes and goals from text, from files, from photos and from demonstrations."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from demo2plan.requests.catalogue import Catalogue
from demo2plan.requests.question import is_file
from planner.goals.claims import Description
from planner.goals.meaning import is_of_type, scene_of
from planner.goals.reading import MAX_OBJECTS, describe
from planner.problem import goal_of
from world_model.demonstration import Demonstration
from world_model.doubts import Concern, Doubt
from world_model.english import listed
from world_model.errors import InputError
from world_model.goal import Choice, Goal
from world_model.lexicon import Lexicon
from world_model.logic import Atom, Literal
from world_model.names import suggestions
from world_model.ontology import TABLE, Entity, Hierarchy, Kind
from world_model.predicates.support import BRIDGING
from world_model.predicates.vocabulary import POSITIONS, PREDICATES, check_possible
from world_model.scene import Place, Relation, Scene, places_in


def shown_scene(shown: Demonstration, at_start: bool, catalogue: Catalogue) -> Scene:
    scene = shown.first_scene if at_start else shown.last_scene
    for name in scene.places:
        if catalogue.kinds.get(name) == Kind.SURFACE:
            raise InputError(f"{name} is a {scene.kinds[name]} in that scene, so it is no surface.")
    scene = _with_entities(
        scene, catalogue.as_told, f"as {shown.name} {'began' if at_start else 'ended'}"
    )
    return replace(scene, poses=shown.poses_at(-math.inf if at_start else math.inf))


def seen_scene(seen: Scene, photo: str, catalogue: Catalogue) -> Scene:
    """What is on a thing that is known to be a container is in it."""
    kinds = {name: catalogue.pictured(entity).kind for name, entity in seen.entities.items()}
    places = {
        name: Place(place.support, Relation.IN)
        if kinds.get(place.support) == Kind.CONTAINER != seen.kinds[place.support]
        else place
        for name, place in seen.places.items()
        if kinds[name] != Kind.SURFACE
    }
    return _with_entities(Scene.of(seen.entities, places), catalogue.pictured, f"as {photo} shows")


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


def given_scene(text: str | None, goal: Description, catalogue: Catalogue) -> Scene:
    if text is not None and is_file(text):
        from demo_capture.annotations import read_scene  # Its models are slow to build.

        scene = read_scene(Path(text.strip()).expanduser(), MAX_OBJECTS, catalogue.kind_implied_by)
        return _with_entities(scene, catalogue.described, f"as {text} has them")
    if text is None:
        supertypes = catalogue.hierarchy.parents
        typed = (
            catalogue.named(name) for name in dict.fromkeys([*catalogue.types, *catalogue.shown])
        )
        meant = (
            e.name
            for e in typed
            if any(is_of_type(e, t, supertypes) for t in goal.quantified_types)
        )
        said = Description("scene", tuple(dict.fromkeys([*goal.names, *meant, *catalogue.types])))
    else:
        said = describe(text, "scene", Lexicon(states=catalogue.states))
    containers = said.containers | goal.containers
    entities = {name: catalogue.named(name, holds_things=name in containers) for name in said.names}
    if text is not None:  # A typed scene says which state words are true.
        entities = {name: replace(entity, words=()) for name, entity in entities.items()}
    return scene_of(said, _widened(entities, said, catalogue))


def _with_entities(scene: Scene, change: Callable[[Entity], Entity], origin: str) -> Scene:
    entities = {name: change(entity) for name, entity in scene.entities.items()}
    stays = {name for name, entity in entities.items() if entity.kind == Kind.SURFACE}
    places = {
        n: scene.places.get(n, Place())
        for n in entities
        if n not in stays or scene.places.get(n, Place()) != Place()
    }
    try:
        check_possible(scene := Scene.of(entities, places, scene.positions))
    except InputError as error:
        raise error.within(f"Cannot plan for objects that lie {origin}") from error
    return scene


def with_furniture(scene: Scene, goal: Description, catalogue: Catalogue) -> Scene:
    """Surfaces and containers need not be in the scene, if they are declared or were shown."""
    shown = (
        name
        for name in goal.names
        if name in catalogue.shown and catalogue.shown[name].kind != Kind.BLOCK
    )
    names = [
        name for name in dict.fromkeys([*catalogue.kinds, *shown]) if name not in scene.entities
    ]
    added = {name: replace(catalogue.named(name), words=()) for name in names}
    for name in catalogue.types.keys() - scene.entities.keys() - added.keys():
        known = ", ".join(suggestions(name, scene.entities))
        raise InputError(f"A type is given for {name}, which is not in the scene. It has {known}.")
    places = {name: Place() for name, entity in added.items() if entity.kind != Kind.SURFACE}
    entities = _widened({**scene.entities, **added}, goal, catalogue)
    furnished = Scene.of(entities, {**scene.places, **places}, scene.positions)
    return replace(furnished, poses=scene.poses)


def _widened(
    entities: Mapping[str, Entity], said: Description, catalogue: Catalogue
) -> dict[str, Entity]:
    """Once two things were shown on one block, a text may say so of a block of unknown size."""
    loads = Counter(s for _, place in dict.fromkeys(said.places) for s in place.supports)
    return {
        name: replace(e, is_wide=True)
        if loads[name] == 2 and catalogue.knows_pairs and e.kind == Kind.BLOCK
        else e
        for name, e in entities.items()
    }


def goal_as_shown(
    shown: Demonstration, at_start: bool, scene: Scene, hierarchy: Hierarchy
) -> tuple[tuple[Literal, ...], tuple[str, ...]]:
    """Every place, position and state of a demonstration, and what is assumed in carrying it over.

    What it left alone need not be in the scene.
    """
    model = _with_entities(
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
    """As far as it is about `names`."""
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
    """A bridge is on each of its supports, but "plank on a" does not ask for a bridge."""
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
    """For each block at the foot of a tower, if the goal would let that stand anywhere."""
    places = places_in(literal.atom for literal in goal if literal.positive)
    supports = (name for place in places.values() for name in place.supports)
    told = Goal.of(
        [x for x in goal if not x.positive or x.atom.predicate in POSITIONS], choices
    ).names
    feet = (n for n in supports if n not in (*places, *told) and scene.kinds.get(n) == Kind.BLOCK)
    return tuple(goal_of(dict.fromkeys(feet, Place())))
