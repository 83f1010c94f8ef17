"""`ask`: questions about the robot's behaviour, or any controller's."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from demo2plan.cli.options import DEFAULT_WORKSPACE, JsonOption, WorkspaceOption
from demo2plan.cli.output import Output
from explainer.policy.policy_log import read_policy_log

_FORMS = '"When do you stack?", "Why didn\'t you stack?" or "What will you do when ...?"'
_LONG_WORK_BYTES = 5 * 10**6


def ask(
    question: Annotated[list[str], Argument(help=_FORMS)],
    log: Annotated[
        Path | None, Option(metavar="CSV", help="A policy log, instead of this workspace's runs.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Ask when an action is taken, why it was not, or what is done in a situation."""
    from explainer.policy.answers import answer

    output = Output(json)
    if log:
        with output.progress(log.is_file() and log.stat().st_size > _LONG_WORK_BYTES) as progress:
            behaviour, warnings = read_policy_log(log, progress)
    else:
        from demo2plan.run_records import behaviour_in
        from demo2plan.workspace import Workspace

        behaviour, warnings = behaviour_in(Workspace(workspace))
    for warning in warnings:
        output.note(f"Warning: {warning}")
    with output.waiting("Thinking"):
        found = answer(behaviour, " ".join(question))
    output.say([found.text])
    output.result({key: value for key, value in asdict(found).items() if value is not None})
