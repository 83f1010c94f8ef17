"""Select the things that matter, and give them names, kinds and a place for each stay."""

from collections.abc import Callable, Mapping, Sequence

from demo_capture.images import Image
from demo_capture.objects.judge.history import Verdict
from demo_capture.objects.nouns.colours import name_by_looks
from demo_capture.objects.settings import Settings
from demo_capture.objects.things import Stay, Thing
from world_model.doubts import Concern, Doubt, Rival
from world_model.ontology import TABLE, Kind
from world_model.scene import Place, Relation


class Layout:
    def __init__(
        self, things: Sequence[Thing], verdicts: Mapping[Stay, Verdict], settings: Settings
    ) -> None:
        self._verdicts, self._settings = verdicts, settings
        self._owners = {stay: thing for thing in things for stay in thing.stays}
        wanted = {t for t in things if t.known or t.is_moved or t.openings or t.stays[0].gone_by}
        close_calls = [s for t in wanted if t.is_moved for s in t.stays if self._is_close(s)]
        wanted |= {self._owners[rival] for s in close_calls for rival in verdicts[s].runner_up}
        for thing in sorted(things, key=lambda thing: -thing.patch.bottom):
            bearers = (t.is_bystander or t.is_on_table or t in wanted for t in self._bearers(thing))
            if thing.is_bystander and all(bearers):
                wanted.add(thing)
        while missing := {bearer for thing in wanted for bearer in self._bearers(thing)} - wanted:
            wanted |= missing
        self.things = [thing for thing in things if thing in wanted]
        self.kinds = {thing: self._kind(thing) for thing in self.things}

    def names(
        self, images: Callable[[int], Image], given: Mapping[Thing, str], taken: Sequence[str] = ()
    ) -> dict[Thing, str]:
        """A name for each thing. Those that are not `given` one get none that is `taken`."""
        free = [thing for thing in self.things if thing not in given]
        views = [(images(thing.seen.frame), thing.seen.patch) for thing in free]
        found = name_by_looks(views, [self.kinds[t] for t in free], [*taken, *given.values()])
        return {**given, **dict(zip(free, found, strict=True))}

    def place(self, stay: Stay, names: Mapping[Thing, str]) -> Place:
        supports = self._verdicts[stay].supports
        first, *second = sorted(names[self._owners[lower]] for lower in supports) or [TABLE]
        return Place(first, Relation.IN if self._inside(stay) > 0.5 else Relation.ON, *second)

    def close_call(self, stay: Stay, names: Mapping[Thing, str]) -> Doubt | None:
        verdict, place, rivals = self._verdicts[stay], self.place(stay, names), list[Rival]()
        if self._is_close(stay):
            taken, other = (
                {self._owners[s] for s in own} for own in (verdict.supports, verdict.runner_up)
            )
            rivals += sorted(("behind", names[thing]) for thing in taken - other)
            rivals += sorted(("on", names[thing]) for thing in other - taken if thing in names)
        if max(inside := self._inside(stay), 1 - inside) < self._settings.judge.sure_chance:
            rivals.append(("on" if place.relation == Relation.IN else "in", None))
        name = names[self._owners[stay]]
        return Doubt(Concern.CLOSE_CALL, name, 0.0, place, rivals=tuple(rivals)) if rivals else None

    def _is_close(self, stay: Stay) -> bool:
        """Whether its support is a close call. Scenery affects no move, so its bar is lower."""
        settings = self._settings.judge
        is_scenery, chance = self._owners[stay].is_on_clean_plate, self._verdicts[stay].chance
        return chance < (settings.sure_scenery_chance if is_scenery else settings.sure_chance)

    def _inside(self, stay: Stay) -> float:
        """The chance that it is in its support. A thing that rides along keeps its earlier one."""
        own, verdict = self._owners[stay].stays, self._verdicts[stay]
        if stay.rode_on:
            return self._inside(own[own.index(stay) - 1])
        known = [self._owners[lower].known for lower in verdict.supports]
        return 0.0 if any(k and k.kind != Kind.CONTAINER for k in known) else verdict.inside

    def _bearers(self, thing: Thing) -> list[Thing]:
        return [self._owners[s] for stay in thing.stays for s in self._verdicts[stay].supports]

    def _kind(self, thing: Thing) -> Kind:
        loads = [
            stay
            for other in self.things
            for stay in other.stays
            if [self._owners[lower] for lower in self._verdicts[stay].supports] == [thing]
        ]
        if thing.known:
            return thing.known.kind
        if thing.openings or any(self._inside(stay) > 0.5 for stay in loads):
            return Kind.CONTAINER
        own, widths = thing.patch.hull, self._settings.roomy_widths
        is_flat = own.height < self._settings.judge.flat_height_widths * own.width
        is_roomy = any(
            (own.width > widths * load.width and own.size > widths * load.size)
            or (is_flat and own.width > load.width and own.height < load.height)
            for load in (stay.patch for stay in loads)
        )
        is_fixed = not (thing.is_moved or self._verdicts[thing.stays[0]].supports)
        return Kind.SURFACE if is_roomy and is_fixed else Kind.BLOCK
