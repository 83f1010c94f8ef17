"""Make the README's animation from the sample: `python -m devtools.build_animation`."""

import tempfile
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from demo2plan import Project
from demo_capture.video.io import VideoReader

_OUTPUT = Path(__file__).parents[1] / "docs" / "hand-to-robot.gif"
_PANEL_PX, _HEADING_PX, _CAPTION_PX, _GAP_PX = (420, 300), 34, 62, 8
_FRAMES_PER_S, _SPEED_UP, _PAUSE_MS = 10, 2.5, 1800
_PAPER, _INK, _ACCENT = "#f4f5f9", "#1b2230", "#2450d6"


def panels_of(video: Path) -> list[Image.Image]:
    with VideoReader(video) as reader:
        frames = reader.frames(_FRAMES_PER_S / _SPEED_UP)
        return [ImageOps.fit(Image.fromarray(f.image[..., ::-1]), _PANEL_PX) for f in frames]


def frame_of(hand: Image.Image, robot: Image.Image, step: int, lines: list[str]) -> Image.Image:
    """`step` is 0 while the hand works, and 1 while the robot does."""
    width_px, height_px = _PANEL_PX
    frame = Image.new(
        "RGB", (2 * width_px + _GAP_PX, _HEADING_PX + height_px + _CAPTION_PX), _PAPER
    )
    draw, font = ImageDraw.Draw(frame), ImageFont.load_default(18)
    headings = ("You show two moves", "The robot reaches a new goal")
    for number, (panel, heading) in enumerate(zip((hand, robot), headings, strict=True)):
        left_px = number * (width_px + _GAP_PX)
        faded = Image.blend(panel, Image.new("RGB", _PANEL_PX, _PAPER), 0.6 * (number > step))
        frame.paste(faded, (left_px, _HEADING_PX))
        colour = _ACCENT if number == step else _INK
        draw.text((left_px + width_px / 2, _HEADING_PX / 2), heading, colour, font, "mm")
    middle_px = frame.width / 2, frame.height - _CAPTION_PX / 2
    draw.text(middle_px, "\n".join(lines), _INK, font, "mm", align="center")
    return frame


def frames(folder: Path) -> Iterator[tuple[Image.Image, int]]:
    """Each with its duration in milliseconds."""
    project = Project(folder / "workspace")
    demo = project.add(str(files("demo2plan") / "sample.mp4"), perceiver="colour")
    goal = " on ".join(demo.objects)
    run = project.run(
        project.plan(goal, buildable=True),
        video=folder / "run.mp4",
        video_size=(2 * _PANEL_PX[0], 2 * _PANEL_PX[1]),
    )
    assert run.success
    hands, robots = (
        panels_of(Path(str(files("demo2plan") / "sample.mp4"))),
        panels_of(folder / "run.mp4"),
    )
    learned = [f"Learned: {rule.text}." for rule in project.domain().rules[:1]]
    planned = [*learned, f"Never shown: {goal}."]
    step_ms = 1000 // _FRAMES_PER_S
    yield from ((frame_of(hand, robots[0], 0, []), step_ms) for hand in hands)
    yield frame_of(hands[-1], robots[0], 0, [*learned, ""]), _PAUSE_MS
    yield from ((frame_of(hands[-1], robot, 1, planned), step_ms) for robot in robots)
    yield frame_of(hands[-1], robots[-1], 1, planned), _PAUSE_MS


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pictures, durations_ms = zip(*frames(Path(scratch)), strict=True)
    # With one palette and no dithering, what stands still is stored only once.
    some = pictures[:: len(pictures) // 8]
    strip = Image.new("RGB", (pictures[0].width, pictures[0].height * len(some)))
    for number, picture in enumerate(some):
        strip.paste(picture, (0, number * picture.height))
    palette = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)
    first.save(_OUTPUT, save_all=True, append_images=rest, duration=durations_ms, loop=0)


if __name__ == "__main__":
    main()
