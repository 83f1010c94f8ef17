import asyncio
import inspect
from enum import Enum
from random import Random

import pytest

from demo2plan import Demo2PlanError, Observer
from examples import cartpole, delivery, inspection

Mode = Enum("Mode", "SLOW FAST OFF")


def named(name):
    def function(): ...

    function.__name__ = name
    return function


def test_an_annotated_function_behaves_as_before():
    observer, items = Observer(), []
    observer.watch(items=lambda: items)

    @observer.action("add {item}", result=True)
    def add(item, times=1):
        """Its docstring."""
        items.extend([item] * times)
        return len(items)

    @observer.action
    async def take_one():
        return items.pop()

    assert add("a", times=2) == 2
    assert (add.__doc__, str(inspect.signature(add))) == ("Its docstring.", "(item, times=1)")
    with observer.paused():
        assert asyncio.run(take_one()) == "a"
    assert asyncio.run(take_one()) == "a"
    with pytest.raises(IndexError):
        asyncio.run(take_one())
    with pytest.raises(TypeError, match="add"):
        add()
    assert [(t.before.items, t.action, t.after.items) for t in observer.transitions] == [
        ([], "add(a) -> 2", ["a", "a"]),
        (["a"], "take_one", []),
        ([], "take_one", []),
    ]


def test_a_faulty_annotation_spares_the_controller_and_is_told_later():
    observer = Observer()
    observer.watch(object(), "missing")
    assert observer.action()(abs)(-1) == 1
    with pytest.raises(Demo2PlanError, match="missing"):
        observer.ask("When do you abs?")


def test_methods_are_asked_about_with_or_without_their_arguments(demo2plan):
    observer = Observer()

    class Lift:
        floor = 0

        @observer.action(arguments=True)
        def move(self, way):
            self.floor += 1 if way == "up" else -1

        @observer.action("ring the bell")
        def ring(self): ...

    lift = Lift()

    @observer.predicate("I am upstairs", "I am downstairs")
    def upstairs():
        return lift.floor > 0

    for _ in range(4):
        lift.move("down" if upstairs() else "up")
    assert str(observer.ask("When do you move up?")).startswith("I move up when I am downstairs.")
    always = observer.ask("When do you move?")
    assert always.clauses == ({},)
    assert "Whatever the situation, I move up or move down. I did so in 4 of 4" in always.text
    assert observer.ask("Why didn't you ring?").because == {}
    assert observer.ask("What will you do when you are downstairs?").actions == {"move(up)": ({},)}
    observer.save(demo2plan.folder / "lift.csv")
    found = demo2plan("ask", "Why didn't you move up?", "--log", "lift.csv", "--json").json
    assert found["because"] == {"upstairs": True}
    assert found["text"].startswith("I did not move up because I am upstairs.")


def test_watched_variables_need_no_predicate_and_a_result_stays_in_the_answer(demo2plan):
    observer, cart = Observer(), {"charge": 0, "mode": Mode.SLOW, "pose": (0.0, 0.0), "lit": False}
    observer.watch(cart, *cart)

    @observer.action(result=True)
    def push():
        return 2 if cart["charge"] >= 30 and cart["mode"] == Mode.FAST else -2

    random = Random(0)
    for _ in range(400):
        cart.update(charge=random.randrange(60), mode=random.choice(list(Mode)))
        cart.update(pose=(random.random(), random.random()), lit=random.random() < 0.5)
        push()
    observer.save(demo2plan.folder / "cart.csv")
    found = observer.ask("When do you push 2?")
    assert found.text.startswith("I push 2 when charge is at least 30 and mode is FAST.")
    assert demo2plan("ask", "When do you push 2?", "--log", "cart.csv").out.strip() == found.text
    slow = observer.ask("What do you do when the mode is slow?")
    assert slow.text.startswith("I will push -2 when mode is SLOW.")


def test_a_variable_that_a_predicate_reads_is_told_in_its_words_and_can_still_be_asked_of():
    observer, room = Observer(), {"degrees": 0}
    observer.watch(room, "degrees")
    heat, wait = (observer.action(named(name)) for name in ("heat", "wait"))

    @observer.predicate("it is cold", "it is warm")
    def cold(state):
        return state.degrees < 19

    for room["degrees"] in range(40):
        heat() if room["degrees"] < 15 else wait()
    assert observer.ask("When do you heat?").clauses == ({"cold": True},)
    assert observer.ask("What do you do when degrees is over 14?").actions == {"wait": ({},)}


def test_the_inspection_study(capsys):
    inspection.main()
    lines = capsys.readouterr().out.splitlines()
    assert "I did not inspect the part because the stock feed is off." in lines[0]
    assert "I did not inspect the part because I cannot reach the part." in lines[1]
    (clause,) = inspection.observer.ask("When do you inspect the part?").clauses
    for transition in inspection.observer.transitions:
        holds = all(getattr(inspection, p)(transition.before) == v for p, v in clause.items())
        assert holds == (transition.action == "inspect")


def test_the_delivery_study(capsys):
    delivery.main()
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "Delivered 32 of 32 parts."
    firsts = [line.partition(". ")[0] for line in lines]
    assert "I do not move south" in firsts
    assert "I place the part when I am at the delivery area" in firsts


def test_the_cartpole_study(capsys):
    cartpole.main()
    assert "200 of 200 steps" in capsys.readouterr().out
    assert cartpole.observer.ask("What will you do when the pole is falling left?").actions == {
        "move(left)": ({},)
    }
    assert 0 < cartpole.observer.ask("When do you move left?").overstatement < 0.25
