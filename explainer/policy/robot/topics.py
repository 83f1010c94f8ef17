"""Read which deed or mishap a question to the robot is about."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import combinations

from explainer.failures import FailureKind, FailureReport
from explainer.policy.language.phrases import not_understood, stem_of, words_of
from explainer.policy.robot.account import PLACING, Account, verb_of
from explainer.policy.robot.deeds import Deed
from world_model.english import listed
from world_model.ontology import Activity, spoken
from world_model.predicates.containment import INSIDE
from world_model.predicates.hand import IN_HAND
from world_model.predicates.support import ON_TOP
from world_model.run_log import Loss
from world_model.scene import Relation

_MOVING = (Activity.PUT, Activity.PUSH)
_VERBS: dict[tuple[str, ...], str] = {
    (Activity.REACH,): "reach, reach for",
    (Activity.TAKE,): "take, grasp, grab, grip, pick, pick up",
    (Activity.PUT,): "put, lift, lift up, carry, unstack, remove",
    _MOVING: "move",
    (Activity.STACK,): "stack, place, put down, set down, set",
    (Activity.IDLE_MOTION,): "let go, release",
    (Activity.PUSH,): "push, slide",
    (Activity.TOUCH,): "touch, press",
}
_THINGS = ("block", "cube", "object", "thing", "blocks", "cubes", "objects", "things")
_FILLERS = {*_THINGS, "the", "a", "an", "any", "another", "other", "it", "that", "this", "one"}
_FILLERS |= {"something", "anything", "of", "top", "do", "please", ","}
_ONTO = {"on": Relation.ON, "onto": Relation.ON, "across": Relation.ON, "to": None}
_ONTO |= dict.fromkeys(("in", "into", "inside"), Relation.IN)
_FROM = ("from", "off", "out")
_NAME = "#"
"""It marks an object's name among the words, which are otherwise letters and digits."""


class Mishap(Enum):
    ANY = r"fail(?:s|ed|ure)?|wrong|errors?|faults?"
    SLIP = r"slip(?:s|ped)?|drop(?:s|ped)?|lose"
    FALL = r"falls?|fell|fallen|collapse[sd]?|topple[sd]?|knocked"
    LOSS = r"gone|missing|disappear(?:s|ed)?|vanish(?:es|ed)?|removed|taken away"

    @property
    def noun(self) -> str:
        return "failure" if self == Mishap.ANY else self.name.lower()

    def is_told_by(self, failure: FailureReport) -> bool:
        if self == Mishap.SLIP:
            return failure.lacks(IN_HAND.name) and failure.kind == FailureKind.PRECONDITION
        if self == Mishap.FALL:
            is_displaced = failure.lacks(ON_TOP.name, INSIDE.name) and failure.loss is None
            return is_displaced or failure.loss == Loss.FALLEN
        return self == Mishap.ANY or failure.loss is not None


_AROUND_A_MISHAP = {*_FILLERS, "you", "tower", "stack", "step", "plan", "run", "there", "is", "has"}
_AROUND_A_MISHAP |= {"goes", "go", "went", "gets", "over", "down", "off", "out", "from", "your"}
_AROUND_A_MISHAP |= {"gripper", "hand"}


class Course(Enum):
    """What the run as a whole does."""

    RECOVER = auto()
    STOP = auto()
    SUCCEED = auto()


_COURSES = {
    Course.RECOVER: r"recover|replan|(?:plan|try) again|retry|continue|(?:go|carry) on|fix it",
    Course.STOP: r"stop|give up",
    Course.SUCCEED: r"succeed|finish|(?:reach|finish|complete|achieve) (?:the|your) (?:goal|task)",
}


@dataclass
class Request:
    """A kind of deed. What is left empty may be anything."""

    activities: tuple[str, ...] = ()
    word: str = ""
    """A state word that it makes true, as in "open the drawer"."""
    object: str = ""
    onto: list[str] = field(default_factory=list)
    relation: Relation | None = None
    source: str = ""

    @property
    def names(self) -> list[str]:
        return list(filter(None, (self.object, *self.onto, self.source)))

    @property
    def english(self) -> str:
        verbs = [verb_of(activity) for activity in self.activities]
        verb = self.word or ("move" if len(verbs) > 1 else "".join(verbs) or "handle")
        source = f" from {spoken(self.source)}" * bool(self.source)
        onto = f" {self.relation or 'to'} {listed(list(map(spoken, self.onto)))}" * bool(self.onto)
        return f"{verb} {self.object or 'anything'}{source}{onto}"

    def fits(self, deed: Deed, run: Account) -> bool:
        place = deed.destination
        earlier = (p[deed.object] for p in run.places[: deed.step][::-1] if deed.object in p)
        return (
            deed.activity in (self.activities or [deed.activity])
            and self.word in ("", *deed.words)
            and self.object in ("", deed.object)
            and set(self.onto) <= set(place.supports if place else ())
            and self.relation in (None, place and place.relation)
            and self.source in ("", *next((source.supports for source in earlier), ()))
        )


def marked(words: Sequence[str], names: Collection[str]) -> list[str]:
    """Each name as one marked word. The "a" of "a block" is an article, whatever else it names."""
    spelt = {" ".join(words_of(name)): name for name in sorted(names)}
    either = "|".join(map(re.escape, sorted(filter(None, spelt), key=len, reverse=True)))
    pattern = rf"(?<!\S)(?!a (?:{'|'.join((*_THINGS, 'tower', 'step'))})\b)(?:{either})(?!\S)"
    return re.sub(pattern, lambda found: _NAME + spelt[found[0]], " ".join(words)).split()


def names_in(words: Sequence[str]) -> list[str]:
    return [word[1:] for word in words if word.startswith(_NAME)]


def unmarked(words: Sequence[str], instead: str | None = None) -> list[str]:
    return [(instead or word[1:]) if word.startswith(_NAME) else word for word in words]


def course_in(words: Sequence[str]) -> Course | None:
    text = " ".join(words)
    return next((course for course, said in _COURSES.items() if re.fullmatch(said, text)), None)


def mishap_in(words: Sequence[str]) -> Mishap | None:
    text = " ".join(unmarked(words, "it"))
    for mishap in Mishap:
        rest, count = re.subn(rf"\b(?:{mishap.value})\b", "", text)
        if count and set(rest.split()) <= _AROUND_A_MISHAP:
            return mishap
    return None


def request_in(words: Sequence[str], deeds: Sequence[Deed], names: Collection[str]) -> Request:
    request, verb, unused, role = Request(), list[str](), list[str](), "object"
    for word in words:
        name = "".join(names_in([word]))
        if name and role == "onto":
            request.onto.append(name)
        elif name and not getattr(request, role):
            setattr(request, role, name)
        elif word in _ONTO and verb:
            role, request.relation = "onto", _ONTO[word] or request.relation
        elif word in _FROM and verb:
            role = "source"
        elif name or (role != "object" and word not in (*_FILLERS, "and")):
            unused.append(name or word)
        elif role == "object" and word not in _FILLERS:
            verb.append(word)
    meanings = _meanings(deeds)
    stems = tuple(map(stem_of, verb))
    spans = [(a, b) for a, b in combinations(range(len(stems) + 1), 2) if stems[a:b] in meanings]
    start, end = max(spans, key=lambda span: (span[1] - span[0], span[0]), default=(0, 0))
    if unused := [*verb[:start], *verb[end:], *unused]:
        done = sorted({verb_of(deed.activity) for deed in deeds})
        advice = f"I know {listed(sorted(names)[:20])}, and how to {listed([*done, 'recover'])}."
        raise not_understood(unused, unmarked(words), advice)
    request.activities, request.word = meanings.get(stems, ((), ""))
    if role == "onto" and request.activities in ((Activity.PUT,), _MOVING):
        request.activities = PLACING if request.activities == _MOVING else (Activity.STACK,)
    return request


def _meanings(deeds: Sequence[Deed]) -> Mapping[tuple[str, ...], tuple[tuple[str, ...], str]]:
    """By a verb's stems, its activities or the state word that it makes true."""
    verbs: dict[str, tuple[tuple[str, ...], str]] = {w: ((), w) for d in deeds for w in d.words}
    verbs |= {deed.activity: ((deed.activity,), "") for deed in deeds if deed.activity not in verbs}
    verbs |= {verb: (kinds, "") for kinds, text in _VERBS.items() for verb in text.split(", ")}
    return {tuple(map(stem_of, words_of(verb))): meaning for verb, meaning in verbs.items()}
