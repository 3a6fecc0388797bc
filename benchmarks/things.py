"""Compare learned weights with equal weights at predicting people's odd-one-out choices.

    python -m benchmarks.things DIRECTORY

DIRECTORY contains two files that are not included in the book. ``things_objects.csv`` has
``object_id``, ``object`` and a column for each rating (THINGSplus: Stoinski, Perkuhn and Hebart,
2024). ``things_triplets.csv`` has ``rater``, ``a``, ``b`` and ``odd`` (THINGS-data: Hebart et al.,
2023).
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from knnlib._utils.validation import Array
from knnlib.metric_learning import TripletMetric
from knnlib.metrics import bootstrap_interval
from knnlib.model_selection.splitters import GroupKFold
from knnlib.preprocessing import StandardScaler

# The required improvement in accuracy, in percentage points.
TARGET_GAIN = 2.5


def score_choices(Z: Array, choices: Array) -> Array:
    """Return 1 for each choice whose pair (a, b) is the nearest of the three pairs, or else 0.

    If m pairs tie for nearest and (a, b) is one of them, the score is 1/m.
    """
    a, b, odd = Z[choices.T]
    distances = np.linalg.norm([a - b, a - odd, b - odd], axis=2)
    is_nearest = distances == distances.min(axis=0)
    return is_nearest[0] / is_nearest.sum(axis=0)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("directory", type=Path)
    directory = parser.parse_args().directory
    try:
        objects = pd.read_csv(directory / "things_objects.csv", index_col="object_id")
        responses = pd.read_csv(directory / "things_triplets.csv")
    except FileNotFoundError as error:
        parser.error(f"{error.filename} does not exist.")

    X = StandardScaler().fit_transform(objects.drop(columns="object"))
    objects["row"] = np.arange(len(objects))
    choices = np.column_stack([objects["row"][responses[column]] for column in ("a", "b", "odd")])
    raters = responses["rater"].to_numpy()
    baseline_scores = score_choices(X, choices)
    learned_scores = np.zeros(len(choices))

    print("fold   equal  learned")
    for fold, (train, test) in enumerate(GroupKFold(5).split(choices, groups=raters), start=1):
        # Each choice gives two triplets, (a, b, odd) and (b, a, odd).
        triplets = np.vstack([choices[train], choices[train][:, [1, 0, 2]]])
        metric = TripletMetric().fit(X, triplets)
        learned_scores[test] = score_choices(metric.transform(X), choices[test])
        print(f"{fold:4}  {baseline_scores[test].mean():6.1%}  {learned_scores[test].mean():7.1%}")
    print(f" all  {baseline_scores.mean():6.1%}  {learned_scores.mean():7.1%}")

    gains = 100 * (learned_scores - baseline_scores)
    low, high = bootstrap_interval(np.mean, gains, groups=raters)
    print(f"gain {gains.mean():.2f} points (95% interval over raters {low:.2f} to {high:.2f})")
    is_target_met = gains.mean() >= TARGET_GAIN
    print(f"target {TARGET_GAIN}: {'met' if is_target_met else 'MISSED'}")
    return 0 if is_target_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
