"""A kind of step at which a robot fails far more often than at others."""

from dataclasses import dataclass

from world_model.experience.attempts import Attempt
from world_model.experience.circumstances import OF_THE_DESTINATION, Condition, circumstances_of
from world_model.ontology import Activity
from world_model.scene import Scene
from world_model.skill_call import SkillCall

_VERBS: dict[str, str] = {
    Activity.REACH: "reach for",
    Activity.PUT: "lift",
    Activity.STACK: "set down",
    Activity.IDLE_MOTION: "let go of",
}
_OF_A_CARRY = (Activity.TAKE, Activity.PUT, Activity.IDLE_MOTION)


@dataclass(frozen=True)
class Tally:
    tries: int = 0
    failures: int = 0


@dataclass(frozen=True)
class Weakness:
    skill: str
    condition: Condition | None
    """None if the skill fails in all circumstances."""
    covered: Tally
    others: Tally
    """The other tries of the same skill or, if there is no condition, those of other skills."""
    has_dropped: bool = False
    """Whether each of its failures was a drop."""
    has_ended: bool = False
    """Whether it has since gone well so often that the failures no longer count."""

    @property
    def barred_skill(self) -> str:
        """Only the step that sets a thing down says where it goes, so that is the one to bar."""
        is_ahead = self.condition and self.condition.feature in OF_THE_DESTINATION
        return Activity.STACK if is_ahead and self.skill in _OF_A_CARRY else self.skill

    @property
    def gist(self) -> tuple[object, ...]:
        """A key for the rule that stays the same when further tries only move its threshold."""
        own = self.condition
        return self.skill, own and (own.feature, isinstance(own.value, str) and own.value)

    def covers(self, attempt: Attempt) -> bool:
        return attempt.skill == self.skill and bool(
            self.condition is None or self.condition.holds(attempt.circumstances)
        )

    def bars(self, call: SkillCall, scene: Scene) -> bool:
        return call.activity == self.barred_skill and bool(
            self.condition and self.condition.holds(circumstances_of(call, scene))
        )

    @property
    def text(self) -> str:
        verb = verb_of(self.skill)
        if self.condition is None:
            return f"I {verb} things only if there is no other way."
        return f"I do not {'carry' if self.barred_skill != self.skill else verb} {self.condition}."

    @property
    def evidence(self) -> str:
        failed = "dropped" if self.has_dropped else f"failed to {verb_of(self.skill)}"
        own = f"{self.covered.failures} of {self.covered.tries} {self.condition or 'things'}"
        others = f"{self.others.failures or 'none'} of {self.others.tries}"
        rest = f"{others} others" if self.condition else f"failed at {others} other steps"
        return f"I have {failed} {own}, and {rest}."

    def __str__(self) -> str:
        return f"{self.text} {self.evidence}"


def verb_of(skill: str) -> str:
    return _VERBS.get(skill, skill.replace("-", " "))
