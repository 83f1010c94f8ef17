"""Install demo2plan into `.venv`, from any Python 3.8 or later, and with nothing compiled.

    python3 install.py               install
    python3 install.py quickstart    install if need be, and run that command of demo2plan
    python3 install.py --dev         also install what the tests need

MediaPipe needs Python 3.11 or 3.12, and PyBullet has a wheel only for 3.11 on Linux. Anywhere
else, both Python and PyBullet come from conda-forge, into `.python`.
"""

import asyncio
import compileall
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV, CONDA = ROOT / ".venv", ROOT / ".python"
_IS_WINDOWS = sys.platform == "win32"
_PYTHON = VENV / ("Scripts/python.exe" if _IS_WINDOWS else "bin/python")
_CONDA_PYTHON = CONDA / ("python.exe" if _IS_WINDOWS else "bin/python")
_FROM_CONDA = ["python 3.11.*", "pybullet >=3.25", "numpy 1.26.*"]
_HAS_WHEEL = (
    "import sys, ensurepip; assert (sys.platform, *sys.version_info[:2]) == ('linux', 3, 11)"
)
_HAS_PYBULLET = "import sys, pybullet; assert sys.version_info[:2] in ((3, 11), (3, 12))"
# MediaPipe also asks for JAX (over 350 MB) and for audio and text libraries, which hands never use.
_FOR_MEDIAPIPE = ["absl-py", "attrs", "flatbuffers", "protobuf>=4.25.3,<5"]


def main(arguments: "list[str]") -> int:
    if arguments[:1] == ["--from-conda"]:
        asyncio.run(_fetch_from_conda(arguments[1]))
    elif arguments[:1] == ["--packages"]:
        _install_packages(is_dev="--dev" in arguments)
    else:
        install(is_dev="--dev" in arguments)
        if command := [word for word in arguments if word != "--dev"]:
            return subprocess.call([str(_PYTHON), "-P", "-m", "demo2plan", *command])
    return 0


def install(*, is_dev: bool) -> None:
    wanted = hashlib.sha256(
        b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    ).hexdigest()
    marks = [VENV / ".installed", *([VENV / ".installed-dev"] if is_dev else [])]
    has_moved = _has_moved()
    is_current = all(mark.is_file() and mark.read_text() == wanted for mark in marks)
    if is_current and not has_moved and _passes(_PYTHON, ""):
        return
    if has_moved:
        _say(f"This folder was moved or copied, so {VENV.name} is made anew.")
    if sys.platform != "darwin" and platform.machine().lower() not in ("x86_64", "amd64"):
        sys.exit("MediaPipe 0.10.21, which finds hands, has no build for ARM except on a Mac.")
    if has_moved or not (_passes(_PYTHON, _HAS_WHEEL) or _passes(_PYTHON, _HAS_PYBULLET)):
        _make_environment()
    _say(f"Installing demo2plan and its libraries into {VENV.name}. It takes a few minutes, once.")
    _run(_PYTHON, __file__, "--packages", *(["--dev"] if is_dev else []))
    for mark in marks:
        mark.write_text(wanted)
    activation = r".venv\Scripts\activate" if _IS_WINDOWS else "source .venv/bin/activate"
    _say(f"Installed. After `{activation}`, the command is `demo2plan`.")


def _has_moved() -> bool:
    """An environment's commands and its link to the source name the folder that it was made in."""
    settings = VENV / "pyvenv.cfg"
    lines = settings.read_text("utf-8").splitlines() if settings.is_file() else []
    return any(line.startswith("command") and not line.endswith(f" {VENV}") for line in lines)


def _make_environment() -> None:
    # Not by the environment's own Python, which is about to be cleared away.
    own = getattr(sys, "_base_executable", sys.executable)
    for python in filter(None, (own, shutil.which("python3.11"))):
        if _passes(python, _HAS_WHEEL):
            _run(python, "-m", "venv", "--clear", VENV)
            return
    if not _passes(_CONDA_PYTHON, _HAS_PYBULLET):
        _say(
            "No Python here can have both MediaPipe and PyBullet. So Python 3.11 and PyBullet are "
            f"downloaded from conda-forge, into {CONDA.name}. Nothing outside this folder changes."
        )
        shutil.rmtree(CONDA, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=".download-", dir=ROOT) as scratch:
            _fetch_rattler(Path(scratch))
            _run(sys.executable, __file__, "--from-conda", scratch)
    _run(_CONDA_PYTHON, "-m", "venv", "--clear", "--system-site-packages", VENV)


def _fetch_rattler(scratch: Path) -> None:
    """py-rattler is conda's solver and installer, as a wheel."""
    python = Path(sys.executable)
    if not _passes(python, "import pip"):
        if not _passes(python, "import ensurepip"):
            sys.exit(
                "This Python has no pip, so it can download nothing. On Debian or Ubuntu, run "
                "`sudo apt-get install python3-venv`, and then this again."
            )
        _run(python, "-m", "venv", scratch / "pip")
        python = scratch / "pip" / _PYTHON.relative_to(VENV)
    _pip(python, "--only-binary=:all:", "--target", scratch / "rattler", "py-rattler>=0.9,<0.31")


async def _fetch_from_conda(scratch: str) -> None:
    sys.path.insert(0, str(Path(scratch, "rattler")))
    import rattler

    cache = Path(scratch, "cache")
    try:
        records = await rattler.solve(
            ["conda-forge"],
            _FROM_CONDA,
            gateway=rattler.Gateway(cache_dir=cache / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        _say(f"Downloading {sum(record.size or 0 for record in records) / 1e6:.0f} MB.")
        await rattler.install(records, CONDA, cache_dir=cache, show_progress=sys.stderr.isatty())
    except Exception as error:  # Its errors have no common base.
        sys.exit(f"conda-forge could not be used: {error}")


def _install_packages(*, is_dev: bool) -> None:
    """This part runs in the new environment."""
    import tomllib

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    project = settings["project"]
    by_name = {re.split(r"[^\w-]", text)[0]: text for text in project["dependencies"]}
    mediapipe, pinned = by_name.pop("mediapipe"), ("--constraint", ROOT / "constraints.txt")
    if _passes(sys.executable, "import pybullet"):
        del by_name["pybullet"]
    _pip(sys.executable, *pinned, "--only-binary=:all:", *by_name.values(), *_FOR_MEDIAPIPE)
    if is_dev:
        _pip(sys.executable, *pinned, *project["optional-dependencies"]["dev"])
    _pip(sys.executable, "--no-deps", mediapipe, "--editable", ROOT)
    # As pip does for a wheel. Where Python may not write them itself, each start would compile.
    for package in settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        compileall.compile_dir(ROOT / package, quiet=1)


def _pip(python: "str | Path", *arguments: object) -> None:
    quietly = ("--quiet", "--disable-pip-version-check", "--no-warn-conflicts")
    _run(python, "-m", "pip", "install", *quietly, *arguments)


def _passes(python: "str | Path", code: str) -> bool:
    try:
        return subprocess.run([str(python), "-c", code], capture_output=True).returncode == 0
    except OSError:
        return False


def _run(*command: object) -> None:
    # The user's own packages would show through an environment that shares conda's.
    if subprocess.call(list(map(str, command)), env={**os.environ, "PYTHONNOUSERSITE": "1"}):
        sys.exit(
            "The install stopped, for the reason above. Check the network and the free space "
            "(it takes 2 GB), and run this again."
            if "--packages" not in sys.argv
            else 1
        )


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
