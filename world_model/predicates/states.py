"""State words, such as `open` or `dirty`. Each that a user gives is a predicate of one object."""

from world_model.logic import Parameter
from world_model.ontology import Kind
from world_model.predicates.definition import MeasuredPredicate


def state_word(word: str) -> MeasuredPredicate:
    return MeasuredPredicate(
        word,
        (Parameter("?thing", Kind.SUPPORT),),
        lambda snapshot: ((e.name,) for e in snapshot.scene.entities.values() if word in e.words),
        f"{{0}} is {word}",
        f"{{0}} is not {word}",
    )
