"""A user's own unchanging facts about objects, such as `lighter red green`."""

import re
from collections.abc import Collection, Iterable, Mapping

from world_model.english import counted
from world_model.errors import InputError
from world_model.logic import EQUALS, Atom, Domain
from world_model.names import object_name, suggestions
from world_model.ontology import TABLE
from world_model.predicates.size import NARROWER
from world_model.predicates.support import WIDE
from world_model.predicates.vocabulary import PREDICATES, as_typed

MAX_FACT_OBJECTS = 20
_EXAMPLE = 'Give each fact a word and then its objects, like "lighter red green" or "wooden red".'


def is_static(atom: Atom, domain: Domain) -> bool:
    """Whether it is a fact or a size, which a task gives and no operator changes."""
    word = atom.predicate
    is_measured = word in PREDICATES and word not in (NARROWER.name, WIDE.name)
    return not (word == EQUALS or is_measured or word in domain.fluents)


def fact_word(word: str) -> str:
    """A user's word that the product also measures gets a name of its own, so both can be used."""
    return f"{word}-fact" if word in PREDICATES else word


def parse_facts(texts: Iterable[str]) -> tuple[Atom, ...]:
    """Brackets and commas count as spaces, so `(lighter a b)` and `lighter(a, b)` do too."""
    facts = set()
    for text in texts:
        words = re.findall(r"[^\s(),]+", text.lower())
        try:
            if len(words) < 2:
                raise InputError("it names no object")
            if len(words) > MAX_FACT_OBJECTS + 1:
                raise InputError(f"it names over {MAX_FACT_OBJECTS} objects, which is the limit")
            objects = tuple(word if word == TABLE else object_name(word) for word in words[1:])
            facts.add(Atom(fact_word(object_name(words[0])), objects))
        except InputError as error:
            raise error.within(f"Cannot read the fact {text[:80]!r}", _EXAMPLE) from error
    check_arities(facts, {})
    return tuple(sorted(facts))


def check_objects(facts: Iterable[Atom], names: Collection[str], place: str) -> None:
    for fact in facts:
        if fact.predicate in names:
            raise InputError(
                f"The fact {as_typed(fact)!r} begins with an object of {place}. {_EXAMPLE}"
            )
        for name in fact.arguments:
            if name != TABLE and name not in names:
                known = ", ".join(suggestions(name, names))
                raise InputError(
                    f"The fact {as_typed(fact)!r} names {name}, which is not in {place}. "
                    f"It has {known}. {_EXAMPLE}"
                )


def check_arities(facts: Iterable[Atom], known: Mapping[str, int]) -> None:
    arities = dict(known)
    for fact in sorted(facts):
        count = arities.setdefault(fact.predicate, len(fact.arguments))
        if count != len(fact.arguments):
            raise InputError(
                f"The fact {as_typed(fact)!r} does not fit: elsewhere, {fact.predicate} is said "
                f"of {counted(count, 'object')}. Give it as many, or use another word."
            )
