"""Rebuild the robot's stacking model: `make stacking`. It takes about ten minutes."""

import tempfile
from importlib.resources import files
from pathlib import Path

from pydantic import TypeAdapter

from devtools.made_up_tasks import write_table
from executor.simulation.dimensions import MAX_TOWER_BLOCKS
from executor.trials.batches import simulate
from executor.trials.experiments import RobotStacking
from explainer.causal.learning import learn
from explainer.causal.model import CausalModel
from explainer.causal.trials_file import read_trials

_TRIALS = 60_000


def main() -> None:
    experiment = RobotStacking(MAX_TOWER_BLOCKS - 1)
    with tempfile.TemporaryDirectory() as folder:
        table = write_table(list(simulate(experiment, _TRIALS)), Path(folder, "trials.csv"))
        model = learn(read_trials(table, experiment.outcomes))
    path = Path(str(files("explainer.causal") / "stacking_model.json"))
    path.write_bytes(TypeAdapter(CausalModel).dump_json(model) + b"\n")
    for mechanism in model.mechanisms:
        print(f"{mechanism.outcome}: held-out accuracy {mechanism.smooth.accuracy:.1%}")


if __name__ == "__main__":
    main()
