"""The stored runs, as the robot tells of them when it is asked."""

from collections.abc import Iterable
from pathlib import Path

from demo2plan.workspace.records import RunRecord, record_paths
from demo2plan.workspace.storage import load
from demo2plan.workspace.store import Workspace
from explainer.failures import FailureKind
from explainer.policy.robot.account import Account
from explainer.policy.robot.deeds import deeds_in_text
from world_model.english import listed
from world_model.errors import Cure, InputError
from world_model.logic import Atom
from world_model.ontology import TABLE, Kind
from world_model.predicates.vocabulary import places_in
from world_model.run_log import Sight


def accounts_in(workspace: Workspace) -> tuple[list[Account], list[str]]:
    """Oldest first, with a warning for each record that cannot be read."""
    accounts, warnings = [], []
    for path in record_paths(workspace):
        try:
            accounts.append(_account(path, load(path, RunRecord)))
        except InputError as error:
            warnings.append(str(error))
    if not any(account.decisions for account in accounts):
        advice = "First run a goal, or give the policy log of another controller."
        raise InputError(
            " ".join([f"{workspace.root} has no run to ask about.", advice, *warnings]),
            Cure.RUN_OR_GIVE_A_LOG,
        )
    return accounts, warnings


def _account(path: Path, record: RunRecord) -> Account:
    kinds = dict.fromkeys(record.containers, Kind.CONTAINER)
    states = [*(step.before for step in record.steps), record.final_state]
    steps = [step.action for step in record.steps] if record.replans else record.plan
    failed = [failure.step for failure in record.failures if failure.kind == FailureKind.EFFECT]
    places = record.goal_places or [f"{name} on {below}" for name, below in record.goal.items()]
    return Account(
        int(path.stem),
        frozenset((*record.scene, *record.surfaces, *record.containers, TABLE)),
        listed([*places, *(f"that {state}" for state in record.goal_states)]),
        record.deeds or tuple(deeds_in_text(steps, len(record.steps), failed)),
        record.decisions,
        record.failures,
        record.replans,
        record.stopped,
        record.success,
        record.recover,
        [places_in(_atoms(state), kinds) for state in states],
        Sight(_atoms(record.final_state)).held,
        record.is_blind,
    )


def _atoms(texts: Iterable[str]) -> frozenset[Atom]:
    split = (text.strip("()").split() for text in texts)
    return frozenset(Atom(predicate, tuple(arguments)) for predicate, *arguments in split)
