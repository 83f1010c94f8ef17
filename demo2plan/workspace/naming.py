"""Call the objects of a picture by their nouns, and give them the kinds that go with those."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

from demo2plan.workspace.mends.objects import MakeContainer, Rename, SetKind
from demo_capture.images import Image
from demo_capture.objects.networks.models import Models
from demo_capture.objects.networks.weights import NoWeightsError
from demo_capture.objects.nouns.recognition import recognise
from demo_capture.objects.settings.judging import NounSettings
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError
from world_model.names import numbered
from world_model.ontology import TABLE, Kind
from world_model.recording import Recording
from world_model.tracks import SceneObject

_COVER_WIDTH = 0.85
"""What is so wide beside a vessel lies on it, as a lid or an upturned cup does."""


def recognised(
    recording: Recording, picture: tuple[Image, float], models: Models, taken: Collection[str] = ()
) -> Recording:
    """`picture` is the first frame and its scale. No name that is `taken` is changed or given."""
    hidden = {d.block for d in recording.doubts if d.concern == Concern.FIRST_SEEN_LATE}
    unnamed = [o for o in recording.objects if o.name not in (*taken, *hidden)]
    try:
        nouns, kinds = recognise(unnamed, *picture, models, NounSettings())
    except (NoWeightsError, InputError) as error:
        doubt = Doubt(Concern.NO_NOUNS, details=(str(error),))
        return replace(recording, doubts=(*recording.doubts, doubt))
    return with_nouns(with_kinds(recording, kinds), nouns, taken)


def with_kinds(recording: Recording, kinds: Mapping[str, Kind]) -> Recording:
    for item in (item for item in recording.objects if item.name in kinds):
        if _may_be(kind := kinds[item.name], item, recording):
            set_kind = SetKind(item.name, Kind.SURFACE if kind == Kind.SURFACE else Kind.BLOCK)
            change = MakeContainer(item.name) if kind == Kind.CONTAINER else set_kind
            recording = change.apply(recording)
    return recording


def with_nouns(recording: Recording, nouns: Mapping[str, str], taken: Collection[str]) -> Recording:
    """Objects with one noun are told apart by colour or, from the left, by number."""
    named = sorted((o for o in recording.objects if o.name in nouns), key=lambda o: o.position)
    colours = Counter(noun for noun, _ in {(nouns[o.name], o.colour) for o in named})
    words = [f"{o.colour}-" * (colours[nouns[o.name]] > 1) + nouns[o.name] for o in named]
    for item in (o for o in recording.objects if o.name not in (*nouns, *taken) and o.colour):
        word = "-".join([item.colour or "", *[item.kind] * (item.kind != Kind.BLOCK)])
        if item.name.rstrip("0123456789").rstrip("-") != word:  # Its kind has changed.
            named, words = [*named, item], [*words, word]
    kept = {*taken, *(o.name for o in recording.objects if o not in named)}
    names = zip(named, numbered(words, kept), strict=True)
    objects = (replace(o, noun=nouns.get(o.name)) for o in recording.objects)
    renaming = Rename({item.name: name for item, name in names if name != item.name})
    return renaming.apply(replace(recording, objects=tuple(objects)))


def _may_be(kind: Kind, item: SceneObject, recording: Recording) -> bool:
    """Unless what was seen to happen speaks against it."""
    borne = {o.name for o in recording.objects if item.name in o.place.supports}
    borne |= {move.block for move in recording.moves if item.name in move.place.supports}
    if item.words or any(event.block == item.name for event in recording.events):
        return False
    if kind == Kind.CONTAINER:
        widths = (o.extent(0)[0] for o in recording.objects if o.name in borne)
        return max(widths, default=0) < _COVER_WIDTH * item.extent(0)[0]
    is_fixed = item.on == TABLE and all(move.block != item.name for move in recording.moves)
    return is_fixed if kind == Kind.SURFACE else not borne
