"""Fill a query's slots from the words of a question, in whatever order they come."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from explainer.policy.language.phrases import not_understood
from explainer.policy.robot import vocabulary as verbs
from explainer.policy.robot.account import Account
from explainer.policy.robot.query import Query, names_of
from explainer.policy.robot.vocabulary import Token, tokens_in, vocabulary_of
from world_model import lexicon
from world_model.english import listed
from world_model.errors import InputError
from world_model.events import ON_THE_FLOOR
from world_model.ontology import TABLE
from world_model.predicates.states import OPEN

_FORMS = (
    "These forms work:\n  Did blue fall?\n  Why did you move red?\n  Why didn't you stack?\n"
    "  Where was red after step 3?\n  When do you stack a block?\n"
    "  What will you do when the block slips?"
)
_STEPS = re.compile(r"(?:between |from )?steps? (\d+) (?:and|to|through) (?:step )?(\d+)")
_NOTHING = Token("mark", "")
_AFTER_AN_ARTICLE = ("thing", "tower", "step", verbs.FAIL)
_BEING = ("is", "was", "stay")
_ADJECTIVES = {*lexicon.STATE_WORDS} - {"opened", "cleaned", "wiped", "filled"} | {
    "covered",
    "uncovered",
    "free",
}


def tokens_of(words: Sequence[str], runs: Sequence[Account], run: Account) -> list[Token]:
    text = _STEPS.sub(r"step \1 step \2", " ".join(word for word in words if word not in "(),"))
    found = tokens_in(text.split(), vocabulary_of(runs, run))
    return list(_in_context(list(found)))


def read_query(words: Sequence[str], runs: Sequence[Account], run: Account) -> Query:
    tokens, names = tokens_of(words, runs, run), sorted(run.entities)
    if unknown := [token.text for token in tokens if token.role == "?"]:
        near = "".join(f"Did you mean {n}?" for n in get_close_matches(unknown[0], names, 1))
        advice = near or f"Run {run.number} has {listed(names[:20])}. {_FORMS}"
        raise not_understood(unknown, words, advice)
    cut = next((n for n, token in enumerate(tokens) if token.role == "link"), len(tokens))
    query, rest = _clause(tokens[:cut]), tokens[cut + 1 :]
    if cut < len(tokens):
        other = _clause(rest)
        if other.objects and not (other.verb or other.state or other.marks & {"is", "was"}):
            other = replace(query, objects=other.objects, targets=other.targets, order=None)
        if "it" in words[cut:] and not other.objects:
            other.objects = query.objects
        other.verb = other.verb or (verbs.CHANGE if other.state else None)
        other.marks = (other.marks - {"not"}) | (query.marks & {"you"} if "it" in words else set())
        if not (other.verb or other.step):
            raise not_understood([t.text for t in tokens[cut:]], words, "Name a step or an event.")
        query = replace(query, link=tokens[cut].value, other=other, run=query.run or other.run)
    if all(token.role == "mark" and token.value not in ("did", "tower") for token in tokens):
        raise InputError(f"I do not understand {' '.join(words)[:80]!r}. {_FORMS}")
    query = _as_meant(query, run)
    return replace(query, topic=_topic(query))


def _in_context(tokens: Sequence[Token]) -> Iterator[Token]:
    """Settle the words whose role depends on their neighbours."""
    padded = [_NOTHING, *tokens, _NOTHING]
    for index, (before, token, after) in enumerate(zip(padded, tokens, padded[2:], strict=False)):
        if token.role == "place" or token.text in ("on", "off"):
            yield from _place_or_state(tokens, index)
        elif token.text == "a" and (after.role == "names" or after.value in _AFTER_AN_ARTICLE):
            continue
        elif token.role == before.role == "names" and before.value <= token.value:
            continue  # As in "the kiwi fruit".
        elif token.text == "stack" and before.text in ("the", "a", "your"):
            yield Token("mark", "tower", token.text)
        elif token.text == "for" and tokens[0].value == "what" and after == _NOTHING:
            yield Token("ask", "why", token.text)
        elif token.text == "when" and any(t.value != "" for t in tokens[:index]):
            yield Token("link", "after", token.text)
        elif token.role in ("?", "order"):
            yield from _number(before, token, after)
        else:
            yield token


def _place_or_state(tokens: Sequence[Token], index: int) -> Iterator[Token]:
    """A preposition that has no object, as in "in step 3" or "try to lift", is dropped."""
    token, values = tokens[index], [token.value for token in tokens]
    following = next((t for t in tokens[index + 1 :] if t.value not in ("", "thing")), _NOTHING)
    is_of_moment = following.value in ("step", "run") or following.role == "order"
    if token.text in ("on", "off"):
        has_verb = any(token.role == "verb" for token in tokens)
        is_state = token.role == "state" and following.role != "names" and not has_verb
        if (is_state and not is_of_moment) or "switch" in values[max(index - 4, 0) : index]:
            yield token if token.role == "state" else Token("state", ("on", token.text == "on"))
            return
        token = Token("place", lexicon.PREPOSITIONS[token.text], token.text)
    if following == _NOTHING or following.role in ("names", "link") or not token.value.positive:
        yield token


def _number(before: Token, token: Token, after: Token) -> Iterator[Token]:
    digits = re.fullmatch(r"(\d{1,9})(st|nd|rd|th)?", token.text)
    if digits and digits[2] and int(digits[1]):
        token = Token("order", int(digits[1]) - 1, token.text)
    if token.role == "order" and after.value in ("step", "run"):
        yield Token("number", (after.value, token.value + (token.value >= 0)), token.text)
    elif token.role == "order":
        # To "move red first" is among all objects, and to "first move red" among its own moves.
        is_ranked = after.role not in ("verb", "state") and after.value != "time"
        yield from (token, Token("mark", "ranked"))[: 1 + is_ranked]
    elif digits and (after.value == "time" or before.value in ("step", "run")):
        noun = "times" if after.value == "time" else before.value
        yield Token("number", (noun, int(digits[1])), token.text)
    else:
        yield token


def _clause(tokens: Sequence[Token]) -> Query:
    query = Query()
    slot = query.objects
    for token in tokens:
        match token:
            case ("ask", ask, _) if query.ask == "whether" or ask == "why":
                query.ask = ask
            case ("topic", topic, _) if not query.topic or query.topic in ("goal", "plan"):
                query.topic = topic
            case ("verb" | "state", _, _):
                _add_verb(query, token)
                slot = query.objects
            case ("names", _, _):
                slot.append(token)
            case ("place", place, _):
                slot = query.targets if place.positive else query.source
                query.preposition = token if place.positive else query.preposition or token
                query.marks.add("" if place.positive else "off")
            case ("order", order, _):
                query.order = order
            case ("number", (noun, number), _):
                noun = "last_step" if noun == "step" and 0 < (query.step or 0) < number else noun
                if getattr(query, noun) is not None:
                    raise InputError("Ask about one moment at a time.")
                setattr(query, noun, number)
            case ("mark", mark, _):
                query.marks.add(mark)
                slot = query.tool if mark == "with" and query.objects else slot
                query.times = {"once": 1, "twice": 2}.get(mark, query.times)
    return query


def _add_verb(query: Query, token: Token) -> None:
    """Of two verbs, as in "fail to lift" or "use the rag to wipe", the later says more."""
    if query.verb == verbs.MISPLACE:
        return
    if query.verb == verbs.FAIL:
        query.marks.add("not")
    elif query.verb == verbs.USE and token.role == "state":
        query.tool, query.objects = query.objects, []
    query.verb, query.state = (token.value, None) if token.role == "verb" else (None, token.value)
    if query.state and token.text not in (*_ADJECTIVES, query.state[0]):
        query.verb = verbs.CHANGE


def _as_meant(query: Query, run: Account) -> Query:
    """Verbs whose meaning depends on the rest of the question, or on the run."""
    verb, marks, (word, value) = query.verb, query.marks, query.state or ("", True)
    is_own, is_being = "you" in marks, not marks.isdisjoint(_BEING)
    if query.topic == "stop" and verb not in (None, verbs.FAIL):
        raise InputError("I do not understand 'stop' in that. Ask about one action at a time.")
    is_set = any(x.atom.predicate == word for step in run.planned for x in step.changes)
    if word in (OPEN, lexicon.CLEAR, lexicon.EMPTY) and is_own and not (is_set or is_being):
        # With no such state word, to open or clear a thing is to lift something off it.
        on = Token("place", lexicon.PREPOSITIONS["on"], "on")
        bare = replace(query, state=None, objects=[], preposition=on)
        if value:
            return replace(bare, verb=verbs.LIFT, source=query.objects)
        return replace(bare, verb=verbs.PUT, targets=query.objects)
    is_on_the_ground = not names_of(query.targets).isdisjoint((TABLE, ON_THE_FLOOR.support))
    if word and not is_being:
        verb = verbs.CHANGE
    elif verb in (verbs.FALL, verbs.DROP) and {"gripper", "off"} <= marks:
        verb = verbs.SLIP
    elif (
        query.targets
        and is_own
        and ((verb == verbs.DROP and not is_on_the_ground) or (not verb and not is_being))
    ):
        verb = verbs.PUT
    elif verb == verbs.TAKE and (query.targets or "off" in marks):
        verb = verbs.LIFT
    elif verb == verbs.DROP and not is_own:
        verb = verbs.FALL
    return replace(query, verb=verb, marks=marks | {"off"} if verb == verbs.REMOVE else marks)


def _topic(query: Query) -> str:
    marks, verb = query.marks, query.verb
    is_being = not marks.isdisjoint(_BEING) and (
        "did" not in marks or bool(query.named) or query.ask == "where"
    )
    if query.topic == "time" or (
        query.ask == "how many" and "step" in marks and verb != verbs.FAIL
    ):
        return "time"
    if query.topic and not (query.state or query.targets) and verb in (None, verbs.TAKE):
        return query.topic
    if verb and not (verb == verbs.HOLD and is_being):
        return "events"
    if query.step and not (
        query.last_step or query.named or query.state or verb or marks & {"gripper", "thing"}
    ):
        return "step"
    if "tower" in marks and not query.named:
        return "success"
    if is_being or query.targets or (query.ask == "where" and query.objects):
        return "state"
    return (
        "events" if query.named or query.other or query.step or query.order is not None else "story"
    )
