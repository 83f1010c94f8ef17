import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import cv2
import numpy as np
import pytest

from demo_capture.video.camera import device_trouble
from demo_capture.video.io import VideoReader
from demo_capture.video.writing import VideoWriter
from tests.scenes import triples

pytestmark = pytest.mark.slow

FIRST_MOVE = ("red", "table", "blue")


@pytest.fixture(scope="module")
def unhurried(sample, tmp_path_factory):
    """The first move at a third of its speed, then a still: a busy machine sees it live too."""
    path = tmp_path_factory.mktemp("camera") / "unhurried.mp4"
    with VideoReader(sample) as reader, VideoWriter(path, live=True) as writer:
        for time_s, image in reader.pictures():
            writer.write(image, 3 * time_s)
            if time_s >= 5:
                break
        for held_s in np.arange(15.25, 75, 0.25):
            writer.write(image, held_s)
    return path


def wait_for(process, words):
    for line in process.stderr:
        if words in line:
            return
    pytest.fail(f"the command ended without saying {words!r}")


def test_a_take_of_set_length_is_learned_from_with_every_frame_saved(demo2plan, sample):
    options = ["--camera", sample, "--no-preview", "--seconds", "5", "--json"]
    (demo,) = demo2plan("record", "mine", *options).json["demos"]
    assert triples(demo["moves"]) == [FIRST_MOVE]
    with VideoReader(demo2plan.workspace / "demos" / "mine" / "source.mp4") as video:
        assert [time_s for time_s, _ in video.pictures()] == pytest.approx(np.arange(101) / 20)


def test_ctrl_c_stops_the_take_and_learns_from_it(demo2plan, unhurried):
    process = demo2plan.start("record", "--camera", unhurried, "--no-preview", "--json")
    wait_for(process, "Saw red go onto blue")
    process.send_signal(signal.SIGINT)
    outcome = demo2plan.finish(process)
    assert "Stopped." in outcome.err
    assert triples(outcome.json["demos"][0]["moves"])[0] == FIRST_MOVE


def test_after_a_kill_the_take_can_still_be_added(demo2plan, unhurried):
    process = demo2plan.start("record", "--camera", unhurried, "--no-preview")
    wait_for(process, "Saw red go onto blue")
    time.sleep(1)
    process.kill()
    process.communicate()
    added = demo2plan("add", demo2plan.workspace / "takes" / "take.mp4", "--json")
    assert triples(added.json["demos"][0]["moves"])[0] == FIRST_MOVE


def test_a_dark_empty_take_is_warned_of_live_and_kept(demo2plan):
    with VideoWriter(demo2plan.folder / "dark.mp4") as writer:
        for number in range(60):
            writer.write(np.full((240, 320, 3), 15, np.uint8), number / 10)
    said = demo2plan("record", "--camera", "dark.mp4", "--no-preview", status=1).err
    for words in ("Too dark", "No hand seen", "No blocks found", "The video is kept"):
        assert said.count(words) == 1
    assert (demo2plan.workspace / "takes" / "take.mp4").exists()


def test_a_stream_that_breaks_off_keeps_its_frames_at_their_real_times(demo2plan):
    class Camera(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            jpeg = cv2.imencode(".jpg", np.full((240, 320, 3), 128, np.uint8))[1].tobytes()
            for _ in range(40):
                self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg + b"\r\n")
                time.sleep(0.2)

    with HTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/video"
        said = demo2plan("record", "--camera", url, "--no-preview", status=1).err
    assert "The camera stopped sending" in said
    with VideoReader(demo2plan.workspace / "takes" / "take.mp4") as video:
        times_s = [time_s for time_s, _ in video.pictures()]
    assert np.median(np.diff(times_s)) == pytest.approx(0.2, abs=0.08)


def test_keys_start_redo_and_stop_a_take(demo2plan, unhurried, screen):
    def xdotool(*arguments):
        command = ["xdotool", *arguments]
        subprocess.run(command, env={"DISPLAY": screen}, check=True, timeout=90)

    process = demo2plan.start("record", "--camera", unhurried, "--json", DISPLAY=screen)
    xdotool("search", "--sync", "--onlyvisible", "--name", "demo2plan record", "windowfocus")
    for key, words in (("space", "Recording to"), ("r", "stays in"), ("space", "Saw red")):
        xdotool("key", key)
        wait_for(process, words)
        time.sleep(0.7)
    xdotool("key", "space")
    assert triples(demo2plan.finish(process).json["demos"][0]["moves"])[0] == FIRST_MOVE
    assert (demo2plan.workspace / "takes" / "take.mp4").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="the advice differs by system")
def test_a_missing_camera_or_screen_says_what_to_try(demo2plan, sample):
    assert "no camera 99" in demo2plan("record", "--camera", "99", "--no-preview", status=2).err
    assert "--no-preview" in demo2plan("record", "--camera", sample, status=2, DISPLAY="").err


def test_a_device_is_told_to_be_missing_forbidden_or_busy(tmp_path, monkeypatch):
    (tmp_path / "video2").touch()
    assert "Try camera 2" in device_trouble("0", tmp_path / "video0")
    assert "is busy" in device_trouble("2", tmp_path / "video2")
    monkeypatch.setattr("os.access", lambda *_: False)  # Nothing is forbidden to root.
    assert "usermod" in device_trouble("2", tmp_path / "video2")
