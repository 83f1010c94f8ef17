"""Read footage with the networks: discover, watch, follow, and then judge what was seen."""

from collections.abc import Sequence
from dataclasses import replace

from demo_capture.known_object import KnownObject
from demo_capture.objects.bearings import Bearing, standing
from demo_capture.objects.layout import Layout, Placement
from demo_capture.objects.networks.classifier import Hollowness
from demo_capture.objects.networks.models import Models
from demo_capture.objects.regions import Region
from demo_capture.objects.tracking.arrivals import add_arrivals
from demo_capture.objects.tracking.articulation import find_openings
from demo_capture.objects.tracking.clip import Clip
from demo_capture.objects.tracking.doubles import without_doubles
from demo_capture.objects.tracking.first_frame import discover, outline_known
from demo_capture.objects.tracking.interpretation import Interpretation
from demo_capture.objects.tracking.plain_blocks import read_by_colour
from demo_capture.objects.tracking.selection import objects_that_matter, things_among
from demo_capture.objects.tracking.supports import at_landing, at_origin, is_worktop
from demo_capture.objects.tracking.sweep import Sweep
from demo_capture.objects.tracking.trails import Carry
from demo_capture.objects.tracking.uncovering import uncover
from demo_capture.objects.tracking.unexplained import unexplained_work
from demo_capture.video.footage import Footage
from world_model.progress import Progress, no_progress
from world_model.tracks import Tracks


def read_footage(
    footage: Footage,
    models: Models,
    known: Sequence[KnownObject] | None = None,
    progress: Progress = no_progress,
) -> Tracks:
    clip, sam = Clip(footage), models.sam
    progress("Finding objects", 0)
    found = outline_known(sam, clip, known) if known else discover(models, clip)
    sweep = Sweep(sam, clip, found)
    progress("Finding objects", 1)
    sweep.run(lambda done: progress("Following objects", done))
    sweep.carries = without_doubles(sweep.carries, clip)
    if not known:
        add_arrivals(sam, clip, sweep)
    find_openings(sam, clip, sweep)
    carries = without_doubles(sweep.carries, clip)
    firsts = {carry.region: carry for carry in sorted(carries, key=lambda carry: -carry.start)}
    things = things_among(sweep.regions, firsts, clip, models)
    for carry in () if known else firsts.values():
        uncover(sam, clip, carry, things)

    landings = {carry: _placed(carry, at_landing(carry, things, clip)) for carry in carries}
    starts = {region: _start(region, firsts.get(region), things, clip) for region in things}
    _break_cycles(starts)
    starts = {region: starts[region] for region in objects_that_matter(clip, starts, landings)}

    def hollowness(region: Region) -> Hollowness:
        stay = region.stays[0]
        patch, index = stay.uncovered or (stay.patch, stay.seen)
        return models.classifier.hollowness(clip.image(index), patch)

    layout = Layout([*starts.values(), *landings.values()], set(firsts), hollowness)
    interpretation = Interpretation(clip, starts, landings, layout)
    tracks, names = interpretation.tracks(), interpretation.names
    regions = [region for region in found if not is_worktop(region, found, clip)]
    if not known and (plain := read_by_colour(clip, tracks, names, regions, layout, progress)):
        tracks, missed = plain, unexplained_work(clip, plain, {}, (), ())
    else:
        missed = unexplained_work(clip, tracks, names, sweep.vanished, things)
    return replace(tracks, doubts=(*tracks.doubts, *missed))


def _break_cycles(starts: dict[Region, Placement]) -> None:
    """Two outlines of one thing may each seem to bear the other. The lowest is on the table."""
    for region in sorted(starts, key=lambda region: -starts[region].patch.bottom):
        below: set[Region] = set()
        layer = {region}
        while layer := {s for r in layer for s in starts[r].bearing.supports} - below:
            below |= layer
        if region in below:
            starts[region] = replace(starts[region], bearing=Bearing())


def _placed(carry: Carry, bearing: Bearing) -> Placement:
    landed = carry.destination
    shown = 0 if landed.is_hidden else landed.patch.area / carry.origin.patch.area
    return Placement(carry.region, landed.patch, bearing, shown, landed.is_as_tall_as(carry.origin))


def _start(region: Region, carry: Carry | None, things: Sequence[Region], clip: Clip) -> Placement:
    stay = region.stays[0]
    if carry is not None and carry.origin is stay:
        shown = 0 if stay.is_hidden else stay.patch.area / carry.destination.patch.area
        return Placement(
            region,
            stay.patch,
            at_origin(carry, things, clip),
            shown,
            stay.is_as_tall_as(carry.destination),
        )
    if region.rides_in is not None and region.rides_in in things:
        return Placement(region, stay.patch, Bearing((region.rides_in,)))
    return Placement(region, stay.patch, standing(region, things))
