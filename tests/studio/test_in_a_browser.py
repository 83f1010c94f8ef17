import re

import av
import pytest
from playwright.sync_api import expect

from devtools.performance import Performance
from devtools.track_recording import write_track_log
from tests.scenes import EVERY_MOVE

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


def fake_camera(sample, path):
    """Chromium plays it in a loop from when the camera opens, so both ends are held still."""
    with av.open(str(sample)) as video:
        frames = list(video.decode(video=0))
        rate, size = int(video.streams.video[0].average_rate), (frames[0].width, frames[0].height)
    pictures = [b"FRAME\n" + frame.to_ndarray(format="yuv420p").tobytes() for frame in frames]
    header = f"YUV4MPEG2 W{size[0]} H{size[1]} F{rate}:1 Ip A1:1 C420jpeg\n".encode()
    path.write_bytes(
        b"".join([header, *pictures[:1] * 4 * rate, *pictures, *pictures[-1:] * 8 * rate])
    )
    flags = ("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream")
    return (*flags, f"--use-file-for-fake-video-capture={path}"), 4 + len(frames) / rate


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_the_whole_loop_from_the_webcam_to_an_explained_failure(demo2plan, studio, browser, sample):
    flags, length_s = fake_camera(sample, demo2plan.folder / "camera.y4m")
    page = browser(studio(demo2plan), *flags)
    press(page, "Use the webcam")
    press(page, "● Record")
    page.wait_for_timeout(1000 * (length_s + 0.5))
    press(page, "■ Stop and learn")

    moves = page.locator(".moves li")
    expect(moves).to_have_text([re.compile("red from the table"), re.compile("green from yellow")])
    assert [move.locator("select").input_value() for move in moves.all()] == ["blue", "table"]
    video = page.locator("#film video")
    expect(video).to_have_js_property("readyState", 4)
    stacking = page.locator(".track .stack").first
    stacking.press("Enter")
    seen_s = video.evaluate("video => video.currentTime")
    assert abs(seen_s - float(stacking.get_attribute("data-seek"))) < 0.1 < seen_s

    page.get_by_text("Draw boxes on the first frame").click()
    page.locator("#boxes tbody tr").last.get_by_role("button").click()
    page.locator(".frame").drag_to(
        page.locator(".frame"),
        source_position={"x": 20, "y": 20},
        target_position={"x": 90, "y": 90},
    )
    page.keyboard.type("table")
    press(page, "Read the video again")
    expect(page.locator("#boxing .failed")).to_contain_text("'table' already has a meaning")

    page.get_by_role("link", name="Domain").click()
    card = page.locator("#operator-stack-on-block")
    card.locator("summary").click()
    expect(card.get_by_text("the upper block is on the lower block")).to_be_visible()
    for moment in (0, 1):
        expect(card.locator("img").nth(moment)).to_have_js_property("naturalWidth", 640)
    expect(page.locator(".change")).to_contain_text("put a block on another block")

    page.get_by_role("link", name="Plan a new goal").click()
    goal = page.locator("[data-board=goal]")
    page.locator("#palette [data-block=green]").drag_to(goal.locator(".spot"))
    page.locator("#palette [data-block=blue]").press("Enter")
    goal.locator("[data-block=green]").press("Enter")
    expect(page.locator("#goal")).to_have_value("blue on green on table")
    press(page, "Plan")
    press(page, "Next →")
    expect(page.locator(".stage output")).to_have_text("1. blue onto green")

    page.get_by_role("link", name="Have the robot build it").click()
    press(page, "Add a fault")
    page.get_by_label("The fault", exact=True).select_option("offset")
    page.get_by_label("Recover from failures").uncheck()
    press(page, "Run")
    expect(page.locator(".failure")).to_contain_text("blue was stacked 3.0 cm too far right")
    expect(page.locator(".steps li", has_text="4. stack blue on green")).to_contain_text(
        "too far right"
    )
    expect(page.locator("#result video")).to_have_js_property("readyState", 4)
    press(page, "When do you stack a block?")
    expect(page.locator("#ask .job")).to_contain_text("I stack a block when")


def test_mending_errors_and_changes_from_outside(taught, studio, browser):
    page = browser(studio(taught))
    write_track_log(Performance(EVERY_MOVE), taught.folder / "more.csv")
    with (taught.folder / "more.csv").open("a") as file:
        file.write("\n")
    taught("add", "more.csv")
    expect(page.locator(".tiles b")).to_have_text(["more", "moves"])

    page.locator("#file").set_input_files(
        {"name": f"{MARKUP}.mp4", "mimeType": "", "buffer": b"no"}
    )
    expect(page.locator("#capture .failed")).to_contain_text("is not a video that can be read")
    press(page, "Delete")
    expect(page.get_by_text("Not learned from yet")).to_be_hidden()

    page.locator(".tiles a").first.click()
    page.locator("[data-slot^=overlay]").get_by_role("button", name="Cancel").click()
    expect(page.locator("[data-slot^=overlay]")).to_contain_text("Cancelled.")
    page.get_by_label("Its new name").fill(MARKUP)
    press(page, "Rename")
    expect(page.locator(".failed")).to_contain_text(f"'{MARKUP}' cannot be a name")
    page.get_by_label("Its new name").fill("ruby")
    press(page, "Rename")
    expect(page.locator("#moves")).to_contain_text("ruby")
    page.locator(".moves").get_by_role("button", name="Drop").last.click()
    expect(page.locator(".moves li")).to_have_count(2)
    press(page, "Undo the last")
    expect(page.locator(".moves li")).to_have_count(3)
    expect(page.locator("#moves .change li")).to_have_text([re.compile("is called ruby")])
    press(page, "Remove this demonstration")
    expect(page.locator(".tiles b")).to_have_text(["moves"])

    page.get_by_role("link", name="3 Plan").click()
    page.locator("#goal").fill("red on tray")
    page.get_by_text("More", exact=True).click()
    page.get_by_label("Trays and plates").fill("tray")
    press(page, "Plan")
    page.get_by_role("link", name="Record it now").click()
    expect(page.locator(".slides")).to_contain_text("1. red onto tray")


def test_the_report_stands_alone_and_keeps_markup_as_text(taught, browser):
    (taught.workspace / "demos" / "moves").rename(taught.workspace / "demos" / MARKUP)
    with (taught.workspace / "domain.pddl").open("a") as file:
        file.write(f"; {MARKUP}\n")
    taught("run", "blue on green", "--fault", "slip:blue", "--no-recover", status=1)
    path = taught("report", "--json").json["path"]
    page = browser(f"file://{path}")
    expect(page.locator("article h3")).to_contain_text(MARKUP)
    expect(page.locator(".pddl")).to_contain_text(f"; {MARKUP}")
    expect(page.locator(".failure")).to_contain_text("(in-hand gripper blue)")
    assert page.get_by_text("A plan of 1 move").count() == 1
    assert page.locator("img").evaluate_all(
        "all => all.length > 10 && all.every(i => i.naturalWidth)"
    )
    assert str(taught.folder) not in page.content()
