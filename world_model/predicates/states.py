"""State words, such as `open` or `dirty`. Each that a user gives is a predicate of one object."""

from world_model.logic import Atom, Parameter
from world_model.ontology import Kind
from world_model.predicates.definition import MeasuredPredicate

OPEN = "open"
SHUT_WORDS = ("closed", "shut")
"""These three are the only state words whose meaning is built in: they can keep a hand out."""
_CLASS_PREFIX = "can-be-"


def class_atom(state: Atom) -> Atom:
    """The atom that says an object can have this state, such as `(can-be-open drawer)`."""
    return Atom(_CLASS_PREFIX + state.predicate, state.arguments)


def is_class_word(word: str) -> bool:
    return word.startswith(_CLASS_PREFIX)


def state_word(word: str) -> MeasuredPredicate:
    plain = word.removeprefix(_CLASS_PREFIX)
    is_so, is_not = ("is", "is not") if plain == word else ("can be", "cannot be")
    return MeasuredPredicate(
        word,
        (Parameter("?thing", Kind.SUPPORT),),
        lambda snapshot: ((e.name,) for e in snapshot.scene.entities.values() if word in e.words),
        f"{{0}} {is_so} {plain}",
        f"{{0}} {is_not} {plain}",
    )
