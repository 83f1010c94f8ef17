"""All that the robot remembers of one run, and the sentences that tell it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from explainer.failures import FailureReport
from explainer.policy.robot.decisions import Decision
from explainer.policy.robot.deeds import Deed, Fate
from world_model.ontology import Activity
from world_model.scene import Place

_VERBS: dict[str, tuple[str, str]] = {
    Activity.REACH: ("reach for", "reached for"),
    Activity.TAKE: ("take", "took"),
    Activity.PUT: ("lift", "lifted"),
    Activity.STACK: ("stack", "stacked"),
    Activity.IDLE_MOTION: ("let go of", "let go of"),
    Activity.PUSH: ("push", "pushed"),
    Activity.TOUCH: ("touch", "touched"),
}
PLACING = (Activity.STACK, Activity.PUSH)


@dataclass(frozen=True)
class Account:
    number: int
    names: frozenset[str]
    goal: str
    deeds: Sequence[Deed]
    """In order, from step 1."""
    decisions: Sequence[Decision]
    failures: Sequence[FailureReport]
    replans: int
    stopped: str | None
    success: bool
    recover: bool
    places: Sequence[Mapping[str, Place]]
    """Before each step, and at the end."""
    held: str | None
    """At the end."""
    is_blind: bool

    @property
    def steps_done(self) -> int:
        return sum(deed.fate != Fate.PENDING for deed in self.deeds)

    def moment(self, steps_done: int) -> str:
        return (
            f"{f'after step {steps_done}' if steps_done else 'at the start'} of run {self.number}"
        )

    def told(self, deed: Deed) -> str:
        """What was done or tried, and what for."""
        at = f"at step {deed.step} of run {self.number}"
        if deed.fate == Fate.FAILED:
            text = f"I tried to {in_english(deed)} {at}, and failed."
        else:
            text = f"I {in_english(deed, is_past=True)} {at}."
        if deed.purpose is None:
            return f"{text} The run's record does not say what that was for."
        if not deed.purpose:
            return f"{text} It was in my plan, but I find no later step or goal that needed it."
        if deed.destination and deed.activity not in PLACING:
            where = deed.destination.in_english(moving=True)
            return f"{text} I was moving it {where}, {deed.purpose}."
        if deed.fate == Fate.FAILED:
            return f"{text} I tried {deed.purpose}."
        return f"{text[:-1]}, {deed.purpose}."

    def aftermath(self, deed: Deed) -> Iterator[str]:
        """The next failure, if it undid the step or concerns its object."""
        for failure in [f for f in self.failures if f.found_after >= deed.step][:1]:
            is_own = deed.fate == Fate.FAILED or failure.established_by == deed.step
            if is_own or deed.object in failure.objects:
                yield self.reported(failure)

    def reported(self, failure: FailureReport) -> str:
        is_mended = self.failures.index(failure) < self.replans
        moment = self.moment(failure.found_after)
        return f"I found a failure {moment}. {failure.text}{' I planned again.' * is_mended}"

    def whereabouts(self, name: str) -> Iterator[str]:
        if self.is_blind:
            return
        if name in self.places[-1]:
            yield f"At the end, {name} was {self.places[-1][name].in_english()}."
        elif name == self.held:
            yield f"At the end, {name} was in my gripper."

    def outcome(self) -> str:
        if self.success:
            return f"I reached the goal in run {self.number}."
        sentences = [f"I stopped {self.moment(self.steps_done)}, short of the goal."]
        if self.failures and not self.recover:
            sentences.append("Recovery was switched off.")
        if self.stopped and not self.is_blind:
            sentences.append(self.stopped)
        return " ".join(sentences)


def verb_of(activity: str, *, is_past: bool = False) -> str:
    plain = activity.replace("-", " ")
    return _VERBS.get(activity, (plain, f"did {plain}"))[is_past]


def in_english(deed: Deed, *, is_past: bool = False) -> str:
    words = f"{verb_of(deed.activity, is_past=is_past)} {deed.object or 'whatever was there'}"
    if deed.destination and deed.activity in PLACING:
        return f"{words} {deed.destination.in_english(moving=deed.activity == Activity.PUSH)}"
    return words
