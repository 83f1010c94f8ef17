import errno
import itertools
import json
import os
import shutil
import subprocess
import sys

import pytest

from demo2plan import Demo2PlanError, Project
from demo2plan.files import describe_os_error
from demo2plan.workspace.opening import opened
from devtools.performance import Performance
from devtools.track_recording import write_track_log
from tests.scenes import ONE_STACK
from world_model.drafts import draft_beside


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def state_of(root):
    """All that a user can see, once the workspace has been opened."""
    workspace = opened(root)
    demos = [(demo.demonstration, workspace.tracks(demo)) for demo in workspace.demos()]
    return (
        demos,
        workspace.hierarchy(),
        workspace.domain_path.read_text(),
        workspace.edited_domain(),
    )


class Killed(BaseException):
    pass


def drop_a_move(root):
    Project(root).correct("moves", move=3, drop=True)


CHANGES = {
    "add": lambda root: Project(root).add(root.parent / "one.csv"),
    "add again": lambda root: Project(root).add(root.parent / "moves.csv", block_size_m=0.052),
    "correct": drop_a_move,
    "remove": lambda root: Project(root).remove("moves"),
    "types": lambda root: Project(root).types("apple=fruit"),
}


@pytest.mark.parametrize("stop", [Killed(), OSError(errno.ENOSPC, "No space left on device")])
@pytest.mark.parametrize("change", CHANGES)
def test_a_change_that_stops_at_any_write_leaves_the_old_state_or_the_new(
    taught, change, stop, monkeypatch
):
    write_track_log(Performance(ONE_STACK), taught.folder / "one.csv")
    old, states, sync = state_of(taught.workspace), [], os.fsync
    for writes in itertools.count():
        root, calls = (
            shutil.copytree(taught.workspace, taught.folder / str(writes)),
            itertools.count(),
        )

        def failing_sync(descriptor, calls=calls, writes=writes):
            if next(calls) >= writes:
                raise stop
            sync(descriptor)

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", failing_sync)
            try:
                CHANGES[change](root)
                break
            except (Killed, OSError):
                pass
        states.append(state_of(root))
    new = state_of(root)
    assert len(states) >= 2
    assert old != new
    assert all(state in (old, new) for state in states)


def test_eight_commands_at_once_all_count(demo2plan):
    for number in range(8):
        write_track_log(Performance(ONE_STACK), demo2plan.folder / f"{number}.csv", 20 + number)
    for process in [demo2plan.start("add", f"{number}.csv") for number in range(8)]:
        demo2plan.finish(process)
    assert demo2plan.domain.count("Seen 8 times") == 5


@pytest.mark.parametrize("name", ["workspace.json", "demos/moves/demo.json"])
def test_a_newer_format_is_refused_untouched(taught, name):
    path = taught.workspace / name
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 4}))
    before = files_in(taught.workspace)
    assert "Upgrade demo2plan" in taught("demos", status=2).err
    for action in (CHANGES["add again"], lambda root: Project(root).plan("a on b")):
        with pytest.raises(Demo2PlanError, match="has format 4"):
            action(taught.workspace)
    assert files_in(taught.workspace) == before


def test_a_damaged_demonstration_is_named_and_the_rest_open(taught):
    write_track_log(Performance(ONE_STACK), taught.folder / "one.csv")
    Project(taught.workspace).add(taught.folder / "one.csv")
    (taught.workspace / "demos" / "moves" / "demo.json").write_text('{"format": 1')
    listing, plan = taught("demos", "--json"), taught("plan", "a on b")
    assert [demo["name"] for demo in listing.json["demos"]] == ["one"]
    assert listing.err.count("moves is left out") == plan.err.count("demo.json is damaged") == 1
    taught("remove", "moves")
    assert (taught.workspace / "removed" / "moves" / "source.csv").exists()


def test_what_a_kill_left_half_written_goes_with_the_next_command(taught):
    write_track_log(Performance(ONE_STACK), taught.folder / "one.csv")
    kill = "import os, demo2plan; os.fsync = lambda _: os._exit(9); demo2plan.Project()."
    for call in ("add('one.csv')", "correct('moves', move=3, drop=True)", "types('a=b')"):
        subprocess.run([sys.executable, "-c", kill + call], cwd=taught.folder, check=False)
        assert list(taught.workspace.rglob(".draft-*"))
        taught("demos")
        assert {path.name for path in taught.workspace.rglob(".*")} == {".lock"}


def test_the_draft_of_a_living_process_is_left_alone(taught):
    with draft_beside(taught.workspace / "takes" / "take.mp4") as draft:
        draft.touch()
        taught("correct", "moves", "--move", 3, "--drop")
        assert draft.exists()


def test_a_full_disk_is_not_blamed_on_the_input(taught, monkeypatch):
    write_track_log(Performance(ONE_STACK), source := taught.folder / "one.csv")

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device", str(source))

    monkeypatch.setattr(shutil, "copyfileobj", full)
    with pytest.raises(OSError, match="No space") as raised:
        Project(taught.workspace).add(source)
    assert describe_os_error(raised.value).startswith(f"Cannot write {taught.workspace}/demos/one:")
