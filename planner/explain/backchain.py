"""Chain backwards from an unreachable goal to a condition that no step gives, and explain it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice

from planner.grounding import Relaxation, achievers, bindings_giving
from planner.relevance import WANTED_BRIDGE
from planner.solver import Query
from world_model.abilities import Ability, abilities, among, changing, moving
from world_model.english import centimetres, listed, one_of
from world_model.facts import is_static
from world_model.logic import Atom, Literal, Step
from world_model.ontology import GRIPPER, TABLE, Kind
from world_model.physics.geometry import Geometry
from world_model.physics.obstacles import Obstacle
from world_model.predicates.hand import ACTED_ON, GRASPABLE, IN_HAND
from world_model.predicates.size import NARROWER, width_m
from world_model.predicates.states import is_class_word
from world_model.predicates.support import BRIDGING, CLEAR, RESTING
from world_model.predicates.vocabulary import POSITIONS, PREDICATES, as_typed, in_english
from world_model.scene import PLACING, Place, places_in

_MOST_NAMED = 3
_MOST_ACHIEVERS = 2000


@dataclass(frozen=True)
class Diagnosis:
    reason: str
    """It follows a clause such as "b cannot get onto c"."""
    facts: tuple[Atom, ...] = ()
    unmet: frozenset[Atom] = frozenset()
    can_be_taught: bool = True
    """False if a demonstration would not help."""
    names_the_lack: bool = False


@dataclass(frozen=True)
class Backchain:
    query: Query
    relaxation: Relaxation | None
    """Without it, a literal is taken to be within reach if any step has it as an effect."""
    subject: str
    """It follows "Nothing", as in "you have shown"."""
    states: Collection[str]
    obstacles: Mapping[Step, Obstacle] = field(default_factory=dict)

    def can_hold(self, literal: Literal) -> bool:
        if self.relaxation:
            return self.relaxation.can_hold(literal)
        return literal.holds_in(self.query.task.initial) or bool(self._achievers(literal, 1))

    def diagnose(self, goal: Literal) -> Diagnosis:
        chain, needs = [goal], list[Literal]()
        while not self._is_static(chain[-1]) and (needs := self._next_needs(chain)):
            chain.append(needs[0])
        root, steps = chain[-1], self._achievers(chain[-1])
        if statics := [need for need in needs if self._is_static(need)]:
            return self._for_lack_of(statics)
        told = [x for x in chain[1:] if GRIPPER not in x.atom.arguments]
        told = [x for x in told if x.atom.predicate not in (RESTING.name, BRIDGING.name)][-1:]
        start, unmet = "".join(map(self._unmet, told)), frozenset(x.atom for x in told)
        if obstacle := next(filter(None, map(self.obstacles.get, steps)), None):
            return Diagnosis(f"{start}: {obstacle}." if not told else f"{start}, and {obstacle}.")
        if not steps and (absent := self._absent_types(root)):
            text = f"{start}. What {self.subject} needs {listed(absent)}, which the scene lacks."
            return Diagnosis(text, can_be_taught=False)
        known = abilities(self.query.domain)
        for literal in reversed(chain if steps else [root]):
            if (lacking := self._ability_for(literal)) and not (steps and lacking in known):
                # That it lies elsewhere than where it could be lifted from says nothing more.
                is_place = steps and any(x.positive and x.atom.predicate in PLACING for x in told)
                text = f"{'' if is_place else start}. {self.never_shown(lacking)}"
                return Diagnosis(text, unmet=unmet, names_the_lack=True)
        return Diagnosis(f"{start}. No step {self.subject} leads there from this scene.", (), unmet)

    def never_shown(self, ability: Ability) -> str:
        does = ability.in_english(third_person=True)
        kin = [a.rest for a in abilities(self.query.domain) if a.verb == ability.verb]
        if ability.rest in kin:
            return f"No step {self.subject} that {does} can be used here."
        words = ability.rest.split()
        alike = [r for r in kin if r.split()[:2] == words[:2] or r.split()[2:] == words[2:]]
        nearest = get_close_matches(ability.rest, alike, _MOST_NAMED, cutoff=0)
        others = f" It can {ability.verb} {listed(nearest)}." if nearest else ""
        return f"Nothing {self.subject} {does}.{others}"

    def _achievers(self, literal: Literal, most: int = _MOST_ACHIEVERS) -> list[Step]:
        """The steps that give a literal, except those for another class of object or bridge."""
        query = self.query
        steps = (
            step
            for step in achievers(literal, query.domain, query.task.problem())
            if all(
                need.holds_in(query.task.initial)
                for need in step.preconditions
                if need.atom.predicate == WANTED_BRIDGE
                or (is_class_word(need.atom.predicate) and not need.positive)
            )
        )
        return list(islice(steps, most))

    def _next_needs(self, chain: Sequence[Literal]) -> list[Literal]:
        """The unreachable preconditions of the best achiever of the last literal, best first."""
        options = (
            [need for need in step.preconditions if not self.can_hold(need)]
            for step in self._achievers(chain[-1])
        )

        def remoteness(needs: Sequence[Literal]) -> tuple[int, int]:
            """A step that wants its objects elsewhere is not the one that the user has in mind."""
            return sum(x.positive and x.atom.predicate in PLACING for x in needs), len(needs)

        def rank(need: Literal) -> tuple[bool, bool, bool]:
            is_given = bool(self._achievers(need, 1))
            return not self._is_static(need), is_given, GRIPPER in need.atom.arguments

        fresh = (needs for needs in options if set(needs).isdisjoint(chain))
        return sorted(min(fresh, key=remoteness, default=[]), key=rank)

    def _is_static(self, literal: Literal) -> bool:
        atom = literal.atom
        return is_static(atom, self.query.domain) and atom.predicate not in self.states

    def _for_lack_of(self, statics: Sequence[Literal]) -> Diagnosis:
        entities, atom = self.query.task.scene.entities, statics[0].atom
        if atom.predicate == NARROWER.name and statics[0].positive:
            widths_m = {
                name: width_m(entities[name]) for name in atom.arguments if name in entities
            }
            sized = [f"{name} ({centimetres(m)})" for name, m in widths_m.items() if m]
            if len(sized) == 2:
                text = f": {sized[0]} is not narrower than {sized[1]}, as the size rule asks."
                return Diagnosis(text, can_be_taught=False)
        facts = [f'"{as_typed(x.atom)}"' + ("" if x.positive else " to be false") for x in statics]
        return Diagnosis(
            f": that needs {listed(facts)}, which no step changes.",
            tuple(x.atom for x in statics if x.positive),
            can_be_taught=False,
        )

    def _unmet(self, need: Literal) -> str:
        name = need.atom.arguments[0]
        if need == Literal(CLEAR(name)) and (tops := Geometry(self.query.task.scene).loads[name]):
            return f": nothing may be on {name}, but {tops[0]} is"
        return f": that cannot be done while {in_english(need.negated())}"

    def _absent_types(self, root: Literal) -> list[str]:
        """The types that the scene lacks for an operator that would otherwise give `root`."""
        domain, options = self.query.domain, list[list[str]]()
        types = {**self.query.task.problem().objects, **domain.constants}
        for operator in (
            domain.operators if root.positive or root.atom.predicate in self.states else ()
        ):
            for bound in bindings_giving(root, operator):
                unfit = [
                    p
                    for p in operator.parameters
                    if not any(
                        domain.is_a(types[name], p.type)
                        for name in ([bound[p.variable]] if p.variable in bound else types)
                    )
                ]
                if root.atom.predicate in (*PLACING, *POSITIONS, *self.states) and not any(
                    p.variable in bound for p in unfit
                ):
                    options.append(list(dict.fromkeys(one_of(p.type) for p in unfit)))
        return min(options, key=len, default=[])

    def _ability_for(self, root: Literal) -> Ability | None:
        """What would have to be shown for a step to give `root`."""
        task, word = self.query.task, root.atom.predicate
        scene, names = task.scene, [name for name in root.atom.arguments if name != GRIPPER]
        if word not in PREDICATES and len(names) == 1:
            return changing(scene.entities[names[0]].pddl_type, word, root.positive)
        if root.positive and word in POSITIONS:
            thing, *neighbours = (scene.entities[name].pddl_type for name in names)
            return Ability("put", f"{one_of(thing)} {among(word, neighbours)}")
        if root.positive and word == BRIDGING.name and names[0] in task.goal_places:
            return self._moving(names[0], task.goal_places[names[0]], places=True)
        if root.positive and word in PLACING:
            (place,) = places_in([root.atom]).values()
            return self._moving(names[0], place, places=True)
        if root.positive and word == CLEAR.name:
            names = Geometry(scene).loads[names[0]]
        elif root.positive == (word not in (IN_HAND.name, GRASPABLE.name, ACTED_ON.name)):
            return None
        if names and names[0] in scene.places:
            return self._moving(names[0], scene.places[names[0]], places=False)
        return None

    def _moving(self, name: str, place: Place, *, places: bool) -> Ability:
        types = self.query.task.scene.types | {TABLE: Kind.SUPPORT}
        supports = [types[support] for support in place.supports]
        return moving(types[name], supports, place.relation, places=places)
