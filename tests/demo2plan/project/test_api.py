import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from unified_planning.engines import SequentialPlanValidator, ValidationResultStatus
from unified_planning.plans import SequentialPlan

import demo2plan as package
from demo2plan import Demo2PlanError, Project


def traced(folder):
    (folder / "signature.pddl").write_text(
        "(define (domain d) (:predicates (lit)) (:action light :parameters ()))"
    )
    (folder / "trace").write_text("(:trajectory (:state) (:action (light)) (:state (lit)))")
    return folder / "signature.pddl", folder / "trace"


def test_every_call_keyword_and_attribute_in_the_manual_exists(taught):
    project = Project(taught.workspace)
    plan = project.plan("a on b", "b on a", facts=[], surfaces="tray")
    examples = {
        "Demo": project.add(taught.folder / "moves.csv"),
        "Domain": project.domain(),
        "Plan": plan,
        "Run": project.run(project.plan("a on tray", surfaces="tray")),
        "CompactDomain": project.compact_domain(),
        "Export": project.export("strips", taught.folder / "strips"),
        "Evaluation": project.evaluate("a on b"),
        "ActivityTree": project.tree(),
        "Types": project.types("apple=fruit"),
        "Solution": project.solve(plan.to_json()["domain"], plan.problem_path),
        "Trials": project.simulate("stack-1", 40, taught.folder / "trials.csv", jobs=1),
        "CausalModel": project.learn_causes(taught.folder / "trials.csv", "success_1", "cube"),
        "TracedDomain": project.learn_traces(*traced(taught.folder), taught.folder / "traced.pddl"),
        "Removal": project.remove("moves"),
    }
    manual = (Path(__file__).parents[3] / "docs" / "python.md").read_text()
    rows = re.findall(r"^\| (`.*?) \| (.*) \|$", manual, re.MULTILINE)
    assert len(rows) > 25
    for calls, gives in rows:
        for name, arguments in re.findall(r"`(\w+)\((.*?)\)`", calls):
            call = Project if name == "Project" else getattr(project, name)
            assert (
                set(re.findall(r"(\w+)=", arguments)) <= inspect.signature(call).parameters.keys()
            )
        for kind, members in re.findall(r"^`(\w+)`: ((?:`\w+`(?:, )?)+)", gives):
            assert kind in package.__all__
            for member in re.findall(r"\w+", members) if kind in examples else ():
                assert hasattr(examples[kind], member), (kind, member)


def test_a_problem_and_a_plan_go_out_to_unified_planning_and_come_back(taught):
    project = Project(taught.workspace)
    first = project.plan("a on b on c", "c on a, b")
    problem, steps = first.to_unified_planning()
    assert SequentialPlanValidator().validate(problem, steps).status == ValidationResultStatus.VALID
    assert project.plan(problem).moves == first.moves
    assert project.plan(problem, steps=steps).steps == first.steps
    assert project.plan(problem, steps=list(first.steps)).moves == first.moves
    with pytest.raises(Demo2PlanError, match="Step 1"):
        project.plan(problem, steps=SequentialPlan(steps.actions[1:]))
    problem.add_goal(problem.fluent("resting")(problem.object("a")))
    with pytest.raises(Demo2PlanError, match="give only `on-top`"):
        project.plan(problem)
    assert len(project.domain().to_unified_planning().actions) == 8


def test_help_loads_no_heavy_library(demo2plan):
    imports = demo2plan.start("--help", PYTHONPROFILEIMPORTTIME="1", DEMO2PLAN_DEBUG="1")
    loaded = set(re.findall(r"\| +(\w+)", imports.communicate()[1]))
    assert "typer" in loaded
    assert not loaded & {"numpy", "pydantic", "cv2", "mediapipe", "scipy", "pybullet", "fastapi"}


def test_a_missing_system_library_gets_the_command_that_installs_it(demo2plan, sample):
    cause = "libGL.so.1: cannot open shared object file: No such file or directory"
    (demo2plan.folder / "cv2.py").write_text(f"raise ImportError({cause!r})")
    assert "apt-get install libgl1" in demo2plan("add", sample, status=2).err
    code = f"import demo2plan; demo2plan.Project().add({str(sample)!r})"
    program = subprocess.run(
        [sys.executable, "-c", code], cwd=demo2plan.folder, capture_output=True, env=os.environ
    )
    assert b"SetupError: The system library libGL.so.1 is missing" in program.stderr
