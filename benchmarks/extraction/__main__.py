"""Score the extractor against labels: ``python -m benchmarks.extraction SET [--model NAME]``.

Tune on ``development`` only. The models' raw outputs are cached in ``_build/extraction``, so a
change of thresholds can be evaluated in seconds.
"""

import argparse
import csv
import shelve
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from knnlib.classroom.extraction import MODEL, TOPIC_MODEL, Extractor
from knnlib.classroom.extraction.models import EmbeddingModel, EntailmentModel, resolve_model
from knnlib.datasets.cohort import encode_pole_labels, load_cohort
from knnlib.matching import AXES, Floats
from knnlib.metrics import wilson_interval

CACHE_DIRECTORY = Path("_build/extraction")


def load_labeled_answers(name: str) -> tuple[list[str], Floats]:
    """Return the texts of the data set `name`, and their signed labels for each axis."""
    if name == "cohort":
        cohort = load_cohort()
        return cohort["text"].tolist(), cohort.labelled
    with Path(__file__).with_name(f"{name}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], encode_pole_labels(row["poles"] for row in rows)


@contextmanager
def open_cached_model(
    model_class: Callable[[str], Any], name: str
) -> Iterator[Callable[..., Floats]]:
    """Yield a function that caches the model's outputs, and loads it at the first cache miss."""
    CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
    load_model = cache(model_class)
    source, revision = resolve_model(name)
    cache_path = CACHE_DIRECTORY / f"{source}@{revision}".replace("/", "--")
    with shelve.open(str(cache_path)) as outputs:

        def run_model(inputs: Sequence[Any]) -> Floats:
            uncached_inputs = [item for item in inputs if repr(item) not in outputs]
            if uncached_inputs:
                new_outputs = load_model(name)(uncached_inputs)
                outputs.update(zip(map(repr, uncached_inputs), new_outputs, strict=True))
            return np.array([outputs[repr(item)] for item in inputs])

        yield run_model


def print_metrics(scores: Floats, is_silent: np.ndarray, labels: Floats) -> None:
    """Print each rate with its 95% interval, and the mean magnitude of firm and hedged scores."""
    is_expressed = labels != 0
    has_correct_sign = scores * labels > 0
    outcomes_by_metric = {
        "correct sign": has_correct_sign[is_expressed],
        "wrong sign": (scores * labels < 0)[is_expressed],
        "missed": (scores == 0)[is_expressed],
        "correctly silent": is_silent[~is_expressed],
    }
    for name, outcomes in outcomes_by_metric.items():
        count, total = outcomes.sum(), outcomes.size
        low, high = wilson_interval(count, total)
        print(f"{name:20}{count:4} of {total}  {count / total:6.1%}  ({low:.0%}–{high:.0%})")
    for name, label_magnitude in (("firm", 1), ("hedged", 0.5)):
        is_selected = has_correct_sign & (np.abs(labels) == label_magnitude)
        print(f"mean magnitude, {name:9}{np.abs(scores[is_selected]).mean():.2f}")


def main() -> None:
    """Evaluate one pair of models on one data set."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=["development", "held_out", "cohort"])
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--topic-model", default=TOPIC_MODEL)
    parser.add_argument("--first", type=int, metavar="N", help="only the first N answers")
    parser.add_argument("--errors", action="store_true", help="list each disagreement")
    arguments = parser.parse_args()

    texts, labels = load_labeled_answers(arguments.set)
    texts, labels = texts[: arguments.first], labels[: arguments.first]
    with (
        open_cached_model(EmbeddingModel, arguments.topic_model) as embed,
        open_cached_model(EntailmentModel, arguments.model) as entail,
    ):
        extractor = Extractor(embed, entail)
        readings = [list(extractor(text).values()) for text in texts]
    scores = np.array([[reading.score for reading in row] for row in readings])
    is_silent = np.array([[reading.silent for reading in row] for row in readings])
    print_metrics(scores, is_silent, labels)
    if arguments.errors:
        for i, j in np.argwhere(np.sign(scores) != np.sign(labels)):
            print(f"{i + 1:3} {list(AXES)[j]:23}{labels[i, j]:+.1f} {scores[i, j]:+.2f}", end=" ")
            print(readings[i][j].evidence or f"(silent) {texts[i]}")


if __name__ == "__main__":
    main()
