"""Choose the most faithful layout that the robot has room for, and say what it gives up."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

from executor.motion.poses import Vector
from executor.simulation.as_seen import sizes_seen_m
from executor.simulation.dimensions import BLOCK_SIZE_M
from executor.simulation.forms import Form, form_of
from executor.simulation.layout import Footprint, Layout, lay_out
from executor.simulation.openings import WAYS_TRIED, Opening
from executor.simulation.robots import Gripper
from executor.simulation.sizing import NoRoomError, Style
from executor.simulation.stages import Stages
from world_model.english import listed
from world_model.errors import InputError
from world_model.ontology import Kind
from world_model.scene import Scene

_SMALLER_BLOCKS_M = (0.04, 0.033)
_SHARES_OF_SEEN = (1.0, 0.75)


def layout_for(
    stages: Stages, gripper: Gripper, openings: Mapping[str, Opening], footprint_m: Footprint
) -> Layout:
    """Raises `InputError` if the robot cannot reach all of it, but never because of a guess."""
    scene, refusal = stages.scenes[0], None
    has_unsized = any(e.kind == Kind.BLOCK and not e.size_m for e in scene.entities.values())
    for side_m in (BLOCK_SIZE_M, *_SMALLER_BLOCKS_M):
        for style in _styles(scene, openings, side_m):
            try:
                layout = lay_out(stages, gripper, style, footprint_m)
            except InputError as error:
                plainest = error
            else:
                return replace(layout, notes=(*layout.notes, *_notes(scene, openings, style)))
        refusal = refusal or plainest
        if not (has_unsized and isinstance(plainest, NoRoomError)):
            break
    raise refusal or plainest


def _styles(scene: Scene, openings: Mapping[str, Opening], side_m: float) -> Iterator[Style]:
    """Roundness is given up first, then the sizes in a picture, and drawers and lids last."""
    worked = {name: opening for name, opening in openings.items() if opening.is_worked}
    all_openings = [openings, *[worked] * (worked != openings), *[{}] * bool(worked)]
    all_seen_m = [*filter(None, (sizes_seen_m(scene, share) for share in _SHARES_OF_SEEN))]
    has_round = any(form_of(entity) != Form.BOX for entity in scene.entities.values())
    roundness = (True, False) if has_round else (True,)
    for own in all_openings:
        ways = range(WAYS_TRIED if own else 1)
        for options in (all_seen_m, [dict[str, Vector]()]):
            for allows_round, way, seen_m in product(roundness, ways, options):
                yield Style(side_m, own, way, seen_m, allows_round)


def _notes(scene: Scene, openings: Mapping[str, Opening], style: Style) -> Iterator[str]:
    if sizes_seen_m(scene) and not style.seen_m:
        yield "The sizes that the picture suggests do not suit the robot, so it uses its own."
    if plain := [name for name in openings if name not in style.openings]:
        yield f"The robot has no room to work a drawer or lid for {listed(plain)}."
    if style.block_size_m != BLOCK_SIZE_M:
        yield f"To make room, blocks of unknown size are {100 * style.block_size_m:g} cm wide."
