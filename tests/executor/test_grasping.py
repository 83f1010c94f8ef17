"""Blocks as they lie after a fall. They are put there by hand, and fetched by the real skills."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from executor.motion.poses import Pose
from executor.simulation.dimensions import TABLE_TOP_M
from executor.simulation.world import World
from tests.executor.audit import Audit
from tests.executor.running import failures, run

pytestmark = pytest.mark.slow

TOWER = "b on c on d on e"


def laid(monkeypatch, **places):
    """Each block's x, y and z over the table in metres, and its turn in degrees."""
    build = World.__init__

    def build_and_move(world, *arguments):
        build(world, *arguments)
        for block, (x, y, z, turn) in places.items():
            rotation = Rotation.from_euler("xz", (90, turn), degrees=True)
            world.set_pose(block, Pose(np.array([x, y, TABLE_TOP_M + z]), rotation))

    monkeypatch.setattr(World, "__init__", build_and_move)


def tower_at(x, y):
    return {block: (x, y, 0.025 + 0.05 * level, 0) for level, block in enumerate("edcb")}


@pytest.mark.parametrize(
    "place",
    [(0.65, 0.2, 38), (0.52, 0.051, 0), (0.459, 0.0, 30), (0.25, 0.0, 10), (0.84, 0.1, 20)],
    ids=["turned", "against the tower", "behind the tower", "by the body", "far away"],
)
def test_a_fallen_block_is_fetched_without_disturbing_the_tower(monkeypatch, place):
    x, y, turn = place
    laid(monkeypatch, a=(x, y, 0.025, turn), **tower_at(0.52, 0))
    audit = Audit(monkeypatch)
    log = run("a on b", f"a, {TOWER}", recover=False)
    assert not log.incidents
    for block, z in zip("ab", (0.225, 0.175), strict=True):
        assert log.final_centres_m[block] == pytest.approx((0.52, 0, z), abs=0.001)
    assert audit.worst["arm's push n"] == audit.worst["overlap with itself m"] == 0


def test_a_block_under_an_overhang_is_slid_out_first(monkeypatch):
    laid(
        monkeypatch,
        a=(0.5, 0.052, 0.025, 0),
        c=(0.5, 0, 0.025, 0),
        b=(0.5, 0.008, 0.075, 0),
        d=(0.6, -0.2, 0.025, 0),
    )
    log = run("a on d", "a, b on c, d", recover=False)
    assert not failures(log)
    # It rests on a by 6 mm, so friction may draw it along a little.
    assert log.final_centres_m["b"] == pytest.approx((0.5, 0.008, 0.075), abs=0.003)


def test_a_block_beyond_the_arm_stops_the_run_and_says_so(monkeypatch):
    laid(monkeypatch, a=(0.87, 0.62, 0.025, 0))
    log = run("a on b")
    assert log.stopped == "I cannot get my fingers around a: it is out of my reach."


def test_a_block_is_parked_with_room_when_others_lie_on_the_usual_places(monkeypatch):
    strewn = {f"s{n}": (0.595, 0.17 * (n - 2), 0.025, 0) for n in range(5)}
    laid(monkeypatch, a=(0.75, 0.085, 0.075, 0), b=(0.75, 0.085, 0.025, 0), **strewn)
    poses = run("a on table", ", ".join(["a on b", *strewn])).final_centres_m
    assert min(np.linalg.norm(np.subtract(poses["a"], poses[b])) for b in ("b", *strewn)) > 0.11
