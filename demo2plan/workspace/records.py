"""Each run as it is kept in the workspace. Atoms and steps are PDDL, for people and scripts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from demo2plan.planning.solve import Answer
from demo2plan.workspace.storage import load, save
from demo2plan.workspace.store import Workspace
from executor.faults import Adversity
from explainer.failure_reports import FailureReport, report
from explainer.policy.behaviour import Behaviour
from explainer.policy.robot_behaviour import Decision, decisions_of, robot_behaviour
from world_model.errors import Cure, InputError
from world_model.intent import intent_of
from world_model.logic import Atom
from world_model.ontology import TABLE
from world_model.placements import Correction
from world_model.predicates.vocabulary import PREDICATES, in_english
from world_model.run_log import RunLog
from world_model.scene import Supports


@dataclass(frozen=True)
class RecordedStep:
    number: int
    action: str
    start_s: float
    end_s: float
    before: tuple[str, ...]
    after: tuple[str, ...]
    """The atoms that were measured to be true."""
    english: str = ""


@dataclass(frozen=True)
class RunRecord:
    goal: Supports
    scene: Supports
    surfaces: tuple[str, ...]
    facts: tuple[str, ...]
    pddl: str
    """The folder of the first plan's domain and problem, below the workspace's `plans`."""
    seed: int
    faults: tuple[str, ...]
    noise_cm: float
    recover: bool
    plan: tuple[str, ...]
    steps: tuple[RecordedStep, ...]
    failures: tuple[FailureReport, ...]
    replans: int
    stopped: str | None
    success: bool
    duration_s: float
    final_state: tuple[str, ...]
    final_poses: Mapping[str, tuple[float, float, float]]
    prevent: bool = False
    corrections: tuple[Correction, ...] = ()
    decisions: tuple[Decision, ...] = ()
    video: str | None = None
    """From the workspace, if it was filmed into that."""
    goal_states: tuple[str, ...] = ()


def record_of(
    answer: Answer, adversity: Adversity, log: RunLog, *, recover: bool, prevent: bool
) -> RunRecord:
    task = answer.plan.task
    steps = tuple(
        RecordedStep(
            number,
            str(done.step),
            round(done.start_s, 3),
            round(done.end_s, 3),
            _as_pddl(done.before),
            _as_pddl(done.after),
            str(intent_of(done.step)),
        )
        for number, done in enumerate(log.steps, start=1)
    )
    return RunRecord(
        goal=task.goal_supports,
        goal_states=tuple(in_english(x) for x in task.goal if x.atom.predicate not in PREDICATES),
        scene=task.scene.on,
        surfaces=task.scene.surfaces,
        facts=_as_pddl(task.facts),
        pddl=answer.problem.parent.name,
        seed=adversity.seed,
        faults=tuple(map(str, adversity.faults)),
        noise_cm=adversity.noise_cm,
        recover=recover,
        plan=tuple(map(str, answer.plan.steps)),
        steps=steps,
        failures=tuple(map(report, log.incidents)),
        replans=log.replans,
        stopped=log.stopped,
        success=log.success,
        duration_s=round(log.duration_s, 3),
        final_state=_as_pddl(log.final_state),
        final_poses=log.final_centres_m,
        prevent=prevent,
        corrections=log.corrections,
        decisions=decisions_of(log),
    )


def save_record(workspace: Workspace, record: RunRecord) -> Path:
    """Under the next number, which is how records are put in order."""
    with workspace.locked():
        last = max((int(path.stem) for path in record_paths(workspace)), default=0)
        path = workspace.root / "runs" / f"{last + 1:04}.json"
        save(path, RunRecord, record)
    return path


def record_paths(workspace: Workspace) -> list[Path]:
    """Oldest first."""
    paths = (path for path in workspace.root.glob("runs/*.json") if path.stem.isdecimal())
    return sorted(paths, key=lambda path: int(path.stem))


def behaviour_in(workspace: Workspace) -> tuple[Behaviour, list[str]]:
    """The robot's, over all its runs, with a warning for each record that cannot be read."""
    decisions, names, warnings = list[Decision](), set[str](), []
    for path in record_paths(workspace):
        try:
            record = load(path, RunRecord)
        except InputError as error:
            warnings.append(str(error))
        else:
            decisions += record.decisions
            names |= {*record.scene, *record.surfaces, TABLE}
    if not decisions:
        advice = "First run a goal, or give the policy log of another controller."
        raise InputError(
            " ".join([f"{workspace.root} has no run to ask about.", advice, *warnings]),
            Cure.RUN_OR_GIVE_A_LOG,
        )
    return robot_behaviour(decisions, sorted(names)), warnings


def _as_pddl(atoms: Iterable[Atom]) -> tuple[str, ...]:
    return tuple(map(str, sorted(atoms)))
