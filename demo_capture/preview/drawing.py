"""Draw hands, blocks, words and timelines on pictures. Colours are BGR."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from demo_capture.hands.landmarks import BONES, Hand
from demo_capture.images import Image
from world_model.demonstration import Segment
from world_model.ontology import Activity, Kind
from world_model.tracks import SceneObject

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
ALERT: Colour = (80, 200, 255)
# Okabe and Ito's colours, which people with colour blindness can tell apart.
ACTIVITY_COLOURS: dict[str, Colour] = {
    Activity.IDLE_MOTION: (150, 150, 150),
    Activity.REACH: (233, 180, 86),
    Activity.TAKE: (66, 228, 240),
    Activity.PUT: (0, 159, 230),
    Activity.STACK: (115, 158, 0),
    Activity.PUSH: (167, 121, 204),
    Activity.TOUCH: (0, 94, 213),
    Activity.USE: (255, 168, 143),
}
_OWN_ACTIVITY: Colour = (245, 245, 245)
LINE_PX = 20
_PANEL: Colour = (32, 30, 30)
_FONT, _SIZE = cv2.FONT_HERSHEY_SIMPLEX, 0.47


def activity_colour(activity: str) -> Colour:
    return ACTIVITY_COLOURS.get(activity, _OWN_ACTIVITY)


def write(image: Image, text: str, corner: Sequence[float], colour: Colour = WHITE) -> int:
    """Write on a dark label, moved if need be to stay inside the picture. Returns its width."""
    width = int(cv2.getTextSize(text, _FONT, _SIZE, 1)[0][0]) + 6
    x = max(0, min(round(corner[0]), image.shape[1] - width))
    y = max(0, min(round(corner[1]), image.shape[0] - LINE_PX + 2))
    cv2.rectangle(image, (x, y), (x + width, y + LINE_PX - 3), _PANEL, -1)
    cv2.putText(image, text, (x + 3, y + 13), _FONT, _SIZE, colour, 1, cv2.LINE_AA)
    return width


def draw_hand(image: Image, hand: Hand) -> None:
    points = np.rint(hand.landmarks).astype(int).tolist()
    for start, end in BONES:
        cv2.line(image, points[start], points[end], WHITE, 1, cv2.LINE_AA)
    for point in points:
        cv2.circle(image, point, 2, WHITE, -1, cv2.LINE_AA)


def draw_objects(image: Image, objects: Iterable[SceneObject], scale: float) -> None:
    """`scale` is the source's pixels to one of `image`."""
    boxed = [
        (item, np.rint(np.divide(item.box, scale)).astype(int)) for item in objects if item.box
    ]
    for _, box in boxed:
        cv2.rectangle(image, box[:2].tolist(), box[2:].tolist(), WHITE, 1)
    supports = {item.on for item, _ in boxed if item.kind == Kind.BLOCK}
    blocks = {item.name for item, _ in boxed if item.kind == Kind.BLOCK}
    for item, (left, top, right, bottom) in boxed:
        # In a tower, a name below its block would hide the next one.
        in_a_tower = item.on in blocks or item.name in supports & blocks
        write(
            image,
            item.name,
            (right + 3, (top + bottom) / 2 - 6) if in_a_tower else (left, bottom + 2),
        )


def with_panel(image: Image, lines: Sequence[str], colours: Sequence[Colour] = ()) -> Image:
    """The picture with lines of text below it."""
    panel = np.full((LINE_PX * len(lines) + 8, image.shape[1], 3), _PANEL, np.uint8)
    for row, line in enumerate(lines):
        write(panel, line, (4, 5 + row * LINE_PX), colours[row] if row < len(colours) else WHITE)
    return np.vstack([image, panel])


def timeline(segments: Sequence[Segment], duration_s: float, time_s: float, width: int) -> Image:
    """A bar for each hand, a cursor at `time_s`, and a key to the colours."""
    hands = sorted({segment.hand for segment in segments})
    image = np.full((LINE_PX * (len(hands) + 1) + 10, width, 3), _PANEL, np.uint8)

    def column(moment_s: float) -> int:
        return round(56 + (width - 64) * min(moment_s / max(duration_s, 1e-3), 1))

    for row, hand in enumerate(hands):
        write(image, hand[:6], (4, 4 + row * LINE_PX))
    for segment in segments:
        top = 5 + hands.index(segment.hand) * LINE_PX
        corners = (column(segment.start_s), top), (column(segment.end_s), top + LINE_PX - 6)
        cv2.rectangle(image, *corners, activity_colour(segment.activity), -1)
    cv2.line(image, (column(time_s), 1), (column(time_s), len(hands) * LINE_PX + 3), WHITE, 2)
    left = 4
    shown = {segment.activity for segment in segments}
    for activity in (*filter(shown.__contains__, Activity), *sorted(shown - {*Activity})):
        corner = left, 8 + len(hands) * LINE_PX
        left += write(image, activity, corner, activity_colour(activity)) + 8
    return image
