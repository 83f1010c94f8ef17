"""The forms that PlanSys2's parser and problem expert kept whole, at 2.0.9 and at b82cc6f."""

import re

from unified_planning.io import PDDLReader


def atoms_in(text):
    return [atom.split() for atom in re.findall(r"\(([^()]+)\)", text)]


def assert_plansys2_reads(folder):
    task = PDDLReader().parse_problem(str(folder / "domain.pddl"), str(folder / "problem.pddl"))
    assert all(kind.father is None for kind in task.user_types)
    assert not task.kind.has_negative_conditions()
    assert not task.kind.has_equalities()
    for named in (*task.fluents, *task.all_objects):
        assert re.fullmatch(r"[a-z]\w*", named.name)
        assert not re.search("assign|increase|decrease", named.name)
    for predicate in task.fluents:
        assert predicate.arity
        assert not predicate.name.startswith(("and", "or", "not"))
    for action in task.actions:
        needs = [need for needs in action.conditions.values() for need in needs]
        needs = [atom for need in needs for atom in (need.args if need.is_and() else [need])]
        changed = [effect.fluent for effects in action.effects.values() for effect in effects]
        for atom in (*needs, *changed):
            assert all(term.is_object_exp() for term in atom.args[len(action.parameters) :])

    # The commands say all that the problem says, and declare the constants too.
    commands = (folder / "commands.txt").read_text()
    instances = dict(re.findall(r"^set instance (\S+) (\S+)$", commands, re.MULTILINE))
    assert instances == {thing.name: thing.type.name for thing in task.all_objects}
    problem = (folder / "problem.pddl").read_text()
    assert atoms_in(commands) == atoms_in(problem.partition("(:init")[2])
    assert commands.splitlines()[-1].startswith("set goal (and (")
