"""Try each part that the product needs of the machine, and give the remedy for each lack."""

import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from importlib import import_module, metadata
from pathlib import Path

from demo2plan.files import check_writable
from demo2plan.installation import explaining_imports
from demo2plan.results.machine import Check
from demo2plan.workspace.store import Workspace
from world_model.english import counted
from world_model.errors import Demo2PlanError, SetupError
from world_model.progress import Progress

_SWITCH = """(define (domain switch) (:predicates (on))
(:action press :parameters () :precondition (and) :effect (on)))"""
_LIGHT = "(define (problem light) (:domain switch) (:init) (:goal (on)))"
_REINSTALL = "In demo2plan's folder, delete .venv and run `python3 install.py`."


def examine(workspace: Path, models: Path | None, progress: Progress) -> Iterator[Check]:
    """Nothing is downloaded. Each camera is switched on for a moment."""
    trials: list[tuple[str, bool, Callable[[], str]]] = [
        ("python", True, _python),
        ("video", True, _video),
        ("hands", True, _hands),
        ("planner", True, _planner),
        ("workspace", True, lambda: _workspace(workspace)),
        ("robot", False, _robot),
        ("models", False, lambda: _models(models)),
        ("cameras", False, _cameras),
        ("window", False, _window),
        ("studio", False, _studio),
    ]
    for done, (name, is_essential, trial) in enumerate(trials):
        progress("Checking", done / len(trials))
        try:
            with explaining_imports():
                yield Check(name, True, trial(), is_essential)
        except Demo2PlanError as error:
            yield Check(name, False, str(error), is_essential)
        except Exception as error:  # A broken library can raise anything.
            yield Check(name, False, f"It fails with {error!r}. {_REINSTALL}", is_essential)


def _python() -> str:
    found = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
    if sys.version_info[:2] not in ((3, 11), (3, 12)):
        raise SetupError(f"This is {found}, and MediaPipe needs 3.11 or 3.12. {_REINSTALL}")
    return f"{found}."


def _video() -> str:
    from importlib.resources import files

    from demo_capture.video.io import VideoReader

    names = (distribution.name or "" for distribution in metadata.distributions())
    if len(builds := sorted({name for name in names if name.lower().startswith("opencv")})) > 1:
        raise SetupError(f"{' and '.join(builds)} overwrite each other's files. {_REINSTALL}")
    with VideoReader(Path(str(files("demo2plan") / "sample.mp4"))) as reader:
        next(reader.frames())
    opencv = import_module("cv2").__version__
    return f"PyAV {metadata.version('av')} and OpenCV {opencv} read the sample."


def _hands() -> str:
    import numpy as np

    from demo_capture.hands.detection import HandFinder

    with HandFinder() as finder:
        finder.find(np.zeros((64, 64, 3), np.uint8))
    return f"MediaPipe {metadata.version('mediapipe')} runs."


def _planner() -> str:
    from demo2plan.services.tools import solve
    from planner.solver import Options

    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "domain.pddl"), Path(folder, "problem.pddl")
        for path, text in zip(paths, (_SWITCH, _LIGHT), strict=True):
            path.write_text(text, "utf-8")
        if solve(*paths, Options()).steps != ("(press)",):
            raise SetupError(f"Fast Downward did not solve a task of one step. {_REINSTALL}")
    return "Fast Downward solves a small task."


def _workspace(root: Path) -> str:
    check_writable(root / "domain.pddl", "workspace")
    demos = counted(len(Workspace(root).names()), "demonstration")
    return f"{root} can be written to. It has {demos}."


def _robot() -> str:
    from executor.simulation.physics import connect

    with connect():
        return f"PyBullet {metadata.version('pybullet')} runs."


def _models(folder: Path | None) -> str:
    from demo_capture.objects.networks.weights import SEGMENTER, is_at_hand

    runtime = f"ONNX Runtime {import_module('onnxruntime').__version__}"
    if not is_at_hand(SEGMENTER, folder):
        raise SetupError(
            f"Not on this machine yet: {SEGMENTER.name}. The first video or photo downloads that "
            f"from Hugging Face ({SEGMENTER.size_bytes / 1e6:.0f} MB). With no network, only "
            "videos of plain blocks can be read, by the colour perceiver."
        )
    return f"{SEGMENTER.name} is on this machine, and {runtime} is there to run it."


def _cameras() -> str:
    from demo_capture.video.camera import likely_cameras, webcam, why_not

    sources, found = likely_cameras(), []
    for source in sources:
        if opened := webcam(source):
            opened[0].release()
            found.append(f"Camera {source} gives {opened[1].shape[1]} x {opened[1].shape[0]}.")
    if not found:
        raise SetupError(why_not(next(iter(sources), "0")))
    return " ".join(found)


def _window() -> str:
    from demo_capture.preview.live_window import check_screen

    check_screen()
    return "There is a screen for the live window."


def _studio() -> str:
    import_module("demo2plan.studio.app")
    import_module("demo2plan.views.pages.run_view").three_js()
    return "Its server and its 3D viewer are installed."
