import struct
from fractions import Fraction

import av
import numpy as np
import pytest

from demo_capture.perceiver import ColourPerceiver
from demo_capture.video.io import VideoReader
from demo_capture.video.writing import VideoWriter
from devtools.scoring import as_triples
from tests.scenes import read_with
from world_model.errors import InputError


def encode(path, codec, pictures, rotation=0):
    with av.open(str(path), "w") as container:
        options = {"preset": "ultrafast", "deadline": "realtime", "cpu-used": "8", "crf": "24"}
        stream = container.add_stream(codec, 30, options)
        stream.height, stream.width = pictures[0][1].shape[:2]
        stream.pix_fmt = "yuv420p"
        stream.codec_context.time_base = Fraction(1, 1000)
        for time_s, image in pictures:
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format="bgr24")
            frame.pts, frame.time_base = round(time_s * 1000), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    if rotation:
        cos, sin = (round(f(np.radians(rotation))) for f in (np.cos, np.sin))
        set_matrix(path, cos, -sin, sin, cos)


def set_matrix(path, a, b, c, d):
    """In the track's header, as a phone does. The PyAV for Macs cannot."""
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, a << 16, b << 16, 0, c << 16, d << 16)
    path.write_bytes(data)


def marked(width, height):
    """Black, with a white top left corner."""
    image = np.zeros((height, width, 3), np.uint8)
    image[: height // 4, : width // 4] = 255
    return image


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "libx264"), ("a.MOV", "libx265"), ("a.webm", "libvpx-vp9")]
)
def test_a_variable_frame_rate_keeps_its_real_times(tmp_path, name, codec):
    times_s = [0, 0.1, 0.2, 0.7, 0.8, 1.5]
    encode(tmp_path / name, codec, [(time_s + 3, marked(320, 240)) for time_s in times_s])
    with VideoReader(tmp_path / name) as reader:
        assert [frame.time_s for frame in reader.frames()] == pytest.approx(times_s, abs=0.002)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_rotation_metadata_is_honoured(tmp_path, quarters):
    stored = np.rot90(marked(240, 320), -quarters)
    encode(tmp_path / "a.mp4", "libx264", [(0, stored)], rotation=90 * quarters)
    with VideoReader(tmp_path / "a.mp4") as reader:
        image = next(reader.frames()).image
    assert image.shape == (640, 480, 3)
    assert image[:150, :110].mean() > 240


@pytest.mark.parametrize(
    ("matrix", "stored"),
    [
        ((-1, 0, 0, 1), np.fliplr),
        ((1, 0, 0, -1), np.flipud),
        ((0, 1, 1, 0), lambda image: image.swapaxes(0, 1)),
        ((0, -1, -1, 0), lambda image: image[::-1, ::-1].swapaxes(0, 1)),
    ],
)
def test_a_display_matrix_that_mirrors_is_honoured(tmp_path, matrix, stored):
    encode(path := tmp_path / "a.mp4", "libx264", [(0, stored(marked(240, 320)))])
    set_matrix(path, *matrix)
    with VideoReader(path) as reader:
        image = next(reader.frames()).image
    assert image.shape == (640, 480, 3)
    assert image[:150, :110].mean() > 240


@pytest.mark.parametrize("transfer", [16, 18], ids=["PQ", "HLG"])
def test_hdr_has_the_colours_of_standard_range(tmp_path, transfer):
    """The signals are ITU-R BT.2408's for 18% grey and white, and BT.2111's for a BT.709 red."""
    signals = {
        16: [(0.38,) * 3, (0.58,) * 3, (0.532, 0.325, 0.220)],
        18: [(0.38,) * 3, (0.75,) * 3, (0.708, 0.266, 0.130)],
    }[transfer]
    picture = np.repeat(np.array([signals] * 64) * 65535, 64, axis=1).astype(np.uint16)
    with av.open(str(tmp_path / "a.mov"), "w") as container:
        stream = container.add_stream("libx265", 30, {"x265-params": "log-level=none"})
        stream.width, stream.height, stream.pix_fmt = 192, 64, "yuv420p10le"
        stream.codec_context.color_trc, stream.codec_context.color_primaries = transfer, 9
        container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb48le")))
        container.mux(stream.encode())
    with VideoReader(tmp_path / "a.mov") as reader:
        grey, white, red = next(reader.pictures())[1][32, 32::64].tolist()
    assert grey == pytest.approx([110] * 3, abs=6)
    assert min(white) > 240
    assert red[2] > 230 > 40 > max(red[:2])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hdr-hlg.mov", "mirror-matrix.mp4", "anamorphic.mp4"])
def test_a_phones_odd_video_gives_its_move(demo2plan, data, name):
    video = data / "cases" / "video" / name
    boxes = video.with_suffix(".objects.json")
    (demo,) = demo2plan("add", video, *["--objects", boxes] * boxes.exists(), "--json").json[
        "demos"
    ]
    assert demo["initial_on"]["green"] == "yellow"
    assert (demo["moves"][0]["object"], demo["moves"][0]["onto"]) == ("red", "blue")


def test_4k_is_read_small_with_its_scale(tmp_path):
    encode(tmp_path / "a.mp4", "libx264", [(0, marked(3840, 2160))])
    with VideoReader(tmp_path / "a.mp4") as reader:
        frame = next(reader.frames())
    assert (frame.image.shape, frame.scale) == ((360, 640, 3), 6)


@pytest.mark.slow
def test_a_portrait_hevc_video_at_an_uneven_rate_gives_its_moves(tmp_path, sample):
    with VideoReader(sample) as reader:
        pictures = [
            (time_s, np.rot90(np.pad(image, ((0, 320), (0, 0), (0, 0)), "edge")))
            for number, (time_s, image) in enumerate(reader.pictures())
            if number % 7 not in (2, 3)
        ]
    encode(tmp_path / "phone.mov", "libx265", pictures, rotation=-90)
    moves = as_triples(read_with(ColourPerceiver(), tmp_path / "phone.mov").moves)
    assert moves == [("red", "table", "blue"), ("green", "yellow", "table")]


def test_a_playlist_is_not_followed_to_other_files(tmp_path):
    with VideoWriter(tmp_path / "private.mp4") as writer:
        writer.write(marked(64, 64), 0)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(InputError, match="not a video"):
        VideoReader(tmp_path / "list.mp4")


def test_a_video_over_the_limit_is_refused_at_its_first_frame(tmp_path):
    encode(tmp_path / "a.mp4", "libx264", [(0, marked(64, 64)), (4000, marked(64, 64))])
    with VideoReader(tmp_path / "a.mp4") as reader, pytest.raises(InputError, match="60 minutes"):
        next(reader.frames())
