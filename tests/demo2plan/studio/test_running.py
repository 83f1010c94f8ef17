"""The Run page, and the report."""

import json
import re
from datetime import date

import pytest
from playwright.sync_api import expect

from tests.demo2plan.studio.using import MARKUP, go, plan, press, type_task, wait_until_idle

pytestmark = pytest.mark.slow


def height_of(page, name):
    """In the three-dimensional view, in centimetres."""
    return page.locator("run-viewer").evaluate(
        "(viewer, name) => 100 * viewer.run.bodies.find(b => b.name === name).group.position.z",
        name,
    )


def test_a_run_is_never_shown_under_another_goal(taught, studio, browser):
    page = browser(studio(taught), path="run")
    type_task(page, "blue on green")
    page.get_by_role("button", name="Run", exact=True).dblclick(delay=150)
    expect(page.locator("#result .outcome h2")).to_contain_text("reached the goal “blue on green")
    wait_until_idle(page)
    assert len(list(taught.workspace.glob("runs/*.json"))) == 1
    press(page, "Why did you move blue?")
    expect(page.locator("#ask .job")).to_contain_text("because the goal needs")

    go(page, "Plan")
    plan(page, "red on blue")
    report = browser(f"file://{taught('report', '--json').json['path']}")
    expect(report.locator("#run h1")).to_have_text("An earlier run")
    expect(report.locator("#run h2")).to_contain_text("blue on green")
    go(page, "Run")
    expect(page.locator("#result summary")).to_contain_text("An earlier run, for “blue on green")
    expect(page.locator("#result h2")).to_be_hidden()
    expect(page.locator("#ask .job")).to_have_count(0)

    go(page, "Plan")
    press(page, "Have the robot build it →")
    expect(page.locator("#result .outcome h2")).to_contain_text("reached the goal “red on blue")
    expect(page.locator("#ask .job")).to_have_count(0)


def test_faults_keep_their_objects_and_errors_come_into_view(taught, studio, browser):
    page = browser(studio(taught), path="run")
    page.set_viewport_size({"width": 1100, "height": 420})
    type_task(page, "red on green")
    expect(page.locator("#board-goal .thing")).to_have_count(2)
    press(page, "Add a fault")
    struck, kind = (
        page.get_by_label(n, exact=True) for n in ("The object that the fault strikes", "The fault")
    )
    struck.select_option("red")
    kind.select_option("offset")
    page.get_by_label("cm to the right").fill("")
    kind.select_option("slip")
    page.locator("#goal").fill("blue on green")
    expect(struck.locator(":checked")).to_have_text("red (not in the scene)")
    press(page, "Run")
    expect(page.locator(".job.failed")).to_contain_text("names red")
    expect(page.locator(".job.failed")).to_be_in_viewport()

    page.locator("#goal").fill("green on red")
    expect(struck.locator(":checked")).to_have_text("red")
    expect(page.locator(".job.failed")).to_have_count(0)
    page.get_by_text("Choose the robot").click()
    page.get_by_label("Seed").fill("-1")
    page.get_by_text("Choose the robot").click()
    press(page, "Run")
    expect(page.get_by_label("Seed")).to_be_focused()
    page.get_by_label("Seed").fill("")
    press(page, "Run")
    expect(page.locator("#result h2")).to_contain_text("reached the goal")


def test_the_view_and_the_steps_keep_time_with_each_other(taught, studio, browser):
    taught("run", "blue on green", "--fault", "offset:blue:3,0,0", "--no-recover", status=1)
    page = browser(studio(taught), path="run")
    current, caption = page.locator(".steps [aria-current]"), page.locator(".view .caption")
    expect(current).to_contain_text("1. reach")
    expect(page.locator(".outcome > .aside")).to_contain_text("blue is let go 3 cm too far right")
    expect(page.locator(".steps li", has_text="5. let go")).to_contain_text("too far right")

    press(page, "4. stack blue on green")
    expect(caption).to_have_text("4. stack blue on green")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(current).to_contain_text("4. stack")
    assert height_of(page, "blue") == pytest.approx(7.5, abs=0.5)

    page.locator("[data-failed]").click()
    expect(caption).to_contain_text("(on-top blue green) does not hold")
    expect(current).to_contain_text("blue was let go 3.0 cm too far right")
    assert height_of(page, "blue") < 5

    view = page.locator(".view")
    before = view.screenshot()
    view.drag_to(view, source_position={"x": 300, "y": 200}, target_position={"x": 450, "y": 220})
    assert view.screenshot() != before


def test_the_report_stands_alone_and_keeps_markup_as_text(taught, browser):
    (taught.workspace / "demos" / "moves").rename(taught.workspace / "demos" / MARKUP)
    with (taught.workspace / "domain.pddl").open("a") as file:
        file.write(f"; {MARKUP}\n")
    taught("run", "blue on green", "--fault", "slip:blue", "--no-recover", status=1)
    page = browser(f"file://{taught('report', '--json').json['path']}")
    expect(page.locator("time")).to_have_attribute("datetime", str(date.today()))
    expect(page.get_by_label("Contents").get_by_role("link")).to_have_count(5)
    expect(page.locator("article h3")).to_contain_text(MARKUP)
    expect(page.get_by_label("domain.pddl")).to_contain_text(f"; {MARKUP}")
    expect(page.locator("[data-failed]")).to_contain_text("(in-hand gripper blue)")
    expect(page.locator("#plan h2")).to_contain_text("A plan of 1 move")
    assert page.locator("img").evaluate_all(
        "all => all.length > 10 && all.every(i => i.naturalWidth)"
    )
    press(page, "2. take blue")
    expect(page.locator(".view .caption")).to_have_text("2. take blue")
    assert height_of(page, "green") == pytest.approx(2.5, abs=0.1)
    assert str(taught.folder) not in page.content()


def test_no_page_overflows_a_phone_or_names_an_option(taught, studio, browser):
    taught("run", "blue on green")
    address = studio(taught)
    page = browser(address)
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("", "demos/moves", "domain", "plan", "run"):
        page.goto(address + path, wait_until="networkidle")
        page.locator("details:not(.menu)").evaluate_all("all => all.forEach(d => d.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        assert not re.search(r"(?<!\w)--\w", page.locator("body").inner_text()), path

    def paper():
        return page.evaluate("getComputedStyle(document.documentElement).backgroundColor")

    light = paper()
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    assert paper() != light


def test_the_conditions_outlast_a_reload_and_the_seed_is_shown(taught, studio, browser):
    page = browser(studio(taught), path="run")
    type_task(page, "red on green")
    page.get_by_text("Choose the robot").click()
    page.get_by_label("Robot", exact=True).select_option("panda")
    page.get_by_label("Seed").fill("7")
    page.get_by_label("Recover from failures").uncheck()
    press(page, "Add a fault")
    page.get_by_label("The object that the fault strikes").select_option("red")
    page.get_by_label("The fault", exact=True).select_option("offset")
    page.get_by_label("cm to the right").fill("-4")
    page.reload()
    press(page, "Run")
    expect(page.locator("#result .outcome > .aside")).to_contain_text(
        re.compile(r"Panda.*seed 7", re.S)
    )
    record = json.loads((taught.workspace / "runs" / "0001.json").read_text())
    assert (record["faults"], record["recover"]) == (["offset:red:-4,0,0"], False)


def test_practice_shows_as_experience_which_can_be_forgotten(taught, studio, browser):
    page = browser(studio(taught), path="run")
    page.get_by_text("What the robot has learned").click()
    page.get_by_label("How many tasks").fill("2")
    press(page, "Practise")
    expect(page.locator(".experience h3")).to_contain_text(
        re.compile("TIAGo has tried .* in 2 runs")
    )
    report = browser(f"file://{taught('report', '--json').json['path']}")
    expect(report.locator("#experience h3")).to_contain_text("in 2 runs")
    press(page, "Forget")
    expect(page.locator("#no-experience")).to_be_visible()
    expect(page.locator("#experience .job")).to_contain_text("is kept in removed")
