"""Every sentence of a failure report is held against what the physics did.

The history is taken from the engine's own contacts, and not from the robot's sensors.
"""

import json
import math
import re
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from benchmarks.planning import teach_rearranging
from demo2plan import Project, Simulator
from devtools.tasks.robot_cases import CASES, RobotCase, case_of, random_fault
from executor.simulation.clock import SimulationClock
from executor.simulation.dimensions import TABLE_TOP_M

NAME = r"(?:the )?([\w-]+)"
CUBES = RobotCase(
    [{"name": name, "size": [0.05] * 3} for name in "abc"], [("b", "on", "c"), ("a", "on", "b")]
)


@dataclass
class Moment:
    time_s: float
    centres_m: dict
    facts: set
    """Such as ("on", "a", "b"), ("in", "a", "pot") and ("held", "a")."""


class Witness(Simulator):
    def __init__(self):
        super().__init__()
        self.world, self.history = None, []

    def furnish(self, world, scene):
        self.world = self.world or world

    def note(self, time_s):
        world, physics, facts = self.world, self.world.physics, set()
        robot = physics.getBodyUniqueId(physics.getNumBodies() - 1)
        centres_m = {name: world.centre_m(name) for name in world.bodies}
        for name in world.movables:
            body = world.bodies[name]
            if len({c[4] for c in physics.getContactPoints(body, robot) if c[9] > 1}) > 1:
                facts.add(("held", name))
            for other in world.bodies.keys() - {name}:
                points = physics.getClosestPoints(body, world.bodies[other], 0.002)
                (low, high), (least, most) = world.bounds_m(name), world.bounds_m(other)
                is_over = (least < centres_m[name])[:2].all() and (centres_m[name] < most)[:2].all()
                is_sunk = is_over and least[2] < low[2] < most[2] - 0.003 and high[2] > least[2]
                if world.shapes[other].kind == "container" and is_sunk:
                    facts.add(("in", name, other))
                elif any(point[7][2] > 0.7 for point in points):
                    facts.add(("on", name, other))
                elif world.shapes[other].is_flush and is_over and low[2] < TABLE_TOP_M + 0.002:
                    facts |= {("on", name, other), ("on a mat", name)}
        facts -= {("on", f[1], "table") for f in facts if f[0] == "on a mat"}
        self.history.append(Moment(time_s, centres_m, facts))


class Judge:
    def __init__(self, history, steps, record, failure):
        self._steps = steps
        self._history, self._record, self._failure = history, record, failure
        self._now = self._after(failure["found_after"])

    def _after(self, step):
        time_s = self._record["steps"][step - 1]["end_s"] if step else 0
        return min(self._history, key=lambda moment: abs(moment.time_s - time_s))

    def _holds(self, literal, moment):
        *negation, word, first, second = [*re.findall(r"[\w-]+", literal), ""][
            : 3 + ("(not" in literal)
        ]
        fact = {"on-top": ("on", first, second), "inside": ("in", first, second)}.get(word)
        if word == "in-hand":
            fact = ("held", second)
        if fact:
            return (fact in moment.facts) != bool(negation)
        assert word == "clear", literal
        return any(f[0] == "on" and f[2] == first for f in moment.facts) == bool(negation)

    def _is_so(self, clause):
        facts = self._now.facts
        if found := re.fullmatch(rf"{NAME} is (not )?(on|in) {NAME}(?: and {NAME})?", clause):
            name, negation, relation, *supports = found.groups()
            places = {(relation, name, support) for support in supports if support}
            # Fingers can hold a thing against an edge that would not bear it.
            return (places <= facts) != bool(negation) or (negation and ("held", name) in facts)
        if found := re.fullmatch(rf"I am not holding {NAME}|{NAME} is still in my gripper", clause):
            return (("held", found[1] or found[2]) in facts) == bool(found[2])
        if found := re.fullmatch(rf"{NAME} (is gone|has fallen off the table)", clause):
            x, _, z = self._now.centres_m[found[1]]
            return z < TABLE_TOP_M and (x > 3) == (found[2] == "is gone")
        found = re.fullmatch(rf"something is on {NAME}", clause)
        assert found, f"No judge for: {clause}"
        return not self._holds(f"(clear {found[1]})", self._now)

    def check(self, sentence):
        condition = self._failure["condition"]
        for number, english in re.findall(r"[Ss]tep (\d+), ([\w -]+?)(?=,|$)", sentence):
            action = self._steps[int(number) - 1].strip("()").split()
            assert set(re.findall(r"[\w-]+", english)) & set(action[2:]), sentence
        if found := re.fullmatch(r".* (?:needs|was to give) (\(.*\)): (.*)", sentence):
            assert self._is_so(found[2]), sentence
        elif found := re.fullmatch(
            r"(?:Step (\d+),.*|The.* start); it stopped .* step (\d+),.*", sentence
        ):
            made, broke = int(found[1] or 0), int(found[2])
            assert all(self._holds(condition, self._after(n)) for n in range(made, broke)), sentence
            assert not self._holds(condition, self._after(broke)), sentence
        elif found := re.fullmatch(rf"In that step, {NAME} (.*)", sentence):
            self._check_mishap(*found.groups())
        elif sentence.startswith("I see that "):
            clauses = re.split(r" and (?=[\w-]+ (?:is|has) )", sentence.removeprefix("I see that "))
            assert all(map(self._is_so, clauses)), sentence
        elif found := re.fullmatch(
            rf"I cannot set {NAME} .. {NAME}.*: {NAME} is in the way", sentence
        ):
            held, support, obstacle = found.groups()
            assert ("held", held) in self._now.facts
            assert math.dist(*(self._now.centres_m[n][:2] for n in (support, obstacle))) < 0.15
        else:
            found = re.fullmatch("It (fell|missed) because (.*)", sentence)
            assert found, f"No judge for: {sentence}"
            self._check_blame(found[1] == "fell", found[2])

    def _stacking(self, cause):
        steps = self._record["steps"][: cause["step"]]
        return next(step for step in reversed(steps) if step["action"].startswith("(stack"))

    def _check_mishap(self, name, told):
        start_s = self._record["steps"][self._failure["found_after"] - 1]["start_s"]
        during = [m for m in self._history if start_s - 0.05 < m.time_s <= self._now.time_s]
        assert ("held", name) not in self._now.facts
        assert "slipped" not in told or ("held", name) in during[0].facts
        if found := re.search(r"fell (\d+) cm", told):
            last_held = max(
                (n for n, m in enumerate(during) if ("held", name) in m.facts), default=0
            )
            top_m = max(m.centres_m[name][2] for m in during[last_held:])
            assert 100 * (top_m - self._now.centres_m[name][2]) == pytest.approx(
                int(found[1]), abs=2
            )

    def _check_blame(self, fell, reasons):
        since_s = self._stacking(self._failure["causes"][-1])["end_s"]
        later = [m for m in self._history if since_s - 0.1 < m.time_s <= self._now.time_s]
        sank = {
            name
            for name, centre_m in self._now.centres_m.items()
            if max(m.centres_m[name][2] for m in later) - centre_m[2] > 0.005
            and ("held", name) not in self._now.facts
        }
        assert sank or not fell
        for cause in self._failure["causes"]:
            name, step = cause["object"], self._stacking(cause)
            assert f"{cause['error_cm']:.1f} cm {cause['direction']}" in reasons
            assert (f"{name} was held" in reasons) == (("held", name) in self._now.facts)
            supports = step["action"].strip("()").split()[3:]
            if cause["variable"] == "drop_cm" or "-in-" in step["action"]:
                continue
            begun = [m for m in self._history if step["end_s"] - 0.1 < m.time_s <= self._now.time_s]
            released = next((m for m in begun if ("held", name) not in m.facts), begun[-1])
            last = self._history[self._history.index(released) - 1].centres_m
            x, y, _ = 100 * (last[name] - sum(last[s] for s in supports) / len(supports))
            true_cm = {"too far right": -y, "too far left": y, "too far away": x, "too near": -x}
            assert true_cm[cause["direction"]] == pytest.approx(cause["error_cm"], abs=0.5), reasons


@pytest.fixture(scope="module")
def cubes(tmp_path_factory):
    return Project(teach_rearranging(tmp_path_factory.mktemp("cubes")))


@pytest.mark.slow
@settings(
    max_examples=24,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@example("cubes", 2, 3)
@given(
    st.sampled_from(["cubes", "cubes", *CASES]),
    st.integers(0, 500),
    st.sampled_from([0, 0, 1.5, 3]),
)
def test_every_sentence_agrees_with_the_simulators_history(
    shown, cubes, tmp_path, task, seed, noise_cm
):
    project, case = (cubes, CUBES) if task == "cubes" else (shown(task), case_of(task, seed))
    plan = project.plan(case.goal, case.write(tmp_path / "scene.json"), buildable=True)
    faults = [] if noise_cm else [random_fault(case, plan.to_json()["moves"], seed).fault]
    witness, start = Witness(), SimulationClock.__init__

    def witnessed(clock, physics):
        start(clock, physics)
        clock.every(0.05, lambda: witness.note(clock.time_s))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SimulationClock, "__init__", witnessed)
        options = {"noise_cm": noise_cm, "seed": seed, "recover": False, "prevent": False}
        run = project.run(plan, robot=witness, faults=faults, **options)
    record = json.loads(run.record.read_text())
    assert record["failures"] or not faults
    for failure in record["failures"]:
        judge = Judge(witness.history, plan.steps, record, failure)
        for sentence in re.split(r"\. (?=[A-Z])", failure["text"].removesuffix(".")):
            judge.check(sentence)
