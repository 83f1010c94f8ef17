"""Ten tasks. Each shows one demonstration, and asks for a goal among objects never shown."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from devtools.tasks.demonstrator import Demonstrator
from world_model.ontology import Entity, Kind
from world_model.scene import Place, Relation

CUBE_M = (0.05, 0.05, 0.05)
Json = dict[str, Any]


@dataclass(frozen=True)
class TaskCase:
    scene: list[Json]
    """The objects of a scene file."""
    goal: str
    is_right: Callable[[Json], bool]
    """Judges the JSON of a plan."""
    no_plan: str | None = None
    reason: str = ""
    """Words that the explanation for `no_plan` must have."""
    facts_shown: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()


def into(container: str) -> Place:
    return Place(container, Relation.IN)


def moves_of(plan: Json) -> list[str]:
    return [
        f"{m['object']} {m['relation']} {m['onto']}"
        + (f" {m['also_onto']}" if m["also_onto"] else "")
        for m in plan["moves"]
    ]


def events_of(plan: Json) -> list[tuple[str, str, bool]]:
    return [(event["object"], event["word"], event["value"]) for event in plan["events"]]


def hanoi(hand: Demonstrator, discs: int = 4) -> TaskCase:
    towers: dict[str, list[str]] = {peg: [peg] for peg in ("peg-a", "peg-b", "peg-c")}
    for peg in towers:
        hand.add(Entity(peg, type="peg", size_m=(0.13, 0.13, 0.02)))
    for name, width_m in (("big", 0.08), ("mid", 0.06), ("wee", 0.04)):
        hand.add(
            Entity(name, type="disc", size_m=(width_m, width_m, 0.025)), Place(towers["peg-a"][-1])
        )
        towers["peg-a"].append(name)
    for source, target in ("ac", "ab", "cb", "ac", "ba", "bc", "ac"):
        disc, onto = towers[f"peg-{source}"].pop(), towers[f"peg-{target}"]
        hand.carry(disc, Place(onto[-1]))
        onto.append(disc)
    names, pegs = [f"d{number}" for number in range(1, discs + 1)], ["home", "spare", "away"]
    widths_m = {name: 0.03 * 1.2**number for number, name in enumerate(names)} | dict.fromkeys(
        pegs, 0.25
    )
    scene: list[Json] = [{"name": peg, "type": "peg", "size": [0.25, 0.25, 0.02]} for peg in pegs]
    for name, below in pairwise([*names, "home"]):
        scene.append(
            {"name": name, "type": "disc", "size": [widths_m[name]] * 2 + [0.02], "on": below}
        )

    def is_right(plan: Json) -> bool:
        fits = (widths_m[m["object"]] < widths_m.get(m["onto"], 0) for m in plan["moves"])
        return len(plan["moves"]) == 2**discs - 1 and all(fits)

    return TaskCase(
        scene, " on ".join([*names, "away"]), is_right, "d3 on d1", "not narrower than d1"
    )


def sorting(hand: Demonstrator, count: int = 4) -> TaskCase:
    hand.add(Entity("bowl", Kind.CONTAINER, "dish", (0.18, 0.18, 0.06)))
    hand.add(Entity("crate", Kind.CONTAINER, "bin", (0.2, 0.15, 0.09)))
    for name, kind in (("pear", "fruit"), ("doll", "toy"), ("fig", "fruit")):
        hand.add(Entity(name, type=kind, size_m=CUBE_M))
    for name, container in (("pear", "bowl"), ("doll", "crate"), ("fig", "bowl")):
        hand.carry(name, into(container))
    things = {f"thing{number}": ("fruit", "toy")[number % 2] for number in range(count)}
    scene = [
        {"name": "basin", "kind": "container", "type": "dish"},
        {"name": "chest", "kind": "container", "type": "bin"},
    ]
    scene += [{"name": name, "type": kind} for name, kind in things.items()]
    wanted = sorted(
        f"{n} in {'basin' if kind == 'fruit' else 'chest'}" for n, kind in things.items()
    )
    return TaskCase(
        scene,
        "all fruit in basin, all toys in chest",
        lambda plan: sorted(moves_of(plan)) == wanted,
        "thing1 in basin",
        "puts a toy in a dish",
    )


def lid(hand: Demonstrator) -> TaskCase:
    hand.add(Entity("tin", Kind.CONTAINER, size_m=(0.12, 0.12, 0.09)))
    hand.add(Entity("top", type="lid", size_m=(0.13, 0.13, 0.012)), Place("tin"))
    hand.add(Entity("coin", type="piece", size_m=(0.03, 0.03, 0.02)))
    hand.carry("top", Place())
    hand.carry("coin", into("tin"))
    hand.carry("top", Place("tin"))
    scene = [
        {"name": "jar", "kind": "container"},
        {"name": "cork", "type": "lid", "on": "jar"},
        {"name": "pea", "type": "piece"},
    ]
    wanted = ["cork on table", "pea in jar", "cork on jar"]
    return TaskCase(
        scene,
        "pea in jar, cork on jar",
        lambda plan: moves_of(plan) == wanted,
        "jar on cork",
        "puts a container on a lid",
    )


def drawer(hand: Demonstrator) -> TaskCase:
    hand.add(Entity("drawer", Kind.CONTAINER, size_m=(0.2, 0.15, 0.07)), at=(0, 1.15))
    hand.add(Entity("fork", size_m=(0.04, 0.04, 0.03)))
    hand.push("drawer", (0, 1.02), ("drawer", "open", True), pull=True)
    hand.carry("fork", into("drawer"))
    hand.push("drawer", (0, 1.15), ("drawer", "open", False))

    def is_right(plan: Json) -> bool:
        order = [
            step.split()[0].strip("(")
            for step in plan["steps"]
            if "-open" in step or "-in-" in step
        ]
        return moves_of(plan) == ["key in safe"] and order == [
            "push-container-to-open",
            "stack-in-container",
            "push-container-to-not-open",
        ]

    scene = [{"name": "safe", "kind": "container"}, {"name": "key"}]
    return TaskCase(
        scene, "key in safe, safe is not open", is_right, "key is open", "opens a block"
    )


def push(hand: Demonstrator) -> TaskCase:
    hand.add(Entity("mat", Kind.SURFACE, size_m=(0.18, 0.18, 0.002)), at=(0, 1.1))
    hand.add(Entity("brick", size_m=CUBE_M), at=(0.28, 1.05))
    hand.add(Entity("other", size_m=CUBE_M))
    hand.push("brick", (0.01, 1.1))

    def is_right(plan: Json) -> bool:
        holds = any(step.startswith(("(take", "(put")) for step in plan["steps"])
        return (
            moves_of(plan) == ["chest on rug"] and plan["moves"][0]["how"] == "push" and not holds
        )

    scene = [{"name": "rug", "kind": "surface"}, {"name": "chest"}, {"name": "cube"}]
    return TaskCase(
        scene, "chest on rug", is_right, "chest on cube", "puts a block on another block"
    )


def bridge(hand: Demonstrator) -> TaskCase:
    for name, x_m in (("pier-a", -0.05), ("pier-b", 0.05)):
        hand.add(Entity(name, size_m=CUBE_M), at=(x_m, 1.05))
    hand.add(Entity("beam", size_m=(0.16, 0.04, 0.02)))
    hand.add(Entity("cube", size_m=CUBE_M))
    hand.carry("beam", Place("pier-a", Relation.ON, "pier-b"))
    hand.carry("cube", Place("beam"))
    scene = [{"name": name} for name in ("p", "q", "deck", "car")]
    return TaskCase(
        scene,
        "car on deck on p and q",
        lambda plan: moves_of(plan) == ["deck on p q", "car on deck"],
    )


def lamp(hand: Demonstrator) -> TaskCase:
    hand.add(Entity("lantern", type="light", size_m=(0.07, 0.07, 0.14)))
    hand.add(Entity("book", size_m=CUBE_M))
    hand.touch("lantern", ("lantern", "lit", True))

    def is_right(plan: Json) -> bool:
        return sum(step.startswith("(touch") for step in plan["steps"]) == 2 and not plan["moves"]

    scene = [{"name": "l1", "type": "light"}, {"name": "l2", "type": "light"}, {"name": "stone"}]
    return TaskCase(scene, "l1 is lit, l2 is lit", is_right, "stone is lit", "switches on a block")


def wipe(hand: Demonstrator, keep_hold: bool = False) -> TaskCase:
    hand.add(Entity("slate", Kind.SURFACE, size_m=(0.22, 0.16, 0.02), words=("dirty",)))
    hand.add(Entity("cloth", type="cleaner", size_m=(0.06, 0.05, 0.03)))
    hand.carry("cloth", Place("slate"), ("slate", "dirty", False), keep_hold=keep_hold)
    hand.carry("cloth", Place())
    scene: list[Json] = [
        {"name": n, "kind": "surface", "state": ["dirty"]} for n in ("hob", "sill")
    ]

    def is_right(plan: Json) -> bool:
        return sorted(moves_of(plan)) == ["mop on hob", "mop on sill", "mop on table"]

    goal = "hob is not dirty, sill is not dirty, mop on table"
    return TaskCase(
        [*scene, {"name": "mop", "type": "cleaner"}],
        goal,
        is_right,
        "mop is dirty",
        "dirties a cleaner",
    )


def pedal_bin(hand: Demonstrator) -> TaskCase:
    """A switch elsewhere opens a container, and only a fact tells which."""
    hand.add(Entity("pail", Kind.CONTAINER, "bin", (0.16, 0.16, 0.14)))
    hand.add(Entity("treadle", type="pedal", size_m=(0.06, 0.04, 0.02)))
    hand.add(Entity("can", type="litter", size_m=(0.04, 0.04, 0.06)))
    hand.touch("treadle", ("pail", "open", True))
    hand.carry("can", into("pail"))
    hand.touch("treadle", ("pail", "open", False))
    scene: list[Json] = [{"name": n, "type": "bin"} for n in ("glass", "paper", "stuck")]
    scene += [{"name": n, "type": "pedal"} for n in ("left-pedal", "right-pedal")]
    scene += [{"name": n, "type": "litter"} for n in ("note", "bag")]

    def is_right(plan: Json) -> bool:
        touches = [step for step in plan["steps"] if step.startswith("(touch")]
        return (
            sorted(moves_of(plan)) == ["bag in paper", "note in paper"]
            and events_of(plan) == [("paper", "open", True), ("paper", "open", False)]
            and all("right-pedal" in step for step in touches)
        )

    return TaskCase(
        scene,
        "all litter in paper, paper is not open",
        is_right,
        "note in stuck",
        'needs "works ',
        ("works treadle pail",),
        ("works left-pedal glass", "works right-pedal paper"),
    )


def packing(hand: Demonstrator) -> TaskCase:
    """An arch is taken down into a box, which is then carried to a shelf."""
    for name, x_m in (("leg-a", -0.05), ("leg-b", 0.05)):
        hand.add(Entity(name, type="brick", size_m=CUBE_M), at=(x_m, 1.05))
    hand.add(
        Entity("lintel", type="plank", size_m=(0.16, 0.04, 0.02)),
        Place("leg-a", Relation.ON, "leg-b"),
    )
    hand.add(Entity("box", Kind.CONTAINER, size_m=(0.24, 0.22, 0.1)), at=(-0.75, 1.05))
    hand.add(Entity("shelf", Kind.SURFACE, size_m=(0.3, 0.3, 0.06)), at=(0.6, 1.15))
    for name, at in (("lintel", (-0.75, 1.11)), ("leg-a", (-0.8, 1.01)), ("leg-b", (-0.7, 1.01))):
        hand.carry(name, into("box"), at=at)
    hand.carry("box", Place("shelf"))
    scene: list[Json] = [{"name": name, "type": "brick"} for name in "pqrs"]
    scene += [{"name": n, "type": "plank", "on": list(on)} for n, on in (("u", "pq"), ("v", "rs"))]
    scene += [{"name": "chest", "kind": "container"}, {"name": "rack", "kind": "surface"}]

    def is_right(plan: Json) -> bool:
        order = [move["object"] for move in plan["moves"]]
        return sorted(moves_of(plan)) == [
            "chest on rack",
            *(f"{n} in chest" for n in "pqrsuv"),
        ] and all(order.index(plank) < order.index(leg) for plank, leg in ("up", "uq", "vr", "vs"))

    return TaskCase(
        scene,
        "all bricks in chest, all planks in chest, chest on rack",
        is_right,
        "u on rack",
        "puts a plank on a surface",
    )


TASKS: dict[str, Callable[[Demonstrator], TaskCase]] = {
    task.__name__: task
    for task in (hanoi, sorting, lid, drawer, push, bridge, lamp, wipe, pedal_bin, packing)
}
