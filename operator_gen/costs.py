"""Cost an activity's variants by how often each was shown."""

from collections.abc import Iterable


def frequency_costs(counts: Iterable[int]) -> dict[int, int]:
    """Diehl's cost for each count of one activity's variants: 1 if it is the only one, up to 100.

    Past a hundred occurrences rounding makes ties, and then the rarer costs one more.
    """
    descending = sorted(counts, reverse=True)
    costs: dict[int, int] = {}
    for count in dict.fromkeys(descending):
        by_formula = 1 + round(99 * (1 - count / sum(descending)))
        costs[count] = max(by_formula, max(costs.values(), default=0) + 1)
    return costs
