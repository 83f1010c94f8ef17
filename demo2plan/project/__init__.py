"""The Python API. The commands are made of these calls, and the studio of the commands.

A call imports what it needs, so that a quick command does not wait for the libraries of others.
"""

from demo2plan.project.exporting import ExportingCalls
from demo2plan.project.teaching import TeachingCalls
from demo2plan.project.tools import ToolCalls
from demo2plan.project.viewing import ViewingCalls


class Project(TeachingCalls, ExportingCalls, ToolCalls, ViewingCalls):
    """A workspace. `progress` is told each long task's name, and the fraction that is done."""
