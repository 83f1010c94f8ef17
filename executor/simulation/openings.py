"""Which containers get a drawer or a lid, so that whether they are open can be measured."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from executor.interfaces import Mission
from executor.motion.poses import Vector
from executor.simulation.forms import Form, form_of, is_hinged
from world_model.logic import Atom
from world_model.ontology import Entity, Kind
from world_model.predicates.states import OPEN, SHUT_WORDS, class_atom
from world_model.scene import Place, Relation, Scene
from world_model.skill_call import SkillCall

OPENING_WORDS = (OPEN, *SHUT_WORDS)
_TOWARDS, _LEFT, _RIGHT, _AWAY = np.array([(-1.0, 0, 0), (0, 1, 0), (0, -1, 0), (1, 0, 0)])
WAYS_TRIED = 3


@dataclass(frozen=True)
class Opening:
    """How a container is to open."""

    entity: Entity
    words: frozenset[str]
    """Those that tell of it whether it is open."""
    is_worked: bool
    """Whether the plan opens or shuts it."""

    @property
    def is_hinged(self) -> bool:
        return is_hinged(self.entity)

    @property
    def starts_open(self) -> bool:
        if OPEN in self.words:
            return OPEN in self.entity.words
        return self.words.isdisjoint(self.entity.words)

    def outwards(self, choice: int) -> Vector:
        """The first choice is the way that was seen, or else towards the robot."""
        right, away = self.entity.slide or (0, 0)
        ways = [_TOWARDS, _LEFT, _RIGHT]
        if right or away:
            seen = max((*ways, _AWAY), key=lambda way: way @ (away, -right, 0))
            ways = [seen, *(way for way in ways if way is not seen)]
        return ways[choice]

    def true_words(self, *, is_open: bool) -> Iterator[str]:
        return (word for word in sorted(self.words) if (word == OPEN) == is_open)


def changes_in(call: SkillCall) -> dict[str, bool]:
    """Each object that a step opens or shuts, and whether it is then open."""
    return {
        effect.atom.arguments[0]: effect.positive == (effect.atom.predicate == OPEN)
        for effect in call.step.effects
        if effect.atom.predicate in OPENING_WORDS and len(effect.atom.arguments) == 1
    }


def openings_in(
    mission: Mission, calls: Sequence[SkillCall], activities: Collection[str]
) -> tuple[Mapping[str, Opening], list[str]]:
    """Or, if the plan opens or shuts a thing that can have no mechanism, none and the reasons.

    `activities` are those whose skills can work a mechanism.
    """
    scene, openings, reasons = mission.scene, {}, []
    effects = (effect.atom for call in calls for effect in call.step.effects)
    atoms = {*mission.initial, *(literal.atom for literal in mission.goal), *effects}
    for name, entity in scene.entities.items():
        states = (Atom(word, (name,)) for word in OPENING_WORDS)
        words = frozenset(s.predicate for s in states if {s, class_atom(s)} & atoms)
        working = [call for call in calls if name in changes_in(call)]
        reason = _obstacle(entity, scene, calls)
        if any(c.object != name or c.activity not in activities or c.place for c in working):
            reason = "the plan does not open or shut it with the built-in push or touch"
        if reason and working:
            reasons.append(f"{name} gets no drawer or lid, since {reason}.")
        # A bowl is said to be open only so that things may go in.
        elif words and not reason and (working or form_of(entity) == Form.BOX):
            openings[name] = Opening(entity, words, bool(working))
    return {} if reasons else openings, reasons


def _obstacle(entity: Entity, scene: Scene, calls: Sequence[SkillCall]) -> str | None:
    name = entity.name
    places = [*scene.places.values(), *(call.place for call in calls if call.place)]
    positions = [*scene.positions, *(call.among for call in calls if call.among)]
    if entity.kind != Kind.CONTAINER:
        return "it is no container"
    if scene.places.get(name) != Place() or any(c.object == name and c.place for c in calls):
        return "it does not stay on the table"
    if any(name in place.supports and place.relation == Relation.ON for place in places):
        return "something stands on it"
    if any(name in atom.arguments for atom in positions):
        return "something has a position beside it"
    return None
