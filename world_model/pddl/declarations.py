"""A file's sections, and the types, constants, predicates and actions that a domain declares."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from world_model.logic import OBJECT
from world_model.pddl.findings import Findings, LineError, hint
from world_model.pddl.sexpr import (
    Expression,
    Item,
    Types,
    Word,
    alternatives,
    parse,
    plain,
    typed_names,
)

DECLARATIONS = (":requirements", ":types", ":constants", ":predicates", ":functions")
ACTION_PARTS = (":parameters", ":precondition", ":effect")
_NAME = re.compile(r"\??[a-z0-9][a-z0-9_-]*")
_BEYOND_CLASSICAL = {
    ":fluents": "decrease assign scale-up scale-down < <= > >= + - * /",
    ":durative-actions": ":durative-action",
    ":preferences": "preference",
    ":constraints": ":constraints",
    ":time": ":process :event",
    ":non-deterministic": "oneof",
    ":probabilistic-effects": "probabilistic",
}


def unknown(line: int, word: str, otherwise: str) -> LineError:
    """The error for a word that is not allowed where it stands."""
    for requirement, words in _BEYOND_CLASSICAL.items():
        if word in words.split():
            cause = f"`{word}` cannot be used, since {requirement} is not classical planning."
            return LineError(line, cause)
    return LineError(line, otherwise)


def reachable(start: str, edges: Mapping[str, set[str]]) -> set[str]:
    found, waiting = set[str](), [start]
    while waiting:
        waiting += (new := edges.get(waiting.pop(), set()) - found)
        found |= new
    return found


def repeats(names: Iterable[Word]) -> Iterator[Word]:
    first: dict[str, Word] = {}
    return (name for name in names if first.setdefault(name, name) is not name)


class Definition:
    """The one `(define ...)` of a file."""

    def __init__(self, text: str, kind: str, keywords: Sequence[str]) -> None:
        if foreign := re.search(r"[^\t-\r -~]", code := plain(text)):
            cause = f"{foreign[0]!r} is not ASCII. Outside comments, use plain letters, as UTF-8."
            raise LineError.at(code, foreign.start(), cause)
        match whole := parse(text):
            case [["define", [word, Word() as name], *rest]] if word == kind:
                self.name, self.whole = str(name), whole.parts[0]
            case [["define", [first, *_], *_], ["define", [second, *_], *_], *_]:
                cause = f"a {second} follows the {first}. Put each in a file of its own."
                raise LineError(whole[1].line, cause)
            case [["define", *_], stray, *_]:
                raise LineError(stray.line, f"the {kind} has ended. Look for an extra `)`.")
            case _:
                cause = f"expected one `(define ({kind} NAME) ...)`. Give the domain first."
                raise LineError(whole[0].line if whole else 1, cause)
        for item in rest:
            head = item.head if isinstance(item, Expression) else item
            if isinstance(item, Word) or head not in keywords:
                cause = f"found `{head[:40]}` in place of a section: ({', ('.join(keywords)}."
                raise unknown(item.line, head, cause)

    def sections(self, *keywords: str) -> list[Expression]:
        return [section for section in self.whole.parts[1:] if section.head in keywords]

    def items(self, keyword: str) -> list[Item]:
        return [item for section in self.sections(keyword) for item in section[1:]]


@dataclass(frozen=True)
class Action:
    name: Word
    parameters: dict[str, Types]
    source: Expression


class Declarations(Definition):
    """A domain's declarations. Its preconditions and effects are not checked here."""

    def __init__(self, text: str, findings: Findings) -> None:
        super().__init__(text, "domain", (*DECLARATIONS, ":derived", ":action"))
        self.findings = findings
        self.parents: dict[str, set[str]] = {OBJECT: set()}
        for kind, parents in (x for s in self.sections(":types") for x in typed_names(s[1:])):
            self.parents.setdefault(str(self._name(kind)), set()).update({*parents} - {OBJECT})
            self.parents |= {parent: set() for parent in parents if parent not in self.parents}
        for name in (name for name in self.parents if name in reachable(name, self.parents)):
            cause = f"the type {name} is a kind of itself. Let the circle end in `- object`."
            findings.doubt(self.sections(":types")[0].line, cause)
        self.constants = self.objects(self.sections(":constants"))
        self.predicates: dict[str, list[tuple[Word, Types]]] = {}
        for item in self.items(":predicates"):
            if isinstance(item, Word) or not item:
                raise LineError(item.line, f"expected a predicate like `(on ?x ?y)`, not {item}.")
            name, places = str(self._name(item[0])), self.typed(item[1:], "?")
            if self.predicates.get(name, places) != places:
                findings.doubt(item.line, f"the predicate {name} is declared twice. Keep one.")
            self.predicates[name] = places
        self.derived = {rule.head for s in self.sections(":derived") for rule in s.parts[:1]}
        self.actions = list(map(self._action, self.sections(":action")))
        for word in repeats(action.name for action in self.actions):
            findings.doubt(word.line, f"a second action is called {word}. Rename one.")

    def typed(self, items: Sequence[Item], prefix: str = "") -> list[tuple[Word, Types]]:
        """The names of a typed list, which are variables if `prefix` is `?`."""
        for before, item in pairwise(items):
            if before == "-":
                for kind in (kind for kind in alternatives(item) if kind not in self.parents):
                    cause = f"the type {kind} is not in `(:types ...)`.{hint(kind, self.parents)}"
                    self.findings.mistake(item.line, cause)
            elif item is items[-1] and item == "-":
                raise LineError(item.line, "a type must follow the `-`.")
            elif re.split("- | -", pair := f"{before} {item}")[-1] in self.parents:
                cause = f"a space is missing in `{pair}`. A type's dash has one on each side."
                self.findings.mistake(item.line, cause)
        return [(self._name(name, prefix), types) for name, types in typed_names(items)]

    def objects(self, sections: Iterable[Expression]) -> dict[str, Types]:
        objects = [pair for section in sections for pair in self.typed(section[1:])]
        for name in repeats(name for name, _ in objects):
            cause = f"{name} is declared twice among the constants and objects. Keep one."
            raise LineError(name.line, cause)
        return dict(objects)

    def _action(self, section: Expression) -> Action:
        name = self._name(section[min(1, len(section) - 1)])
        for index in range(2, len(section), 2):
            keyword, *value = section[index : index + 2]
            if keyword not in ACTION_PARTS:
                cause = f"an action has no `{keyword}`. Its parts are {', '.join(ACTION_PARTS)}."
                advice = " Join literals by `and`." * isinstance(keyword, Expression)
                raise LineError(keyword.line, cause + advice)
            if not (value and isinstance(value[0], Expression)):
                raise LineError(keyword.line, f"a bracket must follow `{keyword}`.")
        parameters = self.typed(section.after(":parameters"), "?")
        for variable in repeats(variable for variable, _ in parameters):
            self.findings.doubt(variable.line, f"{name} has {variable} twice. Rename one.")
        return Action(name, dict(parameters), section)

    def _name(self, item: Item, prefix: str = "") -> Word:
        name = str(item)
        cause = f"expected a name such as `{prefix}block-1`, not `{name[:40]}`.{hint(name, ())}"
        if isinstance(item, Expression) or name[0] == ":" or (name[0] == "?") != bool(prefix):
            raise LineError(item.line, cause)
        if not _NAME.fullmatch(name):
            (self.findings.mistake if "," in name else self.findings.doubt)(item.line, cause)
        return item
