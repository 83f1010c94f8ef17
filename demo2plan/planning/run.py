"""Have the robot carry out a plan, with the planner at hand for recovery, and keep the record."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from demo2plan.planning.solve import Answer, Planner
from demo2plan.workspace.records import record_of, save_record
from demo2plan.workspace.store import Workspace
from executor.faults import Adversity
from executor.layout import MAX_TOWER_BLOCKS
from explainer.causal import towers
from planner.low_towers import kept_low
from planner.problem import Task
from planner.replan import replan
from planner.solve import Plan
from world_model.english import listed
from world_model.errors import InputError
from world_model.logic import Atom
from world_model.ontology import Kind
from world_model.predicates.vocabulary import CORE_PREDICATES, PREDICATES
from world_model.progress import Progress
from world_model.run_log import RunLog
from world_model.scene import scenes_along


@dataclass(frozen=True)
class Outcome:
    log: RunLog
    record: Path
    notes: tuple[str, ...]


def kept_buildable(planner: Planner, answer: Answer) -> Answer:
    return replace(answer, plan=_kept_low(planner, answer.plan))


def run_and_record(
    workspace: Workspace,
    planner: Planner,
    answer: Answer,
    adversity: Adversity,
    *,
    recover: bool,
    prevent: bool,
    video: Path | None,
    gui: bool,
    progress: Progress,
) -> Outcome:
    """`planner` made the answer, so all plans of one run are in the same domain."""
    from executor.execution import execute  # PyBullet is optional, and only this needs it.

    def find(task: Task) -> Plan:
        return _kept_low(planner, planner.find(planner.domain_for(task), task))

    found, task, camera = answer.plan, answer.plan.task, None
    _check_buildable(found)
    with ExitStack() as stack:
        if video is not None:
            from demo2plan.output.video import filming

            camera = stack.enter_context(filming(video))
        log = execute(
            task.scene,
            task.goal,
            found.steps,
            found.moves,
            facts=_believed(task),
            adversity=adversity,
            replan=partial(replan, planner.domain_for(task), task, find) if recover else None,
            prevent=towers.prevent if prevent else None,
            camera=camera,
            gui=gui,
            progress=progress,
        )
    record = record_of(answer, adversity, log, recover=recover, prevent=prevent)
    if video and video.resolve().is_relative_to(workspace.root):
        record = replace(record, video=video.resolve().relative_to(workspace.root).as_posix())
    return Outcome(log, save_record(workspace, record), tuple(_simplifications(task)))


def _kept_low(planner: Planner, found: Plan) -> Plan:
    return kept_low(found, planner.domain_for(found.task), MAX_TOWER_BLOCKS, planner.find)


def _check_buildable(found: Plan) -> None:
    scene = found.task.scene
    lacks = {
        "containers": scene.of_kind(Kind.CONTAINER),
        "bridges": [
            n for s in scenes_along(scene, found.moves) for n, p in s.places.items() if p.also_on
        ],
    }
    for what, names in lacks.items():
        if names:
            raise InputError(
                f"The simulated robot works with cubes and surfaces, and has no {what} such as "
                f"{names[0]}. The task has a plan, but this robot cannot carry it out."
            )


def _believed(task: Task) -> list[Atom]:
    return [atom for atom in task.initial if atom.predicate not in CORE_PREDICATES]


def _simplifications(task: Task) -> Iterator[str]:
    if any(e.size_m and e.kind == Kind.BLOCK for e in task.scene.entities.values()):
        yield "Every block is simulated as a 5 cm cube, whatever its size."
    words = {w for e in task.scene.entities.values() for w in e.words}
    if words := words | {x.atom.predicate for x in task.goal} - PREDICATES.keys():
        yield f"The simulator cannot measure {listed(sorted(words))}, so that is taken on trust."
