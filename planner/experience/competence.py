"""A robot's own domain: the demonstrated one, with the costs and preconditions of experience."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import permutations

from planner.problem import Task
from world_model.experience.circumstances import OF_THE_TOWER, Condition, Feature, of_entity
from world_model.experience.record import Record
from world_model.experience.weakness import Weakness
from world_model.logic import Atom, Domain, Literal, Operator, Parameter, Step
from world_model.ontology import GRIPPER, TABLE, Kind
from world_model.pddl.writer import domain_pddl
from world_model.run_log import Outcome, Tried
from world_model.skill_call import call_of, skill_of

_FAILURE_COST = 100
"""As much as the rarest demonstrated operator costs."""
_MOST_ADDED = 2000
_KEEPS_FAILING = 2
_AVOIDED = "keeps-failing-{}"
_HEADING = """\
The domain of the robot {robot}: the demonstrated one, with what its own runs have taught it.
An operator costs {cost} more for each failure that is expected before it succeeds.
Edits of this file are not read."""
_UNSAID = " STRIPS cannot count, so `plan` and `run` check this on the scene."


@dataclass(frozen=True)
class Competence:
    record: Record
    avoided: tuple[tuple[str, ...], ...] = ()
    """The skill and objects of each step that keeps failing in the present run."""
    shunned: frozenset[str] = frozenset()
    """The skills that have done nothing but fail in the present run."""

    def after(self, tried: Tried) -> "Competence":
        """Avoid the steps and skills that keep failing in this run, and any refused step."""
        failed = Counter(gist_of(step) for step, outcome in tried if outcome != Outcome.DONE)
        refused = {gist_of(step) for step, outcome in tried if outcome == Outcome.REFUSED}
        avoided = (g for g, count in failed.items() if count >= _KEEPS_FAILING or g in refused)
        skills = Counter(skill for skill, *_ in failed.elements())
        working = {skill_of(step) for step, outcome in tried if outcome == Outcome.DONE}
        shunned = {skill for skill, count in skills.items() if count >= _KEEPS_FAILING} - working
        return replace(self, avoided=tuple(avoided), shunned=frozenset(shunned))

    def added_cost(self, action: Operator | Step) -> int:
        if skill_of(action) in self.shunned:
            return _MOST_ADDED
        chance = self.record.failure_chance(action.name, skill_of(action))
        return min(round(_FAILURE_COST * chance / (1 - chance)), _MOST_ADDED)

    def domain(self, shown: Domain) -> Domain:
        """The domain with this robot's costs and preconditions. It is `shown` if none differ."""
        operators = tuple(map(self._operator, shown.operators))
        if operators == shown.operators:
            return shown
        atoms = (x.atom for o in operators for x in o.preconditions)
        words = {*map(_word_for, self._conditions), *(atom.predicate for atom in self._avoidances)}
        new = {
            atom.predicate: tuple(
                Parameter(f"?thing{n or ''}", Kind.SUPPORT) for n in range(len(atom.arguments))
            )
            for atom in atoms
            if atom.predicate in words and atom.predicate not in shown.predicates
        }
        wanted = (*shown.requirements, ":negative-preconditions", ":action-costs")
        return replace(
            shown,
            operators=operators,
            predicates={**shown.predicates, **new},
            requirements=tuple(dict.fromkeys(wanted)),
            has_costs=True,
        )

    def task(self, task: Task) -> Task:
        """The task with the facts that the robot's added preconditions ask about."""
        known = {name: of_entity(entity) for name, entity in task.scene.entities.items()}
        known[TABLE] = {Feature.TYPE: TABLE}
        facts = (
            Atom(_word_for(condition), (name,))
            for condition in self._conditions
            for name, own in known.items()
            if not condition.word
            and condition.holds({**own, Feature.TARGET_TYPE: own[Feature.TYPE]})
        )
        physics = replace(task.physics, height_limits=self.height_limits)
        return replace(task.with_facts([*facts, *self._avoidances]), physics=physics)

    def pddl(self, shown: Domain) -> str:
        heading = [_HEADING.format(robot=self.record.robot, cost=_FAILURE_COST)]
        heading += (f"Rule: {r}{_UNSAID * (r in self.height_limits)}" for r in self.record.rules)
        comments = {
            operator.name: f"It costs {added} more than in the demonstrated domain."
            for operator in shown.operators
            if (added := self.added_cost(operator))
        }
        meanings = {
            _word_for(c): f"?thing is among the {c}" for c in self._conditions if not c.word
        }
        return domain_pddl(self.domain(shown), "\n".join(heading), comments, meanings)

    @property
    def height_limits(self) -> tuple[Weakness, ...]:
        rules = self.record.rules
        return tuple(r for r in rules if r.condition and r.condition.feature in OF_THE_TOWER)

    @property
    def _conditions(self) -> list[Condition]:
        """The rules' conditions that PDDL can express."""
        conditions = (rule.condition for rule in self.record.rules)
        return [c for c in conditions if c and c.feature not in OF_THE_TOWER]

    @property
    def _avoidances(self) -> list[Atom]:
        """A fact for each avoided step, with a bridge's piers in either order."""
        return [
            Atom(_AVOIDED.format(number), (*gist[1:2], *others))
            for number, gist in enumerate(self.avoided, start=1)
            for others in permutations(gist[2:])
        ]

    def _operator(self, operator: Operator) -> Operator:
        lifted = operator.ground(
            tuple(GRIPPER if p.type == Kind.HAND else p.variable for p in operator.parameters)
        )
        skill, *terms = gist_of(lifted)
        needs = [
            Literal(Atom(_AVOIDED.format(number), tuple(terms)), False)
            for number, gist in enumerate(self.avoided, start=1)
            if (gist[0], len(gist) - 1) == (skill, len(terms))
        ]
        for rule in self.record.rules:
            if rule.barred_skill == skill and (condition := rule.condition) in self._conditions:
                call, is_positive = call_of(lifted), bool(condition.word and condition.is_negated)
                term = call.target if condition.feature == Feature.TARGET_TYPE else call.object
                needs += [Literal(Atom(_word_for(condition), (term,)), is_positive)] if term else []
        guarded = operator.requiring(x for x in needs if x not in operator.preconditions)
        return replace(guarded, cost=operator.cost + self.added_cost(operator))


def gist_of(step: Step) -> tuple[str, ...]:
    """A step's skill and objects. Steps that share them ask the same of the robot."""
    names = [name for name in step.arguments if name != GRIPPER]
    return skill_of(step), *names[:1], *sorted(names[1:])


def _word_for(condition: Condition) -> str:
    if condition.word or isinstance(condition.value, str):
        return condition.word or f"of-type-{condition.value}"
    measure, side = condition.feature.removesuffix("_cm"), ("over", "up-to")[condition.is_negated]
    return f"{measure}-{side}-{round(10 * condition.value)}-mm"
