"""Scenes from text, from files, from photos and from demonstrations."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from demo2plan.requests.catalogue import Catalogue
from demo2plan.requests.question import is_file
from planner.goals.claims import Description
from planner.goals.meaning import is_of_type, scene_of
from planner.goals.reading import MAX_OBJECTS, describe
from world_model.demonstration import Demonstration
from world_model.errors import InputError
from world_model.lexicon import Lexicon
from world_model.names import suggestions
from world_model.ontology import Entity, Kind
from world_model.predicates.vocabulary import check_possible
from world_model.scene import Place, Relation, Scene


def shown_scene(shown: Demonstration, at_start: bool, catalogue: Catalogue) -> Scene:
    scene = shown.first_scene if at_start else shown.last_scene
    for name in scene.places:
        if catalogue.kinds.get(name) == Kind.SURFACE:
            raise InputError(f"{name} is a {scene.kinds[name]} in that scene, so it is no surface.")
    scene = with_entities(
        scene, catalogue.as_told, f"as {shown.name} {'began' if at_start else 'ended'}"
    )
    return replace(scene, poses=shown.poses_at(-math.inf if at_start else math.inf))


def seen_scene(seen: Scene, photo: str, catalogue: Catalogue) -> Scene:
    """The scene of a photo. An object that is seen on a known container is taken to be in it."""
    kinds = {name: catalogue.pictured(entity).kind for name, entity in seen.entities.items()}
    places = {
        name: Place(place.support, Relation.IN)
        if kinds.get(place.support) == Kind.CONTAINER != seen.kinds[place.support]
        else place
        for name, place in seen.places.items()
        if kinds[name] != Kind.SURFACE
    }
    return with_entities(Scene.of(seen.entities, places), catalogue.pictured, f"as {photo} shows")


def given_scene(text: str | None, goal: Description, catalogue: Catalogue) -> Scene:
    if text is not None and is_file(text):
        from demo_capture.annotations import read_scene  # Its models are slow to build.

        scene = read_scene(Path(text.strip()).expanduser(), MAX_OBJECTS, catalogue.kind_implied_by)
        return with_entities(scene, catalogue.described, f"as {text} has them")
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


def with_entities(scene: Scene, change: Callable[[Entity], Entity], origin: str) -> Scene:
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
    """Add the surfaces and containers that are declared, or were shown and are in the goal."""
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
    """Make a block wide if the text puts two objects on it and the domain allows such pairs."""
    loads = Counter(s for _, place in dict.fromkeys(said.places) for s in place.supports)
    return {
        name: replace(e, is_wide=True)
        if loads[name] == 2 and catalogue.knows_pairs and e.kind == Kind.BLOCK
        else e
        for name, e in entities.items()
    }
