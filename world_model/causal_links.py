"""For each condition that a plan needs, the step that is to provide it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from world_model.logic import Literal, Step, net_effects


@dataclass(frozen=True)
class CausalLink:
    """`condition` must hold from one step to another. Steps are numbered from 1."""

    condition: Literal
    established_by: int | None
    """None if the scene has it so."""
    needed_by: int | None
    """None if the goal needs it."""

    def spans(self, steps_done: int) -> bool:
        provided = self.established_by is None or self.established_by <= steps_done
        return provided and (self.needed_by is None or steps_done < self.needed_by)


def causal_links(
    steps: Sequence[Step],
    goal: Iterable[Literal],
    steps_done: int = 0,
    earlier: Mapping[Literal, int] | None = None,
) -> list[CausalLink]:
    """Of a valid plan that follows `steps_done` others, of whose effects `earlier` still hold."""
    makers, links = dict(earlier or {}), []
    for number, step in enumerate(steps, start=steps_done + 1):
        links += [CausalLink(need, makers.get(need), number) for need in step.preconditions]
        makers |= dict.fromkeys(net_effects(step.effects), number)
    return links + [CausalLink(need, makers.get(need), None) for need in goal]
