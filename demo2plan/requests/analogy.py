"""Carry a demonstration's end over to a scene of other objects, by kind and type."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial

from world_model.english import briefly_listed, counted, listed, with_article
from world_model.errors import InputError
from world_model.logic import Literal
from world_model.ontology import TABLE, Entity, Hierarchy, Kind
from world_model.predicates.size import width_m
from world_model.predicates.vocabulary import PREDICATES
from world_model.scene import PLACING, Scene

_Names = dict[str, str]
"""For each object that was shown, the one that stands for it."""
_MOST_TOLD = 6
_some = partial(briefly_listed, most=_MOST_TOLD)


@dataclass(frozen=True)
class Analogy:
    """`literals` are what the demonstration `name` brought about, from `start`."""

    name: str
    start: Scene
    literals: Sequence[Literal]
    scene: Scene
    hierarchy: Hierarchy

    def goal(self) -> tuple[list[Literal], str]:
        """The goal for the new scene, and a sentence on how the objects were matched."""
        matches = self._matches()
        goal = (
            x.substitute(names)
            for names in matches
            for x in self.literals
            if {*names, TABLE}.issuperset(x.atom.arguments)
        )
        standing: dict[str, dict[str, None]] = defaultdict(dict)
        for names in matches:
            for shown, own in names.items():
                standing[shown][own] = None
        told = [
            f"{_some(list(own))} for {shown}"
            for shown, own in standing.items()
            if [*own] != [shown]
        ]
        used = {own for names in matches for own in names.values()}
        spare = [
            n
            for n, e in self.scene.entities.items()
            if n not in used and any(self._is_like(e, s) for s in standing)
        ]
        left = f" {_some(spare)} {'have' if spare[1:] else 'has'} no part in it." if spare else ""
        return list(
            dict.fromkeys(goal)
        ), f"these stand for the objects of {self.name}, by kind and type: {'; '.join(told)}.{left}"

    def _matches(self) -> list[_Names]:
        """Match the whole pattern as often as typed objects allow, and then each sorted object."""
        shown = list(
            dict.fromkeys(n for x in self.literals for n in x.atom.arguments if n != TABLE)
        )
        sorted_things = [name for name in shown if self._is_sorted(name)]
        frame = [name for name in shown if name not in sorted_things]
        free, matches = list(self.scene.entities), list[_Names]()
        while not matches or (
            frame and not sorted_things and all(self.start.entities[n].type for n in frame)
        ):
            if (names := self._assigned(frame, free)) is None:
                break
            matches.append(names)
            free = [name for name in free if name not in names.values()]
        if not matches:
            raise self._lacking(frame)
        for own in free:
            if like := [name for name in sorted_things if self._is_in_need(own, name)]:
                matches.append(
                    matches[0] | {min(like, key=lambda name: self._unlikeness(name, own)): own}
                )
        if sorted_things and len(matches) == 1:
            raise self._lacking(sorted_things)
        return matches

    def _is_sorted(self, name: str) -> bool:
        """Whether it is one of a sort, and only changes state or goes where there is room."""

        def is_plain(literal: Literal) -> bool:
            thing, *others = literal.atom.arguments
            if literal.atom.predicate not in PREDICATES:
                return True
            is_roomy = others[0] == TABLE or self.start.kinds[others[0]] == (
                Kind.SURFACE if literal.atom.predicate == PLACING[0] else Kind.CONTAINER
            )
            return literal.atom.predicate in PLACING and thing == name and is_roomy

        own = (literal for literal in self.literals if name in literal.atom.arguments)
        model = self.start.entities[name]
        is_marked = model.words and any(self._is_in_need(n, name) for n in self.scene.entities)
        return bool(model.type or is_marked) and all(map(is_plain, own))

    def _is_in_need(self, own: str, shown: str) -> bool:
        """Whether `own` can stand for `shown`. Untyped objects must share its states too."""
        entity, model = self.scene.entities[own], self.start.entities[shown]
        return self._is_like(entity, shown) and bool(
            model.type or {*model.words} <= {*entity.words}
        )

    def _assigned(self, shown: Sequence[str], free: Sequence[str]) -> _Names | None:
        from scipy.optimize import linear_sum_assignment  # Slow to import, and seldom needed.

        unfit = 1e6
        costs = [
            [
                self._unlikeness(s, own) + n * 1e-7
                if self._is_like(self.scene.entities[own], s)
                else unfit
                for n, own in enumerate(free)
            ]
            for s in shown
        ]
        pairs = list(zip(*linear_sum_assignment(costs), strict=True)) if shown and free else []
        names = {shown[row]: free[column] for row, column in pairs if costs[row][column] < unfit}
        return names if len(names) == len(shown) else None

    def _is_like(self, entity: Entity, shown: str) -> bool:
        """Whether it has the shown object's kind and, if that has a type, a related one."""
        model = self.start.entities[shown]
        is_related = (
            entity.type and model.type and self.hierarchy.common_type(entity.type, model.type)
        )
        return entity.kind == model.kind and bool(is_related or not model.type)

    def _unlikeness(self, shown: str, own: str) -> float:
        """The cost of a match, from names, types, states, supports, loads and ranks in size."""
        one, other = self.start.entities[shown], self.scene.entities[own]
        spelling = SequenceMatcher(None, shown, own.rstrip("0123456789-_")).ratio()
        pairs = ((self.start, one), (self.scene, other))
        (support, rank), (its_support, its_rank) = (_role(*pair) for pair in pairs)
        return (
            8 * (one.words != other.words)
            + 4 * (one.type != other.type)
            + 4 * (shown != own)
            + 2 * (spelling < 0.7 and shown not in own)
            + 1e-3 * (shown[0] != own[0])
            + 2 * (support != its_support)
            + (rank - its_rank) ** 2
        )

    def _lacking(self, shown: Collection[str]) -> InputError:
        counts = Counter(self.start.entities[name].pddl_type for name in shown)
        needs = [counted(n, own) if n > 1 else with_article(own) for own, n in counts.items()]
        has = Counter(entity.pddl_type for entity in self.scene.entities.values())
        return InputError(
            f"The goal @{self.name} is about {_some(sorted(shown))}, which the scene does not "
            f"have. Other objects can stand for them if there are {listed(needs)}, but it has "
            f"{_some([counted(n, own) for own, n in has.items()])}. Give their kinds and types, or "
            'write the goal out, as in "all fruit in bowl".'
        )


def _role(scene: Scene, entity: Entity) -> tuple[tuple[bool, bool], float]:
    """Whether it is on the table and bears anything; and its rank in width, from 0 to 1."""
    is_laden = any(entity.name in place.supports for place in scene.places.values())
    place, own_m = scene.places.get(entity.name), width_m(entity) or 0
    alike = (e for e in scene.entities.values() if e.pddl_type == entity.pddl_type)
    widths_m = {width_m(e) or 0 for e in alike}
    rank = sum(m < own_m for m in widths_m) / max(len(widths_m) - 1, 1)
    return (place is None or place.support == TABLE, is_laden), rank
