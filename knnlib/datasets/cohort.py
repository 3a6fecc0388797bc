"""The fictional cohort of students that the teammate chapters use."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np

from knnlib.datasets.dataset import Dataset, Options, build_dataset
from knnlib.datasets.files import read_columns
from knnlib.matching import AXES, Floats

HEDGED_LABEL_MAGNITUDE = 0.5


class Cohort(Dataset):
    """A `Dataset` with three additional arrays of shape (n_students, n_axes)."""

    @property
    def evidence(self) -> np.ndarray:
        """The sentence from which each score was extracted, or the empty string."""
        return self._stack_axis_columns("evidence")

    @property
    def silent(self) -> np.ndarray:
        """True where the extractor found no evidence, so that the score is 0."""
        return self.evidence == ""

    @property
    def labelled(self) -> Floats:
        """The model-labelled pole of each axis: ±1, ±0.5 if hedged, or 0 if there is none."""
        return self._stack_axis_columns("labelled")

    def _stack_axis_columns(self, suffix: str) -> np.ndarray:
        axes = [name for name in self.feature_names if name in AXES]
        return np.column_stack([self[f"{axis}_{suffix}"] for axis in axes])


def load_cohort(**options: Unpack[Options]) -> Any:
    """Load 41 fictional students, with model-written answers and the axes extracted from them.

    The features are the eight axes in [−1, 1], exactly as ``knnlib extract`` scored the answers
    with ``--model MoritzLaurer/deberta-v3-base-zeroshot-v2.0``, errors included. The target is
    ``team_status``: "team" or "solo". The answers were model-labelled before the extractor ran. No
    real person is described, and loading needs no model.

    Returns
    -------
    Cohort
        ``cohort["id"]`` and ``cohort["text"]`` contain the names and the answers.

    Examples
    --------
    >>> cohort = load_cohort()
    >>> cohort.data.shape, int((cohort.target == "solo").sum())
    ((41, 8), 5)
    >>> str(cohort.evidence[0, 1])
    'Next year I hope to start a PhD.'
    """
    extracted_columns = read_columns("cohort_features.csv")
    pole_values = encode_pole_labels(read_columns("cohort_labels.csv")["poles"])
    columns = read_columns("cohort_answers.csv") | {axis: extracted_columns[axis] for axis in AXES}
    for axis_index, axis in enumerate(AXES):
        columns[f"{axis}_evidence"] = extracted_columns[f"{axis}_evidence"]
        columns[f"{axis}_labelled"] = pole_values[:, axis_index]
    result = build_dataset("cohort", columns, "team_status", list(AXES), **options)
    return Cohort(**vars(result)) if isinstance(result, Dataset) else result


def encode_pole_labels(labels: Iterable[str]) -> Floats:
    """Encode the label of each answer as a row with one value per axis.

    A label is a space-separated list of poles. The axis ``theory_implementation`` has the poles
    ``theory`` (−1) and ``implementation`` (+1). A question mark after a pole marks a hedged
    statement, and halves the value.

    Examples
    --------
    >>> encode_pole_labels(["theory industry?"])[0, :3].tolist()
    [-1.0, 0.5, 0.0]
    """
    pole_vectors = {}
    for axis, unit_vector in zip(AXES, np.eye(len(AXES)), strict=True):
        for pole, sign in zip(axis.split("_"), (-1, 1), strict=True):
            pole_vectors[pole] = sign * unit_vector
            pole_vectors[f"{pole}?"] = sign * HEDGED_LABEL_MAGNITUDE * unit_vector
    zeros = np.zeros(len(AXES))
    return np.array(
        [sum((pole_vectors[pole] for pole in label.split()), zeros) for label in labels]
    )
