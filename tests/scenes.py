"""Small synthetic demonstrations, and a physics of blocks that owes nothing to the product."""

from demo2plan.workspace.lifting_cache import lift_demo
from demo_capture.track_log.perceiver import TrackLogPerceiver
from devtools.performance import Performance
from devtools.scripts import Script, ScriptedMove
from devtools.track_recording import ideal_recording
from operator_gen.learning import learn
from planner.goals.claims import Description
from planner.goals.meaning import goal_in, scene_of
from planner.goals.reading import describe
from planner.problem import Task, goal_of
from segmentation.moves import read_moves
from segmentation.scripted_hand import scripted
from segmentation.segments import segment, shipped_segmenter
from segmentation.sequencing import in_sequence
from world_model.ontology import Entity, Hierarchy, Kind
from world_model.scene import Place, Scene

SPOTS = {"red": (-0.15, -0.03), "green": (0.0, -0.02), "blue": (0.15, -0.04)}


def script(*moves, **options):
    return Script(dict.fromkeys(SPOTS, "table"), SPOTS | options.pop("spots", {}), moves, **options)


ONE_STACK = script(ScriptedMove("right", "red", "blue"))
EVERY_MOVE = script(
    ScriptedMove("right", "red", "blue"),
    ScriptedMove("left", "green", "red"),
    ScriptedMove("right", "green", "table", (-0.1, 0.05)),
)


def shown(script, name="demo"):
    return segment(name, ideal_recording(Performance(script), 15), shipped_segmenter())


def learned_domain(demos, hierarchy=None):
    lifted_demos = {f"demo-{number}": lift_demo(demo) for number, demo in enumerate(demos)}
    return learn(lifted_demos, hierarchy or Hierarchy())


def learned(*scripts):
    return learned_domain(map(shown, scripts))


def scripted_demo(scene, moves):
    return segment("scripted", scripted(scene, moves), shipped_segmenter())


def read_tracks(path, block_size_m=0.05):
    return read_with(TrackLogPerceiver(block_size_m), path)


def read_with(perceiver, path):
    return in_sequence(read_moves(perceiver.perceive(path), shipped_segmenter()))


def parse_task(goal, scene=None, surfaces=()):
    """As the command reads it, in a workspace that has shown nothing."""
    wanted = describe(goal, "goal")
    said = Description("scene", wanted.names) if scene is None else describe(scene, "scene")
    kinds = dict.fromkeys(said.containers | wanted.containers, Kind.CONTAINER)
    kinds |= {name.lower(): Kind.SURFACE for name in surfaces}
    entities = {name: Entity(name, kinds.get(name, Kind.BLOCK)) for name in (*said.names, *kinds)}
    start = scene_of(said, entities)
    literals, choices = goal_in(wanted, start, {})
    return Task(start, literals, choices=choices)


def blocks_task(goal, on, surfaces=()):
    return Task(
        Scene.of_blocks(on, surfaces), goal_of({b: Place(below) for b, below in goal.items()})
    )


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
