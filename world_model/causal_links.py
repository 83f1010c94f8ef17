"""For each condition that a plan needs, the step that is to provide it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from world_model.logic import Literal, Step, net_effects
from world_model.predicates.vocabulary import POSITIONS
from world_model.scene import PLACING


@dataclass(frozen=True)
class CausalLink:
    """`condition` must hold from one step to another. Steps are numbered from 1."""

    condition: Literal
    established_by: int | None
    """The step that provides the condition, or None if it holds in the initial state."""
    needed_by: int | None
    """The step that needs the condition, or None if the goal does."""

    def spans(self, steps_done: int) -> bool:
        provided = self.established_by is None or self.established_by <= steps_done
        return provided and (self.needed_by is None or steps_done < self.needed_by)


def causal_links(
    steps: Sequence[Step],
    goal: Iterable[Literal],
    steps_done: int = 0,
    earlier: Mapping[Literal, int] | None = None,
) -> list[CausalLink]:
    """The causal links of a valid plan.

    If the plan follows `steps_done` other steps, `earlier` has their effects that still hold.
    """
    makers, movers, links = dict(earlier or {}), dict[str, int](), []

    def maker(need: Literal) -> int | None:
        """A move ends all of an object's positions, also those that the plan knows nothing of."""
        is_ended = not need.positive and need.atom.predicate in POSITIONS
        ending = (movers[name] for name in need.atom.arguments if is_ended and name in movers)
        return makers.get(need) or max(ending, default=None)

    for number, step in enumerate(steps, start=steps_done + 1):
        links += [CausalLink(need, maker(need), number) for need in step.preconditions]
        makers |= dict.fromkeys(net_effects(step.effects), number)
        movers |= {e.atom.arguments[0]: number for e in step.effects if e.atom.predicate in PLACING}
    return links + [CausalLink(need, maker(need), None) for need in goal]
