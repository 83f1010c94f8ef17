"""Read a scene or a goal. An error points at the word, and offers the nearest text that reads."""

from collections.abc import Iterator
from difflib import get_close_matches

from planner.goals.claims import Description
from planner.goals.grammar import Parser
from planner.goals.lookahead import Lookahead
from planner.goals.words import MisreadingError, Words
from world_model.english import listed
from world_model.errors import InputError
from world_model.lexicon import PREPOSITIONS, Lexicon
from world_model.predicates.vocabulary import PREDICATES

MAX_OBJECTS = 500
EXAMPLE = (
    'Write it like "red on green on blue, yellow on table". There are also "apple in bowl", '
    '"plank on a and b", "fork left of plate" and "drawer is not open".'
)
_MOST_WORDS = 20 * MAX_OBJECTS
_AROUND = 6
"""How many words are quoted on either side of the faulty one."""
_AS_TYPED = Lexicon()


def describe(text: str, what: str, lexicon: Lexicon = _AS_TYPED) -> Description:
    """`what` is such as "scene" or "goal"."""
    words = Lookahead(text, lexicon)
    try:
        return _described(words, what)
    except MisreadingError as error:
        at = min(error.index, len(words.all) - 1)
        marked = [
            words.text(max(at - _AROUND, 0), at),
            f"[{words[at][:64]}]",
            words.text(at + 1, at + 1 + _AROUND),
        ]
        if error.readings:
            advice = f"It may mean {listed([f'{quoted(r)}' for r in error.readings], 'or')}."
        else:
            near = next((t for t in _near_texts(words, at) if _reads(t, what, lexicon)), None)
            advice = f"Did you mean {quoted(near)}?" if near else EXAMPLE
        raise error.within(
            f"Cannot read the {what} at {quoted(' '.join(marked).strip())}", advice
        ) from error
    except InputError as error:
        raise error.within(f"Cannot read the {what} {quoted(text)}", EXAMPLE) from error


def quoted(text: str) -> str:
    return repr(text if len(text) <= 80 else text[:77] + "...")


def _described(words: Lookahead, what: str) -> Description:
    if len(words.all) > _MOST_WORDS:
        raise InputError(f"it has {len(words.all):,} words, and the limit is {_MOST_WORDS:,}")
    parser = Parser(words, is_goal=what == "goal")
    found = Description(what, formula=parser.formula(), names=parser.names)
    if not found.names and not any(found.formula.claims()):
        raise InputError("it names no block")
    if len(found.names) > MAX_OBJECTS:
        raise InputError(f"it names {len(found.names)} objects, and the limit is {MAX_OBJECTS}")
    for claim in found.formula.claims() if what != "goal" else ():
        if any(term.quantifier for term in claim.terms):
            raise InputError("'all' can be used only in a goal, so name each object")
        if found.formula.has_a_choice or (claim.predicate in PREDICATES and not claim.positive):
            raise InputError(
                "'or', 'beside' and 'not on' can be used only in a goal, so give each place"
            )
    return found


def _near_texts(words: Words, at: int) -> Iterator[str]:
    """Variants of the text with one word respelt, inserted, or joined to the one before."""
    known = [
        *PREPOSITIONS,
        "is",
        "not",
        "and",
        "put",
        *words.lexicon.kinds,
        *(words.lexicon.states or ()),
    ]
    changes = [
        (index, index + 1, like)
        for index in (at, at - 1, at + 1)
        for like in get_close_matches(words[index], known, 2, 0.6)
        if index >= 0 and words[index] not in known
    ]
    changes += [(at, at + 1, "on")] * (words[at] in ("above", "over"))
    if at and words[at] in words.lexicon.kinds:
        changes += [(at, at, "on")] * (words[at - 1] in words.lexicon.kinds) + [(at, at, ",")]
    elif at and words.phrase_at(at + 1, PREPOSITIONS):
        changes.append((at - 1, at + 1, f"{words[at - 1]}-{words[at]}"))
    for start, end, new in changes:
        yield " ".join([*words.all[:start], new, *words.all[end:]]).replace(" ,", ",").strip(" ;")


def _reads(text: str, what: str, lexicon: Lexicon) -> bool:
    try:
        return bool(_described(Lookahead(text, lexicon), what))
    except InputError:
        return False
