"""Demonstrations, and what is learned from them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.requests import unified_planning as exchange
from demo2plan.results import json as as_json
from demo2plan.results import text as as_text
from demo2plan.results.base import Result, as_warnings
from demo2plan.workspace.relearning import Relearned, Taught
from operator_gen.learning import LearnedDomain
from operator_gen.rules import Rule, rules_of
from operator_gen.slips import Slip
from segmentation.tree import Tree, rules
from world_model.demonstration import Demonstration, Segment
from world_model.scene import Move, move_to
from world_model.tracks import StateChange

if TYPE_CHECKING:
    from unified_planning.model import Problem


class Demo(Result):
    """A demonstration as it was read and, if it was just added or mended, what that changed."""

    def __init__(self, shown: Demonstration, taught: Taught | None = None) -> None:
        self.shown, self._taught = shown, taught
        self.slips: Sequence[Slip] = taught.slips if taught else ()
        done = taught.mended if taught else None
        self.lost: tuple[str, ...] = tuple(as_text.lost_with(done)) if done else ()
        self.mend: str | None = (
            " ".join([f"{done.verb}: {done.mend}.", *self.lost]) if done else None
        )
        """What was just mended, undone or redone."""
        self.name: str = shown.name
        self.objects: tuple[str, ...] = tuple(item.name for item in shown.objects)
        self.moves: tuple[Move, ...] = tuple(
            move_to(m.block, m.source, m.place, m.how, m.position) for m in shown.moves
        )
        self.events: tuple[StateChange, ...] = shown.events
        self.segments: tuple[Segment, ...] = shown.segments
        self.warnings: tuple[str, ...] = tuple(
            as_text.teaching_warnings(taught) if taught else as_warnings(shown.warnings)
        )

    @property
    def changes(self) -> list[str]:
        """The rules and the abilities that were gained and ended."""
        return as_text.changes(self._taught.relearned.changes) if self._taught else []

    @property
    def edits_kept(self) -> tuple[str, ...]:
        return tuple(as_text.edits_kept(self._taught.relearned)) if self._taught else ()

    def to_json(self) -> dict[str, object]:
        content = as_json.demo(self.shown)
        if self._taught:
            content["warnings"] = [*self.shown.warnings, *map(str, self._taught.slips)]
            content["rules"] = as_json.rules(rules_of(self._taught.relearned.learned))
            content["changes"] = as_json.changes(self._taught.relearned.changes)
        return content

    def _lines(self) -> Iterable[str]:
        yield from filter(None, [self.mend])
        yield from as_text.demo(self.shown)
        if self._taught:
            yield from as_text.relearned(self._taught.relearned)

    def _details(self) -> Iterable[str]:
        return as_text.count_changes(self._taught.relearned.changes) if self._taught else ()


class Domain(Result):
    """The operators as learned. `pddl` is the file's text, with the user's edits if it has any."""

    def __init__(self, learned: LearnedDomain, path: Path, edited: str | None, text: str) -> None:
        self._learned = learned
        self.path: Path = path
        self.pddl: str = edited or text
        self.is_edited: bool = edited is not None
        self.costs: Mapping[str, int] = {o.name: o.cost for o in learned.domain.operators}
        self.rules: tuple[Rule, ...] = tuple(rules_of(learned))

    def to_json(self) -> dict[str, object]:
        return as_json.domain(self._learned, self.path)

    def to_unified_planning(self) -> "Problem":
        """With no blocks, initial state or goal yet."""
        return exchange.problem_from(self.pddl)

    def _lines(self) -> Iterable[str]:
        return as_text.domain(self._learned)

    def _details(self) -> Iterable[str]:
        return as_text.operators(self._learned)


class Removal(Result):
    """`kept_in` has the demonstration's files until the user deletes them."""

    def __init__(self, kept_in: Path, relearned: Relearned, left: Sequence[Demonstration]) -> None:
        self._relearned, self._left = relearned, left
        self.kept_in: Path = kept_in
        self.warnings: tuple[str, ...] = tuple(as_text.edits_kept(relearned))

    def to_json(self) -> dict[str, object]:
        return {
            "demos": list(map(as_json.demo, self._left)),
            "rules": as_json.rules(rules_of(self._relearned.learned)),
            "changes": [as_json.changes(self._relearned.changes)],
        }

    def _lines(self) -> Iterable[str]:
        return as_text.relearned(self._relearned)

    def _details(self) -> Iterable[str]:
        return as_text.count_changes(self._relearned.changes)


class ActivityTree(Result):
    """The rules that label each frame. `path` is None for the shipped tree."""

    def __init__(
        self, tree: Tree, path: Path | None, relearned: Relearned | None, notes: Iterable[str]
    ) -> None:
        self._relearned = relearned
        self.rules: tuple[str, ...] = tuple(rules(tree))
        self.path: Path | None = path
        kept = as_text.edits_kept(relearned) if relearned else ()
        self.warnings: tuple[str, ...] = (*as_warnings(notes), *kept)

    def to_json(self) -> dict[str, object]:
        return {"rules": self.rules, "warnings": self.warnings}

    def _lines(self) -> Iterable[str]:
        origin = f"your labels ({self.path})" if self.path else "synthetic motions"
        yield f"Trained on {origin}. A hand's activity is:"
        yield from (f"  {sentence}" for sentence in self.rules)
        if self._relearned:
            yield from as_text.relearned(self._relearned)

    def _details(self) -> Iterable[str]:
        return as_text.count_changes(self._relearned.changes) if self._relearned else ()


class Types(Result):
    """`parents` has each type that is declared or shown, with the type or kind above it."""

    def __init__(self, learned: LearnedDomain, relearned: Relearned | None) -> None:
        self._relearned, hierarchy = relearned, learned.hierarchy
        shown = hierarchy.supertypes(learned.vocabulary.kinds)
        self.parents: Mapping[str, str] = dict(sorted({**hierarchy.parents, **shown}.items()))
        self.warnings: tuple[str, ...] = tuple(as_text.edits_kept(relearned) if relearned else ())

    def to_json(self) -> dict[str, object]:
        changes = as_json.changes(self._relearned.changes) if self._relearned else None
        return {
            "types": {name: str(parent) for name, parent in self.parents.items()},
            "changes": changes,
        }

    def _lines(self) -> Iterable[str]:
        def branch(name: str, indent: str) -> Iterator[str]:
            yield indent + name
            for child in (child for child, parent in self.parents.items() if parent == name):
                yield from branch(child, indent + "  ")

        for root in sorted(set(self.parents.values()) - self.parents.keys()):
            yield from branch(root, "")
        if not self.parents:
            yield "No type has been declared or shown yet."
        if self._relearned:
            yield from as_text.relearned(self._relearned)

    def _details(self) -> Iterable[str]:
        return as_text.count_changes(self._relearned.changes) if self._relearned else ()
