"""Why things went as they did: causal models of trials, and questions about behaviour.

Each imports what it needs, so that it does not wait for the libraries of the others.
"""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from demo2plan.results.tools import CausalModel
from demo2plan.workspace.store import Workspace
from world_model.english import counted
from world_model.errors import Demo2PlanWarning, InputError
from world_model.progress import Progress, no_progress

if TYPE_CHECKING:
    from explainer.causal.contrasts import Case
    from explainer.policy.policy_answer import PolicyAnswer

_LONG_LOG_BYTES = 5 * 10**6
_MANY_CASES = 100


def learn_causes(
    workspace: Workspace,
    table: Path,
    name: str,
    progress: Progress,
    *,
    outcomes: Sequence[str],
    fixed: Sequence[str],
    prior: str | None,
    ignore: Sequence[str],
    failures: Sequence[str],
) -> CausalModel:
    from demo2plan.workspace.models import load_model, model_files, save_model
    from explainer.causal import learning
    from explainer.causal.trials_file import read_trials

    is_replacing = model_files(workspace, name).model.exists()
    start = load_model(workspace, prior) if prior else None
    trials = read_trials(table, outcomes, ignore, progress, failures)
    try:
        model = learning.learn(trials, fixed, start, progress)
    except InputError as error:  # What was left out of the table may be why.
        raise InputError(
            " ".join([str(error), *trials.warnings]), error.remedy, **error.facts
        ) from error
    learned = "Learned, in place of the old one," if is_replacing else "Learned"
    heading = f"{learned} {name} from {counted(len(trials.settings), 'trial')}."
    return CausalModel(
        model, save_model(workspace, name, model), heading, trials.warnings, has_prior=bool(prior)
    )


def explain(
    workspace: Workspace,
    model: str,
    cases: Path | None,
    values: Mapping[str, object],
    method: str | None,
    progress: Progress,
) -> list["Case"]:
    from demo2plan.workspace.models import load_model
    from explainer.causal import contrasts
    from explainer.causal.cases_file import read_cases
    from explainer.causal.model import Method

    if method not in (None, *Method):
        raise InputError(f"There is no method {method!r}. They are {' and '.join(Method)}.")
    learned = load_model(workspace, model)
    given = read_cases(learned, cases, values)
    progress = progress if len(given) > _MANY_CASES else no_progress
    return contrasts.explain(learned, given, Method(method) if method else None, progress)


def ask(
    workspace: Callable[[], Workspace], question: str, path: Path | None, progress: Progress
) -> "PolicyAnswer":
    from demo2plan.services.accounts import accounts_in
    from demo2plan.workspace.storage import load
    from explainer.policy import answers as of_controller
    from explainer.policy.policy_log import Wording, read_policy_log, wording_path
    from explainer.policy.robot import answers as of_robot

    if path is None:
        runs, doubts = accounts_in(workspace())
        answer = partial(of_robot.answer, runs)
    else:
        is_long = path.is_file() and path.stat().st_size > _LONG_LOG_BYTES
        is_worded = path.is_file() and wording_path(path).is_file()
        behaviour, doubts = read_policy_log(
            path,
            progress if is_long else no_progress,
            load(wording_path(path), Wording) if is_worded else None,
        )
        answer = partial(of_controller.answer, behaviour)
    for doubt in doubts:
        warnings.warn(doubt, Demo2PlanWarning, stacklevel=3)
    return answer(question)
