import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import settings

from devtools.performance import Performance
from devtools.track_recording import write_track_log
from tests.scenes import EVERY_MOVE

settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _commands_hear_ctrl_c():
    """A shell's background job ignores SIGINT, and the commands under test would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data():
    """The folder of outside data. A file that is missing from it fails the test that opens it."""
    if "DEMO2PLAN_DATA" not in os.environ:
        pytest.skip("DEMO2PLAN_DATA is not set")
    return Path(os.environ["DEMO2PLAN_DATA"]).resolve()


@pytest.fixture(scope="session")
def sample():
    return Path(str(files("demo2plan") / "sample.mp4"))


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Command:
    """The real command, in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.workspace = folder / "workspace"

    def start(self, *arguments, **environment):
        return subprocess.Popen(
            [sys.executable, "-m", "demo2plan", *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def __call__(self, *arguments, status=0, **environment):
        return self.finish(self.start(*arguments, **environment), status)

    def finish(self, process, status=0):
        out, err = process.communicate(timeout=300)
        assert "Traceback" not in err
        assert "has a fault" not in err
        assert process.returncode == status, err
        return Outcome(process.returncode, out, err)

    @property
    def domain(self):
        return (self.workspace / "domain.pddl").read_text()


@pytest.fixture
def demo2plan(tmp_path):
    return Command(tmp_path)


@pytest.fixture(scope="session")
def _taught_folder(tmp_path_factory):
    command = Command(tmp_path_factory.mktemp("taught"))
    write_track_log(Performance(EVERY_MOVE), command.folder / "moves.csv")
    command("add", "moves.csv")
    return command.folder


@pytest.fixture
def taught(_taught_folder, tmp_path):
    """The command, with `EVERY_MOVE` already added as the demonstration `moves`."""
    shutil.copytree(_taught_folder, tmp_path, dirs_exist_ok=True)
    return Command(tmp_path)


@pytest.fixture
def screen():
    """The name of a virtual display."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()
