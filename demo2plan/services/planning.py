"""Plan for a goal in a workspace's domain."""

import errno
import hashlib
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.files import write_whole
from demo2plan.requests.question import Question
from demo2plan.requests.resolving import Resolver
from demo2plan.results.plans import Plan
from demo2plan.services.counterfactuals import CounterfactualLearner
from demo2plan.workspace.domain_in_use import DomainInUse, domain_in_use
from demo2plan.workspace.lifting_cache import LiftingCache
from demo2plan.workspace.provenance import plan_basis
from demo2plan.workspace.storage import load, save
from demo2plan.workspace.store import Workspace
from planner.answer import Answer
from planner.assumptions import assumptions, joined_towers
from planner.engines.files import PddlFile
from planner.experience.competence import Competence
from planner.experience.planning import with_experience
from planner.fitting import fitted
from planner.problem import Task
from planner.replan import replan
from planner.solve import find_plan
from planner.solver import Options, Query, Status
from planner.unit_costs import counting_moves
from world_model.errors import InputError
from world_model.experience.record import Record
from world_model.logic import Domain, Step
from world_model.pddl.plans import plan_text
from world_model.pddl.writer import domain_pddl
from world_model.predicates.vocabulary import PREDICATES
from world_model.run_log import CannotGoOnError, Percept, Tried
from world_model.scene import Place, Scene

if TYPE_CHECKING:
    from demo2plan.requests.photos import PhotoReader

_DEFAULT_OPTIONS = Options()
_READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)


class Planner:
    """Plans in `in_use`, or else in the workspace's domain as it is now."""

    def __init__(
        self,
        workspace: Workspace,
        photos: Callable[[], "PhotoReader"],
        in_use: DomainInUse | None = None,
        competence: Competence | None = None,
        *,
        fewest_moves: bool = False,
    ) -> None:
        """With a robot's `competence`, plans are in that robot's own domain."""
        self.competence = competence or Competence(Record(""))
        self.positions_m: Mapping[str, tuple[float, float]] = {}
        """Where a robot sees things stand, which says whether a bridge can span them."""
        self._workspace, lifted = workspace, LiftingCache(workspace)
        self.in_use = in_use or domain_in_use(workspace, lifted)
        if fewest_moves:
            domain = counting_moves(self.in_use.domain)
            text = domain_pddl(domain, "Each move costs 1 here, and all else nothing.")
            self.in_use = replace(self.in_use, domain=domain, text=text)
        self._counts_moves = fewest_moves
        self.resolver = Resolver(workspace, self.in_use, cache(photos))
        self._learner = CounterfactualLearner(workspace, lifted)

    @property
    def state_words(self) -> set[str]:
        domain = self.in_use.domain
        unary = {word for word in domain.fluents if len(domain.predicates[word]) == 1}
        return {*self.in_use.learned.vocabulary.states, *unary - PREDICATES.keys()}

    def domain_for(self, task: Task) -> Domain:
        return fitted(self.in_use.domain, task)

    def plan(
        self,
        asked: Question | Plan,
        options: Options,
        calls: Sequence[Sequence[str]] | None = None,
        *,
        buildable: bool = False,
    ) -> Plan:
        """`calls` are a plan from elsewhere, which is checked instead of searching."""
        basis = plan_basis(self._workspace, *asked.files)
        if isinstance(asked, Plan):
            resolved = self.resolver.resolve_again(
                asked.question, asked.scene, asked.goal, asked.facts
            )
            basis = plan_basis(self._workspace, *resolved.question.files)
        else:
            resolved = self.resolver.resolve(asked)
        task = replace(resolved.task, scene=self._as_it_stands(resolved.task.scene))
        domain, in_use = self.domain_for(task), self.in_use
        if calls is None:
            found = self.find(task, self.competence, options, buildable=buildable)
            domain = self.competence.domain(domain)
            in_use = replace(in_use, competence=self.competence)
        else:
            from planner.given_plans import checked

            found = checked(calls, self.in_use.domain, task)
        query = self._query(domain, task := found.task)
        folder, is_stored = _write_pddl(self._workspace, query, found)
        remarks = [f"The workspace is read-only, so the plan's files are in {folder}."]
        plan = Plan(
            question=resolved.question,
            scene=task.scene,
            goal=task.goal,
            facts=resolved.facts,
            status=found.status,
            steps=tuple(map(str, found.steps)),
            folder=folder,
            transitions=found.transitions,
            cost=found.cost,
            optimal=found.optimal,
            why_not=found.why_not,
            assumptions=tuple(
                f"It is assumed that {x}"
                for x in (*resolved.assumed, *assumptions(found, query.domain))
            ),
            experience_notes=found.experience_notes,
            counts_moves=self._counts_moves and found.cost == len(found.moves),
            doubts=(*resolved.doubts, *joined_towers(found)),
            files=resolved.question.files,
            basis=basis,
            has_waited=self._had_no_plan(resolved.question),
            remarks=(*self._remarks(), *remarks * (not is_stored)),
            _grounds=(found, in_use),
        )
        if is_stored:
            save(self._workspace.last_plan_path, Plan, plan, root=self._workspace.root)
        return plan

    def find(
        self,
        task: Task,
        competence: Competence,
        options: Options = _DEFAULT_OPTIONS,
        *,
        buildable: bool,
    ) -> Answer:
        """A `buildable` plan has no tower on the way that is too high for a simulated robot."""

        def search(query: Query, learner: CounterfactualLearner | None = None) -> Answer:
            found = find_plan(query, learner, options, is_edited=self.in_use.is_edited)
            if not buildable:
                return found
            from executor.simulation.dimensions import MAX_TOWER_BLOCKS
            from planner.low_towers import kept_low

            return kept_low(found, query.domain, MAX_TOWER_BLOCKS, again)

        def again(domain: Domain, stricter: Task) -> Answer:
            return find_plan(Query(domain, stricter), None, _DEFAULT_OPTIONS)

        task = replace(task, physics=replace(task.physics, height_limits=()))
        shown = self._query(self.domain_for(task), task)
        found = search(shown, self._learner)
        is_new = competence == Competence(Record(competence.record.robot))
        return found if is_new else with_experience(competence, shown, found, search)

    def cheapest(self, task: Task, options: Options) -> Answer:
        """In the demonstrated domain, with no explanation if there is no plan."""
        return find_plan(self._query(self.domain_for(task), task), None, options)

    def recover(
        self, task: Task, percept: Percept, tried: Tried, *, buildable: bool
    ) -> Sequence[Step]:
        """A new plan in the midst of a run. It does without what keeps failing, if it can."""

        def steps(competence: Competence) -> Sequence[Step]:
            find = partial(self.find, competence=competence, buildable=buildable)
            own = competence.task(task)
            known = replace(percept, state=percept.state | (set(own.facts) - set(task.facts)))
            return replan(competence.domain(self.domain_for(task)), own, find, known)

        if (wary := self.competence.after(tried)) != self.competence:
            with suppress(CannotGoOnError):
                return steps(wary)
        return steps(self.competence)

    def _as_it_stands(self, scene: Scene) -> Scene:
        seen = {
            name: replace(scene.entities[name], position_m=at_m)
            for name, at_m in self.positions_m.items()
            if scene.places.get(name) == Place()
        }
        return replace(scene, entities={**scene.entities, **seen}) if seen else scene

    def _remarks(self) -> list[str]:
        if self.in_use.is_edited:
            return [f"Using {self._workspace.domain_path} as you have edited it."]
        return [] if self.in_use.shown else [self._workspace.nothing_learned]

    def _had_no_plan(self, question: Question) -> bool:
        with suppress(InputError):
            last = load(self._workspace.last_plan_path, Plan, self._workspace.root)
            is_same = (last.question.goal, last.question.scene) == (question.goal, question.scene)
            return is_same and (last.has_waited or last.status == Status.UNSOLVABLE)
        return False

    def _query(self, domain: Domain, task: Task) -> Query:
        own = PddlFile(self._workspace.domain_path, self.in_use.text)
        return Query(domain, task, own if domain is self.in_use.domain else None)


def _write_pddl(workspace: Workspace, query: Query, found: Answer) -> tuple[Path, bool]:
    """The folder, and whether that is in the workspace."""
    files = dict(zip(("domain.pddl", "problem.pddl"), query.texts, strict=True))
    files |= {} if found.why_not else {"plan.txt": plan_text(found.steps)}

    def written(folder: Path) -> Path:
        for name, text in files.items():
            write_whole(folder / name, text.encode())
        return folder

    digest = hashlib.sha256("".join(query.texts).encode()).hexdigest()[:16]
    try:
        workspace.check_is_no_copy()
        return written(workspace.root / "plans" / digest), True
    except OSError as error:
        if error.errno not in _READ_ONLY:
            raise
        return written(Path(tempfile.mkdtemp(prefix="demo2plan-"))), False
