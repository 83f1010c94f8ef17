"""`doctor`, and a machine that has no PyBullet."""

import pytest


@pytest.fixture
def no_pybullet(tmp_path):
    """The environment of a command that cannot import it."""
    (folder := tmp_path / "lacking").mkdir()
    (folder / "pybullet.py").write_text("raise ImportError('No module named pybullet')")
    return {"PYTHONPATH": str(folder)}


@pytest.mark.slow
def test_doctor_names_each_lack_with_its_remedy(demo2plan, no_pybullet):
    elsewhere = {"HF_HUB_CACHE": str(demo2plan.folder / "empty")}
    found = demo2plan("doctor", "--json", **no_pybullet, **elsewhere).json["checks"]
    checks = {check["name"]: (check["ok"], check["text"]) for check in found}
    assert all(checks[name][0] for name in ("python", "video", "hands", "planner", "studio"))
    assert not checks["robot"][0]
    assert "install.py" in checks["robot"][1]
    assert not checks["models"][0]
    assert "156 MB" in checks["models"][1]
    assert not list(demo2plan.folder.glob("empty/**/*.safetensors"))

    (demo2plan.folder / "lacking" / "av.py").write_text("raise ImportError('broken')")
    assert "video      BROKEN" in demo2plan("doctor", status=1, **no_pybullet).out


@pytest.mark.slow
def test_all_but_the_simulated_robot_works_without_pybullet(demo2plan, no_pybullet):
    done = demo2plan("quickstart", "--json", "-w", "workspace", **no_pybullet)
    assert done.json["plan"]["status"] == "solved"
    assert done.json["run"] is None
    assert "needs PyBullet" in done.err
    assert "A plan of" in (demo2plan.workspace / "report.html").read_text()
    assert "needs PyBullet" in demo2plan("run", "red on blue", status=2, **no_pybullet).err

    studio = demo2plan.start("studio", "--no-browser", "--port", 0, **no_pybullet)
    assert "The studio is at" in studio.stdout.readline()
    studio.terminate()
    studio.communicate(timeout=30)
