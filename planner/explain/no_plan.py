"""Put together the reason that a task has no plan, and the remedies, in the time that is left."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations

from planner.answer import NoPlan
from planner.engines.process import Deadline, OutOfTimeError
from planner.explain.advice import Advice, Learner, advise
from planner.explain.backchain import Backchain, Diagnosis
from planner.explain.conflict import minimal_conflict
from planner.explain.missing_types import missing_types
from planner.feasibility import lasting_obstacles, obstacle_to_goal
from planner.grounding import relax, relaxed
from planner.problem import Task, goal_parts
from planner.relevance import with_wanted_bridges
from planner.solver import Query, Status
from planner.trial import trial
from world_model.abilities import abilities
from world_model.english import briefly_listed, listed, with_article
from world_model.goal import as_clauses
from world_model.logic import Atom, Literal
from world_model.physics.geometry import Geometry
from world_model.physics.obstacles import Law, Obstacle
from world_model.predicates.size import NARROWER, is_narrower
from world_model.predicates.states import OPEN, state_word
from world_model.predicates.support import BRIDGING
from world_model.predicates.vocabulary import CORE_PREDICATES, POSITIONS, in_english
from world_model.scene import PLACING

_SHARE_OF_TIME = 0.7
"""The share of the remaining time for explaining. The rest is for start-up and output."""
_MOST_S, _MINIMISING_S, _TRIAL_S = 30.0, 5.0, 1.0
_MOST_NAMED = 3

_Part = tuple[Literal, ...]


def explain(
    query: Query,
    obstacle: Obstacle | None,
    learner: Learner,
    deadline: Deadline,
    *,
    is_edited: bool,
) -> NoPlan:
    """`obstacle` is the one that the search ran into, if the domain alone would allow a plan."""
    taken = listed([as_clauses((each,)) for each in query.task.chosen[:_MOST_NAMED]])
    example = f"None of the goal's choices has a plan. Take {taken}: " if taken else ""
    if impossible := obstacle_to_goal(query.task):
        return NoPlan(
            f"{example}{'n' if example else 'N'}othing can be as the goal asks: {impossible}."
        )
    deadline = Deadline(min(_SHARE_OF_TIME * deadline.left_s, _MOST_S))
    if unknown := _unknown_comparisons(query):
        query = Query(query.domain, query.task.with_facts(unknown))
        if trial(query, deadline.sooner(_MINIMISING_S)).status != Status.UNSOLVABLE:
            return NoPlan(_asking_for_sizes(unknown, query.task))
    subject = "in your edited domain" if is_edited else "you have shown"
    failing, opening, found = _diagnosed(query, obstacle, subject, learner, deadline)
    sentences = [example + opening + found.reason]
    advice = None
    if found.can_be_taught or is_edited:
        advice = advise(query.task, failing, learner, deadline.sooner(0.8 * deadline.left_s))
    if advice and advice.transitions and not (found.names_the_lack or is_edited):
        sentences += _lacking(advice, query, subject)
    if found.facts:
        sentences.append("If that is true, state it as a fact.")
    if types := missing_types(query, deadline) if found.can_be_taught else {}:
        typings = listed([f"{name} is {with_article(word)}" for name, word in types.items()])
        sentences.append(f"If {typings}, say so, and there is a plan.")
    if is_edited:
        sentences += islice(_cut_off_by_edits(query), 1)
        if advice and not advice.transitions:
            sentences.append(
                "The domain as it was learned has a plan, so your edits are the cause."
            )
    return NoPlan(
        " ".join(sentences),
        advice.transitions if advice else (),
        advice.preparations if advice else frozenset(),
        found.facts,
        tuple(types.items()),
        found.unmet,
    )


def _diagnosed(
    query: Query, obstacle: Obstacle | None, subject: str, learner: Learner, deadline: Deadline
) -> tuple[list[_Part], str, Diagnosis]:
    """The parts of the goal that have no plan, what cannot be done, and why."""
    task, parts = query.task, goal_parts(query.task)
    chain = _backchain(query, subject, learner, deadline, with_physics=obstacle is not None)
    if failing := dict(_out_of_reach(parts, chain)):
        part, goal = next(iter(failing.items()))
        found = chain.diagnose(goal)
        if found.facts:
            found = replace(found, facts=_all_missing_facts(query, chain, learner, deadline))
        return list(failing), _cannot([part], task), found
    minimising = deadline.sooner(min(_MINIMISING_S, deadline.left_s / 2))

    def has_no_plan(some: Sequence[_Part]) -> bool:
        nonlocal obstacle
        minimising.check()
        goal = tuple(literal for part in some for literal in part)
        result = trial(Query(query.domain, replace(task, goal=goal)), minimising.sooner(_TRIAL_S))
        obstacle = result.obstacle if result.status == Status.UNSOLVABLE else obstacle
        return result.status == Status.UNSOLVABLE

    conflict = minimal_conflict(parts, has_no_plan)
    ending = f"o sequence of the steps {subject}"
    if obstacle:
        shut = frozenset([state_word(OPEN)(obstacle.host.name)] * (obstacle.law == Law.SHUT))
        reason = f": {obstacle}. N{ending} gets round that."
        return conflict, _cannot(conflict, task), Diagnosis(reason, unmet=shut)
    reason = f"{_in_the_way(conflict[-1], task)}. N{ending} leads there."
    return conflict, _cannot(conflict, task), Diagnosis(reason)


def _backchain(
    query: Query, subject: str, learner: Learner, deadline: Deadline, *, with_physics: bool
) -> Backchain:
    query, relaxation, obstacles = with_wanted_bridges(query), None, {}
    with suppress(OutOfTimeError):
        relaxation = relax(query.domain, query.task.problem(), deadline.sooner(deadline.left_s / 2))
    if relaxation and with_physics:
        obstacles = lasting_obstacles(query.task, relaxation)
        relaxation = relaxed(
            (s for s in relaxation.steps if s not in obstacles), relaxation.initial
        )
    return Backchain(query, relaxation, subject, learner.state_words, obstacles)


def _out_of_reach(parts: Sequence[_Part], chain: Backchain) -> Iterator[tuple[_Part, Literal]]:
    for part in parts:
        is_bridge = sum(literal.positive for literal in part) > 1
        bridging = [Literal(BRIDGING(part[0].atom.arguments[0]))] * is_bridge
        if (
            goal := next((x for x in (*bridging, *part) if not chain.can_hold(x)), None)
        ) is not None:
            yield part, goal


def _all_missing_facts(
    query: Query, chain: Backchain, learner: Learner, deadline: Deadline
) -> tuple[Atom, ...]:
    """The facts that any part of the goal lacks, and any that are missing once these hold."""
    facts, parts = dict[Atom, None](), goal_parts(query.task)
    while not facts or deadline.left_s > 0:
        count = len(facts)
        for _, goal in _out_of_reach(parts, chain):
            facts |= dict.fromkeys(
                chain.diagnose(goal).facts if not facts or deadline.left_s > 0 else ()
            )
        if len(facts) == count:
            break
        informed = Query(query.domain, query.task.with_facts(facts))
        chain = _backchain(informed, chain.subject, learner, deadline, with_physics=False)
    return tuple(facts)


def _unknown_comparisons(query: Query) -> list[Atom]:
    """Those that a size rule may ask for, and that neither sizes nor facts settle."""
    domain, task = query.domain, query.task
    if domain.predicates.get(NARROWER.name) != NARROWER.parameters:
        return []
    compared = {
        tuple(p.type for term in need.atom.arguments for p in o.parameters if p.variable == term)
        for o in domain.operators
        for need in o.preconditions
        if need.atom.predicate == NARROWER.name
    }
    return [
        NARROWER(one.name, other.name)
        for one, other in permutations(task.scene.entities.values(), 2)
        if is_narrower(one, other) is None
        and task.initial.isdisjoint(
            [NARROWER(one.name, other.name), NARROWER(other.name, one.name)]
        )
        and any(all(map(domain.is_a, (one.pddl_type, other.pddl_type), own)) for own in compared)
    ]


def _asking_for_sizes(unknown: Sequence[Atom], task: Task) -> str:
    named = {name for atom in unknown for name in atom.arguments}
    names = [n for n, entity in task.scene.entities.items() if n in named and not entity.size_m]
    return (
        "A size rule says which may stand on which, and the size of "
        f"{briefly_listed(names, 2 * _MOST_NAMED)} is not known. "
        'Give the sizes in a scene file, as in "size": [0.05, 0.05, 0.02], in metres.'
    )


def _cannot(conflict: Sequence[_Part], task: Task) -> str:
    *others, (goal, *_) = conflict
    name, holds = goal.atom.arguments[0], goal.holds_in(task.initial)
    if goal.positive and goal.atom.predicate in PLACING:
        place = task.goal_places[name].in_english(moving=not holds)
        text = f"{name} cannot {'end' if holds else 'get'} {place}"
    elif goal.atom.predicate in (*POSITIONS, *PLACING):
        where = in_english(Literal(goal.atom)).removeprefix(f"{name} is ")
        verb = (
            ("end" if holds else "be put")
            if goal.positive
            else ("be kept from being" if holds else "stop being")
        )
        text = f"{name} cannot {verb} {where}"
    elif holds:
        text = f"{name} cannot end {'' if goal.positive else 'not '}{goal.atom.predicate}"
    else:
        text = f"{name} cannot {'become' if goal.positive else 'stop being'} {goal.atom.predicate}"
    if not others:
        return text
    wanted = [
        f"{n} is {task.goal_places[n].in_english()}"
        if x.positive and x.atom.predicate in PLACING
        else in_english(x)
        for x, *_ in others
        for n in x.atom.arguments[:1]
    ]
    which = "" if wanted[_MOST_NAMED:] else f", in which {listed(wanted)}"
    return f"{text} along with the rest of the goal{which}"


def _in_the_way(part: _Part, task: Task) -> str:
    thing, loads = part[0].atom.arguments[0], Geometry(task.scene).loads
    for name in part[0].atom.arguments[: 1 if part[0].atom.predicate in POSITIONS else None]:
        if name in task.scene.places and (tops := [top for top in loads[name] if top != thing]):
            return f": nothing may be on {name}, but {tops[0]} is"
    return ""


def _lacking(advice: Advice, query: Query, subject: str) -> list[str]:
    known = abilities(query.domain)
    new = [a.in_english(third_person=True) for a in abilities(advice.domain) if a not in known]
    return [f"Nothing {subject} {listed(new[:_MOST_NAMED], 'or')}."] if new else []


def _cut_off_by_edits(query: Query) -> Iterator[str]:
    """The preconditions that an edit has cut off: no operator gives them, nor does the scene."""
    operators = query.domain.operators
    given = {atom.predicate for atom in query.task.initial}
    given |= {e.atom.predicate for o in operators for e in o.effects if e.positive}
    for operator in operators:
        for word in (need.atom.predicate for need in operator.preconditions if need.positive):
            if word in CORE_PREDICATES and word not in given:
                yield f'The action {operator.name} needs "{word}", and no action makes that true.'
