"""Render the quickstart's synthetic sample: `python -m devtools.build_sample`."""

from pathlib import Path

import demo2plan
from devtools.performance import Performance
from devtools.render_settings import RenderSettings
from devtools.rendering import film
from devtools.scripts import STYLES, Script, ScriptedMove
from world_model.ontology import TABLE

# One move onto a block and one off a block: between them, every rearrangement.
SAMPLE = Script(
    on={"blue": TABLE, "yellow": TABLE, "green": "yellow", "red": TABLE},
    spots={"blue": (0.17, -0.02), "yellow": (0.0, -0.02), "red": (-0.13, -0.04)},
    moves=(
        ScriptedMove("right", "red", "blue"),
        ScriptedMove("right", "green", TABLE, (-0.12, -0.04)),
    ),
    style=STYLES["brisk"],
    seed=2,
)


def main() -> None:
    path = Path(demo2plan.__file__).with_name("sample.mp4")
    film(Performance(SAMPLE), RenderSettings(fps=20, noise=0.5, distance_m=0.76), path, quality=24)


if __name__ == "__main__":
    main()
