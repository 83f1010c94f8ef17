"""The whole state: what a robot measures, what follows from that, and what is taken on trust."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from executor.observations import FLOOR, check_observation, read_atoms
from world_model.logic import Atom, State, Step
from world_model.ontology import GRIPPER
from world_model.predicates.containment import CONTAINED, INSIDE
from world_model.predicates.hand import HAND_PREDICATES, IN_HAND
from world_model.predicates.position import ground_of
from world_model.predicates.support import BRIDGING, CARRIES_TWO, CLEAR, IN_TOUCH, ON_TOP, RESTING
from world_model.predicates.vocabulary import POSITIONS, measure
from world_model.run_log import Loss, Percept
from world_model.scene import Place, Relation, Scene, places_in
from world_model.snapshot import HandState, Snapshot

_OF_PLACES = frozenset(
    p.name for p in (ON_TOP, INSIDE, CONTAINED, CLEAR, RESTING, IN_TOUCH, BRIDGING, CARRIES_TWO)
)
_SENSE_OF = {Relation.ON: ON_TOP.name, Relation.IN: INSIDE.name}


class StateEstimator:
    def __init__(self, senses: Collection[str], scene: Scene, initial: State) -> None:
        self._senses, self._scene = frozenset(senses), scene
        self._bare = {name: replace(e, words=()) for name, e in scene.entities.items()}
        derived = _OF_PLACES if self._senses.intersection(_SENSE_OF.values()) else ()
        self.measured = self._senses.union(derived)
        """The predicates that are sensed, or derived from those that are."""
        self._believed = initial
        self._ever_seen = set(scene.on)

    def estimate(self, reported: Iterable[object]) -> Percept:
        """Raises `RobotLostError` if the report is nonsense."""
        observed = read_atoms(reported, self._senses)
        check_observation(observed, self._scene)
        places = self._places(observed)
        lost = self._lost(observed, places)
        scene = Scene.of(
            {name: entity for name, entity in self._bare.items() if name not in lost},
            {name: place for name, place in places.items() if name not in lost},
        )
        derived = self.measured - self._senses
        atoms = (
            *observed,
            *(atom for atom in measure(Snapshot(scene)) if atom.predicate in derived),
            *(
                a
                for a in self._believed
                if a.predicate not in self.measured and _may_hold(a, scene)
            ),
        )
        return Percept(frozenset(a for a in atoms if lost.keys().isdisjoint(a.arguments)), lost)

    def trust(self, step: Step) -> None:
        """Take its effects to have come about, as far as they cannot be measured."""
        self._believed = step.apply(self._believed)

    def trust_withdrawal(self, percept: Percept) -> None:
        """Before a new plan, the gripper is taken to be at rest or else carrying what it holds."""
        held = percept.held
        hand = HandState(False, has_travelled=True, holds=held) if held else HandState()
        scene = Scene.of(self._bare, places_in(percept.state))
        of_hand = measure(Snapshot(scene, {GRIPPER: hand}))
        self._believed = frozenset(
            [
                *(atom for atom in percept.state if atom.predicate not in HAND_PREDICATES),
                *(atom for atom in of_hand if atom.predicate in HAND_PREDICATES),
            ]
        )

    def _places(self, observed: State) -> dict[str, Place]:
        """Each object's observed place, or its believed one if the robot cannot sense that."""
        seen = places_in(observed)
        self._ever_seen.update(seen)
        trusted = {
            name: place
            for name, place in places_in(self._believed).items()
            if _SENSE_OF[place.relation] not in self._senses or name not in self._ever_seen
        }
        return {n: p for n, p in (trusted | seen).items() if n not in self._scene.surfaces}

    def _lost(self, observed: State, places: dict[str, Place]) -> dict[str, Loss]:
        lost = {}
        if FLOOR not in self._scene.entities:
            lost = {name: Loss.FALLEN for name, place in places.items() if place.support == FLOOR}
        if ON_TOP.name in self._senses:
            holds = observed if IN_HAND.name in self._senses else observed | self._believed
            present = {
                name
                for atom in holds
                if atom in observed or atom.predicate == IN_HAND.name
                for name in atom.arguments
            }
            unseen = self._scene.places.keys() - places.keys() - present
            lost |= dict.fromkeys(sorted(unseen), Loss.GONE)
        return lost


def _may_hold(believed: Atom, scene: Scene) -> bool:
    """A position is not trusted once its objects are seen on different supports."""
    if believed.predicate not in POSITIONS:
        return True
    grounds = {ground_of(name, scene) for name in believed.arguments}
    return len(grounds) == 1 and None not in grounds
