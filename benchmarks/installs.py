"""Install the last commit in each way that the manual gives, and run `quickstart`.

Name other Pythons as arguments, to try a fresh clone with only that one on the PATH.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

_CHECKOUT = Path(__file__).parents[1]


def works(requirement: str, folder: Path) -> bool:
    venv.create(folder / "environment", with_pip=True)
    programs, plain = folder / "environment" / "bin", {**os.environ, "PYTHONPATH": ""}
    subprocess.run([programs / "pip", "install", "-q", requirement], check=True, env=plain)
    command = [str(programs / "demo2plan"), "quickstart", "--json"]
    done = subprocess.run(command, cwd=folder, env=plain, stdout=subprocess.PIPE, check=False)
    result = json.loads(done.stdout)
    is_good = done.returncode == 0 and Path(result["report"]).exists()
    print(f"{folder.name}: {'quickstart built its tower' if is_good else result}", flush=True)
    return is_good


def works_from_a_clone(python: str, folder: Path) -> bool:
    clone, programs = folder / "clone", folder / "programs"
    subprocess.run(["git", "clone", "-q", str(_CHECKOUT), str(clone)], check=True)
    programs.mkdir()
    for name, program in (("python3", python), ("make", shutil.which("make"))):
        (programs / name).symlink_to(str(program))
    bare = {**os.environ, "PYTHONPATH": "", "PATH": str(programs)}
    done = subprocess.run(
        ["make", "quickstart"], cwd=clone, env=bare, capture_output=True, text=True
    )
    is_good = done.returncode == 0 and "The robot reached the goal" in done.stdout
    print(f"{python}: {'quickstart built its tower' if is_good else done.stderr}", flush=True)
    return is_good


def main() -> None:
    url = f"git+{_CHECKOUT.as_uri()}"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", name, url], check=True
        )
        wheel = str(next(scratch.glob("*.whl")))
        met = [works(wheel, scratch / "from a wheel"), works(url, scratch / "from git")]
    for python in sys.argv[1:] or [sys.executable]:
        with tempfile.TemporaryDirectory() as name:
            met.append(works_from_a_clone(python, Path(name)))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
