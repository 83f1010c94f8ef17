"""scikit-learn's multilayer perceptron. It is stored as a single gate behind a hidden layer."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from explainer.causal.columns import Floats
from explainer.causal.gate_fitting import stored
from explainer.causal.gates import Gates


def perceptron() -> Any:
    from sklearn.neural_network import MLPClassifier  # It takes a second to import.

    return MLPClassifier((24,), "tanh", solver="lbfgs", alpha=0.3, max_iter=150, random_state=0)


def fit_perceptrons(features: Floats, successes: Floats, is_in: NDArray[np.bool_]) -> Gates:
    """`is_in` says, by member, which rows it learns from."""
    from sklearn.exceptions import ConvergenceWarning

    # Held-out trials judge it, converged or not.
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        threadpool_limits(1),
    ):
        return as_gates([perceptron().fit(features[rows], successes[rows]) for rows in is_in])


def as_gates(fitted: list[Any]) -> Gates:
    hidden = [np.vstack([m.coefs_[0], m.intercepts_[0]]) for m in fitted]
    direct = np.zeros((len(hidden[0]) - 1, 1))
    gates = [np.vstack([direct, m.intercepts_[1], m.coefs_[1]]) for m in fitted]
    return Gates(stored(np.array(hidden)), stored(np.array(gates)), ((0.0, 0.0),) * len(fitted))
