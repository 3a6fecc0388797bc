"""Reading the CSV files that are included in the package."""

import csv
import gzip
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from knnlib.datasets.dataset import Columns, Options, build_dataset


@cache
def read_columns(file_name: str) -> Columns:
    """Read a file of ``knnlib/datasets/data``. The arrays are cached: do not modify them."""
    content = (Path(__file__).parent / "data" / file_name).read_bytes()
    if file_name.endswith(".gz"):
        content = gzip.decompress(content)
    header, *rows = csv.reader(content.decode().splitlines(keepends=True))
    columns = zip(*rows, strict=True)
    return {name: _parse_column(cells) for name, cells in zip(header, columns, strict=True)}


def load_csv_dataset(
    file_name: str, target_name: str, options: Options, metadata_columns: Sequence[str] = ()
) -> Any:
    """Load a file. By default, all columns except the target and the metadata are features."""
    columns = read_columns(file_name)
    default_features = [name for name in columns if name not in (target_name, *metadata_columns)]
    dataset_name = file_name.partition(".")[0]
    return build_dataset(dataset_name, columns, target_name, default_features, **options)


def _parse_column(cells: Sequence[str]) -> np.ndarray:
    """Parse ``cells`` as integers, or else as floats with NaN for empty cells, or else as text."""
    with suppress(ValueError):
        return np.array(cells, dtype=int)
    with suppress(ValueError):
        return np.array([cell or "nan" for cell in cells], dtype=float)
    return np.array(cells)
