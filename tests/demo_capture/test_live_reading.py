from functools import partial

import pytest

from demo_capture.preview.live_reading import LiveReader
from demo_capture.video.io import VideoReader
from segmentation.moves import read_moves
from segmentation.segments import shipped_segmenter
from world_model.ontology import Activity

pytestmark = pytest.mark.slow


def glimpses(video, frames_per_s):
    with (
        VideoReader(video) as reader,
        LiveReader(
            None, lambda *_: Activity.REACH, partial(read_moves, segmenter=shipped_segmenter())
        ) as live,
    ):
        return [live.see(frame, frame.time_s) for frame in reader.frames(frames_per_s)]


def test_four_frames_a_second_show_the_moves_with_no_warning(sample):
    seen = glimpses(sample, 4)
    moves = [(move.block, move.onto) for move in seen[-1].moves]
    assert moves == [("red", "blue"), ("green", "table")]
    assert not any(reading.warnings for reading in seen)


def test_one_frame_a_second_is_said_to_be_lagging(sample):
    warnings = {warning for reading in glimpses(sample, 1) for warning in reading.warnings}
    assert warnings == {"Lagging: moves may not show until the take is over."}
