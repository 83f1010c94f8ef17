"""The words of a question to the robot. Places and states are in the goal grammar's words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from explainer.policy.language.phrases import stem_of, words_of
from explainer.policy.robot.account import Account
from world_model import lexicon
from world_model.events import ON_THE_FLOOR, EventKind
from world_model.ontology import TABLE, Kind
from world_model.predicates.vocabulary import PREDICATES
from world_model.scene import Relation, places_in

Role = Literal[
    "ask", "topic", "verb", "state", "names", "place", "order", "number", "link", "mark", "?"
]


class Token(NamedTuple):
    role: Role
    value: Any
    text: str = ""


@dataclass(frozen=True)
class Verb:
    """The kinds of event that it stands for."""

    english: str
    own: str
    """When it is said of the robot."""
    other: str = ""
    """When it is said of an object, or of someone else."""
    going_on: str = ""
    """Those in which it still goes on, for a question about one step."""
    activity: str = ""
    """Of an action, or of a touch that moves nothing."""

    def kinds(self, *senses: str) -> set[EventKind]:
        return {EventKind(kind) for sense in senses for kind in getattr(self, sense).split()}


_HANDLING = "lift place release"
TAKE, LIFT, PUT = Verb("take", "grasp"), Verb("lift", "lift"), Verb("put", "place push")
HOLD, USE = Verb("hold", "grasp", "", _HANDLING), Verb("use", "act", activity="use")
MOVE = Verb("move", "lift push ride", "fall shift loss", "place release")
CARRY, CHANGE = Verb("carry", "lift ride", "", "place"), Verb("change", "set-state", "change")
DROP, SLIP = Verb("drop", "slip miss", "fall"), Verb("slip", "slip", "slip")
FAIL, KNOCK = Verb("fail", "failure", "failure"), Verb("move", "fall shift", "fall shift")
MISPLACE = Verb("misplace", "misplacement")
REMOVE = Verb("remove", "lift", "loss")
FALL, REPLAN = Verb("fall", "fall", "fall"), Verb("plan again", "replan")
_PHRASES: dict[Role, dict[Any, str]] = {
    "verb": {
        Verb("reach for", "act", activity="reach"): "reach, reach for, go for, approach",
        TAKE: "take, grasp, grab, grip, pick, fetch, collect",
        HOLD: "hold, holding",
        LIFT: "lift, raise",
        REMOVE: "remove, unstack, take away, steal, stole, stolen",
        MOVE: "move, relocate, rearrange, shift",
        CARRY: "carry, transport",
        PUT: "put, place, set, lay, laid, park, bring, brought, insert, sort, store, return",
        Verb("stack", "place"): "stack, restack, pile up",
        Verb("let go of", "release"): "let go, let go of, release, open gripper",
        Verb("push", "push touch", "shift", activity="push"): "push, slide, slid, shove, pull",
        Verb("touch", "touch push grasp", "", _HANDLING): "touch, press, tap, handle",
        USE: "use, pour, rub, tilt, tip, scrub",
        DROP: "drop, let fall, let slip, fumble",
        FALL: "fall, fell, fallen, collapse, topple, tumble, tip over, come down, came down, come "
        "off, came off, fall apart, fell apart, crash, roll off",
        Verb("land", "fall miss slip", "fall miss slip"): "land, hit",
        SLIP: "slip, lose grip, lost grip, lose hold, lost hold",
        Verb("lose", "slip loss", "slip loss"): "lose, lost",
        Verb("miss", "miss", "miss"): "miss",
        KNOCK: "knock, bump, disturb, tamper, sabotage, interfere, undo, undid, undone",
        Verb("disappear", "loss", "loss"): "disappear, vanish, gone, missing, go missing",
        CHANGE: "change",
        FAIL: "fail, failure, wrong, error, fault, mistake, problem, trouble, mess up, issue, "
        "accident, mishap, unexpected, break, broke",
        REPLAN: "replan, re plan, plan again, new plan, recover, recovery, try again, retry, "
        "redo, rebuild, repeat, repair, mend, react, respond, deal with, cope, start again, start "
        "over, fix, continue, carry on, go on, change plan",
        Verb("correct", "correction"): "correct, correction, adjust, nudge",
        MISPLACE: "misplace, misalign, off centre, off center, offset, badly, crooked, too far, "
        "how far off, inaccurate, placement error",
    },
    "ask": {
        "why": "why, how come, how, cause, reason, purpose, explain, what made, how far, how much",
        "when": "when, what time, which step did, what step did, at which step, at what step, "
        "in which step, in what step, at what point",
        "where": "where",
        "which run": "which run, which runs, what run",
        "what": "what, which, list, describe, summarise, summarize, summary, look like, sure, "
        "in what order, in which order",
        "who": "who, whose",
        "count": "how many times, how often, how many tries, how many attempts",
        "how many": "how many",
    },
    "topic": {
        "goal": "goal, task, job, aim, supposed to do, trying to do, asked to do",
        "success": "succeed, success, successful, finish, complete, achieve, work, done, go well, "
        "went well, turn out, get there, ok, okay, reach goal, result, outcome, build, built, "
        "solve",
        "stop": "stop, give up, gave up, quit, abort, halt",
        "plan": "plan",
        "time": "how long, how much time, how many seconds, duration, so long, how fast",
    },
    "order": dict(enumerate(["first", "second", "third", "fourth", "fifth"]))
    | {-1: "last, latest, final, finally", -2: "previous"},
    "link": {"before": "before", "after": "after, while", "instead": "instead of, rather than"},
    "mark": {
        "you": "you, u, robot, arm, tiago, panda",
        "someone": "someone, somebody, anyone, anybody, person, human, i, we",
        "not": "not, never, unable, no longer",
        "is": "is, are, am, be, end up, stand, sit, lie, rest, leave, left, get",
        "was": "was, were, been, stood, got",
        "did": "do, did, happen, happen to, do to, do with, occur, became of, go, went",
        "start": "at start, at beginning, in beginning, initially, originally, at first, "
        "to begin with, start, begin, come from, came from",
        "end": "at end, in end, now, right now, currently, still, end",
        "ever": "ever, at any point, at any time, at some point",
        "runs": "runs, any run, every run, overall, so far, usually, often, rate, always",
        "most": "most, most often, commonest, most common",
        "again": "again, more than once",
        "every": "all, every, each, everything",
        "both": "both, and",
        "stay": "stay, remain",
        "thing": ", ".join(lexicon.NOUNS),
        "tower": "tower, pile, bridge",
        "gripper": "gripper, hand, fingers",
        "try": "try, attempt",
        "switch": "turn, switch",
        **{word: word for word in ("back", "with", "time", "step", "run", "twice", "once")},
        "": "the, a, an, any, anything, something, some, it, its, that, this, these, those, them, "
        "they, there, your, my, me, of, or, for, at, up, down, away, so, then, just, really, hi, "
        "hello, thanks, actually, exactly, even, also, else, other, another, please, tell, can, "
        "could, would, has, have, had, make, made, let, need, decide, choose, chose, want, "
        "manage, able, bother, know, see, saw, notice, think, about, during, hey, top, bottom, at "
        "all, in total, total, altogether, correctly, properly, successfully, whole, scene, "
        "state, order, does, yet, already, too, as well, either, anyway, ultimately, eventually, "
        "simply, quite, very, only, ago, earlier, later, here, today, suddenly, accidentally, "
        "safely, all right, supposed, mean, meant, should, will, must, say, show, give, remember, "
        "find, found, detect, realise, realize, kind, number, if, whether, itself, on its own",
    },
}
_LONGEST_PHRASE = 5
_ARTICLES = ("the", "your", "a")
"""They may stand inside any phrase."""


def vocabulary_of(runs: Sequence[Account], run: Account) -> dict[str, Token]:
    """Types and state words are as `run` has them. A name may be of any of the runs."""
    atoms = {atom for state in run.states for atom in state if len(atom.arguments) == 1}
    atoms |= {change.atom for planned in run.planned for change in planned.changes}
    words = sorted({atom.predicate for atom in atoms} - PREDICATES.keys())
    activities = {planned.activity for each in runs for planned in each.planned}
    found = {name: Token("verb", Verb(name, "act", activity=name)) for name in activities}
    places = lexicon.PREPOSITIONS | {"above": lexicon.PREPOSITIONS["on"]}
    places["out"] = places["out of"]
    found |= {text: Token("place", meaning) for text, meaning in places.items()}
    for role, meanings in _PHRASES.items():
        for meaning, phrases in meanings.items():
            found |= dict.fromkeys(phrases.split(", "), Token(role, meaning))
    state = lexicon.Lexicon(states=words).state
    verbs = {word: word for word in (*lexicon.STATE_WORDS, *words)} | lexicon.STATE_VERBS
    found |= {f"un{word}": Token("state", (word, False)) for word in words}
    found |= dict.fromkeys(("cover", "covered"), Token("state", (lexicon.CLEAR, False)))
    found |= dict.fromkeys(("uncover", "uncovered", "free"), Token("state", (lexicon.CLEAR, True)))
    for text, word in verbs.items():
        if text not in places or state(word)[0] in words:  # "On" may be either.
            found[text] = Token("state", state(word))
    groups = {name: {name} for name in (TABLE, ON_THE_FLOOR.support)}
    for each in (*runs, run):
        groups |= {word: names for word, names in _groups(each).items() if word not in found}
        groups |= {name: {name} for name in each.entities}
    return found | {word: Token("names", frozenset(names)) for word, names in groups.items()}


def _groups(run: Account) -> dict[str, set[str]]:
    """What else an object may be called: by its type, a part of its name, its use or its size."""
    groups: dict[str, set[str]] = {}
    containers = {name for name, entity in run.entities.items() if entity.kind == Kind.CONTAINER}
    for name, place in places_in(run.states[0]).items():
        if place.support in containers and place.relation == Relation.ON:
            groups.setdefault("lid", set()).add(name)
    for name, entity in run.entities.items():
        for word in {entity.pddl_type, entity.kind} - {Kind.BLOCK} | {*name.split("-")}:
            groups.setdefault(word, set()).add(name)
    moved = {planned.object for planned in run.planned}
    by_size = sorted((e.size_m, n) for n, e in run.entities.items() if e.size_m and n in moved)
    if by_size and by_size[0][0] != by_size[-1][0]:
        groups |= {"smallest": {by_size[0][1]}, "largest": {by_size[-1][1]}}
        groups["biggest"] = groups["largest"]
    return groups


def tokens_in(words: Sequence[str], vocabulary: Mapping[str, Token]) -> Iterator[Token]:
    """The longest phrase at each word, as it is spelt or else inflected."""
    spelt = {tuple(words_of(text)): token for text, token in vocabulary.items()}
    plainest_last = sorted(spelt, key=lambda phrase: -len("".join(phrase)))
    stemmed = {tuple(map(stem_of, p)): spelt[p] for p in plainest_last if spelt[p].role != "place"}
    at = 0
    while at < len(words):
        end, token = at + 1, Token("?", None)
        for stop in range(at + 1, min(at + _LONGEST_PHRASE, len(words)) + 1):
            whole = tuple(words[at:stop])
            bare = tuple(
                w for n, w in enumerate(whole, 1) if n in (1, len(whole)) or w not in _ARTICLES
            )
            if (
                found := spelt.get(whole)
                or spelt.get(bare)
                or stemmed.get(tuple(map(stem_of, bare)))
            ):
                end, token = stop, found
        yield token._replace(text=" ".join(words[at:end]))
        at = end
