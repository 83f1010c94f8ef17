"""A hand-coded robot scans a conveyor for parts and inspects them. It then meets two faults."""

from dataclasses import dataclass, field
from random import Random
from types import SimpleNamespace

from demo2plan import Observer

REACH = 0.9
"""As a share of the way up the belt."""
VIEWS = {"low": (0.0, 0.2), "in the middle": (0.2, 0.8), "high": (0.8, 1.0)}
SCAN = {"in the middle": "low", "low": "high", "high": "in the middle"}


@dataclass
class Cell:
    stock_feed: bool = False
    gaze: str = "in the middle"
    part: float | None = None
    """How far up the belt it is, once it has come into range."""
    random: Random = field(default_factory=lambda: Random(0))

    @property
    def seen(self) -> float | None:
        low, high = VIEWS[self.gaze]
        return self.part if self.part is not None and low <= self.part < high else None


cell, observer = Cell(), Observer()
observer.watch(cell, "stock_feed", "gaze", "seen")


@observer.predicate("the stock feed is on", "the stock feed is off")
def stock_feed_on(state: SimpleNamespace) -> bool:
    return state.stock_feed


@observer.predicate("I have detected a part", "I have not detected a part")
def part_detected(state: SimpleNamespace) -> bool:
    return state.seen is not None


@observer.predicate("I can reach the part", "I cannot reach the part")
def part_reachable(state: SimpleNamespace) -> bool:
    return state.seen is not None and state.seen < REACH


@observer.predicate("I am looking high", "I am not looking high")
def looking_high(state: SimpleNamespace) -> bool:
    return state.gaze == "high"


@observer.predicate("I am looking in the middle", "I am not looking in the middle")
def looking_middle(state: SimpleNamespace) -> bool:
    return state.gaze == "in the middle"


@observer.predicate("I am looking low", "I am not looking low")
def looking_low(state: SimpleNamespace) -> bool:
    return state.gaze == "low"


@observer.action("inspect the part")
def inspect() -> None:
    cell.part, cell.stock_feed = None, False


@observer.action("look {gaze}")
def look(gaze: str) -> None:
    cell.gaze = gaze


def decide() -> None:
    if not cell.stock_feed:
        look("in the middle")
    elif cell.seen is None:
        look(SCAN[cell.gaze])
    elif cell.seen < REACH:
        inspect()
    else:
        look(cell.gaze)


def load(position: float, *, signal: bool = True) -> None:
    """The part takes up to three steps to come into range, and stays there for four."""
    cell.part, cell.stock_feed = None, False
    decide()
    cell.stock_feed = signal
    for _ in range(cell.random.randint(1, 3)):
        decide()
    cell.part = position
    for _ in range(4):
        decide()


def main() -> None:
    for _ in range(60):
        load(cell.random.random())
    load(0.5, signal=False)
    print("The signal has failed.", observer.ask("Why didn't you inspect the part?"))
    load(0.95)
    print("The part is too far up.", observer.ask("Why didn't you inspect the part?"))
    for action in ("inspect the part", "look low", "look in the middle", "look high"):
        print(observer.ask(f"When do you {action}?"))
    print(observer.ask("What will you do when the stock feed is on and a part is detected?"))


if __name__ == "__main__":
    main()
