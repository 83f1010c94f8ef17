"""The workspaces beside this file were written by the releases that had formats 1, 2 and 3."""

import errno
import itertools
import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from demo2plan import Project
from demo2plan.workspace.store import Workspace
from tests.demo2plan.workspace.test_safe_storage import Killed, files_in
from tests.scenes import triples
from world_model.errors import Demo2PlanError

HERE = Path(__file__).parent
MENDED = HERE / "workspace_format_1_mended"
SECOND = HERE / "workspace_format_2"
THIRD = HERE / "workspace_format_3"


def formats(root):
    in_use = (p for p in root.rglob("*.json") if p.name != "tree-of-an-earlier-release.json")
    return {json.loads(path.read_text())["format"] for path in in_use}


def demos_before(root):
    """As the release printed them, but for the facts that are renamed."""
    text = root.with_suffix(".demos.json").read_text()
    return json.loads(re.sub(r'(?<=["(])(inside|narrower) ', r"\1-fact ", text))["demos"]


def is_within(old, new):
    """Keys may have been added."""
    if isinstance(old, dict):
        return all(is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def test_a_workspace_of_format_1_opens_whole_wherever_it_is_put(demo2plan):
    root = demo2plan.folder / "Café (copy) 2" / "mes données"
    shutil.copytree(Path(__file__).with_name("workspace_format_1"), root)
    project, before = Project(root), (root / "domain.pddl").read_text()
    assert project.ask("Why didn't you stack?").because == {"in-hand": False}
    assert [project.ask(f"Did {name} slip?").did for name in ("blue", "ruby")] == [True, False]
    (case,) = project.explain("grip", values={"force": 1})
    assert [change.direction for change in case.changes] == ["too low"]
    report = Path(demo2plan("report", "-w", root, "--json").json["path"]).read_text()
    assert all(
        words in report for words in ("A plan of 1 move", "I am not holding", "New operators")
    )
    assert "damaged" not in report
    mended = demo2plan("correct", "stack", "--rename", "blue=navy", "-w", root, "--json")
    assert triples(mended.json["demos"][0]["moves"]) == [("ruby", "table", "navy")]
    assert project.domain().pddl.count("(:action") == before.count("(:action") == 5
    assert not (root / "domain-edited.pddl").exists()
    assert project.plan("a on b on c").status == "solved"


def test_every_move_correction_and_fact_is_kept_and_so_is_the_users_tree(tmp_path):
    project = Project(shutil.copytree(MENDED, tmp_path / "workspace"))
    (old,) = demos_before(MENDED)
    assert is_within(old, project.demos()[0].to_json())
    assert formats(project.workspace) == {3}
    assert project.tree().path
    assert len(project.domain().costs) == 8
    for _ in range(6):
        project.correct("pass", undo=True)
    assert project.demos()[0].objects == ("blue", "green", "red")
    with pytest.raises(Demo2PlanError, match="no correction"):
        project.correct("pass", undo=True)


def test_the_users_old_tree_teaches_the_same_operators_when_it_cuts_anew(tmp_path):
    project = Project(shutil.copytree(MENDED, tmp_path / "workspace"))
    before = project.domain().costs
    project.correct("pass", rename=("blue", "push"))
    assert project.domain().costs == before


def test_an_edited_domain_stays_in_use(tmp_path):
    root = shutil.copytree(HERE / "workspace_format_1", tmp_path / "workspace")
    edited = (root / "domain.pddl").read_text().replace("(:action take", "(:action take-it")
    (root / "domain.pddl").write_text(edited)
    assert "(take-it gripper a)" in Project(root).plan("a on b").steps
    assert (root / "domain.pddl").read_text() == edited


def seen_in(root):
    project = Project(root)
    report = project.report(root.parent / "report.html").read_text()
    return (
        [demo.to_json() for demo in project.demos()],
        project.tree().rules,
        project.domain().pddl,
        "damaged" in report,
    )


@pytest.mark.parametrize("stop", [Killed(), OSError(errno.ENOSPC, "No space left on device")])
@pytest.mark.parametrize("name", ["workspace_format_1", MENDED.name, SECOND.name])
@pytest.mark.slow
def test_a_migration_that_stops_at_any_write_loses_nothing(tmp_path, monkeypatch, name, stop):
    whole = shutil.copytree(HERE / name, tmp_path / "whole")
    expected, sync = seen_in(whole), os.fsync
    assert not expected[-1]
    for writes in itertools.count():
        root, calls = shutil.copytree(HERE / name, tmp_path / str(writes)), []

        def failing_sync(descriptor, calls=calls, writes=writes, root=root):
            if any(root.rglob(".draft-*")):  # The temporary folder's disk has room.
                calls.append(descriptor)
                if len(calls) > writes:
                    raise stop
            sync(descriptor)

        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(os, "fsync", failing_sync)
            assert [demo.to_json() for demo in Project(root).demos()] == expected[0]
        assert seen_in(root) == expected
        assert formats(root) == {3}
        assert {p.relative_to(root) for p in files_in(root)} == {
            p.relative_to(whole) for p in files_in(whole)
        }
        if len(calls) <= writes:
            break
    assert writes > 6


def test_a_workspace_of_format_2_keeps_its_mends_edits_types_runs_and_models(tmp_path):
    project = Project(shutil.copytree(SECOND, tmp_path / "workspace"))
    now = json.dumps([demo.to_json() for demo in project.demos()])
    assert is_within(demos_before(SECOND), json.loads(now))
    assert formats(project.workspace) == {3}
    assert project.types().parents["apple"] == "fruit"
    assert project.ask("Why did you fail?").text.startswith("I found a failure after step 3")
    assert "happened once" in project.ask("What do you do when the block slips?").text
    assert project.ask("Did red fall?").text.startswith("Yes. In step 3, red slipped")
    assert "the goal needs red on navy" in project.ask("Why did you lift red?").text
    assert project.explain("grip", values={"force": 1})[0].changes
    contents = project.contents()
    assert (contents.plan.wanted, contents.run.plan.wanted) == (
        "navy on red",
        "navy on table, red on navy",
    )
    assert contents.poses

    assert "take-it" in project.domain().pddl
    assert "(narrower " not in project.domain().pddl
    question = {"goal": "a on b", "types": "a=brick"}
    assert project.plan(**question).missing_facts == ("narrower-fact a b",)
    assert project.plan(**question, facts="narrower a b").status == "solved"

    assert project.correct("fruit", undo=True).warnings[0].startswith("Warning: bowl has no size")
    for _ in range(3):
        first = project.correct("stack", undo=True)
    assert first.to_json()["facts"] == ["(narrower-fact red blue)"]
    assert first.objects == ("blue", "red")


def test_a_workspace_of_format_3_keeps_its_mends_edits_runs_experience_and_models(tmp_path):
    project = Project(shutil.copytree(THIRD, tmp_path / "workspace"))
    now = json.dumps([demo.to_json() for demo in project.demos()])
    assert is_within(demos_before(THIRD), json.loads(now))
    assert project.types().parents["utensil"] == "tool"
    assert "put-from-block-mine" in project.domain().pddl
    assert project.ask("Did red slip?").did
    assert project.experience().to_json()["steps"]
    assert project.explain("grip", values={"force": 1})[0].changes
    contents = project.contents()
    assert (contents.plan.wanted, contents.run.faults) == ("red on navy", ("slip:red",))
    assert contents.poses
    assert contents.last_change
    assert not contents.troubles
    assert len(project.plan("@laying").moves) == 3
    assert len(project.correct("sample", redo=True).moves) == 1
    for _ in range(4):
        first = project.correct("sample", undo=True)
    assert "blue" in first.objects


def test_a_demonstration_of_an_older_format_can_be_copied_in(taught):
    shutil.copytree(SECOND / "demos" / "fruit", taught.workspace / "demos" / "old")
    assert taught("plan", "@old", "--json").json["moves"][0]["onto"] == "dish"


@pytest.mark.parametrize("old", [MENDED, SECOND], ids=lambda path: path.name)
def test_a_read_only_workspace_is_migrated_into_a_copy_that_refuses_changes(
    tmp_path, monkeypatch, old
):
    root, locked = shutil.copytree(old, tmp_path / "workspace"), Workspace.locked
    expected, before = seen_in(shutil.copytree(old, tmp_path / "whole")), files_in(root)

    def refusing(workspace):  # File modes do not bind the superuser.
        if workspace.root == root:
            raise OSError(errno.EROFS, "Read-only file system", str(root))
        return locked(workspace)

    monkeypatch.setattr(Workspace, "locked", refusing)
    assert seen_in(root) == expected
    project = Project(root)
    name = project.demos()[0].name
    assert project.plan(f"@{name}").problem_path.exists()
    with pytest.raises(OSError, match="read-only"):
        project.correct(name, undo=True)
    assert files_in(root) == before
