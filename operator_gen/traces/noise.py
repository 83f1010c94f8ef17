"""How often the traces misreport an atom, measured where no action could have changed it."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from operator_gen.traces.timelines import Effects, Evidence

# Even in clean traces, a contradiction must have a finite cost.
_LEAST_RATE, _MOST_RATE = 1e-6, 0.45
# Each rate leans towards their mean, as if by so many readings, since true atoms can be few.
_PRIOR_READINGS = 50
_ROUNDS = 30


@dataclass(frozen=True)
class Noise:
    rate: float = 0.0
    """The share of all readings that are wrong."""
    missed: float = 0.0
    """The chance that a true atom is not listed."""
    invented: float = 0.0
    """The chance that a false atom is listed."""

    def surprise(self, value: bool, true_readings: int, readings: int) -> float:
        """Minus the log-likelihood of the readings of an atom that has `value`, in nats."""
        listed, unlisted = self._surprises[value]
        return listed * true_readings + unlisted * (readings - true_readings)

    def log_odds(self, true_readings: int, readings: int) -> float:
        """How far the readings favour true over false."""
        counts = true_readings, readings
        return self.surprise(False, *counts) - self.surprise(True, *counts)

    @cached_property
    def _surprises(self) -> dict[bool, tuple[float, float]]:
        missed, invented = (
            min(max(rate, _LEAST_RATE), _MOST_RATE) for rate in (self.missed, self.invented)
        )
        return {
            True: (-math.log(1 - missed), -math.log(missed)),
            False: (-math.log(invented), -math.log(1 - invented)),
        }


def estimate_noise(evidence: Evidence, effects: Effects | None = None) -> Noise:
    """Fit a mixture of true and false atoms to the runs of states in which an atom is constant.

    With no `effects`, any step that involves an atom's objects ends its run.
    """
    runs = _constant_runs(evidence, effects)
    if all(true in (0, length) for true, length in runs):
        return Noise()
    noise, true_share = Noise(0.1, 0.1, 0.1), 0.5
    total = sum(length * count for (_, length), count in runs.items())
    for _ in range(_ROUNDS):
        true_runs = of_true = missed = invented = 0.0
        for (true, length), count in runs.items():
            weight = count * chance(noise.log_odds(true, length) + logit(true_share))
            true_runs += weight
            of_true += weight * length
            missed += weight * (length - true)
            invented += (count - weight) * true
        true_share = (true_runs + 1) / (runs.total() + 2)
        rate = (missed + invented) / total
        noise = Noise(
            rate,
            (missed + _PRIOR_READINGS * rate) / (of_true + _PRIOR_READINGS),
            (invented + _PRIOR_READINGS * rate) / (total - of_true + _PRIOR_READINGS),
        )
    return noise


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


def _constant_runs(evidence: Evidence, effects: Effects | None) -> Counter[tuple[int, int]]:
    """How many runs there are with each count of true readings and length."""
    runs: Counter[tuple[int, int]] = Counter()
    for trace, timelines in zip(evidence.traces, evidence.timelines, strict=True):
        untouched = [bits for atom, bits in trace.readings.items() if atom not in timelines]
        runs.update((bits.bit_count(), trace.state_count) for bits in untouched)
        runs[0, trace.state_count] += max(0, trace.atom_count - len(untouched) - len(timelines))
        for timeline in timelines.values():
            if effects is None:
                firsts = [0, *(step + 1 for step in timeline.touches)]
            else:
                firsts = [first for first, _, _ in timeline.runs(effects)]
            for first, end in zip(firsts, [*firsts[1:], trace.state_count], strict=True):
                runs[timeline.true_readings(first, end - first), end - first] += 1
    # A single reading cannot disagree with itself.
    return Counter({run: count for run, count in runs.items() if run[1] > 1 and count})
