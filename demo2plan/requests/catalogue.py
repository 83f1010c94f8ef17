"""What the names in a scene or goal stand for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from world_model.errors import InputError
from world_model.ontology import Entity, Hierarchy, Kind, kinds_of_types
from world_model.scene import Scene


@dataclass(frozen=True)
class Catalogue:
    """Completes entities. What the user says now overrides what demonstrations showed."""

    shown: Mapping[str, Entity]
    hierarchy: Hierarchy
    kinds_shown: Mapping[str, Kind]
    """The kind of the objects of each type."""
    kinds: Mapping[str, Kind]
    types: Mapping[str, str | None]
    states: Collection[str] = ()
    """The state words that the domain has."""
    knows_pairs: bool = False
    """Whether the domain has two things on one block."""

    def kind_implied_by(self, entity: Entity) -> Kind | None:
        return self.hierarchy.kind_of(entity.type, self.kinds_shown) if entity.type else None

    def named(self, name: str, *, holds_things: bool = False) -> Entity:
        """The entity for a bare name."""
        entity = self.shown.get(name, Entity(name))
        if holds_things and entity.kind != Kind.CONTAINER:
            entity = Entity(name, Kind.CONTAINER)
        return self.as_told(entity)

    def described(self, entity: Entity) -> Entity:
        """Complete an entity from a scene file with the type, size and colour that were shown."""
        earlier = self.shown.get(entity.name)
        if earlier and earlier.kind == entity.kind and entity.type in (None, earlier.type):
            entity = replace(
                entity,
                type=earlier.type,
                size_m=entity.size_m or earlier.size_m,
                size_error_m=0.0 if entity.size_m else earlier.size_error_m,
                colour=entity.colour or earlier.colour,
            )
        return self.as_told(entity)

    def pictured(self, entity: Entity) -> Entity:
        """A photo may take an empty bowl for a block, but a demonstration has shown what it is."""
        earlier = self.shown.get(entity.name, entity)
        is_overruled = entity.kind == Kind.BLOCK or earlier.kind == Kind.CONTAINER
        return self.described(replace(entity, kind=earlier.kind) if is_overruled else entity)

    def as_told(self, entity: Entity) -> Entity:
        name = entity.name
        if name in self.types:
            entity = replace(entity, type=self.types[name])
            entity = replace(entity, kind=self.kind_implied_by(entity) or entity.kind)
        if self.kinds.get(name, entity.kind) != entity.kind:
            entity = replace(entity, kind=self.kinds[name], type=self.types.get(name))
        return entity

    def supertypes(self, scene: Scene) -> dict[str, str]:
        """Raises `InputError` if a type is used for two kinds of object."""
        kinds = dict(self.kinds_shown)
        for entity in (entity for entity in scene.entities.values() if entity.type):
            kind = self.hierarchy.kind_of(entity.pddl_type, kinds) or entity.kind
            if kind != entity.kind:
                raise InputError(
                    f"{entity.name} is a {entity.kind} of type {entity.type}, but elsewhere that "
                    f"is a type of {kind}. Give it that kind, or another type."
                )
            kinds[entity.pddl_type] = kind
        return self.hierarchy.supertypes(kinds_of_types(scene.entities.values()))
