"""The stored runs, as the robot tells of them when it is asked."""

from collections.abc import Iterable
from pathlib import Path

from demo2plan.results.runs import Run
from demo2plan.services.records import load_run, record_paths
from demo2plan.workspace.store import Workspace
from explainer.policy.robot.account import Account
from world_model.errors import InputError, Remedy
from world_model.logic import Atom


def accounts_in(workspace: Workspace) -> tuple[list[Account], list[str]]:
    """Oldest first, with a warning for each record that cannot be read."""
    accounts, warnings = [], []
    for path in record_paths(workspace):
        try:
            accounts.append(_account(path, load_run(workspace, path)))
        except InputError as error:
            warnings.append(str(error))
    if not any(account.decisions for account in accounts):
        advice = "First run a goal, or give the policy log of another controller."
        raise InputError(
            " ".join([f"{workspace.root} has no run to ask about.", advice, *warnings]),
            Remedy.RUN_OR_GIVE_A_LOG,
        )
    return accounts, warnings


def _account(path: Path, record: Run) -> Account:
    start = record.steps[0].before if record.steps else record.final_state
    states = (start, *(step.after for step in record.steps), record.final_state)
    return Account(
        number=int(path.stem),
        entities=record.plan.scene.entities,
        goal=record.plan.wanted,
        planned=record.planned,
        measured=record.events,
        states=list(map(_atoms, states)),
        times_s=[0, *(step.end_s for step in record.steps), record.duration_s or 0],
        decisions=record.decisions,
        failures=record.failures,
        corrections=record.corrections,
        replans=record.replans,
        stopped=record.stopped,
        unmet=record.unmet,
        success=record.success,
        recover=record.recover,
        is_blind=record.is_blind,
        trusted=record.trusted,
    )


def _atoms(texts: Iterable[str]) -> frozenset[Atom]:
    split = (text.strip("()").split() for text in texts)
    return frozenset(Atom(predicate, tuple(arguments)) for predicate, *arguments in split)
