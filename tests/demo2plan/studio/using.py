"""What a user does on the studio's pages, and the inputs that they do it with."""

import re
import time
from contextlib import contextmanager

import av
from playwright.sync_api import expect

from devtools.performance import Performance
from devtools.track_recording import write_track_log

MARKUP = "<img src=x onerror=alert(1)>"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def unfold(page, words):
    page.locator("summary", has_text=words).click()


def go(page, step):
    page.get_by_role("navigation", name="Steps").get_by_role("link", name=step).click()


def log_of(script, path):
    write_track_log(Performance(script), path)
    return path


def fake_camera(video, path, lead_s=4):
    """Chromium's flags, and the seconds until the video ends. It plays in a loop from the moment
    that the camera opens, so both ends are held still."""
    with av.open(str(video)) as container:
        frames = list(container.decode(video=0))
        rate = round(container.streams.video[0].average_rate)
    shrink = min(640 / frames[0].width, 1)
    width, height = (round(side * shrink / 2) * 2 for side in (frames[0].width, frames[0].height))
    pictures = [
        b"FRAME\n" + frame.to_ndarray(width=width, height=height, format="yuv420p").tobytes()
        for frame in frames
    ]
    header = f"YUV4MPEG2 W{width} H{height} F{rate}:1 Ip A1:1 C420jpeg\n".encode()
    held = [*pictures[:1] * lead_s * rate, *pictures, *pictures[-1:] * 8 * rate]
    path.write_bytes(b"".join([header, *held]))
    flags = ("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream")
    return (*flags, f"--use-file-for-fake-video-capture={path}"), lead_s + len(frames) / rate


def type_task(page, goal, scene=""):
    page.locator("#scene").fill(scene)
    page.locator("#goal").fill(goal)


def plan(page, goal, scene=""):
    type_task(page, goal, scene)
    press(page, "Plan")
    expect(page.locator("#result h2")).to_contain_text(f"“{goal}”")


def thing(within, name):
    return within.locator(f".thing[data-name='{name}']")


def towers(picture):
    """Of blocks, as the picture has them: top block first, and in alphabetical order."""
    boxes = picture.locator(".thing.block").evaluate_all(
        """all => all.map(({dataset, style}) =>
            [dataset.name, +style.getPropertyValue('--x'), +style.getPropertyValue('--y')])"""
    )
    columns = {x: sorted((-y, n) for n, own_x, y in boxes if own_x == x) for _, x, _ in boxes}
    return sorted(" on ".join(name for _, name in column) for column in columns.values())


def drag(page, source, x, y, *, lets_go=True):
    source.hover()
    page.mouse.down()
    page.mouse.move(x, y, steps=4)
    if lets_go:
        page.mouse.up()


def above(target, by_px=25):
    box = target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] - by_px


def on_picture(page, x, y):
    """Where a pixel of a demonstration's first frame is in the window."""
    return page.locator(".frame").evaluate(
        """(svg, [x, y]) => {
            const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
            return [point.x, point.y];
        }""",
        [x, y],
    )


def draw_box(page, left, top, right, bottom):
    expect(page.locator(".frame")).to_have_attribute("viewBox", re.compile("0 0"))
    page.mouse.move(*on_picture(page, left, top))
    page.mouse.down()
    page.mouse.move(*on_picture(page, right, bottom), steps=3)
    page.mouse.up()


def wait_until_idle(page):
    page.wait_for_timeout(300)
    expect(page.locator(".job.running")).to_have_count(0)


@contextmanager
def answered_late(page, pattern):
    """The studio does what it is asked, but the page hears of it only when the block ends."""
    held = []
    page.route(pattern, lambda route: held.append((route, route.fetch())), times=1)
    yield
    deadline = time.monotonic() + 30
    while not held:
        assert time.monotonic() < deadline, f"The page never asked for {pattern}."
        page.wait_for_timeout(20)
    route, response = held[0]
    route.fulfill(response=response)
