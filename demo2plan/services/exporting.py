"""Write the workspace's domain, and a plan if there is one, for other tools."""

import re
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path

from demo2plan.files import write_whole
from demo2plan.results.exports import Export
from demo2plan.results.plans import Plan
from demo2plan.workspace.domain_in_use import DomainInUse
from demo2plan.workspace.store import Workspace
from operator_gen.learning import LearnedDomain
from planner.answer import Answer
from planner.compact.domain import CompactDomain, compact, compact_for
from planner.compact.plans import contracted
from planner.export.behavior_tree import behavior_tree_xml
from planner.export.plansys2 import plansys2_files
from planner.export.strips import as_strips
from planner.fitting import with_own_type_names
from planner.solver import Status
from world_model.english import listed
from world_model.errors import InputError
from world_model.logic import Domain
from world_model.ontology import Activity
from world_model.pddl.plans import plan_text
from world_model.pddl.writer import domain_pddl, problem_pddl
from world_model.skill_call import skill_of

_HEADING = "Learned by demo2plan, and exported as {}."
_UNSHOWN_S, _SHORTEST_S = 1.0, 0.1
_STEMS = ("domain", "problem", "plan", "commands", "tree")
_PDDL_FILE = re.compile(r"(domain|problem)(-\d+)?\.pddl|(plan|commands)(-\d+)?\.txt")
_TREE_FILE = re.compile(r"tree(-\d+)?\.xml")


class Format(StrEnum):
    COMPACT = "compact"
    STRIPS = "strips"
    PLANSYS2 = "plansys2"
    BEHAVIOR_TREE = "behavior-tree"


def format_called(name: str) -> Format:
    word = name.strip().lower().replace("behaviour", "behavior").replace("_", "-")
    if word not in tuple(Format):
        raise InputError(
            f"There is no format called {name[:40]!r}. Use {listed(list(Format), 'or')}."
        )
    return Format(word)


def check_folder(folder: Path, workspace: Workspace) -> None:
    if folder.resolve() == workspace.root or (folder / "workspace.json").exists():
        raise InputError(
            f"{folder} is a workspace, whose domain.pddl would be lost. Give another folder."
        )
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder to write into.")


def export(
    workspace: Workspace, form: Format, folder: Path, plan: Plan | None, in_use: DomainInUse
) -> Export:
    """A plan brings the domain that it was made in."""
    found, in_use = plan.grounds if plan else (None, in_use)
    competence = in_use.competence
    full = competence.domain(in_use.domain) if competence else in_use.domain
    seconds = _demonstrated_seconds(workspace, in_use.learned, full)
    paths, warnings = _write(folder, _texts(form, full, found, seconds))
    warnings += (
        f"Warning: STRIPS cannot count, so the exported domain lacks this rule: {limit.text}"
        for limit in (competence.height_limits if competence else ())
    )
    return Export(paths, plan, warnings)


def export_problems(
    workspace: Workspace, form: Format, folder: Path, solved: Sequence[Answer], in_use: DomainInUse
) -> Export:
    """Write numbered problems. Domains that differ are numbered too, as in the competitions."""
    seconds = _demonstrated_seconds(workspace, in_use.learned, in_use.domain)
    texts = [_texts(form, in_use.domain, found, seconds) for found in solved]
    is_shared = len({own.get("domain.pddl") for own in texts}) == 1
    files = {
        name if is_shared and name == "domain.pddl" else name.replace(".", f"-{number:02}."): text
        for number, own in enumerate(texts, start=1)
        for name, text in own.items()
    }
    paths, warnings = _write(folder, files)
    return Export(paths, None, warnings)


def _texts(
    form: Format, full: Domain, found: Answer | None, seconds: Mapping[str, float]
) -> dict[str, str]:
    """Each file's text. `seconds` has those of the operators of `full`."""
    is_solved = found is not None and found.status == Status.SOLVED
    if form == Format.BEHAVIOR_TREE:
        return (
            {"tree.xml": behavior_tree_xml(found.steps, found.task.goal)}
            if found and is_solved
            else {}
        )
    small = compact_for(full, found.task) if found else compact(full)
    heading = _HEADING.format(form)
    domain, glossary = small.domain, small.glossary()
    problem = small.problem(found.task) if found else None
    if form != Format.COMPACT:
        strips = as_strips(domain, problem.goal if problem else ())
        domain, problem = strips.domain, problem and strips.problem(problem)
        glossary |= strips.glossary()
    calls = list(contracted(found.steps, small)) if found and is_solved else None
    if form == Format.PLANSYS2:
        durations_s = _durations_s(small, seconds)
        return plansys2_files(small, (domain, problem), calls, durations_s, heading, glossary)
    if problem:
        domain, problem = with_own_type_names(domain, problem)
    files = {"domain.pddl": domain_pddl(domain, heading, small.meanings, glossary)}
    files |= {"problem.pddl": problem_pddl(domain, problem)} if problem else {}
    steps = (f"({' '.join(call)})" for call in calls or ())
    return files | ({"plan.txt": plan_text(steps)} if is_solved else {})


def _write(folder: Path, files: Mapping[str, str]) -> tuple[list[Path], list[str]]:
    """The paths, and a warning for each file of an earlier export that no longer fits them."""
    for name, text in files.items():
        write_whole(folder / name, text.encode())
    # A tree may stand beside a domain, but a failed export of one leaves the old one behind.
    is_pddl = any(name.startswith("domain") for name in files)
    others = sorted(path for path in folder.glob("*") if path.name not in files)
    stale = [
        path for path in others if (_PDDL_FILE if is_pddl else _TREE_FILE).fullmatch(path.name)
    ]
    paths = [(folder / name).resolve() for name in sorted(files, key=_rank)]
    return paths, [
        f"Warning: {path} was there before, and is no part of this export." for path in stale
    ]


def _rank(name: str) -> tuple[str, int]:
    stem, _, number = Path(name).stem.partition("-")
    return number.zfill(3), _STEMS.index(stem)


def _demonstrated_seconds(
    workspace: Workspace, learned: LearnedDomain, full: Domain
) -> dict[str, float]:
    """Each operator's median duration. A user's own gets its activity's, or else a second."""
    lengths_s = {
        (demo.name, segment.activity, segment.start_s): segment.end_s - segment.start_s
        for demo in workspace.demos()
        for segment in demo.demonstration.segments
    }
    seen_s: dict[tuple[str, str], list[float]] = defaultdict(list)
    for item in learned.operators:
        keys = ((s.demo, item.activity, s.start_s) for s in item.occurrences)
        own_s = [lengths_s[key] for key in keys if key in lengths_s]
        seen_s["operator", item.operator.name] += own_s
        seen_s["activity", item.activity] += own_s
    seconds = {}
    for operator in full.operators:
        activity = skill_of(operator)
        own_s = seen_s["operator", operator.name] or seen_s["activity", activity] or [_UNSHOWN_S]
        seconds[operator.name] = statistics.median(own_s)
        # A hand may then rest for any time, so drawing back takes no longer than reaching did.
        if activity == Activity.IDLE_MOTION and (reach_s := seen_s["activity", Activity.REACH]):
            seconds[operator.name] = min(seconds[operator.name], statistics.median(reach_s))
    return seconds


def _durations_s(small: CompactDomain, seconds: Mapping[str, float]) -> dict[str, float]:
    return {
        name: max(sum(seconds[operator.name] for operator, _ in ways[0].calls), _SHORTEST_S)
        for name, ways in small.expansions.items()
    }
