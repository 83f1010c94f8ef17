"""The Python API. The commands are made of these calls, and the studio of the commands."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.installation import explaining_imports
from demo2plan.planning import unified_planning as exchange
from demo2plan.planning.problem import Question, nothing_learned
from demo2plan.planning.run import kept_buildable, run_and_record
from demo2plan.planning.solve import Planner
from demo2plan.results import Demo, Domain, Plan, Run
from demo2plan.workspace import demos as teaching
from demo2plan.workspace.lesson_cache import LessonCache
from demo2plan.workspace.models import load_model
from demo2plan.workspace.records import PlanRecord, behaviour_in, plan_record
from demo2plan.workspace.sources import Source
from demo2plan.workspace.storage import save
from demo_capture.objects_file import read_objects
from demo_capture.track_reading import DEFAULT_BLOCK_SIZE_M
from executor.faults import Adversity, check_blocks, parse_faults
from explainer.causal import contrasts
from explainer.causal.cases_file import read_cases
from explainer.causal.contrasts import Case
from explainer.causal.model import Method
from explainer.policy.policy_log import read_policy_log
from operator_gen.domain_file import domain_text
from planner.solver import Options
from world_model.errors import Demo2PlanWarning, InputError, NothingDemonstratedError
from world_model.facts import parse_facts
from world_model.progress import no_progress

if TYPE_CHECKING:
    from unified_planning.model import Problem
    from unified_planning.plans import SequentialPlan

    from explainer.policy.answers import PolicyAnswer

PathName = str | PathLike[str]
Texts = str | Sequence[str]

_MANY_CASES, _LONG_LOG_BYTES = 100, 5 * 10**6


class Project:
    """A workspace. `progress` is told each long task's name, and the fraction that is done."""

    def __init__(
        self,
        workspace: PathName = "workspace",
        *,
        progress: Callable[[str, float], None] = no_progress,
    ) -> None:
        self._workspace = teaching.opened(Path(workspace))
        self._progress = progress

    def __repr__(self) -> str:
        return f"Project({str(self._workspace.root)!r})"

    def add(
        self,
        file: PathName,
        *,
        name: str | None = None,
        objects: PathName | None = None,
        facts: Texts = (),
        block_size_m: float = DEFAULT_BLOCK_SIZE_M,
        keep: bool = False,
    ) -> Demo:
        """Learn from a video or a track log. With `keep`, one with no move is no error."""
        source = Source(Path(file), read_objects(Path(objects)) if objects else None, block_size_m)
        with explaining_imports():
            source.check()
            atoms = parse_facts(_each(facts))
            taught = teaching.add(
                self._workspace,
                source,
                name,
                atoms,
                keep_empty=keep,
                lessons=self._lessons,
                progress=self._progress,
            )
        return Demo(taught)

    @cached_property
    def _lessons(self) -> LessonCache:
        """Kept, so that many demonstrations in a row do not each load all the others."""
        return LessonCache(self._workspace)

    def domain(self) -> Domain:
        workspace = self._workspace
        if not workspace.names() and not workspace.domain_path.exists():
            raise NothingDemonstratedError(nothing_learned(workspace))
        learned = teaching.up_to_date(workspace)
        return Domain(
            learned, workspace.domain_path, workspace.edited_domain(), domain_text(learned)
        )

    def plan(
        self,
        goal: "str | Problem",
        scene: str | None = None,
        *,
        surfaces: Texts = (),
        facts: Texts = (),
        optimal: bool = False,
        timeout_s: float = Options.timeout_s,
        engine: str | None = None,
        buildable: bool = False,
        steps: "SequentialPlan | Sequence[object] | None" = None,
    ) -> Plan:
        """A problem brings its own scene, surfaces and facts.

        A `buildable` plan has no tower too high for the robot. With `steps`, from a planner of
        your own, there is no search: they are checked against the domain.
        """
        if isinstance(goal, str):
            question = Question(goal, scene, _each(surfaces), _each(facts))
        elif not hasattr(goal, "all_objects") or scene or surfaces or facts:
            raise InputError("Give a goal as text, or a unified-planning problem and no scene.")
        else:
            question = exchange.question_in(goal)
        planner = Planner(self._workspace)
        calls = None if steps is None else exchange.calls_in(steps)
        found = planner.answer(question, Options(optimal, timeout_s, engine), calls)
        found = kept_buildable(planner, found) if buildable else found
        save(self._workspace.last_plan_path, PlanRecord, plan_record(question, found.plan))
        return Plan(found, planner)

    def run(
        self,
        plan: "Plan | str | Problem",
        scene: str | None = None,
        *,
        faults: Texts = (),
        noise_cm: float = 0.0,
        seed: int = 0,
        recover: bool = True,
        prevent: bool = True,
        video: PathName | None = None,
        gui: bool = False,
    ) -> Run:
        """Have the robot carry out a plan, or first plan for a goal."""
        adversity = Adversity(parse_faults(_each(faults)), noise_cm, seed)
        if not isinstance(plan, Plan):
            plan = self.plan(plan, scene, buildable=True)
        elif scene is not None:
            raise InputError("A plan has its own scene. Give a scene only with a goal.")
        check_blocks(adversity.faults, plan._answer.plan.task.scene.on)
        film, outcome = None if video is None else Path(video), None
        if plan.status == "solved":
            with explaining_imports():
                outcome = run_and_record(
                    self._workspace,
                    plan._planner,
                    plan._answer,
                    adversity,
                    recover=recover,
                    prevent=prevent,
                    video=film,
                    gui=gui,
                    progress=self._progress,
                )
        return Run(plan, outcome, film)

    def explain(
        self,
        model: str,
        cases: PathName | None = None,
        *,
        values: Mapping[str, object] | None = None,
        method: str | None = None,
    ) -> list[Case]:
        """By a causal model: each row of a CSV file, or the one case that `values` gives."""
        if method not in (None, *Method):
            raise InputError(f"There is no method {method!r}. They are {' and '.join(Method)}.")
        learned = load_model(self._workspace, model)
        given = read_cases(learned, None if cases is None else Path(cases), values or {})
        progress = self._progress if len(given) > _MANY_CASES else no_progress
        return contrasts.explain(learned, given, Method(method) if method else None, progress)

    def ask(self, question: str, *, log: PathName | None = None) -> "PolicyAnswer":
        """About the robot's runs, or about the controller that wrote a policy log."""
        from explainer.policy.answers import answer  # SciPy's solver is slow to import.

        if log is None:
            behaviour, doubts = behaviour_in(self._workspace)
        else:
            is_long = Path(log).is_file() and Path(log).stat().st_size > _LONG_LOG_BYTES
            behaviour, doubts = read_policy_log(
                Path(log), self._progress if is_long else no_progress
            )
        for doubt in doubts:
            warnings.warn(doubt, Demo2PlanWarning, stacklevel=2)
        return answer(behaviour, question)


def _each(texts: Texts) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)
