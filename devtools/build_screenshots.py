"""Photograph the studio for the manual: `python -m devtools.build_screenshots`."""

import json
import shutil
import signal
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from demo2plan import Project

_DOCS = Path(__file__).parents[1] / "docs"
_WIDTH_PX = 1100
"""About as wide as a README is shown, so that the text stays legible."""


def photograph(page: Page) -> None:
    def save(name: str, first: str, last: str) -> None:
        page.evaluate("scrollTo(0, 0)")
        page.wait_for_timeout(1000)
        top = page.locator(first).evaluate("part => part.getBoundingClientRect().top")
        bottom = page.locator(last).evaluate("part => part.getBoundingClientRect().bottom")
        clip = {"x": 0, "y": top - 8, "width": _WIDTH_PX, "height": bottom - top + 16}
        page.screenshot(path=_DOCS / name, clip=clip)  # type: ignore[arg-type]

    page.goto("/run")
    page.locator(".watching").evaluate("part => part.style.setProperty('--view-height', '32rem')")
    page.locator(".view").wait_for()
    page.get_by_role("button", name="stack blue on green").click()
    page.get_by_role("button", name="Play").wait_for()
    page.locator(".steps").evaluate("steps => steps.scrollTop = steps.scrollHeight")
    save("run.png", "#result h2", "play-bar")
    page.goto("/demos/sample")
    page.locator(".frame .box").first.wait_for()
    page.locator(".track .stack").first.click()
    save("demonstration.png", "#heading", ".timeline")
    page.goto("/plan")
    page.locator("#board-goal .thing").first.wait_for()
    save("boards.png", "#palette", "#goal")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as tools:
        project = Project(Path(scratch, "workspace"))
        project.add(str(files("demo2plan") / "sample.mp4"), perceiver="colour")
        plan = project.plan("blue on green on red on yellow on table", "red on blue, green, yellow")
        project.run(plan, faults="slip:blue")
        options = "--no-browser", "--port", "0", "--json", "-w", str(project.workspace)
        command = [sys.executable, "-m", "demo2plan", "studio", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
            try:
                assert studio.stdout
                address = json.loads("".join(studio.stdout.readline() for _ in range(3)))["url"]
                browser = tools.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(
                    base_url=address, viewport={"width": _WIDTH_PX, "height": 1100}
                )
                photograph(page)
            finally:
                studio.send_signal(signal.SIGINT)


if __name__ == "__main__":
    main()
