import numpy as np
import pytest

from world_model.motion import without_jumps


@pytest.mark.parametrize("fps", [10, 15])
def test_a_trackers_jump_is_dropped_and_a_stroke_is_kept(fps):
    times_s = np.arange(0, 4, 1 / fps)
    stroke = np.outer(np.clip(times_s - 2, 0, 1) ** 2, (5, -3))
    tracked = stroke.copy()
    tracked[fps : fps + 2] += 2
    assert without_jumps(times_s, tracked) == pytest.approx(stroke)


def test_a_gap_stays_a_gap_and_drags_nothing_along():
    times_s = np.arange(30) / 15
    path = np.outer(times_s, (4.0, 1.0))
    path[10:16] = np.nan
    np.testing.assert_array_equal(without_jumps(times_s, path), path)
    np.testing.assert_array_equal(without_jumps(times_s[:1], path[:1]), path[:1])
