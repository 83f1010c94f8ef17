"""What the traces say about a candidate's truth just before its action is taken."""

import math
from collections import Counter
from dataclasses import dataclass

from operator_gen.traces.noise import Noise, chance
from operator_gen.traces.timelines import Candidate, Effects, Timeline

# The effects may be wrong, so the value that one gave an atom is evidence and not proof.
_FROM_EFFECT = {True: 5.0, False: -5.0, None: 0.0}
_MOSTLY, _STRONG_EVIDENCE = 0.7, 6.0
_SHARES = [*((index + 0.5) / 20 for index in range(20)), 0.999]


@dataclass(frozen=True)
class TruthBefore:
    log_odds: Counter[float]
    """For true over false, once for each run of states in which the action was taken."""

    def always(self, value: bool) -> bool:
        """Where it mostly has `value`, a few exceptions are put down to noise; elsewhere not."""
        agreeing = sum(n for odds, n in self.log_odds.items() if (odds > 0) == value)
        mostly = agreeing > _MOSTLY * self.log_odds.total()
        return self._evidence_that_always(value) > (-_STRONG_EVIDENCE if mostly else 0)

    def _evidence_that_always(self, value: bool) -> float:
        """The log Bayes factor of "it always has `value`" over "in some unknown share of cases"."""
        chances = [(chance(odds if value else -odds), n) for odds, n in self.log_odds.items()]
        if any(agrees == 0 for agrees, _ in chances):
            return -math.inf
        rivals = [
            sum(n * math.log(share + (1 - share) * (1 / agrees - 1)) for agrees, n in chances)
            for share in _SHARES
        ]
        best = max(rivals)
        return -best - math.log(sum(math.exp(rival - best) for rival in rivals) / len(rivals))


def truth_before(candidate: Candidate, effects: Effects, noise: Noise) -> TruthBefore:
    steps: dict[Timeline, int] = {}
    for timeline, step in candidate.uses:
        steps[timeline] = steps.get(timeline, 0) | 1 << step
    return TruthBefore(
        Counter(
            noise.log_odds(timeline.true_readings(first, length), length) + _FROM_EFFECT[value]
            for timeline, taken in steps.items()
            for first, length, value in timeline.runs(effects)
            if taken >> first & (1 << length) - 1
        )
    )
