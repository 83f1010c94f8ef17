"""The steps that a robot has tried, each with its circumstances and how it went."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from world_model.experience.circumstances import Circumstances, circumstances_of
from world_model.logic import State
from world_model.predicates.vocabulary import PREDICATES
from world_model.run_log import Outcome, RunLog, outcomes
from world_model.scene import Scene, places_in
from world_model.skill_call import calls_of


@dataclass(frozen=True)
class Attempt:
    run: int
    """The run's number, among those of this robot that were learned from."""
    operator: str
    skill: str
    object: str
    circumstances: Circumstances
    outcome: Outcome

    @property
    def has_failed(self) -> bool:
        return self.outcome != Outcome.DONE


def attempts_in(log: RunLog, first: Scene) -> Iterator[Attempt]:
    """Each step of a run as an attempt. A move that was cut short keeps its planned destination."""
    plans = [(incident.steps_done, calls_of(incident.steps)) for incident in log.incidents]
    plans.append((len(log.steps), calls_of(done.step for done in log.steps)))
    words = {word for entity in first.entities.values() for word in entity.words}
    words |= {e.atom.predicate for done in log.steps for e in done.step.effects} - PREDICATES.keys()
    for index, (step, outcome) in enumerate(outcomes(log.steps, log.incidents)):
        call = next(calls for count, calls in plans if count > index)[index]
        found = circumstances_of(call, _scene_in(log.steps[index].before, first, words))
        yield Attempt(0, step.name, str(call.activity), call.object, found, outcome)


def _scene_in(state: State, first: Scene, words: Container[str]) -> Scene:
    unary = sorted(a for a in state if a.predicate in words)
    entities = {
        name: replace(entity, words=tuple(a.predicate for a in unary if a.arguments == (name,)))
        for name, entity in first.entities.items()
    }
    return Scene.of(entities, places_in(state))
