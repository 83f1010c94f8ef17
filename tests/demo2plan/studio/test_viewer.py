"""What the three-dimensional view of a run shows."""

import pytest
from playwright.sync_api import expect

from devtools.tasks import cases
from devtools.tasks.robot_cases import RobotCase
from devtools.tasks.trials import write_case

pytestmark = pytest.mark.slow


def test_the_robots_right_is_on_the_right_and_state_words_change(demo2plan, browser):
    write_case(cases.TASKS["lamp"], 0, demo2plan.folder)
    demo2plan("add", "shown.csv")
    lights = [
        {"name": name, "type": "light", "position_m": [0.55, left_m]}
        for name, left_m in (("port", 0.1), ("starboard", -0.1))
    ]
    RobotCase(lights, []).write(demo2plan.folder / "lights.json")
    demo2plan("run", "port is lit", "--scene", "lights.json")
    page = browser(f"file://{demo2plan('report', '--json').json['path']}")
    viewer = page.locator("run-viewer")
    port, starboard = (viewer.locator(".label", has_text=name) for name in ("port", "starboard"))
    for share, label in ((0, "port"), (1, "port: lit")):
        expect(port).to_be_attached()
        viewer.evaluate("(viewer, share) => viewer.bar.seek(share * viewer.bar.duration)", share)
        expect(port).to_have_text(label)
        assert port.bounding_box()["x"] + 30 < starboard.bounding_box()["x"]
