"""Read and format the file of axis weights."""

import math
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from knnlib.exceptions import UsageError
from knntools.checksums import compute_checksum
from knntools.teaming.toml_files import check_keys, format_toml_file, read_toml_file

# Part of the stored format: is_unedited_weights_file compares files that have no checksum with it.
_HEADER_COMMENT = "How much each axis counts, for knnlib rank and knnlib teams."
_CHECKSUM_LINE = re.compile(rb"^# checksum: (\w+)\r?\n", re.MULTILINE)


def read_weights(path: Path) -> tuple[dict[str, float], bool]:
    """Return the weight of each axis, and whether they failed cross-validation."""
    _, content = read_toml_file(path, "weights")
    check_keys(path, "weights", content, ["weights", "held_out"])
    weights, held_out = content.get("weights"), content.get("held_out")
    if not isinstance(weights, dict):
        raise UsageError(f"{path} needs a table [weights], with lines such as: plan_iterate = 1.5")
    for axis, weight in weights.items():
        if type(weight) not in (int, float) or not 0 <= weight < math.inf:
            raise UsageError(
                f"{path}: the weight of {axis} must be a non-negative number; got {weight!r}."
            )
    if not any(weights.values()):
        raise UsageError(f"{path}: at least one weight must be positive.")
    return weights, isinstance(held_out, dict) and held_out.get("beats_equal") is False


def format_weights_file(weights: Mapping[str, float], held_out: Mapping[str, Any]) -> str:
    """Format learned weights, their cross-validation results and a checksum that reveals edits."""
    text = format_toml_file("weights", _HEADER_COMMENT, {"weights": weights, "held_out": held_out})
    return f"{text}# checksum: {compute_checksum(text.encode())}\n"


def is_unedited_weights_file(path: Path) -> bool:
    """Return whether a file is exactly as ``knnlib learn`` wrote it."""
    data = path.read_bytes()
    if match := _CHECKSUM_LINE.search(data):
        return match[1].decode() == compute_checksum(_CHECKSUM_LINE.sub(b"", data))
    # A learned file without a checksum has the same layout, and weights with a mean of 1.
    try:
        content = tomllib.loads(data.decode())
        weights = content["weights"]
        expected_text = format_weights_file(weights, content["held_out"])
        has_unit_mean = math.isclose(sum(weights.values()), len(weights), abs_tol=1e-3)
    except (ValueError, KeyError, TypeError, AttributeError):
        return False
    expected_data = _CHECKSUM_LINE.sub(b"", expected_text.encode())
    return has_unit_mean and compute_checksum(data) == compute_checksum(expected_data)
