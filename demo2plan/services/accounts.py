"""The stored runs, as the robot tells of them when it is asked."""

from collections.abc import Iterable
from pathlib import Path

from demo2plan.results.runs import Run
from demo2plan.services.records import load_run, record_paths
from demo2plan.workspace.store import Workspace
from explainer.policy.robot.account import Account
from world_model.english import listed
from world_model.errors import Cure, InputError
from world_model.goal import Goal
from world_model.logic import Atom
from world_model.ontology import TABLE
from world_model.run_log import Sight
from world_model.scene import places_in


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
            Cure.RUN_OR_GIVE_A_LOG,
        )
    return accounts, warnings


def _account(path: Path, record: Run) -> Account:
    states = [*(step.before for step in record.steps), record.final_state]
    goal = Goal.of(record.plan.goal)
    places = (f"{name} {place}" for name, place in goal.places.items())
    words = (f"that {name} is {'' if value else 'not '}{word}" for name, word, value in goal.states)
    return Account(
        int(path.stem),
        frozenset((*record.plan.scene.entities, TABLE)),
        listed([*places, *words]),
        record.deeds,
        record.decisions,
        record.failures,
        record.replans,
        record.stopped,
        record.success,
        record.recover,
        [places_in(_atoms(state)) for state in states],
        Sight(_atoms(record.final_state)).held,
        record.is_blind,
    )


def _atoms(texts: Iterable[str]) -> frozenset[Atom]:
    split = (text.strip("()").split() for text in texts)
    return frozenset(Atom(predicate, tuple(arguments)) for predicate, *arguments in split)
