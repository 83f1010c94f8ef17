from functools import cache

import pytest

from demo2plan import Project
from devtools.tasks.robot_cases import taught


@pytest.fixture(scope="session")
def shown(tmp_path_factory):
    """Gives a project that has seen one demonstration of a task."""
    return cache(lambda task: Project(taught(task, tmp_path_factory.mktemp(task))))
