"""The calls that hand the domain on: compact, exported, or put to the test."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.project.base import PathName, Texts, Typings, each, pairs
from demo2plan.project.planning import PlanningCalls
from planner.solver import Options
from world_model.errors import InputError

if TYPE_CHECKING:
    from demo2plan.results.exports import CompactDomain, Evaluation, Export
    from demo2plan.results.planning import Plan


class ExportingCalls(PlanningCalls):
    def compact_domain(self) -> "CompactDomain":
        """The domain, with your edits, as pick and place operators."""
        from demo2plan.planning.domain_in_use import domain_in_use
        from demo2plan.results.exports import CompactDomain
        from demo2plan.workspace.compact_file import compact_heading, save_compact
        from demo2plan.workspace.lesson_cache import LessonCache
        from planner.compact.domain import compact

        workspace = self._taught_workspace()
        in_use = domain_in_use(workspace, LessonCache(workspace))
        small = compact(in_use.domain)
        text = small.pddl(compact_heading(in_use.text))
        save_compact(workspace, text)
        return CompactDomain(small, in_use.learned, workspace.compact_path, text)

    def edit_domain(self, text: str | None, *, compact: bool = False, check: bool = False) -> None:
        """Plan with this text from now on or, with None, with the domain as it was learned.

        Edits of the `compact` domain are carried over to the full one. A fault raises an error
        with the `line` among its facts, and changes nothing. With `check`, nothing is saved.
        """
        from demo2plan.workspace.domain_editing import checked_text, replace_domain

        workspace = self._taught_workspace()
        checked = None if text is None else checked_text(workspace, text, is_compact=compact)
        if not check:
            replace_domain(workspace, checked)

    def export(
        self,
        format: str,
        folder: PathName,
        plan: "Plan | PathName | None" = None,
        scene: PathName | None = None,
    ) -> "Export":
        """Write "compact", "strips", "plansys2" or "behavior-tree", with a plan or for a goal."""
        from demo2plan.planning import export
        from demo2plan.planning.solve import Planner
        from demo2plan.results.exports import Export
        from demo2plan.results.planning import Plan

        form, workspace = export.format_called(format), self._taught_workspace()
        export.check_folder(Path(folder), workspace)
        if plan is None and (scene is not None or form == export.Format.BEHAVIOR_TREE):
            raise InputError(
                f"{'A scene' if scene else 'A behaviour tree'} needs a goal. Give one."
            )
        if isinstance(plan, Plan) and scene is not None:
            raise InputError("A plan has its own scene. Give a scene only with a goal.")
        if plan is not None and not isinstance(plan, Plan):
            plan = self.plan(plan, scene)
        planner = plan._planner if plan else Planner(workspace, self._photo_reader)
        found = plan._answer.plan if plan else None
        full = planner.domain_for(found.task) if found else planner.in_use.domain
        seconds = export.demonstrated_seconds(workspace, planner.in_use.learned, full)
        paths, warnings = export.write_export(
            Path(folder), export.exported(form, full, found, seconds)
        )
        return Export(paths, plan, warnings)

    def evaluate(
        self,
        goals: Texts = (),
        scene: PathName | None = None,
        *,
        surfaces: Texts = (),
        facts: Texts = (),
        containers: Texts = (),
        types: Typings = (),
        timeout_s: float = Options.timeout_s,
    ) -> "Evaluation":
        """Which goals each demonstration solves alone, and which all solve together."""
        from demo2plan.planning.evaluation import evaluate
        from demo2plan.planning.problem import Question
        from demo2plan.results.exports import Evaluation

        start = None if scene is None else os.fspath(scene)
        about = start, each(surfaces), each(facts), each(containers), pairs(types)
        if any(about) and not goals:
            raise InputError("A scene, facts and types belong to a goal. Give one.")
        questions = [Question(goal, *about) for goal in each(goals)]
        limit_s, photos = Options(timeout_s=timeout_s).timeout_s, cache(self._photo_reader)
        return Evaluation(
            evaluate(self._taught_workspace(), questions, limit_s, photos, self._progress)
        )
