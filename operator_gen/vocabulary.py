"""The user's own words across demonstrations. In one domain, each can have only one meaning."""

from collections.abc import Iterator, Mapping

from operator_gen.lifted_demo import LiftedDemo, Vocabulary
from world_model.english import counted
from world_model.errors import InputError
from world_model.ontology import OBJECT_KINDS, Hierarchy


def joint_vocabulary(lifted_demos: Mapping[str, LiftedDemo], hierarchy: Hierarchy) -> Vocabulary:
    """Raises `InputError` if two demonstrations, or one twice, give a word different meanings."""
    meanings = {
        name: (f"a type of {parent}", "the declared types")
        for name, parent in hierarchy.parents.items()
        if parent in OBJECT_KINDS
    }
    for demo, lifted in lifted_demos.items():
        for word, meaning in _meanings(lifted, hierarchy):
            earlier, where = meanings.setdefault(word, (meaning, demo))
            if earlier != meaning:
                clash = f"is {earlier} in {where}, but {meaning} in {demo}"
                if where == demo:
                    clash = f"would be both {earlier} and {meaning} in {demo}"
                raise InputError(f"{word} {clash}. Use another word for one of them.", word=word)
    own = [lifted.vocabulary for lifted in lifted_demos.values()]
    return Vocabulary(
        {word: arity for each in own for word, arity in each.arities.items()},
        tuple(sorted({word for each in own for word in each.states})),
        {name: kind for each in own for name, kind in each.kinds.items()},
    )


def _meanings(lifted: LiftedDemo, hierarchy: Hierarchy) -> Iterator[tuple[str, str]]:
    own = lifted.vocabulary
    for word, arity in own.arities.items():
        yield word, f"a fact about {counted(arity, 'object')}"
    for word in own.states:
        yield word, "a state word"
    for name, kind in own.kinds.items():
        yield from ((above, f"a type of {kind}") for above in hierarchy.lineage(name))
