"""A step as a robot is given it. Its operator names the skill, and its literals the objects."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from world_model.english import listed
from world_model.errors import InputError
from world_model.lexicon import change_in_english
from world_model.logic import Atom, Literal, Operator, Step, net_effects
from world_model.ontology import GRIPPER, TABLE, Activity
from world_model.predicates.containment import INSIDE
from world_model.predicates.hand import ACTED_ON, GRASPABLE, IN_HAND, PRESSING
from world_model.predicates.support import ON_TOP
from world_model.predicates.vocabulary import PREDICATES, position_given
from world_model.scene import Place, Relation, whereabouts

_VERBS: dict[str, tuple[str, str]] = {
    Activity.REACH: ("reach for", "reached for"),
    Activity.TAKE: ("take", "took"),
    Activity.PUT: ("lift", "lifted"),
    Activity.STACK: ("stack", "stacked"),
    Activity.IDLE_MOTION: ("let go of", "let go of"),
    Activity.PUSH: ("push", "pushed"),
    Activity.TOUCH: ("touch", "touched"),
    Activity.USE: ("use", "used"),
}


def verb_of(activity: str, place: Place | None = None, *, is_past: bool = False) -> str:
    """The verb for an activity. Stacking on the bare table or in a container is "put"."""
    if activity == Activity.STACK and place and (place == Place() or place.relation == Relation.IN):
        return "put"
    plain = activity.replace("-", " ")
    return _VERBS.get(activity, (plain, f"did {plain}"))[is_past]


@dataclass(frozen=True)
class SkillCall:
    """One step for a robot to perform. As text, it is the step in PDDL."""

    step: Step
    activity: str
    """Such as `reach`, `take`, `put`, `stack`, `idle-motion`, `push`, `touch` or `use`."""
    object: str
    """What the gripper deals with. Empty if an edited operator names nothing."""
    place: Place | None = None
    """Where the step brings the object, or leaves it."""
    number: int = 0
    coming: Sequence["SkillCall"] = field(default=(), compare=False, repr=False)
    """The rest of the plan."""
    among: Atom | None = None
    """The position that the step gives the object, such as (left-of fork plate)."""
    acts_on: str | None = None
    position: tuple[float, float, float] | None = None
    """For a robot that gives poses: where the object's centre should go, in the same frame."""

    @property
    def target(self) -> str | None:
        """What the object goes on or into, or is used on. `place` has a bridge's two supports."""
        return self.place.support if self.place else self.acts_on

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.step.arguments

    @property
    def destination(self) -> Place | None:
        """Where the object is next set down, by this step or a later one."""
        own = (call for call in (self, *self.coming) if call.object == self.object)
        return next((call.place for call in own if call.place), None)

    @property
    def changes(self) -> list[Literal]:
        """The state words that it sets, the target's first."""
        own = (x for x in net_effects(self.step.effects) if x.atom.predicate not in PREDICATES)
        words = (x for x in own if len(x.atom.arguments) == 1)
        return sorted(words, key=lambda x: x.atom.arguments != (self.acts_on,))

    @property
    def english(self) -> str:
        words = f"{verb_of(self.activity, self.place)} {self.object or 'whatever is there'}"
        if self.acts_on:
            return f"{words} on {self.acts_on}"
        if self.place is None and self.changes and self.activity in (Activity.PUSH, Activity.TOUCH):
            return listed(
                [
                    change_in_english(x.atom.arguments[0], x.atom.predicate, x.positive)
                    for x in self.changes
                ]
            )
        if self.place is None or self.activity == Activity.IDLE_MOTION:
            return words
        where = self.place.in_english(moving=self.activity != Activity.STACK)
        return f"{words} {where}" + (f", {whereabouts(self.among)}" if self.among else "")

    def __str__(self) -> str:
        return str(self.step)


def call_of(step: Step) -> SkillCall:
    """Raises `InputError` if an edit to the domain has hidden what the step is about."""
    activity = skill_of(step)
    placed = _place_in(step.effects)
    if placed:
        return SkillCall(step, activity, *placed, among=position_given(step.effects, placed[0]))
    held = _pairs(step.preconditions, IN_HAND.name)
    if held and all(effect.atom.predicate not in PREDICATES for effect in step.effects):
        others = (name for name in step.arguments if name not in held[0])
        return SkillCall(step, activity, held[0][1], acts_on=next(others, None))
    reached = _pairs(step.effects, GRASPABLE.name, ACTED_ON.name)
    if activity == Activity.STACK or (activity == Activity.REACH and not reached):
        predicate = ON_TOP if activity == Activity.STACK else GRASPABLE
        raise InputError(
            f"The robot cannot tell which block {step} is about: in domain.pddl, "
            f"{step.name} needs a `{predicate.name}` effect."
        )
    handled = _pairs(step.literals, IN_HAND.name, PRESSING.name, GRASPABLE.name) or reached
    names = (*(name for _, name in handled), *step.arguments)
    return SkillCall(step, activity, next((n for n in names if n not in (GRIPPER, TABLE)), ""))


def calls_of(steps: Iterable[Step], steps_done: int = 0) -> list[SkillCall]:
    """The steps as numbered calls, each of which knows the rest of the plan."""
    calls: list[SkillCall] = []
    for number, call in enumerate(map(call_of, steps), start=steps_done + 1):
        is_release = call.activity == Activity.IDLE_MOTION and call.place is None
        left_at = (
            next((c.place for c in reversed(calls) if not c.acts_on), None) if is_release else None
        )
        calls.append(replace(call, number=number, place=call.place or left_at))
    return [replace(call, coming=calls[index + 1 :]) for index, call in enumerate(calls)]


def skill_of(action: Operator | Step) -> str:
    return action.skill or activity_named_by(action.name)


def activity_named_by(operator_name: str) -> str:
    """The activity that an operator's name begins with, for one that declares no skill."""
    known = (activity for activity in Activity if f"{operator_name}-".startswith(f"{activity}-"))
    return str(next(known, operator_name.replace("_", "-").split("-")[0]))


def _place_in(effects: Sequence[Literal]) -> tuple[str, Place] | None:
    if on := _pairs(effects, ON_TOP.name):
        first, *second = (support for name, support in on if name == on[0][0])
        return on[0][0], Place(first, Relation.ON, *second[:1])
    for name, container in _pairs(effects, INSIDE.name):
        return name, Place(container, Relation.IN)
    return None


def _pairs(literals: Iterable[Literal], *predicates: str) -> list[tuple[str, ...]]:
    found = (x.atom.arguments for x in literals if x.positive and x.atom.predicate in predicates)
    return [arguments for arguments in found if len(arguments) == 2]
