"""Add, correct and remove demonstrations, and relearn the domain after each change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from demo2plan.corrections import Correction, corrected
from demo2plan.sources import Source
from demo2plan.workspace import StoredDemo, Workspace
from operator_gen.domain_file import domain_text
from operator_gen.learning import LearnedDomain, learn
from segmentation.activity_tree import Tree
from segmentation.decoding import segment
from segmentation.observations import observe
from world_model.demonstration import Demonstration
from world_model.errors import InputError, NothingDemonstratedError
from world_model.progress import Progress, no_progress
from world_model.recording import Recording


@dataclass(frozen=True)
class Relearned:
    learned: LearnedDomain
    edits_kept_in: Path | None


@dataclass(frozen=True)
class Taught:
    demonstration: Demonstration
    relearned: Relearned
    known_before: bool = False


def learned_domain(workspace: Workspace) -> LearnedDomain:
    return learn(seen for demo in workspace.demos() for seen in observe(demo.demonstration))


def add(
    workspace: Workspace,
    source: Source,
    name: str | None = None,
    *,
    keep_empty: bool = False,
    progress: Progress = no_progress,
) -> Taught:
    """Read `source` into the workspace. A source that is there already counts once."""
    reading = source.reading()
    earlier = _stored(workspace, reading.sha256)
    if name is not None and not (earlier and earlier.name == name):
        workspace.free_name(name, exactly=True)
    unchanged = earlier is not None and earlier.reading == reading
    tracks = workspace.tracks(earlier.name) if earlier and unchanged else source.read(progress)

    with workspace.locked():
        earlier = _stored(workspace, reading.sha256)
        if earlier and name in (None, earlier.name):
            name = earlier.name
        else:
            name = workspace.free_name(name or source.path.stem, exactly=name is not None)
        corrections = earlier.corrections if earlier else ()
        demonstration = segment(name, corrected(tracks, corrections), workspace.tree())
        if not demonstration.moves and not keep_empty:
            raise NothingDemonstratedError(source.why_nothing(tracks))
        copy_name = earlier.source if earlier else f"source{source.path.suffix.lower()[:8]}"
        demo = StoredDemo(copy_name, reading, corrections, demonstration)
        if earlier:
            workspace.folder(earlier.name).rename(workspace.folder(name))
            workspace.update(demo, tracks)
        else:
            workspace.create(demo, tracks, source.path)
        return Taught(demonstration, relearn(workspace), known_before=unchanged)


def correct(workspace: Workspace, name: str, corrections: Sequence[Correction]) -> Taught:
    with workspace.locked():
        demo = workspace.demo(name)
        recording = corrected_tracks(workspace, demo)
        try:
            for correction in corrections:
                recording = correction.apply(recording)
        except InputError as error:
            raise InputError(f"Cannot correct {name}: {error}.") from error
        demo = replace(demo, corrections=(*demo.corrections, *corrections))
        return Taught(_segment_again(workspace, demo, workspace.tree()), relearn(workspace))


def remove(workspace: Workspace, name: str) -> tuple[Path, Relearned]:
    """Returns where the demonstration was put."""
    with workspace.locked():
        return workspace.discard(name), relearn(workspace)


def adopt_tree(workspace: Workspace, tree: Tree) -> Relearned:
    with workspace.locked():
        workspace.save_tree(tree)
        for demo in workspace.demos():
            _segment_again(workspace, demo, tree)
        return relearn(workspace)


def corrected_tracks(workspace: Workspace, demo: StoredDemo) -> Recording:
    return corrected(workspace.tracks(demo.name), demo.corrections)


def relearn(workspace: Workspace) -> Relearned:
    learned = learned_domain(workspace)
    return Relearned(learned, workspace.save_domain(domain_text(learned)))


def _segment_again(workspace: Workspace, demo: StoredDemo, tree: Tree) -> Demonstration:
    demonstration = segment(demo.name, corrected_tracks(workspace, demo), tree)
    workspace.update(replace(demo, demonstration=demonstration))
    return demonstration


def _stored(workspace: Workspace, sha256: str) -> StoredDemo | None:
    return next((demo for demo in workspace.demos() if demo.reading.sha256 == sha256), None)
