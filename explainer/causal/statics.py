"""Whether things of any size stay put: each support must have the weight above it within bounds."""

from collections.abc import Sequence

import numpy as np

from world_model.placements import Correction, Placement, Tower, shift_in_english

_SAFE_SHARE = 0.7
"""Of the room on a support. A load that is nearer its edge may slide or be tipped."""


def stands(tower: Tower, share_of_room: float = 1.0) -> bool:
    offsets_cm = np.array([(p.right_cm, p.away_cm) for p in tower])
    masses_kg = np.array([p.mass_kg for p in tower])
    for level, placement in enumerate(tower):
        centres_cm = np.cumsum(offsets_cm[level:], axis=0)
        load_cm = np.average(centres_cm, axis=0, weights=masses_kg[level:])
        least_cm, most_cm = share_of_room * np.reshape(placement.bounds_cm, (2, 2)).T
        if (load_cm < least_cm - 0.1).any() or (load_cm > most_cm + 0.1).any():
            return False
    return True


def prevent_by_statics(tower: Tower, coming: Sequence[Placement]) -> Correction | None:
    """Bring the held object back to its aim, if it or what is added would be near an edge."""
    is_safe = stands(tower, _SAFE_SHARE) and stands((*tower, *coming), _SAFE_SHARE)
    return None if is_safe else recentre(tower, coming)


def recentre(tower: Tower, coming: Sequence[Placement]) -> Correction | None:
    """Bring the held object back to where it was aimed, however near that it is."""
    held = tower[-1]
    right_cm, away_cm = (-cm if abs(cm) >= 0.1 else 0.0 for cm in (held.right_cm, held.away_cm))
    if not (right_cm or away_cm) or held.step is None:
        return None
    faults, moves = shift_in_english(right_cm, away_cm)
    where = held.place.in_english()
    text = f"At step {held.step}, {held.block} was {faults} {where}. I moved it {moves}."
    return Correction(held.step, right_cm, away_cm, text)
