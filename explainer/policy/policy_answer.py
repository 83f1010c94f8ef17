"""What `ask` gives back."""

from collections.abc import Mapping
from dataclasses import dataclass

Clauses = tuple[Mapping[str, bool], ...]
"""An OR of ANDs."""


@dataclass(frozen=True)
class PolicyAnswer:
    """What does not belong to the question is None."""

    text: str
    clauses: Clauses | None = None
    """In full, even if the text is shortened."""
    overstatement: float | None = None
    """The share of other actions' decisions in which the clauses hold."""
    understatement: float | None = None
    """The share of this action's decisions in which they do not."""
    is_proven_smallest: bool | None = None
    because: Mapping[str, bool] | None = None
    actions: Mapping[str, Clauses] | None = None
    did: bool | None = None
    """Whether the action was taken, whichever way the question supposed."""
    step: int | None = None
    """The one that the answer is about, from 1."""
    run: int | None = None

    def __repr__(self) -> str:
        return self.text
