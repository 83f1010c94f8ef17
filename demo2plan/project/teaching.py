"""The calls that add, mend and remove demonstrations."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from demo2plan.installation import explaining_imports
from demo2plan.project.base import Base
from demo2plan.requests.arguments import (
    PathName,
    Renames,
    Texts,
    Typings,
    declared,
    each,
    name_pairs,
    pairs,
)
from world_model.errors import Demo2PlanError, InputError
from world_model.facts import parse_facts
from world_model.names import parse_types, type_name

if TYPE_CHECKING:
    from demo2plan.results.demos import ActivityTree, Demo, Removal, Types
    from demo2plan.workspace.sources import Source


_BLOCK_SIZE_M = 0.05


class Teaching(Base):
    def add(
        self,
        file: PathName,
        *,
        name: str | None = None,
        objects: PathName | None = None,
        facts: Texts = (),
        block_size_m: float = _BLOCK_SIZE_M,
        keep: bool = False,
        containers: Texts = (),
        types: Typings = (),
        perceiver: str | None = None,
        hands: Texts = (),
        up: str | None = None,
        units: str | None = None,
        view: str | None = None,
    ) -> Demo:
        """Learn from a video or a track log. With `keep`, one with no move is no error.

        The last four settle what a log leaves ambiguous, like `up="-y"` and `view="x,z"`.
        """
        (outcome,) = self.add_all(
            [file],
            name=name,
            objects=objects,
            facts=facts,
            block_size_m=block_size_m,
            keep=keep,
            containers=containers,
            types=types,
            perceiver=perceiver,
            hands=hands,
            up=up,
            units=units,
            view=view,
        )
        if isinstance(outcome, Demo2PlanError):
            raise outcome
        return outcome

    def add_all(
        self,
        files: Sequence[PathName],
        *,
        name: str | None = None,
        objects: PathName | None = None,
        facts: Texts = (),
        block_size_m: float = _BLOCK_SIZE_M,
        keep: bool = False,
        containers: Texts = (),
        types: Typings = (),
        perceiver: str | None = None,
        hands: Texts = (),
        up: str | None = None,
        units: str | None = None,
        view: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> list[Demo | Demo2PlanError]:
        """For each file, its demonstration or why it gave none. Videos are read side by side."""
        if name is not None and len(files) > 1:
            raise InputError("A name is for one demonstration, so give it with one file.")
        if jobs is not None and jobs < 1:
            raise InputError("Give at least one job.")
        parse_facts(each(facts))
        with explaining_imports():
            from demo2plan.services.teaching import source_of
            from demo_capture.track_log.options import LogOptions

            log = LogOptions(tuple(each(hands)), up, units, view)
            given = objects, block_size_m, containers, types, perceiver, self._models, log
            sources = [source_of(file, *given) for file in files]
        return self._add(sources, name, facts, keep=keep, jobs=jobs, scheduler=scheduler)

    def _add(
        self,
        sources: Sequence[Source],
        name: str | None,
        facts: Texts,
        *,
        keep: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> list[Demo | Demo2PlanError]:
        with explaining_imports():
            from demo2plan.results.demos import Demo
            from demo2plan.workspace.adding import Adding
            from demo2plan.workspace.batches import read_all

            workspace, progress, stated = self._workspace, self._progress, parse_facts(each(facts))
            outcomes = Adding(workspace, self._lifting_cache, name, stated, keep, progress).add(
                sources, lambda new: read_all(new, workspace.segmenter(), jobs, scheduler, progress)
            )
        return [o if isinstance(o, Demo2PlanError) else Demo(o.demonstration, o) for o in outcomes]

    def check(
        self,
        file: PathName,
        *,
        objects: PathName | None = None,
        facts: Texts = (),
        block_size_m: float = _BLOCK_SIZE_M,
        hands: Texts = (),
        up: str | None = None,
        units: str | None = None,
        view: str | None = None,
    ) -> None:
        """Raise at once what `add` can tell without reading the whole file."""
        parse_facts(each(facts))
        with explaining_imports():
            from demo2plan.services.teaching import source_of
            from demo_capture.track_log.options import LogOptions

            log = LogOptions(tuple(each(hands)), up, units, view)
            source_of(file, objects, block_size_m, log=log)

    def record(
        self,
        name: str | None = None,
        *,
        camera: str | int = 0,
        objects: PathName | None = None,
        facts: Texts = (),
        seconds: float | None = None,
        preview: bool = True,
        tell: Callable[[str], None] = print,
        perceiver: str | None = None,
    ) -> Demo:
        """Film a take and learn from it. `tell` hears what is seen meanwhile."""
        with explaining_imports():
            from demo2plan.services.recording_session import record_take
            from demo2plan.services.teaching import learn_from_take, prepare_for_a_take, source_of
            from demo_capture.annotations import read_objects

        if seconds is not None and not (math.isfinite(seconds) and seconds > 0):
            raise InputError("The seconds to record must be over 0.")
        known, workspace = read_objects(Path(objects)) if objects else None, self._workspace
        parse_facts(each(facts))  # A typing error should not cost a take.
        name = workspace.free_name("take" if name is None else name, exactly=name is not None)
        with explaining_imports():
            prepare_for_a_take(perceiver, self._models, self._progress)
            take, live = record_take(
                workspace,
                name,
                known,
                camera=str(camera),
                seconds=seconds,
                preview=preview,
                tell=tell,
            )

        def add() -> Demo | Demo2PlanError:
            source = source_of(take, objects, _BLOCK_SIZE_M, (), (), perceiver, self._models)
            return self._add([replace(source, live=live)], name, facts)[0]

        with live or nullcontext():
            return learn_from_take(take, add, self.workspace, tell)

    def demos(
        self,
        name: str | None = None,
        *,
        video: PathName | None = None,
        labels: PathName | None = None,
    ) -> list[Demo]:
        """All of them, or one. `video` and `labels` are files to write of what was seen."""
        from demo2plan.results.demos import Demo
        from demo2plan.workspace.labels import write_labels

        if video and name is None:
            raise InputError("A video shows one demonstration, so name it.")
        workspace = self._workspace
        stored = workspace.demos() if name is None else [workspace.demo(workspace.find(name))]
        if labels:
            write_labels(Path(labels), [demo.demonstration for demo in stored])
        if video:
            with explaining_imports():
                from demo2plan.views.overlay import write_overlay

                write_overlay(workspace, stored[0], Path(video), self._progress)
        return [Demo(demo.demonstration) for demo in stored]

    def correct(
        self,
        name: str,
        *,
        move: int | None = None,
        onto: str | None = None,
        on_top: bool = False,
        drop: bool = False,
        insert: str | None = None,
        at_s: float | None = None,
        start: str | None = None,
        rename: Renames | None = None,
        surface: Texts | None = None,
        containers: Texts = (),
        types: Typings = (),
        undo: bool = False,
        kinds: Typings = (),
        forget: Texts | None = None,
        facts: Texts | None = None,
        meant: bool = False,
        event: int | None = None,
        also: Sequence[Mapping[str, Any]] = (),
        redo: bool = False,
    ) -> Demo:
        """Make one mend, and relearn. A move `onto` a container goes into it, unless `on_top`.

        `kinds` are like "tray=surface". `facts` take the place of those that it has. A `move` that
        was `meant` is not taken for a slip. Each of `also` is about another move or event,
        such as `{"move": 2, "drop": True}`.
        """
        from demo2plan.requests.mends import MendRequest, TransitionMend
        from demo2plan.results.demos import Demo
        from demo2plan.workspace import demos

        transitions = (
            TransitionMend(move, event, insert, onto, on_top, drop, meant, at_s),
            *map(TransitionMend.of, also),
        )
        request = MendRequest(
            tuple(mend for mend in transitions if mend != TransitionMend()),
            start,
            name_pairs(rename or ()),
            each(surface or ()),
            *declared(containers, types),
            tuple(text.partition("=")[::2] for text in pairs(kinds)),
            each(forget or ()),
            None if facts is None else parse_facts(each(facts)),
        )
        workspace = self._workspace
        if not (undo or redo):
            taught = demos.correct(workspace, workspace.find(name), request.corrections)
        elif undo != redo and request == MendRequest():
            taught = (demos.undo if undo else demos.redo)(workspace, workspace.find(name))
        else:
            raise InputError("Undo by itself, or redo, and then give the new correction.")
        return Demo(taught.demonstration, taught)

    def find_demo(self, file: PathName) -> Demo | None:
        """The demonstration that was read from a file with the same contents, if there is one."""
        from demo2plan.files import digest
        from demo2plan.results.demos import Demo

        stored = self._lifting_cache.demo_from(digest(Path(file)))
        return Demo(stored.demonstration) if stored else None

    def object_at(self, name: str, point: tuple[float, float]) -> dict[str, object]:
        """The object at a pixel of a video's first frame, as an entry of an objects file."""
        with explaining_imports():
            from demo2plan.views.pages.stills import still_frame
            from demo_capture.objects.networks.models import Models
            from demo_capture.objects.outlines.pointing import object_at
            from demo_capture.objects.settings import Settings

            demo = self._workspace.demo(self._workspace.find(name))
            frame = still_frame(self._workspace, demo.name, 0)
            models = Models(self._models, self._progress)
            taken = [o.name for o in demo.demonstration.objects]
            found = object_at(models, frame, point, taken, Settings())
        return {"name": found.name, "kind": found.kind.value, "box": found.box}

    def box(self, name: str, objects: Sequence[Mapping[str, object]]) -> Demo:
        """Read a video again with just these objects, which are entries of an objects file.

        It is one mend. Facts and earlier mends follow their objects, also to a new name.
        """
        with explaining_imports():
            from demo2plan.services.teaching import rebox

            return rebox(self._workspace, name, objects, self._models, self._progress)

    def remove(self, name: str) -> Removal:
        """Move a demonstration aside, and relearn without it."""
        from demo2plan.results.demos import Removal
        from demo2plan.workspace import demos

        kept_in, relearned = demos.remove(self._workspace, self._workspace.find(name))
        return Removal(kept_in, relearned, [demo.demonstration for demo in self._workspace.demos()])

    def tree(self, train: PathName | None = None, *, reset: bool = False) -> ActivityTree:
        """The tree in use. With `train`, a labels file, it is fitted anew and all is relearned.

        `reset` does the same with the shipped tree.
        """
        from demo2plan.results.demos import ActivityTree
        from demo2plan.workspace import demos
        from demo2plan.workspace.labels import train_segmenter

        workspace, relearned, notes = self._workspace, None, list[str]()
        if reset and train is not None:
            raise InputError("Either train the tree or reset it.")
        if reset:
            relearned = demos.adopt_segmenter(workspace, None)
        elif train is not None:
            segmenter, notes = train_segmenter(workspace, Path(train))
            relearned = demos.adopt_segmenter(workspace, segmenter)
        path = workspace.tree_path if workspace.tree_path.exists() else None
        return ActivityTree(workspace.segmenter().tree, path, relearned, notes)

    def types(self, declarations: Typings = ()) -> Types:
        """The hierarchy of types, after declaring each `TYPE=PARENT` and relearning."""
        from demo2plan.results.demos import Types
        from demo2plan.workspace import demos

        parents = parse_types(pairs(declarations), type_name)
        relearned = demos.declare_types(self._workspace, parents) if parents else None
        return Types(self._lifting_cache.learned(), relearned)
