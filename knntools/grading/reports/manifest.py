"""``manifest.json``: what the last run generated, so that the next run can detect edits."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath

from knnlib.exceptions import UsageError
from knntools.checksums import compute_checksum

MANIFEST_NAME = "manifest.json"
TABLE_NAMES = ("grades.csv", "marks.csv")


@dataclass
class Manifest:
    """The generated files of an output directory.

    Attributes
    ----------
    digests : dict
        The hashes that each file has if it was not edited, by relative path. While a run writes,
        a file has two: the previous one and the next.
    tables : dict
        The rows of ``grades.csv`` and ``marks.csv``, each as cells by column name.
    adjusted_submissions : dict
        For each row with an adjusted score: the hash of its adjustments, and its automatic score
        when they were last edited.
    """

    digests: dict[str, list[str]] = field(default_factory=dict)
    tables: dict[str, list[dict[str, str]]] = field(default_factory=dict)
    adjusted_submissions: dict[str, tuple[str, float | None]] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps(asdict(self), separators=(",", ":"))

    def is_edited(self, output_directory: Path, name: str) -> bool:
        """Whether a file exists with content that no run generated."""
        path = output_directory / name
        generated_digests = self.digests.get(name, [])
        return path.is_file() and compute_checksum(path.read_bytes()) not in generated_digests

    def list_student_directories(self) -> set[PurePosixPath]:
        paths = map(PurePosixPath, self.digests)
        return {path.parent for path in paths if path.parent.parent.name == "students"}


def load_manifest(output_directory: Path) -> Manifest | None:
    """Return the directory's manifest, or None if it has none."""
    path = output_directory / MANIFEST_NAME
    try:
        return Manifest(**json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None
    except (TypeError, ValueError) as error:
        raise UsageError(
            f"{path} is damaged ({error}), so edits cannot be detected. Choose another --out, "
            "and copy adjustments.csv and the directory progress into it."
        ) from None
