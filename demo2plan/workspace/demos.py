"""Correct and remove demonstrations, and relearn the domain after each change."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from demo2plan.workspace.corrections.applying import Correction, corrected, renamed_facts
from demo2plan.workspace.corrections.objects import Rename
from demo2plan.workspace.interpretation import interpreted
from demo2plan.workspace.lesson_cache import LessonCache
from demo2plan.workspace.relearning import Relearned, Taught, relearn
from demo2plan.workspace.storage import save
from demo2plan.workspace.store import StoredDemo, Workspace
from operator_gen.lessons import Lesson
from operator_gen.vocabulary import joint_vocabulary
from segmentation.segments import Segmenter, shipped_segmenter
from world_model.demonstration import Demonstration
from world_model.errors import InputError
from world_model.facts import check_arities
from world_model.logic import Atom
from world_model.ontology import Hierarchy
from world_model.recording import Recording


def correct(
    workspace: Workspace,
    name: str,
    corrections: Sequence[Correction],
    facts: Sequence[Atom] | None = None,
) -> Taught:
    """`facts` take the place of those that it has."""
    with workspace.changing():
        lessons, demo = LessonCache(workspace), workspace.demo(name)
        before, recording = lessons.learned(), corrected_tracks(workspace, demo)
        try:
            for correction in corrections:
                recording = correction.apply(recording)
        except InputError as error:
            raise error.within(f"Cannot correct {name}") from error
        if facts is None:
            facts = renamed_facts(demo.demonstration.facts, corrections)
        else:
            check_arities(facts, lessons.arities(without=name))
        demo = replace(demo, corrections=(*demo.corrections, *corrections))
        shown = _interpret_again(workspace, lessons, demo, facts)
        return Taught(shown, relearn(workspace, lessons, before, f"{name} was mended"))


def undo(workspace: Workspace, name: str) -> Taught:
    """Take the last correction back."""
    with workspace.changing():
        lessons, demo = LessonCache(workspace), workspace.demo(name)
        if not demo.corrections:
            raise InputError(f"{name} has no correction to undo.")
        before, (*kept, last) = lessons.learned(), demo.corrections
        back = [Rename(last.new, last.old)] if isinstance(last, Rename) else []
        facts = renamed_facts(demo.demonstration.facts, back)
        demo = replace(demo, corrections=tuple(kept))
        shown = _interpret_again(workspace, lessons, demo, facts)
        return Taught(shown, relearn(workspace, lessons, before, f"a mend of {name} was undone"))


def remove(workspace: Workspace, name: str) -> tuple[Path, Relearned]:
    """Returns where the demonstration was put."""
    with workspace.changing():
        lessons = LessonCache(workspace)
        try:
            before = lessons.learned()
        except InputError:  # Removing is the cure for one that is from a later release.
            before = None
        return workspace.discard(name), relearn(workspace, lessons, before, f"{name} was removed")


def adopt_segmenter(workspace: Workspace, own: Segmenter | None) -> Relearned:
    """With None, the shipped one is taken again."""
    segmenter = own or shipped_segmenter()
    with workspace.changing():
        lessons, demos = LessonCache(workspace), workspace.demos()
        before = lessons.learned()
        # All are read before any is written, so that a damaged one changes nothing.
        recordings = [corrected_tracks(workspace, demo) for demo in demos]
        if own:
            save(workspace.tree_path, Segmenter, own)
        else:
            workspace.tree_path.unlink(missing_ok=True)
        for demo, recording in zip(demos, recordings, strict=True):
            shown, _ = interpreted(demo.name, recording, segmenter, demo.demonstration.facts)
            workspace.update(replace(demo, demonstration=shown))
        cause = f"the decision tree was {'trained anew' if own else 'reset'}"
        return relearn(workspace, lessons, before, cause)


def declare_types(workspace: Workspace, declarations: Mapping[str, str | None]) -> Relearned:
    """A type that is given no parent loses the one that it had."""
    with workspace.changing():
        lessons = LessonCache(workspace)
        before, hierarchy = lessons.learned(), workspace.hierarchy().declaring(declarations)
        joint_vocabulary(lessons.lessons(), hierarchy)
        save(workspace.types_path, Hierarchy, hierarchy)
        return relearn(workspace, lessons, before, "types were declared")


def corrected_tracks(workspace: Workspace, demo: StoredDemo) -> Recording:
    return corrected(workspace.tracks(demo.name), demo.corrections)


def _interpret_again(
    workspace: Workspace, lessons: LessonCache, demo: StoredDemo, facts: Sequence[Atom]
) -> Demonstration:
    recording = corrected_tracks(workspace, demo)
    shown, lesson = interpreted(demo.name, recording, workspace.segmenter(), facts)
    check_words(workspace, lessons, {demo.name: lesson})
    workspace.update(replace(demo, demonstration=shown))
    return shown


def check_words(workspace: Workspace, lessons: LessonCache, new: Mapping[str, Lesson]) -> None:
    joint_vocabulary({**lessons.lessons(), **new}, workspace.hierarchy())
