"""Mend and remove demonstrations, and relearn the domain after each change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from demo2plan.workspace.interpretation import interpreted
from demo2plan.workspace.lifting_cache import LiftingCache
from demo2plan.workspace.mends.carrying import carried
from demo2plan.workspace.mends.history import Correction, Mend, Reading, StoredDemo
from demo2plan.workspace.mends.words import SetFacts
from demo2plan.workspace.relearning import Mended, Relearned, Taught, relearn
from demo2plan.workspace.storage import save
from demo2plan.workspace.store import Workspace
from operator_gen.lifted_demo import LiftedDemo
from operator_gen.vocabulary import joint_vocabulary
from segmentation.segments import Segmenter, shipped_segmenter
from world_model.errors import InputError
from world_model.facts import check_arities, check_objects
from world_model.ontology import Hierarchy
from world_model.recording import Recording


def correct(
    workspace: Workspace, name: str, corrections: Callable[[StoredDemo], Sequence[Correction]]
) -> Taught:
    """Apply corrections as one mend. They name moves by number, so are made under the lock."""

    def change(demo: StoredDemo) -> tuple[StoredDemo, Mended]:
        mend, recording = Mend(tuple(corrections(demo))), workspace.recording(demo)
        for correction in mend.corrections:
            try:
                recording = correction.apply(recording)
            except InputError as error:
                raise error.within(f"Cannot correct {name}") from error
            if isinstance(correction, SetFacts):
                check_objects(correction.facts, [item.name for item in recording.objects], name)
                check_arities(correction.facts, LiftingCache(workspace).arities(without=name))
        gone = len(demo.demonstration.facts) - len(recording.facts)
        is_restated = any(isinstance(correction, SetFacts) for correction in mend.corrections)
        return demo.with_mend(mend), Mended("Mended", mend, facts_gone=0 if is_restated else gone)

    return _changed(workspace, name, change, f"{name} was mended")


def reread(workspace: Workspace, name: str, reading: Reading, read: Recording) -> Taught:
    def change(demo: StoredDemo) -> tuple[StoredDemo, Mended]:
        (kept, lost), shown = carried(demo, read), demo.demonstration
        boxed = {item.name for item in read.objects} - {item.name for item in shown.objects}
        mend = Mend((), workspace.keep_tracks(name, reading, read, kept), tuple(sorted(boxed)))
        gone = len(shown.facts) - len(workspace.recording(demo.with_mend(mend)).facts)
        return demo.with_mend(mend), Mended("Mended", mend, tuple(lost), gone)

    return _changed(workspace, name, change, f"{name} was read again")


def undo(workspace: Workspace, name: str) -> Taught:
    def change(demo: StoredDemo) -> tuple[StoredDemo, Mended]:
        return demo.undoing(), Mended("Undone", demo.mends[-1])

    return _changed(workspace, name, change, f"a mend of {name} was undone")


def redo(workspace: Workspace, name: str) -> Taught:
    def change(demo: StoredDemo) -> tuple[StoredDemo, Mended]:
        return demo.redoing(), Mended("Redone", demo.undone[-1])

    return _changed(workspace, name, change, f"a mend of {name} was redone")


def _changed(
    workspace: Workspace,
    name: str,
    change: Callable[[StoredDemo], tuple[StoredDemo, Mended]],
    cause: str,
) -> Taught:
    with workspace.changing():
        cache = LiftingCache(workspace)
        before, (demo, mended) = cache.learned(), change(workspace.demo(name))
        shown, lifted = interpreted(name, workspace.recording(demo), workspace.segmenter())
        check_words(workspace, cache, {name: lifted})
        workspace.update(replace(demo, demonstration=shown))
        return Taught(shown, relearn(workspace, cache, before, cause), mended=mended)


def remove(workspace: Workspace, name: str) -> tuple[Path, Relearned]:
    """Returns where the demonstration was put."""
    with workspace.changing():
        cache = LiftingCache(workspace)
        try:
            before = cache.learned()
        except InputError:  # Removing is the remedy for one that is from a later release.
            before = None
        return workspace.discard(name), relearn(workspace, cache, before, f"{name} was removed")


def adopt_segmenter(workspace: Workspace, own: Segmenter | None) -> Relearned:
    """Segment all demonstrations with `own`, or with the shipped segmenter if that is None."""
    segmenter = own or shipped_segmenter()
    with workspace.changing():
        cache, demos = LiftingCache(workspace), workspace.demos()
        before = cache.learned()
        # All are read before any is written, so that a damaged one changes nothing.
        recordings = [workspace.recording(demo) for demo in demos]
        if own:
            save(workspace.tree_path, Segmenter, own)
        else:
            workspace.tree_path.unlink(missing_ok=True)
        for demo, recording in zip(demos, recordings, strict=True):
            shown, _ = interpreted(demo.name, recording, segmenter)
            workspace.update(replace(demo, demonstration=shown))
        cause = f"the decision tree was {'trained anew' if own else 'reset'}"
        return relearn(workspace, cache, before, cause)


def declare_types(workspace: Workspace, declarations: Mapping[str, str | None]) -> Relearned:
    """A type that is given no parent loses the one that it had."""
    with workspace.changing():
        cache = LiftingCache(workspace)
        before, hierarchy = cache.learned(), workspace.hierarchy().declaring(declarations)
        joint_vocabulary(cache.lifted_demos(), hierarchy)
        save(workspace.types_path, Hierarchy, hierarchy)
        return relearn(workspace, cache, before, "types were declared")


def check_words(workspace: Workspace, cache: LiftingCache, new: Mapping[str, LiftedDemo]) -> None:
    joint_vocabulary({**cache.lifted_demos(), **new}, workspace.hierarchy())
