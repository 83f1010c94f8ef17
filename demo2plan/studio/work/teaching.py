"""Requests that add, mend and remove demonstrations. Each names what it acts on."""

from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, FiniteFloat

from demo2plan.output import text as as_text
from demo2plan.planning.scenes import is_file
from demo2plan.project import Project
from demo2plan.results.demos import Demo
from demo2plan.studio.work.protocol import Finished, Lane, Request, Text
from demo2plan.workspace.store import Workspace
from world_model.demonstration import Demonstration
from world_model.english import counted, listed
from world_model.errors import InputError
from world_model.ontology import TABLE, Kind
from world_model.recording import SceneObject
from world_model.scene import Place, Relation

_TOP_OF = "top of "
_SAME_TIME_S = 0.2
"""Mending one move may nudge the times of the next."""


class Learn(Request):
    lane, title = Lane.VIDEOS, "Reading"
    take: str | None
    """None for the sample."""

    @property
    def slot(self) -> str:
        return "add"

    @property
    def subject(self) -> str:
        return self.take or "The sample"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        path = self._path(workspace)
        if self.take and is_file(self.take):
            path.unlink()  # It is only a copy.
            raise InputError(
                "This is a photo or a scene file, and no demonstration. Give it on the Plan page."
            )
        earlier = project.find_demo(path)
        demo = earlier or project.add(path, keep=True)
        if self.take:
            path.unlink(missing_ok=True)  # The demonstration has its own copy.
        if earlier:
            text = f"It is already there, as {demo.name}. Nothing was changed."
        elif demo.moves or demo.events:
            text = f"Read as {demo.name}: {_found(demo)}."
        else:
            text = f"No move was found. It is kept as {demo.name}, for you to mend."
        data = {"demo": demo.name, "is_new": not earlier}
        return Finished(text, f"/demos/{quote(demo.name, safe='')}", _kept_edits(demo), data)

    def basis(self, workspace: Workspace, data: Mapping[str, Any]) -> object:
        return self._path(workspace).exists(), workspace.demo_digest(data.get("demo", ""))

    def _path(self, workspace: Workspace) -> Path:
        sample = Path(str(files("demo2plan") / "sample.mp4"))
        return workspace.root / "takes" / self.take if self.take else sample


class OfDemo(Request):
    demo: str = ""

    @property
    def slot(self) -> str:
        return f"mend {self.demo}"

    def basis(self, workspace: Workspace, data: Mapping[str, Any]) -> object:
        return workspace.demo_digest(self.demo)


class Mend(OfDemo):
    title = "Relearning"
    block: Text = ""
    release_s: FiniteFloat | None = None
    """With `block`, they name a move, whatever its number has become."""
    move: Text = ""
    onto: Text = ""
    """A container's name means into it, and "top of NAME" onto it."""
    also_onto: Text = ""
    drop: bool = False
    meant: bool = False
    insert: Text = ""
    at: Text = ""
    start: Text = ""
    old: Text = ""
    new: Text = ""
    surface: Text = ""
    forget: Text = ""
    facts: Text | None = None
    undo: bool = False
    corrections: int | None = None
    """How many the page showed, so that only the one that it showed last is undone."""

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        stored = workspace.demo(workspace.find(self.demo))
        if self.undo and self.corrections not in (None, len(stored.corrections)):
            return Finished("That mend is no longer the last, so nothing was undone.")
        number = self._number(stored.demonstration)
        if self.block and number is None:
            return Finished(f"That move of {self.block} is no longer there. Nothing was changed.")
        onto = " and ".join(filter(None, (self.onto.removeprefix(_TOP_OF), self.also_onto)))
        demo = project.correct(
            self.demo,
            move=number,
            onto=None if self.drop or self.meant else onto or None,
            on_top=self.onto.startswith(_TOP_OF),
            drop=self.drop,
            meant=self.meant,
            insert=self.insert or None,
            at_s=_parsed(float, self.at, "a time in seconds"),
            start=self.start or None,
            rename=(self.old, self.new) if self.old else None,
            surface=self.surface or None,
            forget=self.forget or None,
            facts=None if self.facts is None else list(filter(str.strip, self.facts.split(","))),
            undo=self.undo,
        )
        return _relearned(demo)

    def _number(self, shown: Demonstration) -> int | None:
        if not self.block or self.release_s is None:
            return _parsed(int, self.move, "a move's number")
        gaps_s = {
            number: abs(move.release_s - self.release_s)
            for number, move in enumerate(shown.moves, start=1)
            if move.block == self.block
        }
        near = (number for number, gap_s in gaps_s.items() if gap_s <= _SAME_TIME_S)
        return min(near, key=gaps_s.__getitem__, default=None)


class Describe(OfDemo):
    """Give an object another name, kind or type."""

    title = "Relearning"
    old: Text
    name: Text
    kind: Kind
    type: Text = ""

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        shown = workspace.demo(workspace.find(self.demo)).demonstration
        if (own := next((o for o in shown.objects if o.name == self.old), None)) is None:
            return Finished(f"{self.old} is no longer there. Nothing was changed.")
        name, own_type = self.name.strip().lower(), self.type.strip().lower() or None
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
    title = "Removing"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        return Finished(then="/", notes=project.remove(self.demo).warnings)


class NewObject(BaseModel):
    name: Text
    kind: Kind
    type: Text = ""
    box: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
    replaces: list[Text] = []
    """What was wrongly found where it is."""
    bears: list[Text] = []
    """What is on it or in it."""
    support: Text = TABLE


class Rebox(OfDemo):
    lane, title = Lane.VIDEOS, "Reading again"
    added: tuple[NewObject, ...] = ()
    objects: list[dict[str, Any]] | None = None
    """In place of `added`: all that is to be looked for, as in an objects file."""

    @property
    def slot(self) -> str:
        return f"boxes {self.demo}"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        before = (stored := workspace.demo(workspace.find(self.demo))).demonstration
        entries = self._entries(before) if self.objects is None else self._restored(before)
        demo = project.box(self.demo, list(entries))
        moves = [(m.block, m.source, m.place) for m in before.moves]
        text = f"Read again: {_found(demo)}."
        if moves == [(m.block, m.source, m.place) for m in demo.moves]:
            text = f"Read again. The moves are as before: {_found(demo)}."
        used = {name for move in demo.moves for name in (move.block, move.source, move.onto)}
        if idle := [new.name for new in self.added if new.name.strip().lower() not in used]:
            text += f" No move has to do with {listed(idle, 'or')}. If one should, mend that move."
        if lost := [o.name for o in before.objects if not o.box and o.name not in demo.objects]:
            text += f" The first frame does not show {listed(lost)}, so that is now left out."
        if len(workspace.demo(demo.name).corrections) < len(stored.corrections):
            text += (
                " What you said of its objects is now part of the reading, and no longer a mend."
            )
        return Finished(text, notes=_kept_edits(demo))

    def _entries(self, shown: Demonstration) -> Iterator[dict[str, object]]:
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

    def _restored(self, shown: Demonstration) -> Iterator[dict[str, object]]:
        """With what is known of each object and the request leaves out."""
        known = {item.name: item for item in shown.objects}
        for given in self.objects or ():
            if (item := known.get(str(given.get("name")))) is None:
                yield given
            elif given.get("on", item.on) == item.on and "in" not in given:
                yield _entry(item) | {key: value for key, value in given.items() if key != "on"}
            else:
                yield _entry(item.at(Place())) | given


class Point(OfDemo):
    lane, title = Lane.PICTURES, "Looking there"
    x: FiniteFloat
    y: FiniteFloat

    @property
    def slot(self) -> str:
        return f"point {self.demo}"

    def perform(self, project: Project, workspace: Workspace) -> Finished:
        return Finished(data=project.object_at(self.demo, (self.x, self.y)))


def _entry(item: SceneObject) -> dict[str, object]:
    place = list(item.place.supports) if item.also_on else item.on
    described = {"name": item.name, "kind": item.kind.value, "box": item.box, "type": item.type}
    return described | {item.relation.value: place, "size": item.size_m, "state": list(item.words)}


def _found(demo: Demo) -> str:
    changes = f" and {counted(len(demo.events), 'change')} of state" if demo.events else ""
    return counted(len(demo.moves), "move") + changes


def _relearned(demo: Demo) -> Finished:
    taught = demo._taught
    changes = as_text.changes(taught.relearned.changes) if taught else ()
    return Finished(" ".join(["Mended.", *map(str.strip, changes)]), notes=_kept_edits(demo))


def _kept_edits(demo: Demo) -> tuple[str, ...]:
    """A demonstration's own warnings are on its page."""
    return tuple(as_text.edits_kept(demo._taught.relearned)) if demo._taught else ()


def _parsed(kind: Any, text: str, what: str) -> Any:
    try:
        return kind(text) if text.strip() else None
    except ValueError as error:
        raise InputError(f"{text[:40]!r} is not {what}.") from error
