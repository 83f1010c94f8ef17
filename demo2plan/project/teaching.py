"""The calls that add and mend demonstrations, and shape what is learned from them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.installation import explaining_imports
from demo2plan.project.base import PathName, ProjectBase, Texts, Typings, each, pairs
from world_model.errors import Cure, Demo2PlanError, InputError
from world_model.facts import parse_facts
from world_model.names import object_name, parse_types, type_name
from world_model.ontology import OBJECT_KINDS, Kind

if TYPE_CHECKING:
    from demo2plan.results.demos import ActivityTree, Demo, Removal, Types
    from demo2plan.workspace.lesson_cache import LessonCache
    from demo2plan.workspace.sources import Source
    from demo_capture.perceiver import PerceiverName

_BLOCK_SIZE_M = 0.05


class TeachingCalls(ProjectBase):
    @cached_property
    def _lessons(self) -> "LessonCache":
        """Kept, so that many demonstrations in a row do not each load all the others."""
        from demo2plan.workspace.lesson_cache import LessonCache

        return LessonCache(self._workspace)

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
    ) -> "Demo":
        """Learn from a video or a track log. With `keep`, one with no move is no error."""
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
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> "list[Demo | Demo2PlanError]":
        """For each file, its demonstration or why it gave none. Videos are read side by side."""
        from demo2plan.results.demos import Demo
        from demo2plan.workspace.adding import Adding
        from demo2plan.workspace.batches import read_all

        if name is not None and len(files) > 1:
            raise InputError("A name is for one demonstration, so give it with one file.")
        if jobs is not None and jobs < 1:
            raise InputError("Give at least one job.")
        stated, chosen = parse_facts(each(facts)), _perceiver(perceiver)
        with explaining_imports():
            sources = [
                replace(
                    _source(file, objects, block_size_m, containers, types),
                    perceiver_name=chosen,
                    models_folder=self._models,
                )
                for file in files
            ]
            adding = Adding(self._workspace, self._lessons, name, stated, keep, self._progress)
            outcomes = adding.add(
                sources, lambda new: read_all(new, jobs, scheduler, self._progress)
            )
        return [o if isinstance(o, Demo2PlanError) else Demo(o.demonstration, o) for o in outcomes]

    def check(
        self,
        file: PathName,
        *,
        objects: PathName | None = None,
        facts: Texts = (),
        block_size_m: float = _BLOCK_SIZE_M,
    ) -> None:
        """Raise at once what `add` can tell without reading the whole file."""
        parse_facts(each(facts))
        with explaining_imports():
            _source(file, objects, block_size_m, (), ())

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
    ) -> "Demo":
        """Film a take and learn from it. `tell` hears what is seen meanwhile."""
        from demo_capture.annotations import read_objects

        if seconds is not None and not (math.isfinite(seconds) and seconds > 0):
            raise InputError("The seconds to record must be over 0.")
        known = read_objects(Path(objects)) if objects else None
        parse_facts(each(facts))  # A typing error should not cost a take.
        _perceiver(perceiver)
        name = self._workspace.free_name("take" if name is None else name, exactly=name is not None)
        with explaining_imports():
            from demo2plan.recording_session import record_take

            take = record_take(
                self._workspace,
                name,
                known,
                camera=str(camera),
                seconds=seconds,
                preview=preview,
                tell=tell,
            )
        try:
            demo = self.add(take, name=name, objects=objects, facts=facts, perceiver=perceiver)
        except Demo2PlanError as error:
            kept = f"{error} The video is kept as {take}."
            raise type(error)(
                kept, Cure.ADD_THE_TAKE, take=take, workspace=self.workspace
            ) from error
        except BaseException:
            tell(f"The video is kept as {take}.")
            raise
        take.unlink()  # The demonstration has its own copy now.
        return demo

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
        rename: tuple[str, str] | None = None,
        surface: str | None = None,
        containers: Texts = (),
        types: Typings = (),
        undo: bool = False,
        kinds: Typings = (),
        forget: str | None = None,
        facts: Texts | None = None,
        meant: bool = False,
    ) -> "Demo":
        """Mend one thing, and relearn. A move `onto` a container goes into it, unless `on_top`.

        `kinds` are like "tray=surface". `facts` take the place of those that it has. A `move` that
        was `meant` is not taken for a slip.
        """
        from demo2plan.results.demos import Demo
        from demo2plan.workspace import demos
        from demo2plan.workspace.corrections.requests import Request

        workspace = self._workspace
        shown = workspace.demo(workspace.find(name)).demonstration
        request = Request(
            move,
            onto,
            on_top,
            drop,
            insert,
            at_s,
            start,
            rename,
            surface,
            *_declared(containers, types),
            kinds=tuple(text.partition("=")[::2] for text in pairs(kinds)),
            forget=forget,
            meant=meant,
        )
        if not undo:
            stated = None if facts is None else parse_facts(each(facts))
            is_only_facts = stated is not None and request == Request()
            corrections = [] if is_only_facts else request.corrections(shown)
            taught = demos.correct(workspace, shown.name, corrections, stated)
        elif request == Request() and facts is None:
            taught = demos.undo(workspace, shown.name)
        else:
            raise InputError("Undo by itself, and then give the new correction.")
        return Demo(taught.demonstration, taught)

    def find_demo(self, file: PathName) -> "Demo | None":
        """The demonstration that was read from a file with the same contents, if there is one."""
        from demo2plan.results.demos import Demo
        from demo2plan.workspace.files import digest

        stored = self._lessons.demo_from(digest(Path(file)))
        return Demo(stored.demonstration) if stored else None

    def object_at(self, name: str, point: tuple[float, float]) -> dict[str, object]:
        """The object at a pixel of a video's first frame, as an entry of an objects file."""
        with explaining_imports():
            from demo2plan.output.pages.stills import still_frame
            from demo_capture.objects.networks.models import load_models
            from demo_capture.objects.networks.weights import find_weights
            from demo_capture.objects.pointing import object_at

            demo = self._workspace.demo(self._workspace.find(name))
            frame = still_frame(self._workspace, demo.name, 0)
            models = load_models(find_weights(self._models, self._progress))
            found = object_at(models, frame, point, [o.name for o in demo.demonstration.objects])
        return {"name": found.name, "kind": found.kind.value, "box": found.box}

    def box(self, name: str, objects: Sequence[Mapping[str, object]]) -> "Demo":
        """Read a video again with just these objects, which are entries of an objects file.

        Its facts, and the corrections of its moves, are kept where their objects are.
        """
        from demo2plan.results.demos import Demo
        from demo2plan.workspace.adding import Adding
        from demo2plan.workspace.batches import read_all
        from demo2plan.workspace.reboxing import lasting_corrections
        from demo2plan.workspace.sources import Source
        from demo_capture.annotations import objects_in

        workspace, known = self._workspace, objects_in(objects)
        demo, boxed = workspace.demo(workspace.find(name)), {item.name for item in known}
        lost = {item.name for item in demo.demonstration.objects if item.position} - boxed
        facts = [fact for fact in demo.demonstration.facts if lost.isdisjoint(fact.arguments)]
        source = Source(
            workspace.folder(demo.name) / demo.source, known, models_folder=self._models
        )
        corrections = lasting_corrections(demo, boxed)
        adding = Adding(workspace, self._lessons, None, facts, True, self._progress, corrections)
        with explaining_imports():
            source.check()
            (outcome,) = adding.add([source], lambda new: read_all(new, 1, None, self._progress))
        if isinstance(outcome, Demo2PlanError):
            raise outcome
        return Demo(outcome.demonstration, outcome)

    def remove(self, name: str) -> "Removal":
        """Move a demonstration aside, and relearn without it."""
        from demo2plan.results.demos import Removal
        from demo2plan.workspace import demos

        kept_in, relearned = demos.remove(self._workspace, self._workspace.find(name))
        return Removal(kept_in, relearned, [demo.demonstration for demo in self._workspace.demos()])

    def tree(self, train: PathName | None = None, *, reset: bool = False) -> "ActivityTree":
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

    def types(self, declarations: Typings = ()) -> "Types":
        """The hierarchy of types, after declaring each `TYPE=PARENT` and relearning."""
        from demo2plan.results.demos import Types
        from demo2plan.workspace import demos

        parents = parse_types(pairs(declarations), type_name)
        relearned = demos.declare_types(self._workspace, parents) if parents else None
        return Types(self._lessons.learned(), relearned)


def _source(
    file: PathName, objects: PathName | None, block_size_m: float, containers: Texts, types: Typings
) -> "Source":
    from demo2plan.workspace.sources import Source
    from demo_capture.annotations import read_objects

    known = read_objects(Path(objects)) if objects else None
    source = Source(Path(file), known, block_size_m, *_declared(containers, types))
    source.check()
    return source


def _perceiver(name: str | None) -> "PerceiverName | None":
    from demo_capture.perceiver import PerceiverName

    word = name and name.strip().lower().replace("color", "colour")
    if word is not None and word not in tuple(PerceiverName):
        raise InputError(f"There is no perceiver called {name!r}. Use neural or colour.")
    return None if word is None else PerceiverName(word)


def _declared(
    containers: Texts, types: Typings
) -> tuple[tuple[str, ...], tuple[tuple[str, str | None], ...]]:
    """The containers and types of a demonstration's objects. A kind is no type."""
    typed = parse_types(pairs(types), object_name)
    names = {object_name(name.strip()) for name in each(containers)}
    names |= {name for name, word in typed.items() if word == Kind.CONTAINER}
    for name in (name for name, word in typed.items() if word == Kind.SURFACE):
        raise InputError(
            f"surface is a kind, not a type. Give it to {name} in its log or objects file."
        )
    own = ((name, None if word in OBJECT_KINDS else word) for name, word in sorted(typed.items()))
    return tuple(sorted(names)), tuple(own)
