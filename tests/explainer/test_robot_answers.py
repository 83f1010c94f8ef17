"""What a robot that gives only atoms says of its runs, against what it noted as it went."""

from random import Random

import pytest

from demo2plan import Demo2PlanError, Project
from examples.own_robot import Arm

NAMES = ("a", "b", "c", "d")
VERBS = {"reach": "reach for", "take": "take", "put": "lift", "idle-motion": "let go of"}
VERBS["stack"] = "stack"
FLAT = {"a": "table", "b": "table"}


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


@pytest.fixture
def project(taught):
    return Project(taught.workspace)


@pytest.mark.parametrize("seed", range(6))
def test_each_answer_agrees_with_what_the_robot_did(project, seed):
    random = Random(seed)
    arm, goal = Noting(towers(random), (3, 9, 10)[seed % 3]), towers(random)
    wish = ", ".join(f"{name} on {support}" for name, support in goal.items())
    run = project.run(wish, robot=arm, recover=seed % 2 == 0)
    questions = [
        ("Why did you fail?", bool(run.failures)),
        ("Why didn't you recover?", bool(run.replans)),
        ("Did it work?", arm.on == goal),
    ]
    for _ in range(30):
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
        below = random.choice([*NAMES, "table"])
        is_so = arm.scenes[number].get(name) == below
        questions.append((f"Was {name} on {below} after step {number}?", is_so))
    for question, did in questions:
        found = project.ask(question)
        sentences = found.text.split(". ")
        assert (found.did, len(sentences)) == (did, len(set(sentences))), (question, found.text)


def test_a_move_is_explained_by_its_causal_links(project):
    project.run("b on c", robot=Noting({"a": "b", "b": "table", "c": "table"}))
    found = project.ask("Why did you move a first?")
    assert "to clear b, which the goal needs on c" in found.text
    assert (found.did, found.step, found.run) == (True, 3, 1)
    assert not project.ask("Why did you move b first?").did
    assert project.ask("why did you take a off b").did
    assert not project.ask("Why did you take a off c?").did
    assert project.ask("Why didn't you stack a block?").step == 9
    assert project.ask("Why did you move a at step 4?").text.startswith("I put a on the table")
    assert project.ask("Did you move a before you picked up b?").did
    assert not project.ask("Did you move b before a?").did
    assert project.ask("What did you not touch?").text.startswith("I did not touch c.")
    assert project.ask("What did you lift between steps 6 and 10?").text.startswith("I lifted b")
    assert project.ask("Why did you uncover b?").step == 3
    assert [project.ask(f"Is {name} covered?").did for name in "bc"] == [False, True]


def test_atoms_alone_cannot_tell_a_fall_from_a_move(project):
    project.run("a on b", robot=Noting(FLAT, 5), recover=False)
    found = project.ask("Did a fall?")
    assert (found.did, found.step) == (True, 5)
    assert found.text.startswith("Perhaps. In step 5, a came down from b onto the table.")
    assert not project.ask("Did b fall?").did


def test_a_robot_that_gives_poses_between_steps_knows_what_came_down(project):
    class Posed(Noting):
        senses = ("poses", "in-hand")

        def observe(self):
            return [f"(in-hand gripper {self.held})"] if self.held else []

        def poses(self):
            a = {"table": (0.4, 0.2, 0.025), "b": (0.4, 0, 0.075), None: (0.4, 0, 0.2)}
            return {"a": a[self.on.get("a")], "b": (0.4, 0, 0.025)}

    project.run("a on b", "a on table, b on table", robot=Posed(FLAT, 5))
    assert project.ask("When did a fall?").step == 5
    assert project.ask("How many times did you lift a?").text.startswith("Twice.")


def test_failures_are_asked_about_in_general_and_in_any_run(project):
    project.run("a on b", robot=Noting(FLAT, 3))
    assert "not happened in run 1." in project.ask("What do you do if a block is gone?").text
    project.run("a on b", robot=Noting(FLAT, 5), recover=False)
    slips = project.ask("What do you do when the block slips?")
    assert "once: I planned again after 1, and stopped after 0" in slips.text
    assert set(slips.actions) == {"plan-again", "stop"}
    assert (
        "after 0, and stopped after 1" in project.ask("What do you do when the tower falls?").text
    )
    assert "happened twice" in project.ask("What do you do if you fail?").text
    assert not project.ask("Why did a slip?").did
    assert project.ask("Did a ever slip?").run == 1
    assert project.ask("Why did you drop a in run 1?").step == 3
    knocked = project.ask("Why didn't you stack a on b?")
    assert (knocked.did, knocked.step) == (True, 4)
    assert "a came down from b" in knocked.text
    project.run("a on b", robot=Noting(FLAT, 3))
    assert '"lift" (2 of 5 tries)' in project.ask("Which step fails most?").text
    resting = project.ask("What will you do when you are not holding a block?")
    assert resting.actions["plan-again"] != resting.actions["stop"]
    assert "Whatever" not in resting.text


def test_what_is_gone_is_said_to_be(project):
    class Robbed(Noting):
        def perform(self, step):
            super().perform(step)
            self.on.pop("b", None)

    project.run("a on b", robot=Robbed(FLAT))
    assert "b is gone" in project.ask("Why didn't you stack a on b?").text
    assert project.ask("Did b disappear?").did
    assert not project.ask("Did b fall?").did


def test_a_word_that_is_not_understood_is_named(project):
    project.run("a on b", robot=Noting(FLAT))
    for question, message in {
        "Why did you gently lift a?": "understand 'gently' in",
        "Why didn't you stack e on b?": "understand 'e' in",
        "When do you stop stacking?": "understand 'stop' in",
        "What do you do when a is on b?": "understand 'a' and 'b' in",
        "Why did you stack at step 6?": "no step 6",
        "Why did you stack in run 2?": "no record of run 2",
        "?": "These forms work",
    }.items():
        with pytest.raises(Demo2PlanError, match=message):
            project.ask(question)
