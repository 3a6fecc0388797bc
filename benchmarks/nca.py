"""Time NCA's ``fit`` against scikit-learn's, and compare 3-NN test accuracy.

    python -m benchmarks.nca [--data NAME ...]

Each library runs in a separate process, with its default parameters, on the same standardised
folds. scikit-learn is timed on one thread or on all, whichever is faster in a short trial. Its
classifier evaluates the maps of both libraries.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import GroupKFold, RepeatedStratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, NeighborhoodComponentsAnalysis
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from knnlib import datasets
from knnlib._utils.validation import Array
from knnlib.metric_learning import NCA


class Fold(NamedTuple):
    """The standardized training set and test set of one split."""

    X_train: Array
    y_train: Array
    X_test: Array
    y_test: Array


def make_folds(dataset: datasets.Dataset, splits: Any) -> list[Fold]:
    """Return one fold for each split, standardized with the statistics of its training set."""
    folds = []
    for train, test in splits:
        X = StandardScaler().fit(dataset.data[train]).transform(dataset.data)
        folds.append(Fold(X[train], dataset.target[train], X[test], dataset.target[test]))
    return folds


def make_stratified_folds(dataset: datasets.Dataset, n_repeats: int) -> list[Fold]:
    splitter = RepeatedStratifiedKFold(n_splits=5, n_repeats=n_repeats, random_state=0)
    return make_folds(dataset, splitter.split(dataset.data, dataset.target))


def load_cases() -> dict[str, list[Fold]]:
    vowel, digits = datasets.load_vowel(), datasets.load_optdigits()
    is_train = digits["split"] == "train"
    return {
        "wine": make_stratified_folds(datasets.load_wine(), 20),
        "house_votes": make_stratified_folds(datasets.load_house_votes(dropna=True), 10),
        "spect_heart": make_stratified_folds(datasets.load_spect_heart(), 10),
        "penguins": make_stratified_folds(datasets.load_penguins(), 10),
        "vowel": make_folds(vowel, GroupKFold(15).split(vowel.data, groups=vowel["speaker"])),
        "hypothyroid": make_stratified_folds(datasets.load_hypothyroid(dropna=True), 1),
        "optdigits": make_folds(digits, [(is_train, ~is_train)]),
    }


def time_fit(learner: Any, fold: Fold, n_threads: int | None) -> float:
    """Return the duration of ``learner.fit`` in seconds."""
    with threadpool_limits(n_threads):
        start = time.perf_counter()
        learner.fit(fold.X_train, fold.y_train)
        return time.perf_counter() - start


def measure_learner(learner: Any, folds: list[Fold]) -> tuple[float, float]:
    """Return the median duration of ``fit`` in seconds, and the mean test accuracy."""
    learner.fit(folds[0].X_train[::4], folds[0].y_train[::4])  # warm-up, for the lazy imports
    n_threads = None
    if not isinstance(learner, NCA):
        trial_learner = NeighborhoodComponentsAnalysis(max_iter=2)
        n_threads = min([None, 1], key=lambda limit: time_fit(trial_learner, folds[0], limit))
    durations, accuracies = [], []
    for fold in folds:
        durations.append(time_fit(learner, fold, n_threads))
        with threadpool_limits(1):  # idle threads busy-wait, which would slow the next fit
            model = KNeighborsClassifier(3).fit(learner.transform(fold.X_train), fold.y_train)
            accuracies.append(model.score(learner.transform(fold.X_test), fold.y_test))
    return float(np.median(durations)), float(np.mean(accuracies))


def measure_in_subprocess(learner: Any, folds: list[Fold]) -> tuple[float, float]:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as executor:
        return executor.submit(measure_learner, learner, folds).result()


def main() -> None:
    folds_by_name = load_cases()
    parser = argparse.ArgumentParser(description="Time NCA against scikit-learn's.")
    parser.add_argument("--data", nargs="+", choices=folds_by_name, default=list(folds_by_name))
    names = parser.parse_args().data
    print(
        "| data | training size | knnlib | scikit-learn | speedup "
        "| knnlib accuracy | scikit-learn accuracy |"
    )
    print("|---|---|---|---|---|---|---|")
    for name in names:
        folds = folds_by_name[name]
        seconds, accuracy = measure_in_subprocess(NCA(), folds)
        reference_seconds, reference_accuracy = measure_in_subprocess(
            NeighborhoodComponentsAnalysis(), folds
        )
        n_samples, n_features = folds[0].X_train.shape
        print(
            f"| {name} | {n_samples:,} × {n_features} "
            f"| {1000 * seconds:,.1f} ms | {1000 * reference_seconds:,.1f} ms "
            f"| {reference_seconds / seconds:.1f}× | {accuracy:.1%} | {reference_accuracy:.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
