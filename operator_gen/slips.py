"""Find the slips: a thing is put somewhere new, and at once moved on to where its type goes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from operator_gen.lessons import Lesson, ShownMove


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
            f"{wrong}, and at once on {right}, as others of its type do. The two moves count as "
            "one."
        )


def find_slips(lessons: Mapping[str, Lesson]) -> Iterator[Slip]:
    demos_by_sort = defaultdict(list)
    for demo, lesson in lessons.items():
        for move in lesson.moves:
            demos_by_sort[move.sort].append(demo)
    for demo, lesson in sorted(lessons.items()):
        for wrong, right in pairwise(lesson.moves):
            usual = demos_by_sort[right.sort]
            # One other move of the same demonstration does not show where a type goes.
            is_usual = set(usual) != {demo} or len(usual) > 2
            is_new = len(demos_by_sort[wrong.sort]) == 1
            if wrong.may_be_a_slip and right.number == wrong.number + 1 and is_new and is_usual:
                yield Slip(demo, wrong, right)
