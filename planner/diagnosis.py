"""Why any task has no plan: the goal out of reach, what it needs, and what the domain lacks."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TypeVar

from planner.acts import loads_in
from planner.problem import Task
from planner.reachability import Relaxation, relax
from planner.search import status_of
from planner.solver import Status
from world_model.abilities import Ability, abilities, changing, moving
from world_model.english import listed, with_article
from world_model.facts import is_static
from world_model.logic import Atom, Domain, Literal
from world_model.ontology import GRIPPER, TABLE, Kind
from world_model.predicates.containment import INSIDE
from world_model.predicates.hand import ACTED_ON, GRASPABLE, IN_HAND
from world_model.predicates.size import NARROWER, width_m
from world_model.predicates.support import CLEAR, ON_TOP, RESTING
from world_model.predicates.vocabulary import (
    CORE_PREDICATES,
    PREDICATES,
    in_english,
    place_atoms,
    places_in,
)
from world_model.scene import Place, Scene
from world_model.snapshot import Snapshot

_TRIAL_S = 1.0
_MOST_NAMED = 3


@dataclass(frozen=True)
class Diagnosis:
    text: str
    missing_facts: tuple[Atom, ...] = ()
    """Facts of the user's that would help, if they are true."""
    needs_objects: bool = False
    """Whether the cure is another object in the scene, and not a demonstration."""


def diagnose(domain: Domain, task: Task, subject: str, states: Collection[str]) -> Diagnosis:
    """`subject` follows "Nothing", as in "you have shown". `states` are the state words."""
    relaxed = relax(domain, task.problem())
    if relaxed is not None:
        for name, place in task.goal_places.items():
            first, *second = map(Literal, place_atoms(name, place))
            steps = relaxed.achievers.get(first, ())
            is_unmet = second and task.scene.places[name].supports != place.supports
            if is_unmet and not any(second[0] in step.effects for step in steps):
                lack = _never_shown(_moving(name, place, task.scene, places=True), domain, subject)
                return Diagnosis(f"{name} cannot get {place.in_english(moving=True)}. {lack}")
        for goal in task.goal:
            if not relaxed.can_hold(goal):
                return _traced(goal, relaxed, domain, task, subject, states)
    goal, alone = first_unreachable(task.goal, lambda part: replace(task, goal=tuple(part)), domain)
    if alone:
        return Diagnosis(f"{_cannot(goal, task)}: no sequence of the steps {subject} leads there.")
    return Diagnosis(
        f"{_cannot(goal, task)} along with the rest of the goal: no sequence of the steps "
        f"{subject} reaches them together."
    )


T = TypeVar("T")


def first_unreachable(
    goals: Sequence[T], task_for: Callable[[Sequence[T]], Task], domain: Domain
) -> tuple[T, bool]:
    """The first goal that cannot be added to those before it, and whether it fails alone too."""

    def is_unsolvable(part: Sequence[T]) -> bool:
        return status_of(domain, task_for(part), _TRIAL_S) == Status.UNSOLVABLE

    index = bisect_left(range(len(goals) - 1), True, key=lambda n: is_unsolvable(goals[: n + 1]))
    return goals[index], index == 0 or is_unsolvable([goals[index]])


def _traced(
    goal: Literal,
    relaxed: Relaxation,
    domain: Domain,
    task: Task,
    subject: str,
    states: Collection[str],
) -> Diagnosis:
    """Follow unreachable preconditions back to one that no step gives."""
    trail = [goal]
    while needs := _next_needs(trail, relaxed, domain):
        trail.append(needs[0])
        if is_static(needs[0].atom, domain):
            break
    opening, root = _cannot(goal, task), trail[-1]
    statics = [x for x in needs if is_static(x.atom, domain) and x.atom.predicate not in states]
    if statics:
        return _for_lack_of(statics, opening, task.scene)
    told = [
        x for x in trail[1:] if GRIPPER not in x.atom.arguments and x.atom.predicate != RESTING.name
    ]
    if told:
        opening += f": that needs {told[-1]}, but {_as_it_is(told[-1], task.scene)}"
    if relaxed.achievers.get(root):
        shown = {ability.in_english().partition(" if ")[0] for ability in abilities(domain)}
        for lacking in filter(None, (_ability_for(need, task) for need in reversed(trail[1:]))):
            if lacking.in_english() not in shown:
                # That it lies elsewhere than where it could be lifted from says nothing more.
                is_place = told and told[-1].positive and told[-1].atom.predicate == ON_TOP.name
                start = _cannot(goal, task) if is_place else opening
                return Diagnosis(f"{start}. {_never_shown(lacking, domain, subject)}")
        return Diagnosis(
            f"{opening}. Each step {subject} that gives {root} needs what cannot be had first."
        )
    if absent := _absent_types(root, domain, task):
        return Diagnosis(
            f"{opening}. What {subject} needs {listed(absent)}, which the scene lacks.",
            needs_objects=True,
        )
    if ability := _ability_for(root, task):
        return Diagnosis(f"{opening}. {_never_shown(ability, domain, subject)}")
    return Diagnosis(f"{opening}. Nothing {subject} makes {root} true.")


def _next_needs(trail: Sequence[Literal], relaxed: Relaxation, domain: Domain) -> list[Literal]:
    """Of the step that comes nearest to giving the last literal; the most telling first."""
    options = [
        [need for need in step.preconditions if not relaxed.can_hold(need)]
        for step in relaxed.achievers.get(trail[-1], ())
    ]

    def rank(need: Literal) -> tuple[bool, bool, bool]:
        is_root = not relaxed.achievers.get(need)
        return not is_static(need.atom, domain), not is_root, GRIPPER in need.atom.arguments

    fresh = (needs for needs in options if set(needs).isdisjoint(trail))
    nearest: list[Literal] = min(fresh, key=_remoteness, default=[])
    return sorted(nearest, key=rank)


def _remoteness(needs: Sequence[Literal]) -> tuple[int, int]:
    """A step that wants its objects in other places is not the one that the user has in mind."""
    moved = sum(x.positive and x.atom.predicate in (ON_TOP.name, INSIDE.name) for x in needs)
    return moved, len(needs)


def _absent_types(root: Literal, domain: Domain, task: Task) -> list[str]:
    """The types that the scene lacks for an operator that would otherwise give `root`."""
    types, options = {**task.problem().objects, **domain.constants}, list[list[str]]()
    for operator in domain.operators:
        wanted = {**domain.constants, **{p.variable: p.type for p in operator.parameters}}
        for effect in operator.effects:
            if (effect.atom.predicate, effect.positive) == (
                root.atom.predicate,
                root.positive,
            ) and all(
                domain.is_a(types[name], wanted[term]) and (term.startswith("?") or term == name)
                for name, term in zip(root.atom.arguments, effect.atom.arguments, strict=True)
            ):
                options.append(
                    [
                        t
                        for t in dict.fromkeys(wanted.values())
                        if not any(domain.is_a(own, t) for own in types.values())
                    ]
                )
    is_state = root.atom.predicate not in PREDICATES
    fewest: list[str] = min(options, key=len, default=[])
    return list(map(with_article, fewest)) if is_state else []


def _for_lack_of(statics: Sequence[Literal], opening: str, scene: Scene) -> Diagnosis:
    need = statics[0]
    atom = need.atom
    if (
        atom.predicate == NARROWER.name
        and NARROWER.holds(Snapshot(scene), *atom.arguments) is False
    ):
        one, other = (
            f"{n} ({100 * (width_m(scene.entities[n]) or 0):g} cm)" for n in atom.arguments
        )
        return Diagnosis(
            f"{opening}: that needs {need}, but {one} is not narrower than {other} "
            "by a tenth or more."
        )
    conditions = " and ".join(map(str, statics))
    facts = tuple(x.atom for x in statics if x.positive)
    return Diagnosis(f"{opening}: that needs {conditions}, which no step changes.", facts)


def _cannot(goal: Literal, task: Task) -> str:
    name = goal.atom.arguments[0]
    if goal.positive and goal.atom.predicate in (ON_TOP.name, INSIDE.name):
        place = task.goal_places[name]
        is_there = goal.holds_in(task.initial)
        return (
            f"{name} cannot {'end' if is_there else 'get'} {place.in_english(moving=not is_there)}"
        )
    if goal.holds_in(task.initial):
        return f"{name} cannot end {'' if goal.positive else 'not '}{goal.atom.predicate}"
    return f"{name} cannot {'become' if goal.positive else 'stop being'} {goal.atom.predicate}"


def _as_it_is(need: Literal, scene: Scene) -> str:
    if (
        need.positive
        and need.atom.predicate == CLEAR.name
        and (top := loads_in(scene).get(need.atom.arguments[0]))
    ):
        return in_english(Literal(ON_TOP(top, *need.atom.arguments)))
    return in_english(need.negated())


def _ability_for(root: Literal, task: Task) -> Ability | None:
    """What would have to be shown for a step to give `root`."""
    scene, word = task.scene, root.atom.predicate
    names = [name for name in root.atom.arguments if name != GRIPPER]
    if word not in PREDICATES and len(names) == 1:
        return changing(scene.entities[names[0]].pddl_type, word, root.positive)
    if root.positive and word in (ON_TOP.name, INSIDE.name):
        (place,) = places_in([root.atom], scene.kinds).values()
        return _moving(names[0], place, scene, places=True)
    if root.positive and word == CLEAR.name:
        names = list(filter(None, [loads_in(scene).get(names[0])]))
    elif root.positive == (word not in (IN_HAND.name, GRASPABLE.name, ACTED_ON.name)):
        return None
    if names and names[0] in scene.places:
        return _moving(names[0], scene.places[names[0]], scene, places=False)
    return None


def _moving(name: str, place: Place, scene: Scene, *, places: bool) -> Ability:
    types = {n: entity.pddl_type for n, entity in scene.entities.items()} | {TABLE: Kind.SUPPORT}
    return moving(types[name], [types[s] for s in place.supports], place.relation, places=places)


def _never_shown(ability: Ability, domain: Domain, subject: str) -> str:
    kin = dict.fromkeys(a.rest for a in abilities(domain) if a.verb == ability.verb)
    if ability.rest in kin:
        return f"No step {subject} that {ability.in_english(third_person=True)} can be used here."
    nearest = get_close_matches(ability.rest, kin, _MOST_NAMED, cutoff=0)
    others = f" It can {ability.verb} {listed(nearest)}." if nearest else ""
    return f"Nothing {subject} {ability.in_english(third_person=True)}.{others}"


def cut_off_by_edits(domain: Domain, task: Task) -> Iterator[str]:
    """The preconditions that an edit has cut off: no operator gives them, nor does the scene."""
    given = {atom.predicate for atom in task.initial}
    given |= {e.atom.predicate for o in domain.operators for e in o.effects if e.positive}
    for operator in domain.operators:
        for literal in operator.preconditions:
            word = literal.atom.predicate
            if literal.positive and word in CORE_PREDICATES and word not in given:
                yield f"{operator.name} needs {literal}, and no operator makes that true."
