"""Each run as it is kept in the workspace. Atoms and steps are PDDL, for people and scripts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from demo2plan.planning.solve import Answer
from demo2plan.workspace.storage import load, save
from demo2plan.workspace.store import Workspace
from executor.faults import Faults
from explainer.failures import FailureReport, report
from explainer.policy.robot.decisions import Decision, decisions_of
from explainer.policy.robot.deeds import Deed, deeds_of
from world_model.animation import Animation
from world_model.errors import InputError
from world_model.logic import Atom
from world_model.ontology import Kind
from world_model.placements import Correction
from world_model.predicates.vocabulary import PREDICATES, in_english
from world_model.run_log import RunLog
from world_model.scene import Supports
from world_model.skill_call import call_of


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
    robot: str = "tiago"
    """A simulated one's name, or the class of a user's."""
    sensor_noise_mm: float = 0.0
    containers: tuple[str, ...] = ()
    goal_places: tuple[str, ...] = ()
    """In English, since `goal` cannot say "in" or name a bridge's second support."""
    is_blind: bool = False
    """Set if the robot could not be observed at the end."""
    deeds: tuple[Deed, ...] = ()
    warnings: tuple[str, ...] = ()


def record_of(
    answer: Answer, faults: Faults, log: RunLog, robot: str, *, recover: bool, prevent: bool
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
            call_of(done.step).english,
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
        seed=faults.seed,
        faults=tuple(map(str, faults.events)),
        noise_cm=faults.noise_cm,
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
        deeds=tuple(deeds_of(log, answer.plan.steps, task.goal)),
        robot=robot,
        is_blind=log.is_blind,
        sensor_noise_mm=faults.sensor_noise_mm,
        containers=task.scene.of_kind(Kind.CONTAINER),
        goal_places=tuple(f"{name} {place}" for name, place in task.goal_places.items()),
    )


def save_record(workspace: Workspace, record: RunRecord, animation: Animation | None) -> Path:
    """Under the next number, which is how records are put in order."""
    with workspace.locked():
        last = max((int(path.stem) for path in record_paths(workspace)), default=0)
        path = workspace.root / "runs" / f"{last + 1:04}.json"
        if animation:
            save(animation_path(path), Animation, animation, indent=None)
        save(path, RunRecord, record)
    return path


def record_video(workspace: Workspace, path: Path, record: RunRecord, video: Path) -> None:
    """Only a video within the workspace is noted, since that moves with it."""
    if video.resolve().is_relative_to(workspace.root):
        noted = replace(record, video=video.resolve().relative_to(workspace.root).as_posix())
        save(path, RunRecord, noted)


def animation_path(record_path: Path) -> Path:
    return record_path.parent / "animations" / record_path.name


def stored_run(workspace: Workspace, number: int | None) -> tuple[Path, RunRecord, Animation]:
    """The latest, if no number is given."""
    paths = {int(path.stem): path for path in record_paths(workspace)}
    if not paths:
        raise InputError(f"{workspace.root} has no run yet. First run a goal.")
    if (path := paths.get(max(paths) if number is None else number)) is None:
        raise InputError(f"{workspace.root} has no run {number}. Its latest is {max(paths)}.")
    if not animation_path(path).exists():
        raise InputError(
            f"{path} has no stored poses, so it cannot be drawn. Run its goal again on a "
            "simulated robot."
        )
    return path, load(path, RunRecord), load(animation_path(path), Animation)


def record_paths(workspace: Workspace) -> list[Path]:
    """Oldest first."""
    paths = (path for path in workspace.root.glob("runs/*.json") if path.stem.isdecimal())
    return sorted(paths, key=lambda path: int(path.stem))


def _as_pddl(atoms: Iterable[Atom]) -> tuple[str, ...]:
    return tuple(map(str, sorted(atoms)))
