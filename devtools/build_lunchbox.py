"""Write the tutorial's synthetic track log: `python -m devtools.build_lunchbox`."""

import random
from pathlib import Path

from devtools.tasks.demonstrator import Demonstrator, Tracker
from world_model.ontology import Entity, Kind
from world_model.scene import Place, Relation


def main() -> None:
    hand = Demonstrator(random.Random(0))
    hand.add(Entity("lunchbox", Kind.CONTAINER, size_m=(0.16, 0.12, 0.07)))
    hand.add(Entity("cover", type="lid", size_m=(0.17, 0.13, 0.01)), Place("lunchbox"))
    hand.add(Entity("apple", type="food", size_m=(0.05, 0.05, 0.05)))
    hand.carry("cover", Place())
    hand.carry("apple", Place("lunchbox", Relation.IN))
    hand.carry("cover", Place("lunchbox"))
    hand.write(Path(__file__).parents[1] / "examples" / "lunchbox.csv", Tracker(rate_hz=10))


if __name__ == "__main__":
    main()
