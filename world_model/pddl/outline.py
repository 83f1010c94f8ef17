"""A domain file cut into its sections, with their text and comments, so that it can be merged."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from world_model.pddl.findings import LineError
from world_model.pddl.sexpr import Expression, parse, typed_names


@dataclass(frozen=True)
class Section:
    before: str
    """The comments and blank lines between it and the section before."""
    text: str

    @cached_property
    def expression(self) -> Expression:
        return parse(self.text).parts[0]

    @property
    def key(self) -> str:
        """Such as `:types`, or an action's name."""
        head = self.expression.head
        return "".join(map(str, self.expression[1:2])) if head == ":action" else head

    @property
    def is_action(self) -> bool:
        return self.expression.head == ":action"

    @property
    def parameters(self) -> list[tuple[str, str]]:
        typed = typed_names(self.expression.after(":parameters"))
        return [(str(name), kinds[0]) for name, kinds in typed]

    def conjuncts(self, keyword: str) -> list[Expression]:
        return list(self.expression.after(keyword).conjuncts())

    def entries(self) -> dict[str, str]:
        """What a section of declarations declares, by name."""
        items = self.expression[1:]
        if self.key in (":types", ":constants"):
            return {str(name): f"{name} - {kinds[0]}" for name, kinds in typed_names(items)}
        if self.key == ":functions":
            return {part.head: f"{part} - number" for part in self.expression.parts}
        return {item if isinstance(item, str) else item.head: str(item) for item in items}

    def comments(self) -> Mapping[str, list[str]]:
        """By the literal or name that they stand beside or above, or else under no name."""
        anchors: dict[int, str] = {}
        if self.is_action:
            for keyword in (":precondition", ":effect"):
                anchors |= {part.line: f"{keyword} {part}" for part in self.conjuncts(keyword)}
        else:
            anchors = {part.line: part.head for part in self.expression.parts}
        found = defaultdict(list)
        for number, line in enumerate(self.text.splitlines(), start=1):
            code, mark, comment = line.partition(";")
            later = [n for n in anchors if n == number or (n > number and not code.strip())]
            if mark:
                found[anchors[min(later)] if later else ""].append(mark + comment.rstrip())
        return found


@dataclass(frozen=True)
class Outline:
    opening: str
    """Up to the end of `(domain NAME)`."""
    sections: tuple[Section, ...]
    closing: str

    def __str__(self) -> str:
        return "".join([self.opening, *(s.before + s.text for s in self.sections), self.closing])


def outline_of(text: str) -> Outline:
    """Raises `LineError` if it is not one domain with matching brackets."""
    match whole := parse(text):
        case [["define", ["domain", _], *rest]] if all(isinstance(x, Expression) for x in rest):
            pass
        case _:
            raise LineError(1, "expected one `(define (domain NAME) ...)`.")
    parts = whole.parts[0].parts
    sections = (Section(text[a.end : b.start], text[b.start : b.end]) for a, b in pairwise(parts))
    return Outline(text[: parts[0].end], tuple(sections), text[parts[-1].end :])
