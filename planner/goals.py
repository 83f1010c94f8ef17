"""Scenes and goals as people type them: `red on green on blue, yellow on table`."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import pairwise

from planner.problem import Task
from world_model.errors import InputError
from world_model.names import object_name
from world_model.ontology import TABLE
from world_model.scene import Scene, Supports, TwoOnOneError, check_buildable

MAX_BLOCKS = 500


_TRAY_HINT = " (A tray carries many: name it with --surface.)"


_EXAMPLE = 'Write towers top block first, like "red on green on blue, yellow on table".'


def parse_task(
    goal: str,
    scene: str | Scene | None = None,
    surfaces: Iterable[str] = (),
    shown_surfaces: Iterable[str] = (),
) -> Task:
    """Read a goal and its scene. Without a scene, each block of the goal starts on the table.

    `surfaces` are in the scene. Of `shown_surfaces`, those are that it or the goal names.
    """
    given = {object_name(name.strip()) for name in surfaces if name.strip().lower() != TABLE}
    surfaces = given.union(shown_surfaces)
    if isinstance(scene, Scene):
        if blocks_too := sorted(given.intersection(scene.on)):
            raise InputError(f"{blocks_too[0]} is a block in that scene, so it is no --surface.")
        surfaces = (surfaces - set(scene.on)) | set(scene.surfaces)
    goal_names, wanted = _parse_towers(goal, "goal", surfaces)
    if not wanted:
        raise InputError(f"The goal {_quoted(goal)} does not put any block on anything. {_EXAMPLE}")

    if scene is None:
        scene = Scene({name: TABLE for name in goal_names if name not in surfaces})
    elif isinstance(scene, str):
        scene = parse_scene(scene, surfaces)
    blocks = scene.on
    for name in goal_names:
        if name not in blocks and name not in surfaces:
            near = get_close_matches(name, [*blocks, *sorted(surfaces), TABLE])
            hint = (
                f"Did you mean {' or '.join(near)}?"
                if near
                else f"It has {_quoted(', '.join(blocks))[1:-1]}."
            )
            raise InputError(f"The goal names {name}, which is not in the scene. {hint}")
    used_surfaces = surfaces.intersection([*given, *scene.surfaces, *goal_names])
    return Task(Scene(blocks, tuple(sorted(used_surfaces))), wanted)


def parse_scene(text: str, surfaces: Iterable[str] = ()) -> Scene:
    named_surfaces = set(surfaces)
    names, on = _parse_towers(text, "scene", named_surfaces)
    blocks = {name: on.get(name, TABLE) for name in names if name not in named_surfaces}
    return Scene(blocks, tuple(name for name in names if name in named_surfaces))


def _parse_towers(text: str, what: str, surfaces: set[str]) -> tuple[list[str], Supports]:
    """The names in `text`, the table aside, and what it says each one stands on."""
    try:
        towers = [_parse_tower(part.split()) for part in text.lower().split(",") if part.strip()]
        names = list(dict.fromkeys(name for tower in towers for name in tower if name != TABLE))
        if not names:
            raise InputError("it names no block")
        if len(names) > MAX_BLOCKS:
            raise InputError(f"it names {len(names)} blocks, and the limit is {MAX_BLOCKS}")
    except InputError as error:
        raise InputError(f"Cannot read the {what} {_quoted(text)}: {error}. {_EXAMPLE}") from error

    on: dict[str, str] = {}
    try:
        for block, support in (pair for tower in towers for pair in pairwise(tower)):
            if block in surfaces and support == TABLE:
                continue
            if on.setdefault(block, support) != support:
                raise InputError(f"{block} cannot be on both {on[block]} and {support}")
        check_buildable(on, surfaces)
    except InputError as error:
        hint = _TRAY_HINT * isinstance(error, TwoOnOneError)
        raise InputError(f"No blocks can stand as the {what} says: {error}.{hint}") from error
    return names, on


def _parse_tower(typed: list[str]) -> list[str]:
    words = [w for w, after in pairwise([*typed, "on"]) if w != "the" or after == "on"]
    for index, word in enumerate(words):
        if index % 2 and word != "on":
            raise InputError(f"expected 'on' or a comma after {words[index - 1]!r}, not {word!r}")
        if word == "on" and (index % 2 == 0 or index == len(words) - 1):
            raise InputError("'on' needs a name on each side")
    return [word if word == TABLE else object_name(word) for word in words[::2]]


def _quoted(text: str) -> str:
    return repr(text if len(text) <= 80 else text[:77] + "...")
