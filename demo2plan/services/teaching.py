"""Read files, takes and boxes into demonstrations."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from demo2plan.requests.arguments import PathName, Texts, Typings, declared
from demo2plan.results.demos import Demo
from demo2plan.workspace.demos import reread
from demo2plan.workspace.sources import Source
from demo2plan.workspace.store import Workspace
from demo_capture.annotations import objects_in, read_objects
from demo_capture.perceiver import NeuralPerceiver, PerceiverName
from demo_capture.track_log.formats.bag import file_of_bag
from demo_capture.track_log.options import LogOptions
from world_model.errors import Demo2PlanError, InputError, Remedy
from world_model.progress import Progress


def source_of(
    file: PathName,
    objects: PathName | None,
    block_size_m: float,
    containers: Texts = (),
    types: Typings = (),
    perceiver: str | None = None,
    models: Path | None = None,
    log: LogOptions = LogOptions(),
) -> Source:
    """Make a source, and run the checks on it that are quick."""
    known, chosen = read_objects(Path(objects)) if objects else None, _perceiver_called(perceiver)
    path, said = file_of_bag(Path(file)), declared(containers, types)
    source = Source(path, known, block_size_m, *said, chosen, models, log.checked())
    source.check()
    return source


def _perceiver_called(name: str | None) -> PerceiverName | None:
    word = name and name.strip().lower().replace("color", "colour")
    if word is not None and word not in tuple(PerceiverName):
        raise InputError(f"There is no perceiver called {name!r}. Use neural or colour.")
    return None if word is None else PerceiverName(word)


def prepare_for_a_take(perceiver: str | None, models: Path | None, progress: Progress) -> None:
    """Fetch and load the models first, so that a missing one does not waste a recording."""
    take = Source(Path(), perceiver_name=_perceiver_called(perceiver), models_folder=models)
    take.fetch_models(progress)
    if isinstance(take.perceiver, NeuralPerceiver):
        take.perceiver.load(progress)


def learn_from_take(
    take: Path, add: Callable[[], Demo | Demo2PlanError], root: Path, tell: Callable[[str], None]
) -> Demo:
    """Learn from a recorded video, and delete it only once the demonstration has its own copy."""
    try:
        if isinstance(demo := add(), Demo2PlanError):
            raise demo
    except Demo2PlanError as error:
        kept = f"{error} The video is kept as {take}."
        raise type(error)(kept, Remedy.ADD_THE_TAKE, take=take, workspace=root) from error
    except BaseException:
        tell(f"The video is kept as {take}.")
        raise
    take.unlink()
    return demo


def rebox(
    workspace: Workspace,
    name: str,
    objects: Sequence[Mapping[str, object]],
    models: Path | None,
    progress: Progress,
) -> Demo:
    demo = workspace.demo(workspace.find(name))
    earlier, path = demo.perception.reading, workspace.folder(demo.name) / demo.source
    source = Source(
        path, objects_in(objects), perceiver_name=earlier.perceiver, models_folder=models
    )
    source.check()
    source.fetch_models(progress)
    taught = reread(
        workspace,
        demo.name,
        source.reading(earlier.sha256),
        source.read(workspace.segmenter(), progress),
    )
    return Demo(taught.demonstration, taught)
