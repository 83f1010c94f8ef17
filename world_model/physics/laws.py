"""Whether a hand can reach an object, and whether the state after a transition is possible."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from world_model.experience.weakness import Weakness
from world_model.ontology import Entity, Kind
from world_model.physics.geometry import Geometry
from world_model.physics.obstacles import Law, Obstacle
from world_model.predicates.states import OPEN, SHUT_WORDS
from world_model.scene import Place, Relation, Scene


@dataclass(frozen=True)
class Physics:
    shuttable: frozenset[str] = frozenset()
    """The containers that are shut unless they are open."""
    precedents: tuple[Obstacle, ...] = ()
    """Obstacles that real objects were seen to get past, as when tapered cups nest."""
    height_limits: tuple[Weakness, ...] = ()
    """The height limits that one robot has learned. STRIPS cannot express them either."""

    def to_reach(self, name: str, scene: Scene, *, into: bool = False) -> Obstacle | None:
        """The obstacle to reaching an object: any covered or shut container around it."""
        entities = scene.entities
        places = (scene.places.get(below) for below in _beneath([name], scene))
        around = [place.support for place in places if place and place.relation == Relation.IN]
        for container in [name] * into + around:
            for lid, place in scene.places.items():
                if place.relation == Relation.ON and container in place.supports:
                    return Obstacle(Law.COVERED, entities[container], (entities[lid],))
            if self.is_shut(entities[container]):
                return Obstacle(Law.SHUT, entities[container], (entities[name],))
        return None

    def to_put(self, name: str, place: Place, scene: Scene) -> Obstacle | None:
        for support in place.supports:
            if name in _beneath([support], scene):
                return Obstacle(
                    Law.CARRIES_ITSELF, scene.entities[name], (scene.entities[support],)
                )
            if found := self.to_reach(support, scene, into=place.relation == Relation.IN):
                return found
        return next(self.obstacles_around([name], scene.with_place(name, place)), None)

    def obstacles_around(self, names: Iterable[str], scene: Scene) -> Iterator[Obstacle]:
        """The size conflicts of these objects, and of all that supports or contains them."""
        geometry = Geometry(scene)
        for name in _beneath(names, scene):
            for found in geometry.obstacles_at(name, is_shut=self.is_shut(scene.entities[name])):
                if not any(map(found.is_refuted_by, self.precedents)):
                    yield found

    def is_shut(self, entity: Entity) -> bool:
        is_said_to_be = any(word in SHUT_WORDS for word in entity.words)
        return OPEN not in entity.words and (is_said_to_be or entity.name in self.shuttable)


def can_hinder(scene: Scene) -> bool:
    """Whether there is a container or a sized surface. If not, only a bridge can be impossible."""
    return any(
        e.kind == Kind.CONTAINER or (e.kind == Kind.SURFACE and e.size_m)
        for e in scene.entities.values()
    )


def _beneath(names: Iterable[str], scene: Scene) -> list[str]:
    """These objects, and all that they stand on or lie in, the nearest first."""
    found = [name for name in dict.fromkeys(names) if name in scene.entities]
    seen = set(found)
    for name in found:
        for support in scene.places[name].supports if name in scene.places else ():
            if support in scene.entities and support not in seen:
                seen.add(support)
                found.append(support)
    return found
