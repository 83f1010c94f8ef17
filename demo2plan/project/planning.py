"""The calls that read a scene, plan in the workspace's domain, and run the robot."""

import os
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.installation import explaining_imports
from demo2plan.output.film.settings import DEFAULT_SIZE_PX, check_video_path, video_size_px
from demo2plan.project.base import PathName, ProjectBase, Texts, Typings, each, pairs
from planner.solver import Options
from world_model.errors import Cure, InputError

if TYPE_CHECKING:
    from unified_planning.model import Problem
    from unified_planning.plans import SequentialPlan

    from demo2plan.planning.photos import PhotoReader
    from demo2plan.results.planning import Plan
    from demo2plan.results.runs import Run
    from demo2plan.results.scenes import PhotoScene
    from executor.interfaces import Robot
    from executor.simulation.simulator import Simulator
    from world_model.placements import Prevent


class PlanningCalls(ProjectBase):
    def scene(
        self,
        photo: PathName | None = None,
        *,
        camera: str | int | None = None,
        output: PathName | None = None,
        like: PathName | None = None,
    ) -> "PhotoScene":
        """Read a photo, or take one. A picture of what was seen goes beside the scene file.

        `like` is another photo of the same things, which are then named as in that.
        """
        from demo2plan.results.scenes import PhotoScene
        from demo2plan.workspace.files import check_writable, name_like

        if (photo is None) == (camera is None):
            raise InputError("Give either a photo or a camera.", Cure.CHOOSE_A_CAMERA)
        stem = name_like("camera" if photo is None else Path(photo).stem, ())
        path = Path(output or self.workspace / "scenes" / f"{stem}.json")
        if path.suffix.lower() != ".json":
            raise InputError(f"A scene file's name ends in .json, and {path} does not.")
        check_writable(path, "scene.json")
        with explaining_imports():
            from demo2plan.output.scenes import write_scene
            from demo_capture.photo import open_photo, take_photo

            frame = take_photo(str(camera)) if photo is None else open_photo(Path(photo))
            reader = self._photo_reader()
            model = None if like is None else reader.read_file(Path(like))
            seen = reader.read(frame, str(photo or f"camera {camera}"), model)
        return PhotoScene(seen, path, write_scene(seen, path))

    def _photo_reader(self) -> "PhotoReader":
        with explaining_imports():
            from demo2plan.planning.photos import PhotoReader

        return PhotoReader(self._workspace, self._models, self._progress)

    def plan(
        self,
        goal: "PathName | Problem",
        scene: PathName | None = None,
        *,
        surfaces: Texts = (),
        facts: Texts = (),
        optimal: bool = False,
        timeout_s: float = Options.timeout_s,
        engine: str | None = None,
        buildable: bool = False,
        steps: "SequentialPlan | Sequence[object] | PathName | None" = None,
        containers: Texts = (),
        types: Typings = (),
        robot: "str | Robot | Simulator | None" = None,
        on_table: bool = False,
    ) -> "Plan":
        """A problem brings its own scene, objects and facts.

        A `buildable` plan has no tower too high for the robot. With `steps`, from a planner of
        your own, there is no search: they are checked against the domain. They may be those of the
        compact domain, or the path of a plan file. A plan for a simulated
        `robot` is buildable. With a robot of your own and no scene, the scene is what it observes.
        With `on_table`, the goal's towers stand on the table unless it gives them another place.
        """
        from demo2plan.planning import unified_planning
        from demo2plan.planning.problem import Question
        from demo2plan.planning.solve import Planner
        from demo2plan.results.planning import Plan
        from demo2plan.workspace.plan_record import files_in, save_plan
        from demo2plan.workspace.provenance import plan_basis
        from world_model.pddl.plans import read_plan
        from world_model.validation import InvalidPlanError

        options, planner = (
            Options(optimal, timeout_s, engine),
            Planner(self._workspace, self._photo_reader),
        )
        if not isinstance(scene, str | PathLike | None):
            raise InputError("Give a scene as text, or as the path of a scene file or a photo.")
        if robot is not None:
            from demo2plan.planning.run import robot_from
            from executor.user_robot import DEFAULT_TIMEOUT_S, GuardedRobot

            performer = robot_from(robot, DEFAULT_TIMEOUT_S)
            if not isinstance(performer, GuardedRobot):
                buildable = True
            elif scene is None and isinstance(goal, str | PathLike) and (seen := performer.look()):
                scene, surfaces = str(seen.scene), (*each(surfaces), *seen.scene.surfaces)
                facts = (*each(facts), *(str(fact)[1:-1] for fact in seen.facts))
        if isinstance(goal, str | PathLike):
            start = None if scene is None else os.fspath(scene)
            question = Question(
                os.fspath(goal),
                start,
                each(surfaces),
                each(facts),
                each(containers),
                pairs(types),
                on_table=on_table,
            )
        elif not hasattr(goal, "all_objects") or any((scene, surfaces, facts, containers, types)):
            raise InputError("Give a goal as text, or a unified-planning problem and no scene.")
        else:
            question = unified_planning.question_in(goal, planner.state_words)
        basis = plan_basis(self._workspace, *files_in(question))
        if isinstance(steps, str | PathLike):
            try:
                found = planner.answer(question, options, read_plan(Path(steps)))
            except InvalidPlanError as error:
                raise InputError(f"{steps} is no plan for this task. {error}") from error
        else:
            calls = None if steps is None else unified_planning.calls_in(steps)
            found = planner.answer(question, options, calls)
        if buildable and steps is None:
            from demo2plan.planning.run import kept_buildable

            found = kept_buildable(planner, found)
        save_plan(self._workspace, question, found, basis)
        return Plan(found, planner)

    def run(
        self,
        plan: "Plan | PathName | Problem",
        scene: PathName | None = None,
        *,
        faults: Texts = (),
        noise_cm: float = 0.0,
        seed: int = 0,
        recover: bool = True,
        prevent: "bool | Prevent" = True,
        video: PathName | None = None,
        gui: bool = False,
        robot: "str | Robot | Simulator" = "tiago",
        sensor_noise_mm: float = 0.0,
        video_size: str | tuple[int, int] = DEFAULT_SIZE_PX,
        step_timeout_s: float = 60.0,
    ) -> "Run":
        """Have a robot carry out a plan, or first plan for a goal.

        `robot` is "tiago", "panda", "MODULE:CLASS", a `Simulator`, or a `Robot` of your own. Each
        call of your own robot may take `step_timeout_s`. `prevent` may be a function that corrects
        placements in place of the causal model.
        """
        from demo2plan.planning.run import RunOptions, check_options, robot_from, run_and_record
        from demo2plan.results.planning import Plan
        from demo2plan.results.runs import Run
        from executor.faults import Faults, check_blocks, parse_faults

        wanted = Faults(parse_faults(each(faults)), noise_cm, seed, sensor_noise_mm)
        film, outcome = None if video is None else Path(video), None
        options = RunOptions(wanted, recover, prevent, film, video_size_px(video_size), gui)
        performer = robot_from(robot, step_timeout_s)
        check_options(performer, options, self._workspace)
        if not isinstance(plan, Plan):
            plan = self.plan(plan, scene, robot=performer)
        elif scene is not None:
            raise InputError("A plan has its own scene. Give a scene only with a goal.")
        check_blocks(wanted.events, plan._answer.plan.task.scene.places)
        if plan.status == "solved":
            with explaining_imports():
                outcome = run_and_record(
                    self._workspace, plan._planner, plan._answer, performer, options, self._progress
                )
        return Run(plan, outcome, film)

    def film(
        self,
        video: PathName,
        run: int | None = None,
        *,
        size: str | tuple[int, int] = DEFAULT_SIZE_PX,
    ) -> Path:
        """Draw a simulated run from its stored poses: that of a number, or else the latest."""
        from demo2plan.workspace.records import record_video, stored_run

        path, size_px = Path(video), video_size_px(size)
        check_video_path(path)
        record_path, record, animation = stored_run(self._workspace, run)
        with explaining_imports():
            from demo2plan.output.film.video import film

            film(path, record, animation, size_px, self._progress)
        record_video(self._workspace, record_path, record, path)
        return path.resolve()
