"""Learn a causal model from trials: structure, then causes, then tables and smooth models."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from explainer.causal.alternatives import fit_alternatives, missed_effects
from explainer.causal.bins import Bins, binned, bins_of, fitting_bins
from explainer.causal.boosting import Boosted
from explainer.causal.causes import find_causes
from explainer.causal.columns import Floats
from explainer.causal.evidence import FOLDS, Evidence, Fit
from explainer.causal.gates import Gates
from explainer.causal.leaks import leaks_in
from explainer.causal.model import CausalModel, Mechanism, Method
from explainer.causal.network import learn_arcs, learn_table
from explainer.causal.priors import prior_for, with_prior
from explainer.causal.shortlist import shortlisted
from explainer.causal.trials_file import Trials
from explainer.table_columns import named
from world_model.errors import InputError, Remedy
from world_model.progress import Progress, no_progress

FEWEST_TRIALS, FEWEST_WITH_PRIOR, MAX_OUTCOMES = 20, 10, 20
_MOST_EXAMPLES = 300
_CLEARLY_BETTER = 0.9


@dataclass(frozen=True)
class _Found:
    outcome: str
    needs: tuple[str, ...]
    evidence: Evidence
    fit: Fit
    otherwise: float
    candidates: Sequence[int]
    leaks: Sequence[int]


def learn(
    trials: Trials,
    fixed: Collection[str] = (),
    prior: CausalModel | None = None,
    progress: Progress = no_progress,
) -> CausalModel:
    """The same trials give the same model."""
    names = [column.name for column in trials.columns]
    fixed = {named(name, names, f"Among its inputs, {trials.source}") for name in fixed}
    _check(trials, prior)
    # The matrices are too small for threads to help.
    with threadpool_limits(1):
        shortlist, twins = shortlisted(trials)
        found = _find(trials, shortlist, prior, progress)
        bins = fitting_bins(trials.columns, trials.settings, [item.fit.causes for item in found])
        mechanisms = tuple(_mechanism(item, bins) for item in found)
    smooth_loss = sum(m.smooth.log_loss * m.trials for m in mechanisms)
    binned_loss = sum(m.binned.log_loss * m.trials for m in mechanisms)
    # A tie goes to the smooth model, whose corrections are smaller.
    method = Method.BINNED if binned_loss < _CLEARLY_BETTER * smooth_loss else Method.SMOOTH
    successful = np.random.default_rng(0).permutation(trials.settings[trials.successes.all(axis=1)])
    examples = tuple(map(tuple, successful[:_MOST_EXAMPLES].tolist()))
    progress("Learning", 1)
    leaks = tuple(dict.fromkeys(names[n] for item in found for n in item.leaks))
    model = CausalModel(
        trials.columns, bins, tuple(sorted(fixed)), mechanisms, method, examples, leaks
    )
    of_causes = tuple(follower for follower in twins if follower.leader in model.causes)
    return replace(model, twins=of_causes, left_out=trials.left_out)


def _check(trials: Trials, prior: CausalModel | None) -> None:
    count, source = len(trials.settings), trials.source
    if count < (FEWEST_WITH_PRIOR if prior else FEWEST_TRIALS):
        raise InputError(
            f"{source} has too few rows: {count}. It takes at least {FEWEST_TRIALS} trials, or "
            f"{FEWEST_WITH_PRIOR} with a prior, and some hundreds to find the causes.",
            Remedy.GIVE_A_PRIOR,
        )
    if len(trials.outcomes) > MAX_OUTCOMES:
        raise InputError(f"That is {len(trials.outcomes)} outcomes. The limit is {MAX_OUTCOMES}.")
    for outcome, successes in zip(trials.outcomes, trials.successes.T, strict=True):
        if np.ptp(successes) == 0:
            raise InputError(
                f"In {source}, {outcome} never varies: every trial "
                f"{'succeeds' if successes[0] else 'fails'}. Add trials of the other kind."
            )
    if prior and not any(prior_for(prior, name, trials.columns) for name in trials.outcomes):
        raise InputError(
            f"{source} has none of the prior's causes, which are "
            f"{', '.join(prior.names(prior.causes)) or 'none'}. Give like columns the same name."
        )


def _find(
    trials: Trials, shortlist: Sequence[int], prior: CausalModel | None, progress: Progress
) -> list[_Found]:
    inputs, settings = len(trials.columns), trials.settings
    arcs = _arcs(trials, shortlist)
    dependent = {n for arc in arcs if max(arc) < inputs for n in arc}
    found, needed = list[_Found](), list[set[int]]()
    for number, outcome in enumerate(trials.outcomes):
        progress("Learning", number / len(trials.outcomes))
        parents = {tail for tail, head in arcs if head == inputs + number}
        own = {n for n in range(number) if inputs + n in parents or _bars(trials, n, number)}
        inherited = set[int]().union(*(needed[n] for n in own))
        needed.append(own | inherited)
        rows = trials.successes[:, sorted(needed[-1])].all(axis=1)
        if not rows.any():
            raise InputError(f"In {trials.source}, no trial gets as far as {outcome}.")
        evidence = Evidence(trials.columns, settings[rows], trials.successes[rows, number])
        known = {cause for n in needed[-1] for cause in found[n].fit.causes}
        candidates = [n for n in shortlist if np.ptp(evidence.settings[:, n]) > 0]
        fit = find_causes(
            evidence, candidates, {n for n in parents if n < inputs}, dependent, known
        )
        leaks = leaks_in(evidence, fit.causes, candidates, dependent)
        if start := prior and prior_for(prior, outcome, trials.columns):
            fit = with_prior(evidence, fit, start)
        needs = tuple(trials.outcomes[n] for n in sorted(own - inherited))
        otherwise = trials.successes[~rows, number].sum() / max((~rows).sum(), 1)
        found.append(_Found(outcome, needs, evidence, fit, float(otherwise), candidates, leaks))
    return found


def _arcs(trials: Trials, columns: Sequence[int]) -> set[tuple[int, int]]:
    """Learn the arcs among these columns and the outcomes, which are numbered after all columns."""
    settings, count = trials.settings[:, list(columns)], len(trials.outcomes)
    bins = [bins_of(trials.columns[n], codes) for n, codes in zip(columns, settings.T, strict=True)]
    places = np.hstack([binned(bins, settings), trials.successes.astype(int)])
    arcs = learn_arcs(places, [*map(len, bins), *[2] * count], len(columns))
    numbers = [*columns, *range(len(trials.columns), len(trials.columns) + count)]
    return {(numbers[tail], numbers[head]) for tail, head in arcs}


def _bars(trials: Trials, earlier: int, later: int) -> bool:
    """Whether the later outcome hardly ever succeeds once the earlier has failed."""
    passed, successes = trials.successes[:, earlier] > 0, trials.successes[:, later]
    return bool(successes[~passed].mean() < successes[passed].mean() / 4)


def _mechanism(found: _Found, all_bins: Sequence[Bins]) -> Mechanism:
    evidence, fit = found.evidence, found.fit
    bins, count = [all_bins[n] for n in fit.causes], len(evidence.successes)
    settings, successes, prior_weights = evidence.settings, evidence.successes, np.empty(0)
    if fit.prior:
        settings = np.vstack([settings, fit.prior.settings])
        successes = np.concatenate([successes, fit.prior.chances])
        prior_weights = np.full(len(fit.prior.chances), fit.prior.worth / len(fit.prior.chances))
    places = binned(bins, settings[:, fit.causes])

    def table(weights: Floats) -> Floats:
        return learn_table(
            places, list(map(len, bins)), successes, np.append(weights, prior_weights)
        )

    held_out = np.empty(count)
    for fold in range(FOLDS):
        is_out = evidence.folds == fold
        held_out[is_out] = table(1.0 - is_out)[tuple(places[:count][is_out].T)]
    effects = missed_effects(evidence, fit)
    return Mechanism(
        found.outcome,
        found.needs,
        fit.causes,
        fit.predictor if isinstance(fit.predictor, Gates) else Gates((), (), ()),
        tuple(table(np.ones(count)).round(4).ravel().tolist()),
        otherwise=found.otherwise,
        trials=count,
        success_rate=float(evidence.successes.mean()),
        smooth=evidence.score(fit.chances),
        binned=evidence.score(held_out[evidence.judged]),
        prior_trials=fit.prior.worth if fit.prior else 0,
        learner=fit.learner,
        boosted=fit.predictor if isinstance(fit.predictor, Boosted) else None,
        doubt=fit_alternatives(evidence, fit, found.candidates, effects),
        missed_effects=effects,
    )
