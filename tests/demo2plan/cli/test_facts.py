import pytest

from devtools.performance import Performance
from devtools.scripts import ScriptedMove
from devtools.track_recording import write_track_log
from tests.scenes import ONE_STACK, script


@pytest.fixture
def stack(demo2plan):
    """Red goes on blue."""
    write_track_log(Performance(ONE_STACK), demo2plan.folder / "stack.csv")
    return demo2plan


@pytest.mark.slow
def test_a_fact_is_required_until_the_move_is_shown_without_it(stack):
    added = stack("add", "stack.csv", "--fact", "Lighter(red, blue)")
    assert '"lighter" must hold of the block and the other block: 1 placement' in added.out
    assert "      (lighter ?top ?below)\n" in stack.domain
    assert stack("plan", "a on b", "--fact", "lighter a b", "--json").json["moves"]
    refused = stack("plan", "a on b", "--fact", "lighter b a", "--json", status=1).json
    assert "--fact 'lighter a b'" in refused["explanation"]
    assert refused["demonstrate"] == []

    write_track_log(
        Performance(script(ScriptedMove("left", "green", "red"))), stack.folder / "free.csv"
    )
    (changes,) = stack("add", "free.csv", "--json").json["changes"]
    assert [rule["evidence"] for rule in changes["rules_ended"]] == ["free shows an exception"]
    assert {"name": "reach", "before": 1, "after": 2} in changes["counts"]
    assert {"name": "stack-on-block", "before": 0, "after": 2} in changes["counts"]
    stack("plan", "a on b")
    assert (
        'Rules gained:\n  To put a block on another block, "lighter"' in stack("remove", "free").out
    )


@pytest.mark.slow
def test_a_fact_that_an_earlier_demonstration_outweighs_is_pointed_out(stack):
    write_track_log(
        Performance(script(ScriptedMove("left", "green", "red"))), stack.folder / "free.csv"
    )
    assert "no operator requires" not in stack("add", "stack.csv", "--fact", "wooden red").err
    stack("add", "free.csv")
    assert "no operator requires wooden" in stack("add", "stack.csv", "--fact", "wooden red").err


@pytest.mark.slow
def test_a_fact_about_one_object_is_a_class(stack):
    stack("add", "stack.csv", "--fact", "wooden red")
    names = [f"b{number}" for number in range(30)]
    wooden = [word for name in names[:-1] for word in ("--fact", f"wooden {name}")]
    assert len(stack("plan", " on ".join(names), *wooden, "--json").json["moves"]) == 29
    assert 'needs "wooden b0"' in stack("plan", " on ".join(names), *wooden[2:], status=1).out


@pytest.mark.slow
def test_facts_follow_a_renaming_come_with_the_scene_and_are_replaced(stack):
    stack("add", "stack.csv", "--fact", "wooden red", "--fact", "wooden green")
    (demo,) = stack("correct", "stack", "--rename", "red=oak", "--json").json["demos"]
    assert demo["facts"] == ["(wooden green)", "(wooden oak)"]
    assert '"wooden green" is not about a block that is moved' in demo["warnings"][0]
    stack("plan", "green on oak", "--scene", "@stack")
    (demo,) = stack("add", "stack.csv", "--fact", "small red", "--json").json["demos"]
    assert (demo["facts"], demo["warnings"]) == (["(small oak)"], [])
    assert "wooden" not in stack.domain


@pytest.mark.slow
def test_a_fact_that_does_not_fit_is_refused_and_changes_nothing(stack):
    stack("add", "stack.csv", "--fact", "lighter red blue")
    write_track_log(Performance(ONE_STACK), stack.folder / "again.csv", fps=20)
    before = stack.domain
    for command, fact, words in [
        (["add", "again.csv"], "lighter red", "is said of 2 objects"),
        (["add", "again.csv"], "lighter rde blue", "It has red"),
        (["add", "again.csv"], "red lighter blue", "begins with an object"),
        (["add", "again.csv"], "clear red", "already has a meaning"),
        (["add", "again.csv"], "x) (:action y red", "cannot be a name"),
        (["plan", "a on b"], "ligther a b", "Did you mean lighter?"),
        (["plan", "a on b"], "lighter a c", "not in the scene"),
    ]:
        assert words in stack(*command, "--fact", fact, status=2).err
    assert stack.domain == before
    assert len(stack("demos", "--json").json["demos"]) == 1
