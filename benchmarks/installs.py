"""Install the last commit by plain pip, as a wheel and from its git URL, and run `quickstart`."""

import json
import os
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


def main() -> None:
    url = f"git+{_CHECKOUT.as_uri()}"
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", name, url], check=True
        )
        wheel = str(next(scratch.glob("*.whl")))
        sys.exit(
            not all([works(wheel, scratch / "from a wheel"), works(url, scratch / "from git")])
        )


if __name__ == "__main__":
    main()
