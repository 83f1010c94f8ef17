"""Give what the colour tracker has seen as things, for the same judge as the network's outlines."""

import math
from collections.abc import Sequence
from itertools import pairwise

from demo_capture.known_object import KnownObject
from demo_capture.objects.colour import stays as painted
from demo_capture.objects.colour.selection import select_blocks
from demo_capture.objects.colour.tracker import BlockTracker
from demo_capture.objects.interpretation import Interpretation
from demo_capture.objects.settings import Settings
from demo_capture.objects.things import Outline, Stay, Thing
from demo_capture.objects.tracking.clip import Clip
from demo_capture.video.footage import Footage
from world_model.doubts import Concern
from world_model.ontology import Kind
from world_model.progress import Progress
from world_model.tracks import Tracks


def read_footage(
    footage: Footage, known: Sequence[KnownObject] | None, settings: Settings, progress: Progress
) -> Tracks:
    tracker = BlockTracker(footage, known, settings)
    tracker.run(progress)
    return interpret(tracker, settings)


def interpret(tracker: BlockTracker, settings: Settings) -> Tracks:
    """What the frames that `tracker` has looked at show."""
    clip = Clip(tracker.footage, settings, tracker.frames_done)
    things = [Thing(_stays(tracker, block, clip)) for block in range(len(tracker.first_patches))]
    if tracker.known is None:
        return Interpretation(clip, select_blocks(things, clip)).tracks()
    blocks = [item for item in tracker.known if item.kind == Kind.BLOCK]
    for thing, item in zip(things, blocks, strict=True):
        thing.known = item
    others = (item for item in tracker.known if item.kind != Kind.BLOCK)
    things += (Thing([Stay([Outline(tracker.patch_of(item))])], item) for item in others)
    return Interpretation(clip, things).tracks()


def _stays(tracker: BlockTracker, block: int, clip: Clip) -> list[Stay]:
    own = [stay for stay in painted.real_stays(tracker.places.stays) if stay.block == block]
    latest = Outline(own[0].patch, own[0].last_seen)
    found = [Stay([Outline(tracker.first_patches[block]), *[latest] * bool(latest.frame)])]
    for old, new in pairwise(own):
        if (
            math.dist(old.patch.centre, new.patch.centre)
            < clip.settings.nudge_sizes * old.patch.size
        ):
            continue
        left = found[-1]
        left.until, left.gone_by = old.last_seen, old.vacated or old.until or new.since
        before, after = (_clearest(stay, new, clip) for stay in (old, new))
        left.outlines[-1:] = [
            Outline(left.outlines[-1].patch, min(left.outlines[-1].frame, old.last_seen), after)
        ]
        found.append(Stay([Outline(new.patch, after, before)], new.since, None, left.gone_by))
        found[-1].concern = Concern.CUT_SHORT if new.cut_short else None
    last, later = own[-1], (s for s in tracker.places.current if s.since > own[-1].since)
    if (
        last.missing
        and last.vacated is not None
        and not any(s.patch.adjoins(last.patch) for s in later)
    ):
        found[-1].until, found[-1].gone_by = last.last_seen, last.vacated
    return found


def _clearest(stay: painted.Stay, landing: painted.Stay, clip: Clip) -> int:
    """The frame of a stay, near the move, in which the hands are farthest from the landing."""
    frames = range(stay.since, max(stay.last_seen, stay.since) + 1)
    most = clip.settings.rests.clearest_of_frames
    return clip.clearest(landing.patch, frames[:most] if stay is landing else frames[-most:])
