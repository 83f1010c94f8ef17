"""The calls that show what a workspace holds."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.installation import explaining_imports
from demo2plan.project.base import PathName, ProjectBase
from world_model.errors import Demo2PlanWarning, InputError
from world_model.progress import no_progress

if TYPE_CHECKING:
    from demo2plan.results.demos import Demo, Domain
    from demo2plan.results.machine import Checkup
    from explainer.policy.policy_answer import PolicyAnswer

_LONG_LOG_BYTES = 5 * 10**6


class ViewingCalls(ProjectBase):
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

    def domain(self) -> "Domain":
        from demo2plan.results.demos import Domain
        from demo2plan.workspace.relearning import up_to_date
        from operator_gen.domain_file import domain_text

        workspace = self._taught_workspace()
        learned = up_to_date(workspace)
        return Domain(
            learned, workspace.domain_path, workspace.edited_domain(), domain_text(learned)
        )

    def ask(self, question: str, *, log: PathName | None = None) -> "PolicyAnswer":
        """About the robot's runs, or about the controller that wrote a policy log."""
        from demo2plan.workspace.accounts import accounts_in
        from demo2plan.workspace.storage import load
        from explainer.policy import answers as of_controller
        from explainer.policy.policy_log import Wording, read_policy_log, wording_path
        from explainer.policy.robot import answers as of_robot

        if log is None:
            runs, doubts = accounts_in(self._workspace)
            answer = partial(of_robot.answer, runs)
        else:
            path = Path(log)
            is_long = path.is_file() and path.stat().st_size > _LONG_LOG_BYTES
            is_worded = path.is_file() and wording_path(path).is_file()
            behaviour, doubts = read_policy_log(
                path,
                self._progress if is_long else no_progress,
                load(wording_path(path), Wording) if is_worded else None,
            )
            answer = partial(of_controller.answer, behaviour)
        for doubt in doubts:
            warnings.warn(doubt, Demo2PlanWarning, stacklevel=2)
        return answer(question)

    def report(self, output: PathName | None = None) -> Path:
        """Write one HTML file of the workspace, by default into it."""
        with explaining_imports():
            from demo2plan.output.report import write_report

            return write_report(
                self._workspace, None if output is None else Path(output), self._progress
            )

    def doctor(self) -> "Checkup":
        """Try what is installed, the cameras and the workspace. Nothing is downloaded."""
        from demo2plan.doctor import examine
        from demo2plan.results.machine import Checkup

        return Checkup(examine(self.workspace, self._models, self._progress))

    def studio(self, port: int | None = None, on_ready: Callable[[str], None] = print) -> None:
        """Serve the studio until Ctrl-C. `on_ready` is given its address."""
        with explaining_imports():
            from demo2plan.studio.app import serve

            serve(self._workspace, port, on_ready)
