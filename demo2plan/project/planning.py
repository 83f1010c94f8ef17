"""The calls about the domain, scenes and plans."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from demo2plan.installation import explaining_imports
from demo2plan.project.base import Base
from demo2plan.requests.arguments import PathName, Texts, Typings, each, pairs
from demo2plan.requests.question import Question
from planner.solver import Options
from world_model.errors import InputError, Remedy

if TYPE_CHECKING:
    from unified_planning.model import Problem
    from unified_planning.plans import SequentialPlan

    from demo2plan.results.demos import Domain
    from demo2plan.results.exports import CompactDomain, Evaluation, Export
    from demo2plan.results.plans import Plan
    from demo2plan.results.scenes import PhotoScene
    from demo2plan.results.validation import Validation
    from executor.interfaces import Robot
    from executor.simulation.simulator import Simulator


class Planning(Base):
    def domain(self) -> Domain:
        from demo2plan.results.demos import Domain
        from demo2plan.workspace.relearning import up_to_date
        from operator_gen.domain_file import domain_text

        workspace = self._taught_workspace()
        learned = up_to_date(workspace)
        return Domain(
            learned, self.workspace / "domain.pddl", workspace.edited_domain(), domain_text(learned)
        )

    def compact_domain(self) -> CompactDomain:
        """The domain, with your edits, as pick and place operators."""
        from demo2plan.results.exports import CompactDomain
        from demo2plan.workspace.compact_file import compact_heading, save_compact
        from demo2plan.workspace.domain_in_use import domain_in_use
        from planner.compact.domain import compact

        workspace = self._taught_workspace()
        in_use = domain_in_use(workspace)
        small = compact(in_use.domain)
        text = small.pddl(compact_heading(in_use.text))
        save_compact(workspace, text)
        return CompactDomain(
            small, in_use.learned, self.workspace / workspace.compact_path.name, text
        )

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

    def scene(
        self,
        photo: PathName | None = None,
        *,
        camera: str | int | None = None,
        output: PathName | None = None,
        like: PathName | None = None,
    ) -> PhotoScene:
        """Read a photo, or take one. A picture of what was seen goes beside the scene file.

        `like` is another photo of the same things, which are then named as in that.
        """
        from demo2plan.files import check_writable, name_like
        from demo2plan.results.scenes import PhotoScene

        if (photo is None) == (camera is None):
            raise InputError("Give either a photo or a camera.", Remedy.CHOOSE_A_CAMERA)
        stem = name_like("camera" if photo is None else Path(photo).stem, ())
        path = Path(output or self.workspace / "scenes" / f"{stem}.json")
        if path.suffix.lower() != ".json":
            raise InputError(f"A scene file's name ends in .json, and {path} does not.")
        check_writable(path, "scene.json")
        with explaining_imports():
            from demo2plan.views.scenes import write_scene
            from demo_capture.photo import open_photo, take_photo

            frame = take_photo(str(camera)) if photo is None else open_photo(Path(photo))
            reader = self._photo_reader()
            model = None if like is None else reader.read_file(Path(like))
            seen = reader.read(frame, str(photo or f"camera {camera}"), model)
        return PhotoScene(seen, path, write_scene(seen, path))

    def plan(
        self,
        goal: PathName | Problem | Plan | Question,
        scene: PathName | None = None,
        *,
        surfaces: Texts = (),
        facts: Texts = (),
        optimal: bool = False,
        timeout_s: float = Options.timeout_s,
        engine: str | None = None,
        buildable: bool = False,
        steps: SequentialPlan | Sequence[object] | PathName | None = None,
        containers: Texts = (),
        types: Typings = (),
        robot: str | Robot | Simulator | None = None,
        on_table: bool = False,
        experience: bool = True,
        fewest_moves: bool = False,
    ) -> Plan:
        """A problem brings its own scene, objects and facts, and so does a plan to make again.

        A `buildable` plan has no tower too high for the robot. With `steps`, from a planner of
        your own, there is no search: they are checked against the domain. They may be those of the
        compact domain, or the path of a plan file. A plan for a simulated
        `robot` is buildable. With a robot of your own and no scene, the scene is what it observes.
        Unless `experience` is unset, the plan heeds what that robot has learned of itself.
        With `fewest_moves`, each move costs 1 and all else nothing.
        With `on_table`, the goal's towers stand on the table unless it gives them another place.
        """
        from demo2plan.requests import unified_planning
        from demo2plan.results.plans import Plan
        from demo2plan.services.planning import Planner
        from world_model.pddl.plans import read_plan
        from world_model.validation import InvalidPlanError

        options = Options(optimal, timeout_s, engine)
        planner = Planner(self._workspace, self._photo_reader, fewest_moves=fewest_moves)
        if not isinstance(scene, str | PathLike | None):
            raise InputError("Give a scene as text, or as the path of a scene file or a photo.")
        if robot is not None:
            from demo2plan.services.robots import competence_of, is_simulated, known_robot
            from executor.user_robot import GuardedRobot

            performer = known_robot(self._workspace, robot)
            buildable |= is_simulated(performer)
            if experience:
                planner.competence = competence_of(self._workspace, performer)
            if isinstance(performer, GuardedRobot):
                told = Question("", *_circumstances(None, surfaces, facts, containers, types))
                is_asked = scene is None and isinstance(goal, str | PathLike)
                if is_asked and (seen := performer.look(planner.resolver.catalogue(told).named)):
                    scene, surfaces = str(seen.scene), (*each(surfaces), *seen.scene.surfaces)
                    facts = (*each(facts), *(str(fact)[1:-1] for fact in seen.facts))
                planner.positions_m = performer.positions_m()
        about = _circumstances(scene, surfaces, facts, containers, types)
        if isinstance(goal, str | PathLike):
            goal = Question(os.fspath(goal), *about, on_table=on_table)
        elif any(about) or not (isinstance(goal, Question | Plan) or hasattr(goal, "all_objects")):
            raise InputError("Give a goal as text, or a unified-planning problem and no scene.")
        elif not isinstance(goal, Question | Plan):
            goal = unified_planning.question_in(goal, planner.state_words)
        if not isinstance(steps, str | PathLike):
            calls = None if steps is None else unified_planning.calls_in(steps)
            return planner.plan(goal, options, calls, buildable=buildable)
        try:
            return planner.plan(goal, options, read_plan(Path(steps)))
        except InvalidPlanError as error:
            raise InputError(f"{steps} is no plan for this task. {error}") from error

    def export(
        self,
        format: str,
        folder: PathName,
        plan: Plan | PathName | None = None,
        scene: PathName | None = None,
        *,
        robot: str | Robot | Simulator | None = None,
        fewest_moves: bool = False,
        random: int | None = None,
        objects: int | None = None,
        seed: int = 0,
    ) -> Export:
        """Write "compact", "strips", "plansys2" or "behavior-tree", with a plan or for a goal.

        With a `robot`, the domain is that robot's own. `random` is a number of problems to draw
        and solve, each with so many `objects` to move.
        """
        from demo2plan.services import exporting
        from demo2plan.services.planning import Planner
        from demo2plan.services.robots import competence_of, known_robot

        form, workspace = exporting.format_called(format), self._taught_workspace()
        exporting.check_folder(Path(folder), workspace)
        planner = Planner(workspace, self._photo_reader, fewest_moves=fewest_moves)
        in_use = planner.in_use
        if random is not None:
            from demo2plan.services.coursework import problems

            if not (plan is None and scene is None and robot is None):
                raise InputError("Random problems have their own scenes and goals, and no robot.")
            solved = problems(workspace, planner, random, objects, seed, self._progress)
            return exporting.export_problems(workspace, form, Path(folder), solved, in_use)
        if objects is not None:
            raise InputError("A number of objects is for random problems. Say how many of those.")
        if plan is None and (scene is not None or form == exporting.Format.BEHAVIOR_TREE):
            raise InputError(
                f"{'A scene' if scene else 'A behaviour tree'} needs a goal. Give one."
            )
        performer = None if robot is None else known_robot(workspace, robot)
        if performer is not None:
            in_use = replace(in_use, competence=competence_of(workspace, performer))
        found = (
            None
            if plan is None
            else self._planned(plan, scene, performer, fewest_moves=fewest_moves)
        )
        return exporting.export(workspace, form, Path(folder), found, in_use)

    def validate(
        self,
        plan: PathName,
        goal: PathName,
        scene: PathName | None = None,
        *,
        surfaces: Texts = (),
        facts: Texts = (),
        containers: Texts = (),
        types: Typings = (),
        fewest_moves: bool = False,
        timeout_s: float = 10.0,
    ) -> Validation:
        """Check a plan file of the compact or the full domain, and compare it with the best."""
        from demo2plan.services.coursework import validate
        from demo2plan.services.planning import Planner

        planner = Planner(self._taught_workspace(), self._photo_reader, fewest_moves=fewest_moves)
        about = _circumstances(scene, surfaces, facts, containers, types)
        return validate(planner, Path(plan), Question(os.fspath(goal), *about), timeout_s)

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
    ) -> Evaluation:
        """Which goals each demonstration solves alone, and which all solve together."""
        from demo2plan.services.evaluation import evaluate

        about = _circumstances(scene, surfaces, facts, containers, types)
        if any(about) and not goals:
            raise InputError("A scene, facts and types belong to a goal. Give one.")
        questions = [Question(goal, *about) for goal in each(goals)]
        limit_s, photos = Options(timeout_s=timeout_s).timeout_s, cache(self._photo_reader)
        return evaluate(self._taught_workspace(), questions, limit_s, photos, self._progress)

    def _planned(
        self,
        plan: Plan | PathName | Problem,
        scene: PathName | None,
        robot: str | Robot | Simulator | None = None,
        **options: Any,
    ) -> Plan:
        from demo2plan.results.plans import Plan

        if isinstance(plan, Plan) and scene is not None:
            raise InputError("A plan has its own scene. Give a scene only with a goal.")
        return plan if isinstance(plan, Plan) else self.plan(plan, scene, robot=robot, **options)


def _circumstances(
    scene: PathName | None, surfaces: Texts, facts: Texts, containers: Texts, types: Typings
) -> tuple[str | None, Sequence[str], Sequence[str], Sequence[str], Sequence[str]]:
    start = None if scene is None else os.fspath(scene)
    return start, each(surfaces), each(facts), each(containers), pairs(types)
