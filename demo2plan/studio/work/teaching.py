"""Requests that add, mend and remove demonstrations. Each names what it acts on."""

import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import AfterValidator, BaseModel, FiniteFloat

from demo2plan.project import Project
from demo2plan.requests.question import is_file
from demo2plan.results.demos import Demo
from demo2plan.studio.work.protocol import Finished, Lane, Request, Text
from demo2plan.views.pages.contents import Contents
from world_model.demonstration import Demonstration
from world_model.english import listed, moves_and_changes
from world_model.errors import InputError
from world_model.ontology import TABLE, Kind
from world_model.scene import Place, Relation
from world_model.tracks import SceneObject

_TOP_OF = "top of "
_SAME_TIME_S = 0.2
"""Mending one move may nudge the times of the next."""


class Learn(Request):
    lane, title = Lane.VIDEOS, "Reading"
    take: str | None = None
    """None for the sample, which like the quickstart's needs no download."""
    is_copy: bool = False
    """Whether the user has the file elsewhere, unlike a take from the webcam."""
    by_colour: bool = False
    hands: Text = ""
    """Of a track log, like the next two. Commas part them."""
    up: Text = ""
    units: Text = ""

    @property
    def slot(self) -> str:
        return "add"

    @property
    def subject(self) -> str:
        return self.take or "The sample"

    def perform(self, project: Project) -> Finished:
        path = self._path(project.workspace)
        try:
            earlier = project.find_demo(path)
            demo = earlier or self._add(project, path)
        except InputError as error:
            if self.is_copy and error.remedy is None:
                path.unlink()  # No second try could read it.
            raise
        if self.take:
            path.unlink(missing_ok=True)  # The demonstration has its own copy.
        if earlier:
            text = f"It is already there, as {demo.name}. Nothing was changed."
        elif demo.moves or demo.events:
            text = f"Read as {demo.name}: {_found(demo)}."
        else:
            text = f"No move was found. It is kept as {demo.name}, for you to mend."
        data = {"demo": demo.name, "is_new": not earlier}
        return Finished(text, f"/demos/{quote(demo.name, safe='')}", demo.edits_kept, data)

    def _add(self, project: Project, path: Path) -> Demo:
        if is_file(path.name):
            raise InputError(
                "This is a photo or a scene file, and no demonstration. Give it on the Plan page."
            )
        return project.add(
            path,
            keep=True,
            perceiver="colour" if self.by_colour else None,
            hands=list(filter(str.strip, self.hands.split(","))),
            up=self.up,
            units=self.units,
        )

    def basis(self, contents: Contents, data: Mapping[str, Any]) -> object:
        return self._path(contents.root).exists(), contents.demo_digest(data.get("demo", ""))

    def _path(self, root: Path) -> Path:
        sample = Path(str(files("demo2plan") / "sample.mp4"))
        return root / "takes" / self.take if self.take else sample


class OfDemo(Request):
    demo: str = ""

    @property
    def slot(self) -> str:
        return f"mend {self.demo}"

    def basis(self, contents: Contents, data: Mapping[str, Any]) -> object:
        return contents.demo_digest(self.demo)


class Mend(OfDemo):
    title, is_a_change = "Relearning", True
    block: Text = ""
    release_s: FiniteFloat | None = None
    """With `block`, they name a move, whatever its number has become."""
    changed_s: FiniteFloat | None = None
    """With `block` and `word`, it names a change of state."""
    word: Text = ""
    onto: Text = ""
    """A container's name means into it, and "top of NAME" onto it."""
    also_onto: Text = ""
    drop: bool = False
    meant: bool = False
    insert: Text = ""
    at: FiniteFloat | None = None
    start: Text = ""
    forget: Text = ""
    facts: Text | None = None
    undo: bool = False
    redo: bool = False
    mends: int | None = None
    """How many the page showed, so that only the one that it showed is undone or redone."""

    def perform(self, project: Project) -> Finished:
        page = project.contents().page_of(self.demo)
        if self.mends not in (None, len(page.mends)):
            return Finished("That mend is no longer the last, so nothing was changed.")
        moves, events = page.shown.moves, page.shown.events
        move = _nearest(
            [m.release_s if m.block == self.block else None for m in moves], self.release_s
        )
        own_s = [e.time_s if (e.block, e.word) == (self.block, self.word) else None for e in events]
        event = _nearest(own_s, self.changed_s)
        if self.block and not (move or event):
            what = "change" if self.word else "move"
            return Finished(f"That {what} of {self.block} is no longer there. Nothing was changed.")
        # The field shows the whole start, so a state that was deleted from it is false.
        denied = (f"{o.name} is not {word}" for o in page.shown.objects for word in o.words)
        onto = " and ".join(filter(None, (self.onto.removeprefix(_TOP_OF), self.also_onto)))
        demo = project.correct(
            self.demo,
            move=move,
            event=event,
            onto=None if self.drop or self.meant else onto or None,
            on_top=self.onto.startswith(_TOP_OF),
            drop=self.drop,
            meant=self.meant,
            insert=self.insert or None,
            at_s=self.at,
            start=", ".join([*denied, self.start]) if self.start else None,
            forget=self.forget or None,
            facts=None if self.facts is None else list(filter(str.strip, self.facts.split(","))),
            undo=self.undo,
            redo=self.redo,
        )
        return _relearned(demo)


class Describe(OfDemo):
    """Give an object another name, kind or type."""

    title, is_a_change = "Relearning", True
    old: Text
    name: Text
    kind: Kind
    type: Text = ""

    def perform(self, project: Project) -> Finished:
        shown = project.demos(self.demo)[0].shown
        if (own := next((o for o in shown.objects if o.name == self.old), None)) is None:
            return Finished(f"{self.old} is no longer there. Nothing was changed.")
        name, own_type = _as_name(self.name), self.type.strip().lower() or None
        if (name, self.kind, own_type) == (own.name, own.kind, own.type):
            return Finished(f"{name} was already like that.")
        demo = project.correct(
            self.demo,
            rename=None if name == own.name else (own.name, name),
            kinds={} if self.kind == own.kind else {own.name: self.kind},
            types={} if own_type == own.type else {own.name: own_type or ""},
        )
        return _relearned(demo)


class Remove(OfDemo):
    title, is_a_change = "Removing", True

    @property
    def slot(self) -> str:
        return "remove"

    def perform(self, project: Project) -> Finished:
        removal = project.remove(self.demo)
        folder = removal.kept_in.relative_to(project.workspace.parent)
        kept = f"{self.demo} is removed. Its files are in {folder} until you delete them."
        return Finished(kept, "/", removal.warnings)


def _as_name(typed: str) -> str:
    return "-".join(typed.lower().split()) if re.fullmatch(r"[\w\s-]+", typed) else typed.strip()


class NewObject(BaseModel):
    name: Annotated[Text, AfterValidator(_as_name)]
    kind: Kind
    type: Text = ""
    box: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
    replaces: list[Text] = []
    """What was wrongly found where it is."""
    bears: list[Text] = []
    """What is on it or in it."""
    support: Text = TABLE


class Rebox(OfDemo):
    lane, title, is_a_change = Lane.VIDEOS, "Reading again", True
    added: tuple[NewObject, ...] = ()

    @property
    def slot(self) -> str:
        return f"boxes {self.demo}"

    def perform(self, project: Project) -> Finished:
        before = project.demos(self.demo)[0].shown
        demo = project.box(self.demo, list(self.entries(before)))
        moves = [(m.block, m.source, m.place) for m in before.moves]
        text = f"Read again: {_found(demo)}."
        if moves == [(m.block, m.source, m.place) for m in demo.moves]:
            text = f"Read again. The moves are as before: {_found(demo)}."
        used = {name for move in demo.moves for name in (move.block, move.source, move.onto)}
        if idle := [new.name for new in self.added if new.name not in used]:
            text += f" No move has to do with {listed(idle, 'or')}. If one should, mend that move."
        if lost := [o.name for o in before.objects if not o.box and o.name not in demo.objects]:
            text += f" The first frame does not show {listed(lost)}, so that is now left out."
        return Finished(" ".join([text, *demo.lost]), notes=demo.edits_kept)

    def entries(self, shown: Demonstration) -> Iterator[dict[str, object]]:
        successors = {old: new for new in self.added for old in new.replaces}
        bearers = {name: new for new in self.added for name in new.bears}
        kept = {o.name: o for o in shown.objects if o.box and o.name not in successors}
        for item in kept.values():
            if bearer := bearers.get(item.name) or successors.get(item.on):
                is_in = bearer.kind == Kind.CONTAINER
                item = item.at(Place(bearer.name, Relation.IN if is_in else Relation.ON))
            elif not {*kept, TABLE}.issuperset(item.place.supports):
                item = item.at(Place())
            yield _entry(item)
        for new in self.added:
            is_in = new.support in kept and kept[new.support].kind == Kind.CONTAINER
            described = {"name": new.name, "kind": new.kind.value, "box": new.box, "type": new.type}
            yield described | {"in" if is_in else "on": new.support}


class Point(OfDemo):
    lane, title = Lane.PICTURES, "Looking there"
    x: FiniteFloat
    y: FiniteFloat

    @property
    def slot(self) -> str:
        return f"point {self.demo}"

    def perform(self, project: Project) -> Finished:
        return Finished(data=project.object_at(self.demo, (self.x, self.y)))


def _entry(item: SceneObject) -> dict[str, object]:
    place = list(item.place.supports) if item.also_on else item.on
    described = {"name": item.name, "kind": item.kind.value, "box": item.box, "type": item.type}
    return described | {item.relation.value: place, "size": item.size_m, "state": list(item.words)}


def _found(demo: Demo) -> str:
    return moves_and_changes(len(demo.moves), len(demo.events))


def _relearned(demo: Demo) -> Finished:
    return Finished(
        " ".join([demo.mend or "", *map(str.strip, demo.changes)]), notes=demo.edits_kept
    )


def _nearest(times_s: Sequence[float | None], wanted_s: float | None) -> int | None:
    """Its number, from 1."""
    gaps_s = (
        (abs(time_s - wanted_s), number)
        for number, time_s in enumerate(times_s, start=1)
        if time_s is not None and wanted_s is not None
    )
    return min((pair for pair in gaps_s if pair[0] <= _SAME_TIME_S), default=(0, None))[1]
