"""The features that may affect a step's success. They are read from the scene before the step."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from world_model.english import one_of
from world_model.ontology import TABLE, Activity, Entity
from world_model.scene import Place, Relation, Scene
from world_model.skill_call import SkillCall

Value = int | float | str
Circumstances = Mapping[str, Value]
"""By a feature's name, or `is_WORD` for a state that holds. What is not known is left out."""
STATE_PREFIX = "is_"


class Feature(StrEnum):
    """If two features explain the same failures, the one that is listed first is chosen."""

    TYPE = "type"
    WIDTH = "width_cm"
    """The longer of its level sides."""
    DEPTH = "depth_cm"
    HEIGHT = "height_cm"
    TARGET_TYPE = "target_type"
    TO_LEVEL = "to_level"
    """How many things will be beneath it."""
    TO_ELEVATION = "to_elevation_cm"
    FROM_LEVEL = "from_level"
    FROM_ELEVATION = "from_elevation_cm"


OF_THE_DESTINATION = (Feature.TARGET_TYPE, Feature.TO_LEVEL, Feature.TO_ELEVATION)
OF_THE_TOWER = (Feature.TO_LEVEL, Feature.TO_ELEVATION, Feature.FROM_LEVEL, Feature.FROM_ELEVATION)
_COMPARISONS: dict[str, tuple[str, str]] = {
    Feature.WIDTH: ("things wider than {}", "things up to {} wide"),
    Feature.DEPTH: ("things wider than {} both ways", "things up to {} wide one way"),
    Feature.HEIGHT: ("things taller than {}", "things up to {} tall"),
    Feature.TO_LEVEL: ("things that go onto a tower {} or more high", ""),
    Feature.TO_ELEVATION: ("things that go higher than {} above the table", ""),
    Feature.FROM_LEVEL: ("things that stand on a tower {} or more high", ""),
    Feature.FROM_ELEVATION: ("things that stand higher than {} above the table", ""),
}


@dataclass(frozen=True)
class Condition:
    feature: str
    value: Value
    """A type, or a number to be above. For a state it is 0."""
    is_negated: bool = False

    @property
    def word(self) -> str | None:
        """The state word, if it is about one."""
        return None if self.feature in tuple(Feature) else self.feature.removeprefix(STATE_PREFIX)

    def holds(self, circumstances: Circumstances) -> bool | None:
        """None if it is not known."""
        found = circumstances.get(self.feature, 0 if self.word else None)
        if found is None:
            return None
        if isinstance(found, str) or isinstance(self.value, str):
            return found == self.value
        return (found > self.value) != self.is_negated

    def __str__(self) -> str:
        if self.word:
            return f"things that are {'not ' * self.is_negated}{self.word}"
        if self.feature == Feature.TYPE:
            return f"things of the type {self.value}"
        if isinstance(self.value, str):
            target = "the table" if self.value == TABLE else one_of(self.value)
            return f"things that go to {target}"
        is_length = self.feature.endswith("_cm")
        amount = f"{self.value:g} cm" if is_length else int(self.value) + 1
        return _COMPARISONS[self.feature][self.is_negated].format(amount)


def of_entity(entity: Entity) -> dict[str, Value]:
    """An object's own features. A size that is estimated from a picture is too rough to count."""
    found: dict[str, Value] = {Feature.TYPE: str(entity.pddl_type)}
    if entity.size_m:
        *level_cm, height_cm = (round(100 * side_m, 1) for side_m in entity.size_m)
        found |= {Feature.WIDTH: max(level_cm), Feature.DEPTH: min(level_cm)}
        found[Feature.HEIGHT] = height_cm
    return found | {STATE_PREFIX + word: 1 for word in entity.words}


def of_destination(place: Place, scene: Scene) -> dict[str, Value]:
    found = _height(place, scene, Feature.TO_LEVEL, Feature.TO_ELEVATION)
    return found | {Feature.TARGET_TYPE: _type_of(place.support, scene)}


def circumstances_of(call: SkillCall, scene: Scene) -> Circumstances:
    """`scene` is as it was before the step."""
    if call.object not in scene.entities:
        return {}
    found = of_entity(scene.entities[call.object])
    if call.acts_on:
        found[Feature.TARGET_TYPE] = _type_of(call.acts_on, scene)
    # A reach is the same whether a push or a carry follows, so nothing could bar it by its end.
    elif call.destination and call.activity != Activity.REACH:
        found |= of_destination(call.destination, scene)
    if call.object in scene.places and call.activity != Activity.IDLE_MOTION:
        source = scene.places[call.object]
        found |= _height(source, scene, Feature.FROM_LEVEL, Feature.FROM_ELEVATION)
    return found


def _type_of(name: str, scene: Scene) -> str:
    return str(scene.entities[name].pddl_type) if name in scene.entities else TABLE


def _height(first: Place, scene: Scene, level: Feature, elevation: Feature) -> dict[str, Value]:
    """The level and elevation of a place. Containers around it and surfaces do not add to them."""
    beneath: dict[str, Entity] = {}
    place: Place | None = first
    for _ in scene.entities:
        if place is None or place.support not in scene.places:
            break
        if place.relation == Relation.ON:
            beneath[place.support] = scene.entities[place.support]
        place = scene.places[place.support]
    found: dict[str, Value] = {level: len(beneath)}
    heights_m = [entity.size_m[2] for entity in beneath.values() if entity.size_m]
    if len(heights_m) == len(beneath):
        found[elevation] = round(100 * sum(heights_m), 1)
    return found
