"""Numbers as a lab writes them in cells: bare, or with a unit such as `2.07 N` or `45%`."""

import re

from world_model.tables import number_in

_NUMBER = r"[-+\N{MINUS SIGN}]?[.,]?\d(?:[\d.,'\s]*\d)?(?:[eE][-+]?\d+)?"
_UNIT = r"[^\W\d_]{1,7}(?:[/·][^\W\d_]{1,4})?[²³]?|°\s?[CF]?|[%‰€£$¥]"
_WITH_A_UNIT = re.compile(rf"([$€£¥]?)\s*({_NUMBER})\s*({_UNIT})?")
_PREFIXES = {"": 1.0, "M": 1e6, "k": 1e3, "c": 1e-2, "m": 1e-3, "u": 1e-6, "µ": 1e-6, "μ": 1e-6}
_SECONDS = {"ms": 1e-3, "s": 1.0, "sec": 1.0, "min": 60.0, "h": 3600.0}


def parted(text: str) -> tuple[str, str]:
    """The number's text, and the unit. What is no quantity is left whole."""
    found = _WITH_A_UNIT.fullmatch(text)
    return (found[2], found[1] or found[3] or "") if found else (text, "")


def amount_in(text: str, unit: str, decimal_mark: str | None = None) -> float | None:
    """In `unit`, which a bare number is taken to have. None if it cannot be had in that."""
    digits, own = parted(text)
    number, factor = number_in(digits, decimal_mark), _factor(own or unit, unit)
    if number is None or factor is None:
        return None
    return number if factor == 1 else float(f"{number * factor:.15g}")


def _factor(given: str, wanted: str) -> float | None:
    if given == wanted:
        return 1.0
    if given in _SECONDS and wanted in _SECONDS:
        return _SECONDS[given] / _SECONDS[wanted]
    own, other = (
        {
            unit.removeprefix(p): scale
            for p, scale in _PREFIXES.items()
            if unit.startswith(p) and unit != p
        }
        for unit in (given, wanted)
    )
    for base in sorted(own.keys() & other.keys()):
        return own[base] / other[base]
    return 1.0 if given.lower() == wanted.lower() else None
