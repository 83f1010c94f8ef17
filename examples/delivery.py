"""A robot learns by tabular Q-learning to carry a part across a grid, around a zone for people."""

from collections import defaultdict
from dataclasses import dataclass
from random import Random
from types import SimpleNamespace

from demo2plan import Observer

SIZE, START, GOAL = 4, (0, 0), (3, 3)
HUMAN_ZONE = {(1, 0), (2, 0), (1, 1), (2, 1)}
LONGEST_EPISODE = 15


@dataclass
class World:
    x: int = START[0]
    y: int = START[1]
    has_part: bool = False
    is_over: bool = False

    def move(self, east: int, north: int) -> float:
        """Each action returns its reward."""
        self.x, self.y = (min(max(n, 0), SIZE - 1) for n in (self.x + east, self.y + north))
        return -5 if (self.x, self.y) in HUMAN_ZONE else 0


world, observer = World(), Observer()
observer.watch(world, "x", "y", "has_part")


def steps_to(state: SimpleNamespace, places: set[tuple[int, int]]) -> int:
    return min(abs(state.x - x) + abs(state.y - y) for x, y in places)


@observer.predicate("I have the part", "I do not have the part")
def has_part(state: SimpleNamespace) -> bool:
    return state.has_part


@observer.predicate("I am at the delivery area", "I am not at the delivery area")
def at_delivery_area(state: SimpleNamespace) -> bool:
    return steps_to(state, {GOAL}) == 0


@observer.predicate("I am near the delivery area", "I am not near the delivery area")
def near_delivery_area(state: SimpleNamespace) -> bool:
    return steps_to(state, {GOAL}) == 1


@observer.predicate("I am south of the delivery area", "I am not south of the delivery area")
def south_of_goal(state: SimpleNamespace) -> bool:
    return state.y < GOAL[1]


@observer.predicate("I am west of the delivery area", "I am not west of the delivery area")
def west_of_goal(state: SimpleNamespace) -> bool:
    return state.x < GOAL[0]


@observer.predicate("I am in a human zone", "I am not in a human zone")
def at_human_zone(state: SimpleNamespace) -> bool:
    return steps_to(state, HUMAN_ZONE) == 0


@observer.predicate("I am near a human zone", "I am not near a human zone")
def near_human_zone(state: SimpleNamespace) -> bool:
    return steps_to(state, HUMAN_ZONE) == 1


@observer.action("move north")
def north() -> float:
    return world.move(0, 1)


@observer.action("move east")
def east() -> float:
    return world.move(1, 0)


@observer.action("move south")
def south() -> float:
    return world.move(0, -1)


@observer.action("move west")
def west() -> float:
    return world.move(-1, 0)


@observer.action("pick the part")
def pick() -> float:
    world.has_part |= (world.x, world.y) == START
    return 0


@observer.action("place the part")
def place() -> float:
    world.is_over = world.has_part
    return (10 if (world.x, world.y) == GOAL else -10) * world.has_part


ACTIONS = (north, east, south, west, pick, place)
values = defaultdict[tuple[int, int, bool], list[float]](lambda: [0.0] * len(ACTIONS))


def episode(random: Random, exploration: float, rate: float) -> bool:
    """Whether the part was delivered."""
    world.x, world.y, world.has_part, world.is_over = *START, False, False
    for _ in range(LONGEST_EPISODE):
        here = values[world.x, world.y, world.has_part]
        explores = random.random() < exploration
        choice = random.randrange(len(ACTIONS)) if explores else here.index(max(here))
        reward = ACTIONS[choice]()
        future = 0 if world.is_over else max(values[world.x, world.y, world.has_part])
        here[choice] += rate * (reward + 0.9 * future - here[choice])
        if world.is_over:
            return reward > 0
    return False


def main() -> None:
    random = Random(0)
    with observer.paused():
        for _ in range(8000):
            episode(random, exploration=0.75, rate=0.5)
    delivered = sum(episode(random, exploration=0, rate=0) for _ in range(32))
    print(f"Delivered {delivered} of 32 parts.")
    for action in ACTIONS:
        print(observer.ask(f"When do you {action.__name__}?"))


if __name__ == "__main__":
    main()
