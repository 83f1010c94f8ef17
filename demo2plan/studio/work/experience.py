"""Requests about what a robot has learned from its own runs."""

from collections.abc import Mapping
from typing import Any, Literal

from demo2plan.project import Project
from demo2plan.studio.work.protocol import Finished, Lane, Request, Text
from demo2plan.views.pages.contents import Contents


class _AboutExperience(Request):
    lane = Lane.ROBOT

    @property
    def slot(self) -> str:
        return "experience"

    def basis(self, contents: Contents, data: Mapping[str, Any]) -> object:
        return contents.teaching_digest, contents.run_paths


class Practise(_AboutExperience):
    title = "Practising"
    robot: Literal["tiago", "panda"] = "tiago"
    runs: int = 20

    def perform(self, project: Project) -> Finished:
        # One core, so that the pages still answer.
        found = project.practise(self.runs, robot=self.robot, jobs=1)
        told = " ".join(found.changes) or "The practice has changed no rule."
        return Finished(told, notes=found.warnings)


class Forget(_AboutExperience):
    title = "Forgetting"
    robot: Text

    def perform(self, project: Project) -> Finished:
        # A page may name only a robot that has experience, never a class to be loaded.
        known = [found.record.robot for found in project.contents().experiences]
        if self.robot not in known:
            return Finished("That robot has no experience.")
        return Finished(str(project.experience(self.robot, forget=True)))
