"""Tell hands from objects by their names, and give each a name that PDDL takes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from demo_capture.track_log.log import Body, Role, refusal, some, unread
from world_model.doubts import Concern, Doubt
from world_model.errors import InputError, Remedy
from world_model.names import MAX_NAME_LENGTH, numbered, object_name
from world_model.ontology import TABLE, Kind

_HANDS = ("hand", "glove", "controller", "gripper", "palm", "fin", "wrist", "")
"""The likeliest first. `RFIN` is the hand in Vicon's marker sets, and the last is a bare side."""
_NO_OBJECTS = (
    "head|hmd|headset|centereye|eye|neck|chest|torso|hip|shoulder|elbow|arm|forearm|thumb|index|"
    f"finger|cam|camera|cameraoptical|floor|{TABLE}"
)
_AROUND = r"(?P<side>left|right|l|r)?(?P<word>{})(?P<after>left|right|l|r)?(anchor|link|frame)?\d*"
_HAND = re.compile(_AROUND.format("|".join(_HANDS)))
_NO_OBJECT = re.compile(_AROUND.format(_NO_OBJECTS))
_UNLABELLED = re.compile(r"unlabell?ed|^\*\d|^$|^U_?\d+$|^Marker_\d{4,}$", re.IGNORECASE)


def is_unlabelled(body: Body) -> bool:
    return body.role == Role.MARKER and bool(_UNLABELLED.search(body.name))


def names_a_hand(name: str) -> bool:
    return _rank(name) is not None


def with_kinds(
    path: Path, bodies: Sequence[Body], hands: Sequence[str]
) -> tuple[list[Body], list[Doubt]]:
    """What the file gives no kind is a hand, a block, or a part of the person or the room."""
    doubts, unknown = [], [body for body in bodies if body.kind is None]
    for hand in (hand for hand in hands if not any(_is_called(b, hand) for b in bodies)):
        cause = f"tracks nothing called {hand[:64]!r}. It has {some(b.name for b in bodies)}"
        raise refusal(path, cause, Remedy.NAME_THE_HANDS)
    chosen = [body.name for body in bodies if any(_is_called(body, hand) for hand in hands)]
    if not hands and unknown and not any(body.kind == Kind.HAND for body in bodies):
        ranks = {body.name: rank for body in unknown if (rank := _rank(body.name)) is not None}
        if not (chosen := [name for name, rank in ranks.items() if rank == min(ranks.values())]):
            cause = f"does not tell which is a hand, of {some(b.name for b in bodies)}. Name it"
            raise refusal(path, cause, Remedy.NAME_THE_HANDS)
        doubts.append(Doubt(Concern.HANDS_TAKEN, details=(some(chosen),)))
    # Where objects are subjects of their own, the other markers of a hand's subject are a person's.
    people = {name.rpartition(":")[0] for name in chosen} - {""}
    people = people if any(b.name.rpartition(":")[0] not in people for b in bodies) else set()
    kept, others = [], []
    for body in bodies:
        if body.name in chosen:
            kept.append(replace(body, kind=Kind.HAND, name=_hand_name(body, chosen)))
        elif body.name.lower() == TABLE or (body.kind is None and _is_no_object(body, people)):
            others.append(body.name)
        else:
            kept.append(replace(body, kind=body.kind or Kind.BLOCK))
    return kept, [*doubts, *unread("tracks that seem to be no hand or object", others)]


def tidily_named(bodies: Sequence[Body]) -> tuple[dict[str, Body], list[Doubt]]:
    """A name that is already tidy stays its owner's. `lab:red` is `red`, unless there are two."""
    uses = Counter(_short(body.name) for body in bodies)
    stems = [_tidy(_short(b.name) if uses[_short(b.name)] == 1 else b.name) for b in bodies]
    order = sorted(range(len(bodies)), key=lambda n: stems[n] != bodies[n].name.lower())
    named = dict(zip(numbered(stems[n] for n in order), (bodies[n] for n in order), strict=True))
    changed = some(f"{b.name[:30]!r} as {n}" for n, b in named.items() if n != b.name.lower())
    doubts = [Doubt(Concern.RENAMED, details=(changed,))] * bool(changed)
    return dict(sorted(named.items())), doubts


def _short(name: str) -> str:
    """Without the subject or the namespace. A lone `box:marker1` is the box."""
    *owners, last = re.split("[:/]", name.strip(":/"))
    return owners[-1] if owners and re.fullmatch(r"(?i)root|(marker)?[ _]?\d*", last) else last


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]


def _rank(name: str) -> int | None:
    """The lower, the surer that it is a hand."""
    words = _words(_short(name))
    if (found := _HAND.fullmatch("".join(words))) and (
        found["word"] or words in (["left"], ["right"])
    ):
        return _HANDS.index(found["word"])
    is_finger = any(_NO_OBJECT.fullmatch(word) for word in words)
    return len(_HANDS) if "hand" in words and not is_finger else None


def _is_called(body: Body, name: str) -> bool:
    return name in (body.name.lower(), _short(body.name).lower(), _tidy(_short(body.name)))


def _is_no_object(body: Body, people: set[str]) -> bool:
    squashed = "".join(_words(_short(body.name)))
    is_limb = _NO_OBJECT.fullmatch(squashed) or _rank(body.name) in range(len(_HANDS) - 1)
    return bool(is_limb) or body.role == Role.LINK or body.name.rpartition(":")[0] in people


def _hand_name(body: Body, hands: Sequence[str]) -> str:
    """Its side, if no other hand has that."""
    own = list(_sides(body.name))
    is_alone = own and sum(own == list(_sides(name)) for name in hands) == 1
    return own[0] if is_alone and body.kind != Kind.HAND else body.name


def _sides(name: str) -> Iterator[str]:
    words = _words(_short(name))
    found = _HAND.fullmatch("".join(words))
    said = {found["side"], found["after"]} if found else set(words)
    return (side for side in ("left", "right") if said & {side, side[0]})


def _tidy(text: str) -> str:
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
    )
    name = re.sub(r"-*[^a-z0-9_-]+-*", " ", letters.casefold()).strip().replace(" ", "-")
    name = (name if name[:1].isalpha() else f"item-{name}".rstrip("-"))[:MAX_NAME_LENGTH]
    try:
        return object_name(name)
    except InputError:
        return f"{name}-1"
