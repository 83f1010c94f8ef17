"""Write what was seen in a photo: a scene file, and a picture to check it by."""

import json
from pathlib import Path

import cv2

from demo2plan.files import write_whole
from demo2plan.requests.photos import SeenScene
from demo_capture.preview import drawing

_ENLARGED = 2


def write_scene(seen: SeenScene, path: Path) -> Path:
    """Returns the picture's path."""
    entries = ",\n".join(f"  {json.dumps(entry)}" for entry in seen.entries)
    write_whole(path, f'{{"objects": [\n{entries}\n]}}\n'.encode())
    image = cv2.resize(seen.frame.image, None, None, _ENLARGED, _ENLARGED, cv2.INTER_CUBIC)
    drawing.draw_objects(image, seen.objects, seen.frame.scale / _ENLARGED)
    image = drawing.with_panel(image, [f"{o.name} {o.place.in_english()}" for o in seen.objects])
    picture = path.with_name(f"{path.stem}-seen.png")
    write_whole(picture, cv2.imencode(".png", image)[1].tobytes())
    return picture
