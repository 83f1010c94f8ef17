"""The Python API. The commands are made of these calls, and the studio of the commands.

A call imports what it needs, so that a quick command does not wait for the libraries of others.
"""

import math
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.installation import explaining_imports
from planner.solver import Options
from world_model.errors import (
    Cure,
    Demo2PlanError,
    Demo2PlanWarning,
    InputError,
    NothingDemonstratedError,
)
from world_model.facts import parse_facts
from world_model.names import object_name, parse_types, type_name
from world_model.ontology import OBJECT_KINDS, Kind
from world_model.progress import no_progress

if TYPE_CHECKING:
    from unified_planning.model import Problem
    from unified_planning.plans import SequentialPlan

    from demo2plan.results.demos import ActivityTree, Demo, Domain, Removal, Types
    from demo2plan.results.planning import Plan, Run
    from demo2plan.results.tools import CausalModel, Solution, TracedDomain, Trials
    from demo2plan.workspace.lesson_cache import LessonCache
    from demo2plan.workspace.sources import Source
    from demo2plan.workspace.store import Workspace
    from explainer.causal.contrasts import Case
    from explainer.policy.answers import PolicyAnswer

PathName = str | PathLike[str]
Texts = str | Sequence[str]
Typings = Texts | Mapping[str, str]
"""Such as "apple=fruit" or {"apple": "fruit"}."""

_BLOCK_SIZE_M = 0.05
_MANY_CASES, _LONG_LOG_BYTES = 100, 5 * 10**6


class Project:
    """A workspace. `progress` is told each long task's name, and the fraction that is done."""

    def __init__(
        self,
        workspace: PathName = "workspace",
        *,
        progress: Callable[[str, float], None] = no_progress,
    ) -> None:
        self.workspace: Path = Path(workspace).expanduser().resolve()
        self._progress = progress

    def __repr__(self) -> str:
        return f"Project({str(self.workspace)!r})"

    @cached_property
    def _workspace(self) -> "Workspace":
        from demo2plan.workspace.relearning import opened

        return opened(self.workspace)

    @cached_property
    def _lessons(self) -> "LessonCache":
        """Kept, so that many demonstrations in a row do not each load all the others."""
        from demo2plan.workspace.lesson_cache import LessonCache

        return LessonCache(self._workspace)

    def add(
        self,
        file: PathName,
        *,
        name: str | None = None,
        objects: PathName | None = None,
        facts: Texts = (),
        block_size_m: float = _BLOCK_SIZE_M,
        keep: bool = False,
        containers: Texts = (),
        types: Typings = (),
    ) -> "Demo":
        """Learn from a video or a track log. With `keep`, one with no move is no error."""
        from demo2plan.results.demos import Demo
        from demo2plan.workspace import demos

        with explaining_imports():
            source = _source(file, objects, block_size_m, containers, types)
            taught = demos.add(
                self._workspace,
                source,
                name,
                parse_facts(_each(facts)),
                keep_empty=keep,
                lessons=self._lessons,
                progress=self._progress,
            )
        return Demo(taught.demonstration, taught)

    def check(
        self,
        file: PathName,
        *,
        objects: PathName | None = None,
        facts: Texts = (),
        block_size_m: float = _BLOCK_SIZE_M,
    ) -> None:
        """Raise at once what `add` can tell without reading the whole file."""
        parse_facts(_each(facts))
        with explaining_imports():
            _source(file, objects, block_size_m, (), ())

    def record(
        self,
        name: str | None = None,
        *,
        camera: str | int = 0,
        objects: PathName | None = None,
        facts: Texts = (),
        seconds: float | None = None,
        preview: bool = True,
        tell: Callable[[str], None] = print,
    ) -> "Demo":
        """Film a take and learn from it. `tell` hears what is seen meanwhile."""
        from demo_capture.objects_file import read_objects

        if seconds is not None and not (math.isfinite(seconds) and seconds > 0):
            raise InputError("The seconds to record must be over 0.")
        known = read_objects(Path(objects)) if objects else None
        parse_facts(_each(facts))  # A typing error should not cost a take.
        name = self._workspace.free_name("take" if name is None else name, exactly=name is not None)
        with explaining_imports():
            from demo2plan.recording_session import record_take

            take = record_take(
                self._workspace,
                name,
                known,
                camera=str(camera),
                seconds=seconds,
                preview=preview,
                tell=tell,
            )
        try:
            demo = self.add(take, name=name, objects=objects, facts=facts)
        except Demo2PlanError as error:
            kept = f"{error} The video is kept as {take}."
            raise type(error)(
                kept, Cure.ADD_THE_TAKE, take=take, workspace=self.workspace
            ) from error
        except BaseException:
            tell(f"The video is kept as {take}.")
            raise
        take.unlink()  # The demonstration has its own copy now.
        return demo

    def demos(
        self,
        name: str | None = None,
        *,
        video: PathName | None = None,
        labels: PathName | None = None,
    ) -> list["Demo"]:
        """All of them, or one. `video` and `labels` are files to write of what was seen."""
        from demo2plan.results.demos import Demo
        from demo2plan.workspace.labels import write_labels

        if video and name is None:
            raise InputError("A video shows one demonstration, so name it.")
        workspace = self._workspace
        stored = workspace.demos() if name is None else [workspace.demo(workspace.find(name))]
        if labels:
            write_labels(Path(labels), [demo.demonstration for demo in stored])
        if video:
            with explaining_imports():
                from demo2plan.output.overlay import write_overlay

                write_overlay(workspace, stored[0], Path(video), self._progress)
        return [Demo(demo.demonstration) for demo in stored]

    def correct(
        self,
        name: str,
        *,
        move: int | None = None,
        onto: str | None = None,
        on_top: bool = False,
        drop: bool = False,
        insert: str | None = None,
        at_s: float | None = None,
        start: str | None = None,
        rename: tuple[str, str] | None = None,
        surface: str | None = None,
        containers: Texts = (),
        types: Typings = (),
        undo: bool = False,
    ) -> "Demo":
        """Mend one thing, and relearn. A move `onto` a container goes into it, unless `on_top`."""
        from demo2plan.results.demos import Demo
        from demo2plan.workspace import demos
        from demo2plan.workspace.requests import Request

        workspace = self._workspace
        shown = workspace.demo(workspace.find(name)).demonstration
        request = Request(
            move,
            onto,
            on_top,
            drop,
            insert,
            at_s,
            start,
            rename,
            surface,
            *_declared(containers, types),
        )
        if not undo:
            taught = demos.correct(workspace, shown.name, request.corrections(shown))
        elif request == Request():
            taught = demos.undo(workspace, shown.name)
        else:
            raise InputError("Undo by itself, and then give the new correction.")
        return Demo(taught.demonstration, taught)

    def remove(self, name: str) -> "Removal":
        """Move a demonstration aside, and relearn without it."""
        from demo2plan.results.demos import Removal
        from demo2plan.workspace import demos

        kept_in, relearned = demos.remove(self._workspace, self._workspace.find(name))
        return Removal(kept_in, relearned, [demo.demonstration for demo in self._workspace.demos()])

    def tree(self, train: PathName | None = None) -> "ActivityTree":
        """The tree in use. With `train`, a labels file, it is fitted anew and all is relearned."""
        from demo2plan.results.demos import ActivityTree
        from demo2plan.workspace import demos
        from demo2plan.workspace.labels import train_segmenter

        workspace, relearned, notes = self._workspace, None, list[str]()
        if train is not None:
            segmenter, notes = train_segmenter(workspace, Path(train))
            relearned = demos.adopt_segmenter(workspace, segmenter)
        path = workspace.tree_path if workspace.tree_path.exists() else None
        return ActivityTree(workspace.segmenter().tree, path, relearned, notes)

    def types(self, declarations: Typings = ()) -> "Types":
        """The hierarchy of types, after declaring each `TYPE=PARENT` and relearning."""
        from demo2plan.results.demos import Types
        from demo2plan.workspace import demos

        parents = parse_types(_pairs(declarations), type_name)
        relearned = demos.declare_types(self._workspace, parents) if parents else None
        return Types(self._lessons.learned(), relearned)

    def domain(self) -> "Domain":
        from demo2plan.planning.problem import nothing_learned
        from demo2plan.results.demos import Domain
        from demo2plan.workspace.relearning import up_to_date
        from operator_gen.domain_file import domain_text

        workspace = self._workspace
        if not workspace.names() and not workspace.domain_path.exists():
            raise NothingDemonstratedError(nothing_learned(workspace), Cure.ADD_A_DEMONSTRATION)
        learned = up_to_date(workspace)
        return Domain(
            learned, workspace.domain_path, workspace.edited_domain(), domain_text(learned)
        )

    def plan(
        self,
        goal: "str | Problem",
        scene: PathName | None = None,
        *,
        surfaces: Texts = (),
        facts: Texts = (),
        optimal: bool = False,
        timeout_s: float = Options.timeout_s,
        engine: str | None = None,
        buildable: bool = False,
        steps: "SequentialPlan | Sequence[object] | None" = None,
        containers: Texts = (),
        types: Typings = (),
    ) -> "Plan":
        """A problem brings its own scene, objects and facts.

        A `buildable` plan has no tower too high for the robot. With `steps`, from a planner of
        your own, there is no search: they are checked against the domain.
        """
        from demo2plan.planning import unified_planning
        from demo2plan.planning.problem import Question
        from demo2plan.planning.solve import Planner
        from demo2plan.results.planning import Plan
        from demo2plan.workspace.plan_record import save_plan

        options, planner = Options(optimal, timeout_s, engine), Planner(self._workspace)
        if isinstance(goal, str):
            start = None if scene is None else os.fspath(scene)
            question = Question(
                goal, start, _each(surfaces), _each(facts), _each(containers), _pairs(types)
            )
        elif not hasattr(goal, "all_objects") or any((scene, surfaces, facts, containers, types)):
            raise InputError("Give a goal as text, or a unified-planning problem and no scene.")
        else:
            question = unified_planning.question_in(goal, planner.state_words)
        found = planner.answer(
            question, options, None if steps is None else unified_planning.calls_in(steps)
        )
        if buildable:
            from demo2plan.planning.run import kept_buildable

            found = kept_buildable(planner, found)
        save_plan(self._workspace, question, found.plan)
        return Plan(found, planner)

    def run(
        self,
        plan: "Plan | str | Problem",
        scene: PathName | None = None,
        *,
        faults: Texts = (),
        noise_cm: float = 0.0,
        seed: int = 0,
        recover: bool = True,
        prevent: bool = True,
        video: PathName | None = None,
        gui: bool = False,
    ) -> "Run":
        """Have the robot carry out a plan, or first plan for a goal."""
        from demo2plan.planning.run import run_and_record
        from demo2plan.results.planning import Plan, Run
        from executor.faults import Adversity, check_blocks, parse_faults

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

    def solve(
        self,
        domain: PathName,
        problem: PathName,
        *,
        optimal: bool = False,
        timeout_s: float = Options.timeout_s,
        engine: str | None = None,
    ) -> "Solution":
        """Any classical PDDL task. The workspace is not used."""
        from demo2plan import tools

        return tools.solve(Path(domain), Path(problem), Options(optimal, timeout_s, engine))

    def learn_traces(
        self, signature: PathName, traces: PathName | Sequence[PathName], output: PathName
    ) -> "TracedDomain":
        """Write the domain that symbolic traces show. The workspace is not used."""
        from demo2plan import tools

        files = [traces] if isinstance(traces, str | PathLike) else traces
        return tools.learn_traces(
            Path(signature), list(map(Path, files)), Path(output), self._progress
        )

    def simulate(
        self,
        experiment: str,
        trials: int,
        output: PathName,
        *,
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> "Trials":
        """Write a table of randomised physics trials. The workspace is not used."""
        from demo2plan import tools

        with explaining_imports():
            return tools.simulate(
                experiment, trials, Path(output), seed, jobs, scheduler, self._progress
            )

    def learn_causes(
        self,
        table: PathName,
        outcomes: Texts,
        name: str,
        *,
        fixed: Texts = (),
        prior: str | None = None,
        ignore: Texts = (),
    ) -> "CausalModel":
        """Learn a causal model from a table of trials, and keep it under `name`."""
        from demo2plan import tools

        return tools.learn_causes(
            self._workspace,
            Path(table),
            _each(outcomes),
            name,
            fixed=_each(fixed),
            prior=prior,
            ignore=_each(ignore),
            progress=self._progress,
        )

    def explain(
        self,
        model: str,
        cases: PathName | None = None,
        *,
        values: Mapping[str, object] | None = None,
        method: str | None = None,
    ) -> list["Case"]:
        """By a causal model: each row of a CSV file, or the one case that `values` gives."""
        from demo2plan.workspace.models import load_model
        from explainer.causal import contrasts
        from explainer.causal.cases_file import read_cases
        from explainer.causal.model import Method

        if method not in (None, *Method):
            raise InputError(f"There is no method {method!r}. They are {' and '.join(Method)}.")
        learned = load_model(self._workspace, model)
        given = read_cases(learned, None if cases is None else Path(cases), values or {})
        progress = self._progress if len(given) > _MANY_CASES else no_progress
        return contrasts.explain(learned, given, Method(method) if method else None, progress)

    def ask(self, question: str, *, log: PathName | None = None) -> "PolicyAnswer":
        """About the robot's runs, or about the controller that wrote a policy log."""
        from demo2plan.workspace.records import behaviour_in
        from explainer.policy.answers import answer
        from explainer.policy.policy_log import read_policy_log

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

    def report(self, output: PathName | None = None) -> Path:
        """Write one HTML file of the workspace, by default into it."""
        with explaining_imports():
            from demo2plan.output.report import write_report

            return write_report(
                self._workspace, None if output is None else Path(output), self._progress
            )

    def studio(self, port: int | None = None, on_ready: Callable[[str], None] = print) -> None:
        """Serve the studio until Ctrl-C. `on_ready` is given its address."""
        with explaining_imports():
            from demo2plan.studio.app import serve

            serve(self._workspace, port, on_ready)


def _source(
    file: PathName, objects: PathName | None, block_size_m: float, containers: Texts, types: Typings
) -> "Source":
    from demo2plan.workspace.sources import Source
    from demo_capture.objects_file import read_objects

    known = read_objects(Path(objects)) if objects else None
    source = Source(Path(file), known, block_size_m, *_declared(containers, types))
    source.check()
    return source


def _declared(
    containers: Texts, types: Typings
) -> tuple[tuple[str, ...], tuple[tuple[str, str | None], ...]]:
    """The containers and types of a demonstration's objects. A kind is no type."""
    typed = parse_types(_pairs(types), object_name)
    names = {object_name(name.strip()) for name in _each(containers)}
    names |= {name for name, word in typed.items() if word == Kind.CONTAINER}
    for name in (name for name, word in typed.items() if word == Kind.SURFACE):
        raise InputError(
            f"surface is a kind, not a type. Give it to {name} in its log or objects file."
        )
    own = ((name, None if word in OBJECT_KINDS else word) for name, word in sorted(typed.items()))
    return tuple(sorted(names)), tuple(own)


def _pairs(types: Typings) -> tuple[str, ...]:
    return (
        tuple(f"{k}={v or ''}" for k, v in types.items())
        if isinstance(types, Mapping)
        else _each(types)
    )


def _each(texts: Texts) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)
