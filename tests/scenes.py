"""Small synthetic demonstrations, and a physics of blocks that owes nothing to the product."""

from devtools.performance import Performance
from devtools.scripts import Act, Script
from devtools.track_recording import ideal_recording
from operator_gen.learning import learn
from segmentation.observations import observe
from segmentation.segments import segment
from segmentation.tree import shipped_tree

SPOTS = {"red": (-0.15, -0.03), "green": (0.0, -0.02), "blue": (0.15, -0.04)}


def script(*acts, **options):
    return Script(dict.fromkeys(SPOTS, "table"), SPOTS | options.pop("spots", {}), acts, **options)


ONE_STACK = script(Act("right", "red", "blue"))
EVERY_MOVE = script(
    Act("right", "red", "blue"),
    Act("left", "green", "red"),
    Act("right", "green", "table", (-0.1, 0.05)),
)


def shown(script, name="demo"):
    return segment(name, ideal_recording(Performance(script), 15), shipped_tree())


def learned(*scripts):
    demos = (shown(script, f"demo-{number}") for number, script in enumerate(scripts))
    return learn(seen for demo in demos for seen in observe(demo))


def carry_out(on, moves, surfaces=()):
    """The supports after `(block, source, onto)` moves, each of which real blocks must allow."""
    on = dict(on)
    for block, source, onto in moves:
        assert on[block] == source
        assert block not in on.values(), f"{block} carries another"
        del on[block]
        assert onto in ("table", *surfaces) or (onto in on and onto not in on.values())
        on[block] = onto
    return on


def typed(on):
    return ", ".join(f"{block} on {support}" for block, support in on.items())


def triples(moves):
    return [(move["object"], move["from"], move["onto"]) for move in moves]
