"""Do the pins resolve to wheels on each system, and are the lower bounds true?"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

_CHECKOUT = Path(__file__).parents[1]
_UV = (sys.executable, "-m", "uv")
_SYSTEMS = {
    "Linux": "x86_64-manylinux_2_28",
    "Windows": "x86_64-pc-windows-msvc",
    "macOS 13 on Apple silicon": "aarch64-apple-darwin",
    "macOS 13 on Intel": "x86_64-apple-darwin",
}


def resolves(system: str) -> bool:
    command = [*_UV, "pip", "compile", "pyproject.toml", "-c", "constraints.txt", "--quiet"]
    command += ["--only-binary", ":all:", "--python-version", "3.11"]
    done = subprocess.run(
        [*command, "--python-platform", _SYSTEMS[system]],
        cwd=_CHECKOUT,
        env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": "13.0"},
        stdout=subprocess.DEVNULL,
    )
    print(f"{system}: {'no set of wheels' if done.returncode else 'all wheels'}", flush=True)
    return done.returncode == 0


def passes_at_the_lower_bounds() -> bool:
    """Each dependency is at its bound, while those that they need and the test tools are not."""
    project = tomllib.loads((_CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    lowest = [text.replace(">=", "==") for text in project["dependencies"]]
    with tempfile.TemporaryDirectory() as folder:
        python = str(Path(folder, "bin", "python"))
        subprocess.run([*_UV, "venv", "--quiet", "--python", sys.executable, folder], check=True)
        install = [*_UV, "pip", "install", "--quiet", "--python", python, *lowest]
        subprocess.run([*install, "--editable", ".[dev]"], cwd=_CHECKOUT, check=True)
        tests = [python, "-m", "pytest", "-q", "-n", "2", "-m", "not slow"]
        is_passed = subprocess.call(tests, cwd=_CHECKOUT) == 0
        quickstart = [python, "-m", "demo2plan", "quickstart", "--json"]
        return subprocess.call(quickstart, cwd=folder, stdout=subprocess.DEVNULL) == 0 and is_passed


if __name__ == "__main__":
    sys.exit(not all([*map(resolves, _SYSTEMS), passes_at_the_lower_bounds()]))
