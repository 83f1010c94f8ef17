"""Read sources into the workspace, and then relearn the domain once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from demo2plan.workspace.demos import check_words
from demo2plan.workspace.interpretation import interpreted
from demo2plan.workspace.lifting_cache import LiftingCache
from demo2plan.workspace.mends.history import (
    Correction,
    Mend,
    Perception,
    Reading,
    StoredDemo,
    corrected,
    later_names,
)
from demo2plan.workspace.mends.words import SetFacts
from demo2plan.workspace.relearning import Relearned, Taught, relearn
from demo2plan.workspace.sources import Source
from demo2plan.workspace.store import Workspace
from operator_gen.changes import changes
from world_model.english import listed
from world_model.errors import InputError, NothingDemonstratedError
from world_model.facts import check_arities, check_objects
from world_model.logic import Atom
from world_model.progress import Progress
from world_model.recording import Recording

Refusal = InputError | NothingDemonstratedError
_MOST_NAMED = 5


@dataclass(frozen=True)
class Adding:
    workspace: Workspace
    cache: LiftingCache
    name: str | None
    facts: Sequence[Atom]
    keep_empty: bool
    progress: Progress

    def add(
        self,
        sources: Sequence[Source],
        read_all: Callable[[Sequence[Source]], Iterator[Recording | InputError]],
    ) -> list[Taught | Refusal]:
        """Store each source as soon as it is read. One that was added before counts once."""
        planned = [self._planned(source) for source in sources]
        unread = {
            reading: source for source, reading in reversed(planned) if not self._is_stored(reading)
        }
        order = [reading for reading in dict.fromkeys(r for _, r in planned) if reading in unread]
        incoming, read = read_all([unread[reading] for reading in order]), {}
        before, outcomes = self.cache.learned(), list[Taught | Refusal]()
        for source, reading in planned:
            if reading in unread and reading not in read:
                read[reading] = next(incoming)
            try:
                outcomes.append(self._store(source, reading, read.get(reading)))
            except (InputError, NothingDemonstratedError) as refusal:
                outcomes.append(refusal)
        next(incoming, None)
        taught = [(n, outcome) for n, outcome in enumerate(outcomes) if isinstance(outcome, Taught)]
        for number, last in taught[-1:]:
            names = listed([outcome.demonstration.name for _, outcome in taught][-_MOST_NAMED:])
            others = " and others" if taught[_MOST_NAMED:] else ""
            cause = f"{names}{others} {'were' if taught[1:] else 'was'} read"
            with self.workspace.changing():
                edits = relearn(self.workspace, self.cache, before, cause).edits
            outcomes[number] = replace(last, relearned=replace(last.relearned, edits=edits))
        return outcomes

    def _planned(self, source: Source) -> tuple[Source, Reading]:
        """Check a source without reading it, and give it the options of its earlier reading."""
        sha256 = source.digest()
        earlier = self.cache.demo_from(sha256)
        if self.name is not None and not (earlier and earlier.name == self.name):
            self.workspace.free_name(self.name, exactly=True)
        check_arities(self.facts, self.cache.arities(without=earlier.name if earlier else None))
        if earlier and source.perceiver_name is None:
            source = replace(source, perceiver_name=earlier.perception.reading.perceiver)
        if earlier:
            source = replace(source, log=source.log.over(earlier.perception.reading.log))
        if not self._is_stored(source.reading(sha256)):
            source.fetch_models(self.progress)
        return source, source.reading(sha256)

    def _is_stored(self, reading: Reading) -> bool:
        earlier = self.cache.demo_from(reading.sha256)
        return earlier is not None and earlier.perception.reading == reading

    def _store(
        self, source: Source, reading: Reading, read: Recording | InputError | None
    ) -> Taught:
        if isinstance(read, InputError):
            raise read
        workspace, cache = self.workspace, self.cache
        with workspace.locked():
            before, earlier = cache.learned(), cache.demo_from(reading.sha256)
            tracks = read or (
                workspace.tracks(earlier)
                if earlier
                else source.read(workspace.segmenter(), self.progress)
            )
            if earlier and self.name in (None, earlier.name):
                name = earlier.name
            else:
                name = workspace.free_name(
                    self.name or source.path.stem, exactly=self.name is not None
                )
            said = earlier.corrections if earlier else ()
            recording = corrected(tracks, said)
            facts = self._facts_about(recording, said, name)
            shown, lifted = interpreted(name, corrected(recording, [facts]), workspace.segmenter())
            if not (shown.moves or lifted.starts_s or self.keep_empty):
                raise source.why_nothing(recording, shown)
            check_words(workspace, cache, {earlier.name if earlier else name: lifted})
            workspace.mark_changing()
            if earlier is None:
                copy_name = f"source{source.path.suffix.lower()[:8]}"
                first = Perception(reading, "tracks.json", (facts,))
                workspace.create(StoredDemo(copy_name, first, shown), tracks, source.path)
            else:
                is_new = reading != earlier.perception.reading
                mend = Mend(
                    (facts,) * (shown.facts != earlier.demonstration.facts),
                    workspace.keep_tracks(earlier.name, reading, tracks, said) if is_new else None,
                )
                demo = earlier if mend == Mend() else earlier.with_mend(mend)
                workspace.update(replace(demo, demonstration=shown).named(earlier.name))
                workspace.folder(earlier.name).rename(workspace.folder(name))
            learned = cache.learned()
        known_before = earlier is not None and mend == Mend()
        return Taught(shown, Relearned(learned, changes(before, learned), None), known_before)

    def _facts_about(self, recording: Recording, said: Sequence[Correction], name: str) -> SetFacts:
        """The facts, checked. They may use an object's name from before a mend renamed it."""
        present = [item.name for item in recording.objects]
        names = later_names(said, {n for fact in self.facts for n in fact.arguments} - {*present})
        facts = tuple(fact.substitute(names) for fact in self.facts)
        check_objects(facts, present, name)
        return SetFacts(facts)
