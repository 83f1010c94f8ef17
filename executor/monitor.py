"""Hold what is measured against what the plan needs."""

from collections.abc import Iterable, Sequence

from world_model.causal_links import CausalLink, causal_links
from world_model.logic import Atom, Literal, State, Step, net_effects
from world_model.predicates.vocabulary import CORE_PREDICATES
from world_model.run_log import Breach, Incident, Sight, StepDone, UnmetGoal


class Monitor:
    def __init__(self, goal: Iterable[Literal], facts: Iterable[Atom], sight: Sight) -> None:
        self._goal = tuple(goal)
        # Facts, sizes and state words cannot be measured here, so the domain is believed.
        self._believed = frozenset(facts)
        self._makers: dict[Literal, int] = {}
        """Past steps' effects that have held at every check since."""
        self._links: list[CausalLink] = []
        self._planned: tuple[Step, ...] = ()
        self._plans = 0
        self._glances: list[tuple[float, State]] = []
        self.done: list[StepDone] = []
        self.sight = sight
        self.see(0.0, sight)

    def see(self, time_s: float, sight: Sight) -> None:
        """Called often during a step, so that what broke first can be told from what followed."""
        self.sight = Sight(sight.state | self._believed, sight.lost)
        self._glances.append((time_s, self.sight.state))

    def adopt(self, steps: Sequence[Step]) -> Incident | None:
        """Follow a plan from here, and check what it takes from the scene."""
        self._forget_undone()
        self._plans += 1
        self._planned = (*(done.step for done in self.done), *steps)
        self._links = causal_links(steps, self._goal, len(self.done), self._makers)
        return self._check((), None)

    def finish_step(self, hindrance: str | None) -> Incident | None:
        """Check the step's effects, and all that the next step, later ones and the goal rely on."""
        step, number = self._planned[len(self.done)], len(self.done) + 1
        (start_s, before), (end_s, after) = self._glances[0], self._glances[-1]
        self._believed = frozenset(
            atom for atom in step.apply(self._believed) if atom.predicate not in CORE_PREDICATES
        )
        measured = frozenset(atom for atom in after if atom.predicate in CORE_PREDICATES)
        self.see(end_s, Sight(measured, self.sight.lost))
        self.done.append(StepDone(step, start_s, end_s, before, self.sight.state))
        effects = net_effects(step.effects)
        self._makers |= dict.fromkeys(effects, number)
        self._forget_undone()
        return self._check([CausalLink(effect, number, number) for effect in effects], hindrance)

    def unmet_goals(self) -> tuple[UnmetGoal, ...]:
        return tuple(
            UnmetGoal(link.condition, link.established_by)
            for link in self._links
            if link.needed_by is None and not link.condition.holds_in(self.sight.state)
        )

    def _forget_undone(self) -> None:
        self._makers = {e: n for e, n in self._makers.items() if e.holds_in(self.sight.state)}

    def _check(self, effects: Sequence[CausalLink], hindrance: str | None) -> Incident | None:
        count = len(self.done)
        breaches = tuple(
            Breach(link, link in effects, self._broke_s(link.condition))
            for link in (*effects, *(link for link in self._links if link.spans(count)))
            if not link.condition.holds_in(self.sight.state)
        )
        del self._glances[:-1]
        if not breaches:
            return None
        return Incident(self._planned, count, breaches, self.sight, self._plans > 1, hindrance)

    def _broke_s(self, condition: Literal) -> float | None:
        false_since_s = None
        for time_s, state in reversed(self._glances):
            if condition.holds_in(state):
                return false_since_s
            false_since_s = time_s
        return None
