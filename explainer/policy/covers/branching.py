"""For many predicates: prove a cover smallest, or find a smaller one, by branch and bound.

Of k clauses that cover some states, one covers a k-th of them. So only prime implicants that are
true of that many need be tried first, and where k is small there are few.
"""

import time
from collections.abc import Iterator, Sequence

from explainer.policy.covers.clauses import Clause, Cover, Truths, as_bits, size_of


class _OutOfTimeError(Exception):
    pass


class Branching:
    def __init__(self, literals: Truths, is_target: Truths, deadline_s: float) -> None:
        self._targets, self._others = (
            as_bits(literals[is_target].T),
            as_bits(literals[~is_target].T),
        )
        self._all_targets, self._all_others = (
            (1 << int(m.sum())) - 1 for m in (is_target, ~is_target)
        )
        self._deadline_s = deadline_s
        self._best: Sequence[Clause] = ()

    def improved(self, known: Sequence[Clause]) -> Cover:
        self._best, count = known, 1
        try:
            while count <= len(self._best):
                self._cover(self._all_targets, count, ())
                count += 1
        except _OutOfTimeError:
            return Cover(tuple(self._best), is_proven=False)
        return Cover(tuple(self._best), is_proven=True)

    def _cover(self, left: int, count: int, chosen: tuple[Clause, ...]) -> None:
        """Try each way to cover `left` with `count` more clauses."""
        if not left:
            self._best = min(self._best, chosen, key=size_of)
        elif count:
            least, everything = -(-left.bit_count() // count), range(len(self._targets))
            for clause, covered in self._primes(
                (), left, self._all_others, everything, least, count, chosen
            ):
                self._cover(left & ~covered, count - 1, (*chosen, clause))

    def _primes(
        self,
        start: Clause,
        covered: int,
        wrong: int,
        literals: Sequence[int],
        least: int,
        count: int,
        chosen: tuple[Clause, ...],
    ) -> Iterator[tuple[Clause, int]]:
        """The clauses that go on from `start`, until no other state is `wrong`ly covered."""
        if time.thread_time() > self._deadline_s:
            raise _OutOfTimeError
        if not wrong:
            yield tuple(sorted(start)), covered
            return
        clauses, used = size_of((*chosen, start))
        if (clauses + count - 1, used + count) >= size_of(self._best):
            return
        usable = [n for n in literals if (covered & self._targets[n]).bit_count() >= least]
        if self._covering(usable, wrong):
            return
        # Some literal must exclude this state. Each is tried, and then left out of the later tries.
        state = wrong & -wrong
        for literal in [n for n in usable if not self._others[n] & state]:
            usable.remove(literal)
            clause = (*start, literal)
            if self._is_minimal(clause):
                narrower = covered & self._targets[literal], wrong & self._others[literal]
                yield from self._primes(clause, *narrower, usable, least, count, chosen)

    def _covering(self, literals: Sequence[int], others: int) -> int:
        for literal in literals:
            others &= self._others[literal]
        return others

    def _is_minimal(self, clause: Clause) -> bool:
        """Whether each literal excludes a state that no other does."""
        wrong = self._covering(clause, self._all_others)
        withouts = (clause[:n] + clause[n + 1 :] for n in range(len(clause) - 1))
        return all(self._covering(without, self._all_others) != wrong for without in withouts)
