"""The calls in which a robot acts."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.installation import explaining_imports
from demo2plan.project.planning import Planning
from demo2plan.requests.arguments import PathName, Texts, each
from demo2plan.views.film.settings import DEFAULT_SIZE_PX, check_video_path, video_size_px

if TYPE_CHECKING:
    from unified_planning.model import Problem

    from demo2plan.results.experience import Experience
    from demo2plan.results.plans import Plan
    from demo2plan.results.runs import Run
    from executor.interfaces import Robot
    from executor.simulation.simulator import Simulator
    from world_model.placements import Prevent


class Running(Planning):
    def run(
        self,
        plan: Plan | PathName | Problem,
        scene: PathName | None = None,
        *,
        faults: Texts = (),
        noise_cm: float = 0.0,
        seed: int = 0,
        recover: bool = True,
        prevent: bool | Prevent = True,
        video: PathName | None = None,
        gui: bool = False,
        robot: str | Robot | Simulator = "tiago",
        sensor_noise_mm: float = 0.0,
        video_size: str | tuple[int, int] = DEFAULT_SIZE_PX,
        step_timeout_s: float = 60.0,
        experience: bool = True,
        fewest_moves: bool = False,
    ) -> Run:
        """Have a robot carry out a plan, or first plan for a goal.

        `robot` is "tiago", "panda", "MODULE:CLASS", a `Simulator`, or a `Robot` of your own. Each
        call of your own robot may take `step_timeout_s`. `prevent` may be a function that corrects
        placements in place of the causal model. Without `experience`, the plans ignore what the
        robot has learned, though it still learns from this run.
        """
        from demo2plan.services.planning import Planner
        from demo2plan.services.records import with_video
        from demo2plan.services.robots import competence_of, robot_from
        from demo2plan.services.running import RunOptions, check_options, run_and_record
        from executor.faults import Faults, parse_faults

        wanted = Faults(parse_faults(each(faults)), noise_cm, seed, sensor_noise_mm)
        options = RunOptions(wanted, recover, prevent, video is not None, gui)
        size_px, performer = video_size_px(video_size), robot_from(robot, step_timeout_s)
        check_options(performer, options, workspace := self._workspace)
        if video is not None:
            check_video_path(Path(video))
        competence = competence_of(workspace, performer) if experience else None
        found = self._planned(
            plan, scene, performer, experience=experience, fewest_moves=fewest_moves
        )
        planner = Planner(workspace, self._photo_reader, found.grounds[1], competence)
        with explaining_imports():
            run, animation = run_and_record(
                workspace, planner, found, performer, options, self._progress
            )
            if video is None or animation is None:
                return run
            from demo2plan.views.film.video import film

            film(Path(video), run, animation, size_px, self._progress)
        return with_video(workspace, run, Path(video))

    def experience(
        self,
        robot: str | Robot | Simulator | None = None,
        *,
        output: PathName | None = None,
        forget: bool = False,
    ) -> Experience:
        """What a robot has learned from its runs. `output` is a table to write of its tries."""
        from demo2plan.services.experience import look_up

        return look_up(self._workspace, robot, None if output is None else Path(output), forget)

    def practise(
        self,
        runs: int = 20,
        *,
        robot: str | Simulator = "tiago",
        seed: int = 0,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Experience:
        """Have a simulated robot gain experience in random tasks like the demonstrated ones."""
        with explaining_imports():
            from demo2plan.services.practice import practise
            from demo2plan.services.robots import robot_from

        workspace = self._taught_workspace()
        return practise(workspace, robot_from(robot), runs, seed, jobs, scheduler, self._progress)

    def film(
        self,
        video: PathName,
        run: int | None = None,
        *,
        size: str | tuple[int, int] = DEFAULT_SIZE_PX,
    ) -> Path:
        """Draw a simulated run from its stored poses: that of a number, or else the latest."""
        from demo2plan.services.records import stored_run, with_video

        path, size_px = Path(video), video_size_px(size)
        check_video_path(path)
        record, animation = stored_run(self._workspace, run)
        with explaining_imports():
            from demo2plan.views.film.video import film

            film(path, record, animation, size_px, self._progress)
        with_video(self._workspace, record, path)
        return path.resolve()
