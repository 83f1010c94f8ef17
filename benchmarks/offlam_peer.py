"""Learn with OffLAM through AMLGym's adapter: `offlam_peer.py SIGNATURE OUTPUT TRACE...`.

Run it with the Python that has OffLAM, in an empty folder, because it deletes `./tmp`.
Prints the CPU seconds of the learning alone, without the imports.
"""

import importlib
import importlib.util
import sys
import time
import types
from pathlib import Path


def main() -> None:
    signature, output, *traces = sys.argv[1:]
    # The package's own `__init__` imports every algorithm, and with them torch.
    found = importlib.util.find_spec("amlgym")
    assert found is not None
    algorithms = types.ModuleType("amlgym.algorithms")
    algorithms.__path__ = [str(Path(str(found.origin)).with_name("algorithms"))]
    sys.modules[algorithms.__name__] = algorithms
    learner = importlib.import_module("amlgym.algorithms.OffLAM").OffLAM()

    started_s = time.process_time()
    Path(output).write_text(learner.learn(signature, traces))
    print(time.process_time() - started_s)


if __name__ == "__main__":
    main()
