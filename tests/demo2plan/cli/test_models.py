"""Where the networks come from, and what is done without them."""

import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from distributed import LocalCluster

from demo_capture.objects.networks.weights import SEGMENTER, weights_of
from demo_capture.video.io import VideoReader
from demo_capture.video.writing import VideoWriter


@pytest.mark.slow
def test_with_no_model_and_no_network_it_refuses_and_names_colour(demo2plan, sample, tmp_path):
    offline = {"HF_HUB_CACHE": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    for command in (("add", sample), ("record", "--camera", sample, "--no-preview")):
        said = demo2plan(*command, status=2, **offline).err
        assert "could not be downloaded" in said
        assert "--perceiver colour" in said
    assert not list(demo2plan.folder.rglob("*.mp4"))
    said = demo2plan("scene", "--camera", sample, status=2, **offline).err
    assert "could not be downloaded" in said


@pytest.mark.parametrize("content", [b"weights", b"wrights"])
def test_a_download_counts_only_if_it_is_the_model(tmp_path, content):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", '"b"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(content)

    code = (
        "import hashlib; from demo_capture.objects.networks import weights as w; "
        "m = w.Model('x/y', 'a' * 40, 7, hashlib.sha256(b'weights').hexdigest()); "
        "print(w.is_at_hand(m)); w.weights_of(m); print(w.is_at_hand(m))"
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HOME": str(tmp_path)}
        first, second = (
            subprocess.run(
                [sys.executable, "-c", code], env=environment, capture_output=True, text=True
            )
            for _ in range(2)
        )
        hub.shutdown()
    if content == b"weights":
        assert (first.stdout.split(), second.stdout.split()) == (
            ["False", "True"],
            ["True", "True"],
        )
    else:
        assert "is not the model x/y, so it was deleted" in first.stderr
        assert second.stdout.split() == ["False"]


@pytest.mark.slow
def test_a_folder_of_models_is_used_as_it_is_or_refused_with_what_it_lacks(demo2plan, sample):
    said = demo2plan("add", sample, "--models", "models", status=2).err
    assert "sam2.1-hiera-tiny/model.safetensors does not exist" in said
    assert (
        "no perceiver called 'best'"
        in demo2plan("add", sample, "--perceiver", "best", status=2).err
    )
    folder = demo2plan.folder / "models"
    (folder / SEGMENTER.folder_name).mkdir(parents=True)
    with (folder / SEGMENTER.folder_name / "model.safetensors").open("wb") as file:
        file.truncate(SEGMENTER.size_bytes)
    said = demo2plan("scene", "--camera", sample, status=2, DEMO2PLAN_MODELS=str(folder)).err
    assert "model.safetensors is damaged" in said


@pytest.mark.slow
def test_the_runtime_makes_no_identifier_to_report_under(tmp_path):
    code = (
        "import sys; from demo_capture.objects.networks.runtime import Network; "
        "Network('mask_decoder', sys.argv[1], 1)"
    )
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run([sys.executable, "-c", code, weights_of(SEGMENTER)], env=environment, check=True)
    assert not list(tmp_path.rglob("*"))


@pytest.mark.slow
def test_videos_read_side_by_side_or_on_a_cluster_give_the_same_domain(demo2plan, sample):
    folder = demo2plan.folder
    shutil.copy(sample, folder / "a.mp4")
    for name, count in (("b.mp4", None), ("still.mp4", 3)):
        with VideoReader(sample) as reader, VideoWriter(folder / name) as writer:
            for time_s, image in list(reader.pictures())[:count]:
                writer.write(image[:, ::-1].copy(), time_s)
    command = "add", "a.mp4", "still.mp4", "b.mp4", "a.mp4", "--perceiver", "colour", "--json"
    here = demo2plan(*command, "--jobs", 2, status=1)
    assert [demo["name"] for demo in here.json["demos"]] == ["a", "b"]
    assert "Nothing was learned from still.mp4" in here.err
    assert "a was added before" in here.err
    with LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster:
        there = demo2plan(*command, "--scheduler", cluster.scheduler_address, "-w", "far", status=1)
    assert there.json["demos"] == here.json["demos"]
    assert (folder / "far" / "domain.pddl").read_text() == demo2plan.domain
