"""Find the slips: a thing is put somewhere new, and at once moved on to where its type goes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from operator_gen.lifted_demo import LiftedDemo, ShownMove


@dataclass(frozen=True)
class Slip:
    demo: str
    wrong: ShownMove
    right: ShownMove

    @property
    def starts_s(self) -> tuple[float, ...]:
        """Of the segments without which the two moves are the one that was meant."""
        return *self.wrong.landing_s, *self.right.lifting_s

    def __str__(self) -> str:
        wrong, right = (move.place.in_english(moving=True) for move in (self.wrong, self.right))
        return (
            f"Move {self.wrong.number} of {self.demo} is taken for a slip: {self.wrong.name} goes "
            f"{wrong}, and at once on {right}. The two moves count as one."
        )


def find_slips(lifted_demos: Mapping[str, LiftedDemo]) -> Iterator[Slip]:
    demos_by_sort = defaultdict(list)
    for demo, lifted in lifted_demos.items():
        for move in lifted.moves:
            demos_by_sort[move.sort].append(demo)
    alike = Counter(
        (m.sort, m.circumstances) for lifted in lifted_demos.values() for m in lifted.moves
    )
    for demo, lifted in sorted(lifted_demos.items()):
        slips: list[Slip] = []
        for wrong, right in reversed(list(pairwise(lifted.moves))):
            usual = demos_by_sort[right.sort]
            # One other move of the same demonstration does not show where a type goes.
            is_usual = set(usual) != {demo} or len(usual) > 2
            is_put_right = is_usual or any(slip.wrong == right for slip in slips[-1:])
            is_new = alike[wrong.sort, wrong.circumstances] == 1
            is_next = right.number == wrong.number + 1
            if wrong.may_be_a_slip and is_next and is_new and is_put_right:
                slips.append(Slip(demo, wrong, right))
        yield from reversed(slips)
