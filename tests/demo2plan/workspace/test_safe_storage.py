import errno
import itertools
import json
import os
import shutil

import pytest

from demo2plan import Demo2PlanError, Project
from demo2plan.workspace.relearning import opened
from devtools.performance import Performance
from devtools.track_recording import write_track_log
from tests.scenes import ONE_STACK


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def state_of(root):
    """All that a user can see, once the workspace has been opened."""
    workspace = opened(root)
    demos = [(demo.demonstration, workspace.tracks(demo.name)) for demo in workspace.demos()]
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
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 3}))
    before = files_in(taught.workspace)
    assert "Upgrade demo2plan" in taught("demos", status=2).err
    for deed in (CHANGES["add again"], lambda root: Project(root).plan("a on b")):
        with pytest.raises(Demo2PlanError, match="has format 3"):
            deed(taught.workspace)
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
