"""What is true of every state of real blocks. The only knowledge of the world in the code."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from world_model.logic import State
from world_model.ontology import IN_HAND, ON_TOP, RESTING, Kind


def violations(state: State, kinds: Mapping[str, Kind]) -> Iterator[tuple[list[str], str]]:
    """Each way in which `state` is impossible: the objects at fault, and a reason in words."""
    supports, loads, held = defaultdict(list), defaultdict(list), defaultdict(list)
    for atom in sorted(state):
        if atom.predicate == ON_TOP.name:
            above, below = atom.arguments
            supports[above].append(below)
            if kinds.get(below) == Kind.BLOCK:
                loads[below].append(above)
        elif atom.predicate == IN_HAND.name:
            held[atom.arguments[0]].append(atom.arguments[1])

    for groups, sentence in (
        (supports, "{one} is on both {many}"),
        (loads, "{many} are both on {one}"),
        (held, "the {one} holds both {many}"),
    ):
        for one, many in groups.items():
            if len(many) > 1:
                yield [one, *many], sentence.format(one=one, many=" and ".join(many))
    in_a_hand = {block for blocks in held.values() for block in blocks}
    for below, (above, *_) in loads.items():
        if RESTING(below) not in state:
            yield [below, above], f"{below} is in the air with {above} on it"
        elif below in in_a_hand:
            yield [below, above], f"{below} is held with {above} on it"
