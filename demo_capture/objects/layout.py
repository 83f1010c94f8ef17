"""Settle each object's kind and relation, from its bearings and its looks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from demo_capture.images import Patch
from demo_capture.objects.bearings import Bearing
from demo_capture.objects.networks.classifier import Hollowness
from demo_capture.objects.regions import Region
from world_model.doubts import Concern, Doubt, Rival
from world_model.ontology import TABLE, Kind
from world_model.scene import Place, Relation

_HOLLOW = 0.4
_MAYBE_HOLLOW, _SURELY_A_VESSEL = 0.25, 0.5
_COVER_WIDTH = 0.85
"""As a share of the container's."""
_SUNKEN_AREA = 0.6
_SURFACE_AREA, _SURFACE_WIDTH = 2.2, 1.5
"""How many times larger than its load a thing must be, to have room for more."""
_FLAT_CLEARANCE = 0.25


@dataclass(frozen=True)
class Placement:
    """An object at one of its places."""

    region: Region
    patch: Patch
    bearing: Bearing
    shown: float = 1.0
    """How much of it shows, beside its other place. 0 if it has gone out of sight."""
    is_uncut: bool = True
    """Whether it shows in its full height."""


class Layout:
    def __init__(
        self,
        placements: list[Placement],
        movers: set[Region],
        hollowness: Callable[[Region], Hollowness],
    ) -> None:
        self._placements, self._movers, self._hollowness = placements, movers, cache(hollowness)

    def relation(self, placement: Placement) -> Relation:
        if len(placement.bearing.supports) != 1:
            return Relation.ON
        (support,) = placement.bearing.supports
        if placement.region.rides_in is support:
            return Relation.IN
        if not self._is_container(support) or self._is_cover(placement, support):
            return Relation.ON
        return Relation.IN

    def place(
        self, placement: Placement, names: Mapping[Region, str]
    ) -> tuple[Place, Doubt | None]:
        """Where it is and, in a close call, where else it may be."""
        bearing, relation = placement.bearing, self.relation(placement)
        first, *second = sorted(names[support] for support in bearing.supports) or [TABLE]
        place, rivals = Place(first, relation, *second), list[Rival]()
        if bearing.rival is not None and bearing.rival in names:
            where = "behind" if bearing.rival in bearing.supports else "on"
            rivals.append((where, names[bearing.rival]))
        if self._is_close_call(placement):
            rivals.append(("on" if relation == Relation.IN else "in", None))
        doubt = Doubt(Concern.CLOSE_CALL, names[placement.region], 0.0, place, rivals=tuple(rivals))
        return place, doubt if rivals else None

    def _is_close_call(self, placement: Placement) -> bool:
        """Between on and in."""
        if len(placement.bearing.supports) != 1 or placement.shown < _SUNKEN_AREA:
            return False
        (support,) = placement.bearing.supports
        if support.known or support.openings or self._is_cover(placement, support):
            return False
        looks = self._hollowness(support)
        return looks.holds_things > _MAYBE_HOLLOW and looks.vessel < _SURELY_A_VESSEL

    def kind(self, region: Region) -> Kind:
        if region.known:
            return region.known.kind
        if self._is_container(region):
            return Kind.CONTAINER
        if region in self._movers:
            return Kind.BLOCK
        if loads := self._loads(region):
            is_surface = any(self._is_roomy(region, load) for load in loads)
        else:
            is_surface = (
                self._is_large(region)
                and (looks := self._hollowness(region)).vessel + looks.dish > _MAYBE_HOLLOW
            )
        return Kind.SURFACE if is_surface else Kind.BLOCK

    def is_hollow(self, region: Region) -> bool:
        """By its looks alone."""
        return self._hollowness(region).holds_things > _HOLLOW

    def _loads(self, region: Region) -> list[Placement]:
        return [p for p in self._placements if p.bearing.supports == (region,)]

    def _is_container(self, region: Region) -> bool:
        if region.known:
            return region.known.kind == Kind.CONTAINER
        loads = self._loads(region)
        if region.openings or any(p.region.rides_in is region for p in loads):
            return True
        if any(p.shown < _SUNKEN_AREA and self._is_over_opening(p, region) for p in loads):
            return True
        if not loads:
            is_candidate = region not in self._movers and self._is_large(region)
            return is_candidate and (
                (looks := self._hollowness(region)).vessel > _HOLLOW or looks.box > 2 * _HOLLOW
            )
        return self.is_hollow(region)

    def _is_over_opening(self, placement: Placement, region: Region) -> bool:
        found = placement.bearing.footing
        return bool(found and found.is_on and placement.patch.width < region.stays[0].whole.width)

    def _is_cover(self, placement: Placement, support: Region) -> bool:
        lower, upper = support.stays[0].whole, placement.patch
        if upper.width < _COVER_WIDTH * lower.width:
            return False
        is_flat = upper.height < 0.85 * upper.width
        return placement.is_uncut and (
            is_flat or self._hollowness(placement.region).vessel < _HOLLOW
        )

    def _is_large(self, region: Region) -> bool:
        if any(p.region is region and p.bearing.supports for p in self._placements):
            return False
        areas = sorted(p.patch.area for p in self._placements if p.region is not region)
        return not areas or region.stays[0].whole.hull.area > 1.5 * areas[0]

    def _is_roomy(self, region: Region, load: Placement) -> bool:
        lower, found = region.stays[0].whole.hull, load.bearing.footing
        is_wide = (
            lower.area > _SURFACE_AREA * load.patch.area
            and lower.width > _SURFACE_WIDTH * load.patch.width
        )
        is_flat = (
            found is not None
            and found.is_on
            and found.clearance < _FLAT_CLEARANCE
            and found.covered > 0.4
            and lower.height < load.patch.height
        )
        return is_wide or is_flat
