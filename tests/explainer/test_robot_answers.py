"""What the robot says of its runs, against what a pretend robot noted as it went."""

import re
from random import Random

import pytest

from demo2plan import Demo2PlanError, Project
from examples.own_robot import Arm

NAMES = ("a", "b", "c", "d")
VERBS = {"reach": "reach for", "take": "take", "put": "lift", "idle-motion": "let go of"}
PAST = {"reach": "reached for", "take": "took", "put": "lifted", "idle-motion": "let go of"}
VERBS["stack"], PAST["stack"] = "stack", "stacked"


class Noting(Arm):
    """At one step it drops what it lifts, misses with what it stacks, or has it knocked off."""

    def __init__(self, on, mishap_at=None):
        super().__init__()
        self.on, self.mishap_at = dict(on), mishap_at
        self.steps, self.scenes = [], [dict(on)]

    def perform(self, step):
        super().perform(step)
        if step.number == self.mishap_at and step.activity in ("put", "stack", "idle-motion"):
            self.held, self.on[step.object] = None, "table"
        self.steps.append(step)
        self.scenes.append(dict(self.on))


def towers(random):
    on, top = {}, "table"
    for name in random.sample(NAMES, len(NAMES)):
        on[name], top = (top if random.random() < 0.7 else "table"), name
    return on


def spoken(support):
    return "the table" if support == "table" else support


@pytest.fixture
def project(taught):
    return Project(taught.workspace)


def statements(arm, goal, run):
    """Each kind of sentence, and whether it is true."""
    step_of = dict(enumerate(arm.steps, start=1))

    def was_done(verb, name, support, number):
        step = step_of[int(number)]
        has_stood = support is None or spoken(arm.scenes[int(number)].get(name)) == support
        return (PAST[step.activity], step.object) == (verb, name) and has_stood

    def holds(purpose, number):
        step, place = step_of[int(number)], r"on (the table|\w)"
        under = next(s[step.object] for s in arm.scenes[: int(number)][::-1] if step.object in s)
        for part in purpose.split(", and "):
            if found := re.fullmatch(rf"because the goal needs (\w) {place}", part):
                assert (found[1], found[2]) == (step.object, spoken(goal[step.object]))
                continue
            need = rf"which (?:the goal needs {place}|I was to handle later)"
            found = re.fullmatch(rf"to clear (\w)(?: for (\w))?, {need}", part)
            assert found[1] == under or step.activity == "idle-motion"
            assert found[3] in (None, spoken(goal[found[2] or found[1]]))
        return True

    def never(verb, name, support, steps=None):
        return not any(
            (VERBS[s.activity], s.object) == (verb, name) and support in (None, spoken(s.target))
            for s in steps or arm.steps
        )

    latest = []
    thing, at = r"(\w)(?: on (the table|\w))?", r"at step (\d+) of run \d+"
    verb, past = (f"({'|'.join(verbs.values())})" for verbs in (VERBS, PAST))
    return {
        rf"(?:Before that, )?I {past} {thing} {at}(?:, (.+))?": lambda v, n, s, k, why: (
            latest.append(k) or (was_done(v, n, s, k) and (not why or holds(why, k)))
        ),
        rf"I tried to {verb} {thing} {at}, and failed": lambda v, n, s, k: (
            latest.append(k) or int(k) == arm.mishap_at
        ),
        r"I tried ((?:because|to clear) .+)": lambda why: holds(why, latest[-1]),
        r"I was moving it onto (the table|\w), (.+)": lambda s, why: (
            spoken(step_of[int(latest[-1])].destination.support) == s and holds(why, latest[-1])
        ),
        rf"I did not {verb} {thing}, because I never got to step (\d+)": lambda v, n, s, k: (
            never(v, n, s) and int(k) > len(arm.steps) and not run.success
        ),
        rf"I did not {verb} {thing} in run \d+, because my (?:last )?plan had no such step": never,
        rf"I did not {verb} {thing} at step (\d+)": lambda v, n, s, k: never(
            v, n, s, [step_of[int(k)]]
        ),
        r"The goal was (.+)": lambda text: dict(re.findall(r"(\w) on (\w+)", text)) == goal,
        r"At the (start|end), (\w) was on (.+)": lambda end, n, s: (
            spoken(arm.scenes[-(end == "end")][n]) == s
        ),
        r"At the end, (\w) was in my gripper": lambda name: arm.held == name,
        r"I found a failure after step (\d+) of run \d+": lambda k: int(k) == arm.mishap_at,
        r"I found no failure (?:in run \d+|to recover from)": lambda: not run.failures,
        r"I (?:planned|did plan) again": lambda: run.to_json()["replans"] == 1,
        r"I did not plan again": lambda: run.to_json()["replans"] == 0,
        r"I reached the goal in run \d+": lambda: arm.on == goal,
        r"I stopped after step (\d+) of run \d+, short of the goal": lambda k: (
            int(k) == len(arm.steps) and arm.on != goal
        ),
        r"Recovery was switched off|I was told to stop at the first failure": lambda: (
            run.failures and not run.to_json()["replans"]
        ),
    }


@pytest.mark.parametrize("seed", range(6))
def test_each_statement_agrees_with_what_the_robot_did(project, seed):
    random = Random(seed)
    arm, goal = Noting(towers(random), (3, 9, 10)[seed % 3]), towers(random)
    wish = ", ".join(f"{name} on {support}" for name, support in goal.items())
    run = project.run(wish, robot=arm, recover=seed % 2 == 0)
    checks = statements(arm, goal, run)
    questions = [
        ("Why did you fail?", bool(run.failures)),
        ("Why didn't you recover?", run.to_json()["replans"]),
    ]
    for _ in range(40):
        step, number = random.choice(arm.steps), random.randint(1, len(arm.steps))
        name = step.object if random.random() < 0.7 else random.choice(NAMES)
        support = step.target if step.activity == "stack" else None
        is_timed = random.random() < 0.4
        did = any(
            (other.activity, other.object) == (step.activity, name)
            and (support is None or other.target == support == arm.scenes[other.number][name])
            and (other.number == number or not is_timed)
            and not (other.activity == "put" and other.number == arm.mishap_at)
            for other in arm.steps
        )
        words = [random.choice(["Why did you", "Why didn't you"]), VERBS[step.activity], name]
        words += [f"on {support}"] * bool(support) + [f"at step {number}"] * is_timed
        questions.append((" ".join(words), did))
    for question, did in questions:
        found = project.ask(question)
        text = found.text.removeprefix("I did. ") if found.did else found.text
        for failure in run.failures:
            text = text.replace(f" {failure.text}", "")
        assert found.did == did, (question, text)
        for sentence in text.removesuffix(".").split(". "):
            fitting = [(c, m) for p, c in checks.items() if (m := re.fullmatch(p, sentence))]
            assert fitting, (question, sentence)
            assert all(check(*match.groups()) for check, match in fitting), (question, sentence)


def test_a_move_is_explained_by_its_causal_links(project):
    project.run("b on c", robot=Noting({"a": "b", "b": "table", "c": "table"}))
    found = project.ask("Why did you move a?")
    assert "to clear b, which the goal needs on c" in found.text
    assert (found.did, found.step, found.run) == (True, 3, 1)
    assert project.ask("why did you take a off b").step == 2
    assert not project.ask("Why did you take a off c?").did
    assert project.ask("Why didn't you stack a block?").step == 9


def test_failures_are_asked_about_in_general_and_in_any_run(project):
    start = {"a": "table", "b": "table"}
    project.run("a on b", robot=Noting(start, 3))
    assert "I found no loss in run 1." in project.ask("What do you do if a block is gone?").text
    project.run("a on b", robot=Noting(start, 5), recover=False)
    slips = project.ask("What do you do when the block slips?")
    assert "1 such failure: I planned again after 1, and stopped after 0" in slips.text
    assert "stopped after 1" in project.ask("What do you do when the tower falls?").text
    assert "2 such failures" in project.ask("What do you do if you fail?").text
    assert not project.ask("Why did a slip?").did
    assert project.ask("Why did you drop a in run 1?").step == 3
    knocked = project.ask("Why didn't you stack a on b?")
    assert (knocked.did, knocked.step) == (True, 4)
    assert "At the end, a was on the table." in knocked.text


def test_what_is_gone_is_said_to_be(project):
    class Robbed(Noting):
        def perform(self, step):
            super().perform(step)
            self.on.pop("b", None)

    project.run("a on b", robot=Robbed({"a": "table", "b": "table"}))
    assert "b is gone" in project.ask("Why didn't you stack a on b?").text


def test_a_word_that_is_not_understood_is_named(project):
    project.run("a on b", robot=Noting({"a": "table", "b": "table"}))
    for question, message in {
        "Why did you gently lift a?": "understand 'gently' in",
        "Why didn't you stack e on b?": "understand 'e' in",
        "When do you stop stacking?": "understand 'stop' in",
        "Why did you stack a on b twice?": "understand 'twice' in",
        "What do you do when a is on b?": "understand 'a' and 'b' in",
        "Why did you stack at step 6?": "no step 6",
        "Why did you stack in run 2?": "no record of run 2",
    }.items():
        with pytest.raises(Demo2PlanError, match=message):
            project.ask(question)
