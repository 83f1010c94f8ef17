"""What the machine has and lacks."""

from collections.abc import Iterable
from dataclasses import dataclass

from demo2plan.results.base import Result


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    text: str
    """What was found, and for a lack its remedy."""
    is_essential: bool
    """Without it, not even the sample can be learned from and planned with."""


class Checkup(Result):
    """Each of `checks` has a `name`, `ok` and `text`. `is_usable` ignores what is optional."""

    def __init__(self, checks: Iterable[Check]) -> None:
        self.checks: tuple[Check, ...] = tuple(checks)
        self.is_usable: bool = all(check.ok for check in self.checks if check.is_essential)

    def to_json(self) -> dict[str, object]:
        return {"checks": [{"name": c.name, "ok": c.ok, "text": c.text} for c in self.checks]}

    def _lines(self) -> Iterable[str]:
        for check in self.checks:
            verdict = "ok" if check.ok else "BROKEN" if check.is_essential else "missing"
            yield f"{check.name:<10} {verdict:<8} {check.text}"
