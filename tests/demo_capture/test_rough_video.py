import av
import numpy as np
import pytest

from demo_capture.perceiver import ColourPerceiver, NeuralPerceiver
from demo_capture.video.exposure import well_lit
from demo_capture.video.io import Frame, VideoReader
from devtools.scoring import as_triples
from tests.scenes import read_with

SCENE = np.random.default_rng(0).integers(60, 200, (96, 128, 3), np.uint8)


def kept_s(lights):
    frames = (
        Frame(n / 10, np.clip(SCENE * light, 0, 255).astype(np.uint8))
        for n, light in enumerate(lights)
    )
    return [round(frame.time_s, 1) for frame in well_lit(frames)]


@pytest.mark.parametrize(
    ("lead_in", "first_s"),
    [([], 0), ([0.0], 0.1), ([0.0] * 60, 6), ([0.2, 0.4, 0.6, 0.7, 0.9], 0.4), ([1.9, 1.5], 0.2)],
)
def test_reading_starts_once_the_light_has_settled(lead_in, first_s):
    assert kept_s([*lead_in, *[1.0] * 20])[0] == first_s


def test_a_blackout_is_passed_over_and_a_black_video_still_has_a_frame():
    assert kept_s([1.0] * 15 + [0.0, 0.2] + [1.0] * 2)[-3:] == [1.4, 1.7, 1.8]
    assert kept_s([0.0] * 5) == [0.4]


def write(path, sound_s=0, **options):
    rng = np.random.default_rng(0)
    with av.open(str(path), "w", options=options) as file:
        video = file.add_stream("libx264", 10, width=128, height=96)
        sound = file.add_stream("aac", 8000, layout="mono") if sound_s else None
        for _ in range(60):
            noise = rng.integers(0, 255, (96, 128, 3), np.uint8)
            file.mux(video.encode(av.VideoFrame.from_ndarray(noise)))
        file.mux(video.encode())
        if sound:
            silence = np.zeros((1, 8000 * sound_s), np.float32)
            frame = av.AudioFrame.from_ndarray(silence, "fltp", "mono")
            frame.sample_rate = 8000
            file.mux([*sound.encode(frame), *sound.encode()])


def broke_off_s(path):
    with VideoReader(path) as reader:
        list(reader.frames())
    return reader.broke_off_s


@pytest.mark.parametrize("sound_s", [0, 9])
@pytest.mark.parametrize(("name", "options"), [("a.mp4", {"movflags": "faststart"}), ("a.mkv", {})])
def test_a_file_is_called_cut_off_if_it_is_and_not_for_longer_sound(
    tmp_path, name, options, sound_s
):
    write(path := tmp_path / name, sound_s, **options)
    assert broke_off_s(path) is None
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 1 < broke_off_s(path) < 4.5


@pytest.mark.slow
@pytest.mark.parametrize("perceiver", [ColourPerceiver(), NeuralPerceiver(threads=1)], ids=type)
@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("black-first-frame", [("red", "blue")]),
        ("exposure-ramp", [("red", "blue"), ("green", "table")]),
        ("cut-off", [("red", "blue")]),
    ],
)
def test_rough_videos_give_their_moves(data, perceiver, name, moves):
    recording = read_with(perceiver, data / "cases" / "video" / f"{name}.mp4")
    assert [(block, onto) for block, _, onto in as_triples(recording.moves)] == moves
    assert any("cut off" in text for text in recording.warnings) == (name == "cut-off")
