"""A three-way merge of domain files. What only the user wrote keeps its text and its comments."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from operator_gen.edits.actions import Action, merged_action
from world_model.english import listed
from world_model.ontology import ANY_OF
from world_model.pddl.outline import Outline, Section, outline_of
from world_model.pddl.writer import group

_DECLARATIONS = {
    ":requirements": "requirement",
    ":types": "type",
    ":constants": "constant",
    ":predicates": "predicate",
    ":functions": "function",
}


@dataclass(frozen=True)
class Merge:
    text: str
    base: str
    """For the next merge: the learned domain, and the edited actions that it no longer has."""
    carried_over: tuple[str, ...]
    conflicts: tuple[str, ...]
    """Each says what of the user's was kept, against what was learned."""


def merge(base: str, mine: str, learned: str) -> Merge:
    """Raises `LineError` if the brackets of `mine` do not match."""
    return _Merger(*map(outline_of, (base, mine, learned))).result()


class _Merger:
    def __init__(self, base: Outline, mine: Outline, learned: Outline) -> None:
        self._outlines = base, mine, learned
        self._sections = [{s.key: s for s in outline.sections} for outline in self._outlines]
        self._base, self._mine, self._learned = (
            {s.key: Action.of(s) for s in outline.sections if s.is_action}
            for outline in self._outlines
        )
        self._edited = _counterparts(self._base, self._mine)
        self._relearned = _counterparts(self._base, self._learned)
        self._carried: list[str] = []
        self._conflicts: list[str] = []
        self._retired: list[Section] = []

    def result(self) -> Merge:
        base, mine, learned = self._outlines
        actions = list(self._actions())
        used = {word for section in actions for word in Action.of(section).words}
        declarations = filter(None, (self._declarations(key, used) for key in _DECLARATIONS))
        others = (s for s in mine.sections if not s.is_action and s.key not in _DECLARATIONS)
        opening = _comments_merged(base.opening, mine.opening, learned.opening)
        return Merge(
            str(Outline(opening, (*declarations, *others, *actions), mine.closing)),
            str(replace(learned, sections=(*learned.sections, *self._retired))),
            tuple(self._carried),
            tuple(self._conflicts),
        )

    def _actions(self) -> Iterator[Section]:
        """The merged actions in the learned order, followed by the user's own."""
        origins = {new: old for old, new in self._relearned.items()}
        own = [name for name in self._mine if name not in self._edited.values()]
        clashing = self._clashing_predicates()
        for name, action in self._learned.items():
            if words := sorted(action.words & clashing):
                self._conflicts.append(
                    f"{name} is now learned with another `{words[0]}` than yours"
                )
                yield from self._as_edited(origins.get(name))
            elif name in origins:
                yield from self._merged(origins[name], name)
            elif name not in self._mine:
                yield self._variant(name)
            elif name in own:
                own.remove(name)
                yield self._sections[1][name]
                if not self._mine[name].equals(action):
                    self._conflicts.append(f"an action called {name} is now learned too")
        for name in (name for name in self._base if name not in self._relearned):
            edited = self._edited.get(name)
            if edited is None or not self._mine[edited].equals(self._base[name]):
                self._retired.append(self._sections[0][name])
                yield from self._as_edited(name)
                if edited:
                    self._conflicts.append(f"no demonstration teaches {edited} any more")
        self._carried += (f"your action {name}" for name in own)
        yield from (self._sections[1][name] for name in own)

    def _as_edited(self, name: str | None) -> Iterator[Section]:
        if name in self._edited:
            yield self._sections[1][self._edited[name]]

    def _merged(self, old: str, new: str) -> Iterator[Section]:
        if old not in self._edited:
            self._carried.append(f"{new} stays deleted")
            return
        keys = old, self._edited[old], new
        base, mine, learned = (own[key] for own, key in zip(self._sections, keys, strict=True))
        action, conflict = merged_action(*map(Action.of, (base, mine, learned)))
        if edits := list(Action.of(mine).edits_since(Action.of(base))):
            self._carried.append(f"{action.name} {listed(edits)}")
        if conflict:
            self._conflicts.append(f"of {action.name}, {conflict}")
        before = _comments_merged(base.before, mine.before, learned.before)
        if mine.text == base.text:
            yield Section(before, learned.text)
        else:
            is_as_edited = action.equals(Action.of(mine))
            yield Section(before, mine.text if is_as_edited else action.pddl(mine.comments()))

    def _variant(self, name: str) -> Section:
        """A newly learned action, with the preconditions that the user added to actions like it."""
        action, section = self._learned[name], self._sections[2][name]
        rules: dict[str, None] = {}
        for old, edited in self._edited.items():
            base, mine = self._base[old], self._mine[edited]
            if base.does_as(action) and len(mine.parameters) == len(base.parameters):
                base, mine = (own.in_variables_of(action) for own in (base, mine))
                pairs = zip(action.parameters, base.parameters, strict=True)
                if all(self._is_a(new[1], general[1]) for new, general in pairs):
                    known = {*base.preconditions, *action.preconditions}
                    rules |= dict.fromkeys(x for x in mine.preconditions if x not in known)
        if not rules:
            return section
        self._carried.append(f"{name}, which is new, also needs {listed(list(rules))}")
        ruled = replace(action, preconditions=(*action.preconditions, *rules))
        return replace(section, text=ruled.pddl(section.comments()))

    def _is_a(self, kind: str, ancestor: str) -> bool:
        section = self._sections[2].get(":types")
        parents = dict(
            entry.split(" - ") for entry in (section.entries() if section else {}).values()
        )
        if parents.get(ancestor) in ANY_OF.values() and ancestor in ANY_OF:
            ancestor = parents[ancestor]  # A rule that the user gave blocks binds discs too.
        while kind != ancestor and kind in parents:
            kind = parents.pop(kind)
        return kind == ancestor

    def _entries(self, key: str) -> list[dict[str, str]]:
        return [own[key].entries() if key in own else {} for own in self._sections]

    def _clashing_predicates(self) -> set[str]:
        """The predicates that the user and the learner declare with different arities."""
        _, mine, learned = self._entries(":predicates")
        return {
            word
            for word in mine.keys() & learned
            if mine[word].count("?") != learned[word].count("?")
        }

    def _merged_entries(self, key: str, used: set[str]) -> dict[str, str]:
        """What is no longer learned stays declared while something of the user's uses it."""
        base, mine, learned = self._entries(key)
        old_predicates, own_predicates, _ = self._entries(":predicates")
        own = set(own_predicates.values()) - set(old_predicates.values())
        needed = used.union(*(entry.strip("()").split() for entry in own))
        clashing = self._clashing_predicates() if key == ":predicates" else set()
        entries: dict[str, str] = {}
        for name in dict.fromkeys([*learned, *mine]):
            is_edited = name in base and mine.get(name) != base[name]
            if name not in learned:
                entries |= (
                    {name: mine[name]} if name not in base or is_edited or name in needed else {}
                )
            elif name in mine and (is_edited or name in clashing):
                entries[name] = mine[name]
            elif not is_edited or name in used:
                entries[name] = learned[name]
        for entry in list(entries.values()) if key == ":types" else ():
            while (parent := entry.split()[-1]) in mine and parent not in entries:
                entry = entries[parent] = mine[parent]
        return entries

    def _declarations(self, key: str, used: set[str]) -> Section | None:
        (base, mine, learned), noun = self._entries(key), _DECLARATIONS[key]
        sections = [own.get(key, Section("\n  ", f"({key})")) for own in self._sections]
        self._carried += (f"your {noun} {name}" for name in mine if name not in {*base, *learned})
        entries = self._merged_entries(key, used)
        before = _comments_merged(*(section.before for section in sections))
        if entries == learned and sections[1].text == sections[0].text:
            return Section(before, sections[2].text) if key in self._sections[2] else None
        if entries == mine:
            return Section(before, sections[1].text) if key in self._sections[1] else None
        comments = {**sections[2].comments(), **sections[1].comments()}
        lines = ["  ".join([entry, *comments.pop(name, ())]) for name, entry in entries.items()]
        own = [c for name, left in comments.items() for c in left if c not in sections[0].text]
        return Section(before, "\n".join(group(f"({key}", [*own, *lines], indent=2)).lstrip())


def _counterparts(base: Mapping[str, Action], other: Mapping[str, Action]) -> dict[str, str]:
    """Pair actions by name, or else by their effects, since either side may rename one."""
    pairs = {name: name for name in base if name in other}
    for name, action in base.items():
        free = [new for new in other if new not in pairs.values() and action.does_as(other[new])]
        if name not in pairs and free:
            pairs[name] = max(free, key=lambda new: len(action.words & other[new].words))
    return pairs


def _comments_merged(base: str, mine: str, learned: str) -> str:
    """The text between two sections: the user's own comments, and then the learner's new ones."""
    if mine == base:
        return learned
    old, new = (set(_comment_lines(text.splitlines())) for text in (base, learned))
    lines = [line for line in mine.split("\n") if line.strip() not in old - new]
    added = [
        line
        for line in learned.splitlines()
        if line.strip() in new - old - {*map(str.strip, lines)}
    ]
    last = max(
        (n for n, line in enumerate(lines) if line.strip().startswith(";")), default=len(lines) - 2
    )
    return "\n".join([*lines[: last + 1], *added, *lines[last + 1 :]])


def _comment_lines(lines: Iterable[str]) -> Iterator[str]:
    return (line.strip() for line in lines if line.strip().startswith(";"))
