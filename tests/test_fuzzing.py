"""Each of our parsers, on broken and oversized input, gives a result or a clear refusal."""

import json
import re
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import pytest

from demo2plan.workspace import storage
from demo2plan.workspace.migration import migrate
from demo2plan.workspace.store import Workspace
from demo_capture.annotations import read_objects
from executor.faults import parse_faults
from explainer.causal.cases_file import read_cases
from explainer.causal.contrasts import explain
from explainer.causal.model import CausalModel
from explainer.causal.trials_file import read_trials
from explainer.policy.answers import answer
from explainer.policy.policy_log import read_policy_log
from operator_gen.traces.learning import learn_from_traces
from operator_gen.traces.trace_file import read_traces
from planner import classical
from planner.edited_domain import read_edited
from planner.solver import Options
from tests.scenes import parse_task, read_tracks
from world_model.errors import InputError
from world_model.facts import parse_facts
from world_model.pddl.reader import read_signature

KEPT = Path(__file__).parent / "demo2plan" / "workspace" / "workspace_format_1"
SIGNATURE = """(define (domain d) (:requirements :strips :typing) (:types room - object)
(:constants hall - room) (:predicates (at ?r - room) (lit))
(:action go :parameters (?a ?b - room) :precondition (and) :effect (and)))"""
LOG = "person_near,door_open,action\n" + "true,0,stop\nfalse,1,go\nno,0,wait\n" * 3


def text_of(path):
    return path.read_text(errors="replace")


def beside(path, name, text):
    path.with_name(name).write_text(text)
    return path.with_name(name)


@cache
def grip_model():
    return storage.load(KEPT / "models" / "grip" / "model.json", CausalModel)


def learn_from(path):
    signature = read_signature(beside(path, "signature.pddl", SIGNATURE))
    traces = read_traces(path, signature)
    if any(trace.steps for trace in traces):
        learn_from_traces(signature, traces)


def ask(path, question="When do you go?"):
    return answer(read_policy_log(path)[0], question)


def migrated_demo(path):
    with tempfile.TemporaryDirectory() as root:
        folder = shutil.copytree(KEPT / "demos" / "stack", Path(root, "demos", "stack"))
        shutil.copyfile(path, folder / "demo.json")
        migrate(workspace := Workspace(Path(root)))
        return workspace.demo("stack")


PARSERS = {
    "goal": (
        "red on green on table, blue on tray",
        lambda p: parse_task(text_of(p), None, ["tray"]),
    ),
    "scene": ("red on green, blue", lambda p: parse_task("red on blue", text_of(p))),
    "fact": ("lighter red green", lambda p: parse_facts([text_of(p)])),
    "fault": ("offset:red:-1.5,0,2", lambda p: parse_faults([text_of(p)])),
    "question": (
        "What will you do when (a person is near or not door_open) and door open is false?",
        lambda p: ask(beside(p, "log.csv", LOG), text_of(p)),
    ),
    "objects": (
        json.dumps({"objects": [{"name": n, "box": [1, 2, 30, 40], "on": "table"} for n in "ab"]}),
        read_objects,
    ),
    "track log": (
        "time,name,kind,x,y,z,closed\n"
        + "".join(
            f"{n / 10},right,hand,{n / 50},0,0.1,0\n{n / 10},red,block,0,0,0.025,\n"
            for n in range(8)
        ),
        lambda p: read_tracks(p),
    ),
    "trials": (
        "force,peg,ok\n" + "".join(f"{n * 1.5},{'ab'[n % 2]},{n % 3 % 2}\n" for n in range(14)),
        lambda p: read_trials(p, ["ok"]),
    ),
    "cases": (
        "force,peg\n1.5,a\n7,b\n",
        lambda p: explain(grip_model(), read_cases(grip_model(), p, {})),
    ),
    "policy log": (LOG, ask),
    "signature": (SIGNATURE, read_signature),
    "trace": (
        "(:trajectory (:state (at a) (lit)) (:action (go a hall)) (:state (at hall)))",
        learn_from,
    ),
    "edited domain": ((KEPT / "domain.pddl").read_text(), lambda p: read_edited(p, text_of(p))),
    "problem": (
        "(define (problem p) (:domain d) (:objects a - room) (:init (at a)) (:goal (at hall)))",
        lambda p: classical.solve(
            classical.read_task(beside(p, "d.pddl", SIGNATURE), p), Options()
        ),
    ),
    "stored demonstration": (
        (KEPT / "demos" / "stack" / "demo.json").read_text(),
        migrated_demo,
    ),
}
SLOW = ("problem", "edited domain")
JUNK = [
    *"()[]{},;:\"'\n\t\0 -?=\\",
    "",
    "()",
    "nan",
    "inf",
    "1e308",
    "-1e30",
    "0",
    "9" * 5000,
    "é",
    "\udcff",
]
JUNK += ["null", "not", "and", "on", "table", "²", "[]", ":types", "(either)"]


def broken(sample, seed):
    """With a few of its words or signs dropped, doubled, or replaced by junk."""
    random, tokens = Random(seed), re.findall(r"[\w.?-]+|\s+|.", sample)
    replacements = (JUNK, list(tokens))
    for _ in range(random.randint(1, 3)):
        start, new = random.randrange(len(tokens) + 1), random.choice(random.choice(replacements))
        tokens[start : start + random.choice((0, 1, 1, 1, 3, 30))] = [new]
    return "".join(tokens).encode(errors="surrogateescape")


@pytest.mark.parametrize("name", PARSERS)
def test_broken_input_raises_nothing_but_a_refusal(name, tmp_path):
    sample, parse = PARSERS[name]
    for seed in range(25 if name in SLOW else 200):
        (tmp_path / "input").write_bytes(broken(sample, seed))
        with suppress(InputError):
            parse(tmp_path / "input")


@pytest.mark.parametrize("name", PARSERS)
def test_the_sample_is_accepted_and_oversized_input_is_refused_in_a_few_words(name, tmp_path):
    sample, parse = PARSERS[name]
    parse(beside(tmp_path / "input", "input", sample))
    for unit in ("(", "[", '{"a":', "a,", "a on ", "x"):
        with pytest.raises(InputError) as refusal:
            parse(beside(tmp_path / "input", "input", unit * 200_000))
        assert len(str(refusal.value)) < 1000
