"""Mends are one history: a command is one entry, which is undone and redone whole."""

import random
from contextlib import suppress

import pytest
from typer.core import TyperOption
from typer.main import get_command

from demo2plan import Demo2PlanError, Project
from demo2plan.cli.main import _COMMANDS, _app
from devtools.tasks import cases
from tests.scenes import triples
from tests.tasks.showing import hand_with, show
from world_model.errors import InputError


@pytest.fixture
def drawer(tmp_path):
    cases.drawer(hand := hand_with())
    return show(tmp_path, hand, "drawer")[0]


def demo_of(outcome):
    return outcome.json["demos"][0]


def test_options_repeat_and_combine_as_one_mend(taught):
    before = demo_of(taught("demos", "--json"))
    options = (
        "--rename red=green --rename green=red --move 3 --drop --move 2 --onto tray "
        "--surface tray --surface mat --type blue=base"
    )
    told = taught("correct", "moves", *options.split(), "--fact", "heavy blue").out
    assert "red is called green; green is called red" in told.splitlines()[0]
    after = demo_of(taught("demos", "--json"))
    assert triples(after["moves"]) == [("green", "table", "blue"), ("red", "table", "tray")]
    assert (len(after["objects"]), after["facts"]) == (5, ["(heavy blue)"])
    assert demo_of(taught("correct", "moves", "--undo", "--json")) == before
    assert demo_of(taught("correct", "moves", "--redo", "--json")) == after
    assert "no correction to redo" in taught("correct", "moves", "--redo", status=2).err


@pytest.mark.parametrize("name", _COMMANDS)
def test_no_option_of_any_command_is_silently_overruled(name):
    command = get_command(_app(name)).commands[name]
    for each in getattr(command, "commands", {name: command}).values():
        options = [p for p in each.params if isinstance(p, TyperOption)]
        for flag in (p.opts[0] for p in options if not (p.multiple or p.is_flag)):
            with pytest.raises(InputError, match=f"{flag} is given as both '1' and '2'"):
                each.make_context(name, [flag, "1", f"{flag}=2"])


def test_a_start_that_is_set_and_set_back_erases_no_change_of_state(drawer):
    (before,) = drawer.demos()
    assert len(drawer.correct("drawer", start="drawer is open").events) == 1
    assert drawer.correct("drawer", start="drawer is not open").events == before.events
    drawer.correct("drawer", start="drawer is open")
    assert drawer.correct("drawer", start="drawer, fork").events == before.events


def test_a_change_of_state_is_dropped_and_inserted(drawer):
    shutting, costs = drawer.demos()[0].events[1], drawer.domain().costs
    assert len(drawer.correct("drawer", event=2, drop=True).events) == 1
    assert drawer.domain().costs != costs
    drawer.correct("drawer", insert="drawer is not open", at_s=shutting.time_s)
    assert drawer.domain().costs == costs
    with pytest.raises(Demo2PlanError, match="drawer is already not open at"):
        drawer.correct("drawer", insert="drawer is not open", at_s=0.1)
    assert "clean a block" in str(drawer.correct("drawer", insert="fork is clean", at_s=0.8))


def test_a_fact_goes_with_its_object_and_comes_back_with_it(taught):
    project = Project(taught.workspace)
    project.correct("moves", facts=["lighter red blue", "wooden green"])
    mended = project.correct("moves", forget="red")
    assert mended.mend == "Mended: red is no object. That ends 1 fact about what is gone."
    assert mended.to_json()["facts"] == ["(wooden green)"]
    assert len(project.correct("moves", undo=True).to_json()["facts"]) == 2


def test_adding_a_file_again_with_other_settings_is_a_mend(taught):
    project = Project(taught.workspace)
    project.correct("moves", rename=("red", "ruby"))
    (before,) = project.demos()
    again = project.add(taught.folder / "moves.csv", types="blue=base", facts="wooden red")
    assert again.to_json()["facts"] == ["(wooden ruby)"]
    project.correct("moves", undo=True)
    assert project.demos()[0].to_json() == before.to_json()


def random_mend(rng, shown):
    name, other = (rng.choice([*shown.objects, "table"]) for _ in range(2))
    number, at_s = rng.randint(1, 3), round(rng.uniform(0.5, 12), 1)
    return rng.choice(
        [
            {"move": number, "drop": True},
            {"move": number, "onto": other},
            {"move": number, "meant": True},
            {"insert": name, "onto": other, "at_s": at_s},
            {"insert": f"{name} is lit", "at_s": at_s},
            {"event": number, "drop": True},
            {"start": f"{name} on {other}"},
            {"start": f"{name} is {rng.choice(['', 'not '])}open"},
            {"rename": {name: f"n{rng.randrange(99)}"}},
            {"rename": {name: other, other: name}},
            {"surface": f"s{rng.randrange(99)}"},
            {"types": {name: rng.choice(["fruit", ""])}},
            {"kinds": {name: rng.choice(["block", "surface", "container"])}},
            {"forget": name},
            {"facts": [f"likes {name} {other}"] * rng.randrange(2)},
        ]
    )


@pytest.mark.parametrize("seed", range(6))
def test_each_undo_and_redo_restores_the_demonstration_and_the_domain(taught, seed):
    rng, name = random.Random(seed), ("drawer", "moves")[seed % 2]
    cases.drawer(hand := hand_with())
    project, _ = show(taught.folder, hand, "drawer")

    def state():
        files = (project.workspace / n for n in ("domain.pddl", "domain-compact.pddl"))
        return project.demos(name)[0].shown, [path.read_text() for path in files]

    states, now, mends = [state()], 0, 0
    for _ in range(40):
        step = rng.choice([-1, 1, 0, 0, 0])
        if step and 0 <= now + step < len(states):
            project.correct(name, undo=step < 0, redo=step > 0)
            now += step
        else:
            (shown,) = project.demos(name)
            with suppress(Demo2PlanError):
                project.correct(name, **random_mend(rng, shown))
                states, now, mends = [*states[: now + 1], state()], now + 1, mends + 1
        assert state() == states[now]
    for earlier in reversed(states[:now]):
        project.correct(name, undo=True)
        assert state() == earlier
    assert mends > 4
