"""`learn-traces`: a domain from symbolic traces, with no video."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, UnusedWorkspaceOption
from demo2plan.cli.output import Output
from demo2plan.workspace.files import write_whole
from operator_gen.traces.domain_file import domain_text
from operator_gen.traces.learning import learn_from_traces
from operator_gen.traces.signature import read_signature
from operator_gen.traces.trace_file import read_traces
from world_model.english import counted
from world_model.errors import InputError, NothingDemonstratedError

_LONG_WORK_BYTES = 5 * 10**6


def learn_traces(
    signature: Annotated[Path, Argument(help="A PDDL domain whose actions have parameters only.")],
    traces: Annotated[list[Path], Argument(help="Files of (:trajectory (:state ...) ...).")],
    path: Annotated[Path, Option("--output", "-o", metavar="DOMAIN", help="The file to write.")],
    _workspace: UnusedWorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    output = Output(json)
    inputs = [given for given in (signature, *traces) if given.is_file()]
    if path.is_dir() or (path.exists() and any(map(path.samefile, inputs))):
        what = "a folder" if path.is_dir() else "one of the inputs"
        raise InputError(f"{path} is {what}. Give -o a new file's name, such as learned.pddl.")
    declared = read_signature(signature)
    # A file counts once, since its noise would not be new evidence.
    files = list({file.resolve(): file for file in traces}.values())
    with output.progress(sum(f.stat().st_size for f in inputs) > _LONG_WORK_BYTES) as progress:
        read = []
        for number, file in enumerate(files, start=1):
            read += read_traces(file, declared)
            progress("Reading traces", number / len(files))
        if not any(trace.steps for trace in read):
            raise NothingDemonstratedError(
                f"No action is taken in {files[0]}{' or the others' * (len(files) > 1)}. "
                "A trace needs an `(:action ...)` between two states."
            )
        traced = learn_from_traces(declared, read, progress)
    write_whole(path, domain_text(traced).encode())

    if traced.unobserved:
        output.note(f"Warning: never seen, and so left empty: {', '.join(traced.unobserved)}.")
    actions = counted(len(traced.counts) - len(traced.unobserved), "action")
    noise = f"About {traced.noise:.2%} of atoms are misreported" if traced.noise else "No noise"
    output.say([f"Learned {actions} from {counted(sum(traced.counts.values()), 'step')}. {noise}."])
    output.say([f"In PDDL: {path}"])
    output.result(
        {"path": str(path.resolve()), "noise": traced.noise, "unobserved": traced.unobserved}
    )
