"""The state of a grading run: a saved result for each notebook, and a row for each grade."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from knnlib.exceptions import UsageError
from knntools.result_store import ResultStore

# Format 2 adds adjustments.csv and manifest.json. A knnlib that would ignore them rejects it.
FORMAT = 2


@dataclass(frozen=True)
class Adjustment:
    """An instructor's score, comment or both, for one exercise or for a whole set."""

    score: float | None = None
    comment: str = ""


@dataclass
class GradeRow:
    """A row of ``grades.csv``.

    Attributes
    ----------
    file : str
        The path of the notebook in the download.
    result_key : str or None
        The key of its result in the `ProgressStore`, if the notebook was executed.
    notes : list of str
        Shown to the student and to the instructor.
    instructor_notes : list of str
        Shown only in the summary, because they may refer to other students.
    automatic_score : float or None
        The score before adjustments.
    adjustments : dict
        By exercise name. The name "" stands for the whole set.
    """

    student: str
    assignment: str
    file: str
    status: str = "graded"
    score: float | None = 0
    max_score: int | None = None
    result_key: str | None = None
    notes: list[str] = field(default_factory=list)
    instructor_notes: list[str] = field(default_factory=list)
    automatic_score: float | None = None
    adjustments: dict[str, Adjustment] = field(default_factory=dict)

    @property
    def has_result(self) -> bool:
        """Whether the notebook was executed, and so has marks by exercise."""
        return self.result_key is not None

    @property
    def all_notes(self) -> list[str]:
        return [*self.notes, *self.instructor_notes]

    @property
    def needs_review(self) -> bool:
        return self.status not in ("graded", "adjusted") or bool(self.all_notes)


class ProgressStore(ResultStore):
    """The directory ``progress``, from which a run resumes."""

    def __init__(self, output_directory: Path, seed: int | None) -> None:
        super().__init__(output_directory / "progress")
        previous_run = self.load("run") or {}
        if previous_run.get("format", FORMAT) > FORMAT:
            raise UsageError(
                f"{output_directory} is from a newer knnlib. Upgrade, or choose another --out."
            )
        self.seed: int = previous_run.get("seed", secrets.randbits(48)) if seed is None else seed
        self.save("run", {"format": FORMAT, "seed": self.seed})

    def load_adjusted_result(self, row: GradeRow) -> dict[str, Any]:
        """Return a row's marks and errors, with the instructor's scores and comments applied."""
        saved_result = self.load(row.result_key) if row.result_key else None
        result = saved_result or {"marks": [], "errors": []}
        for mark in result["marks"]:
            adjustment = row.adjustments.get(mark["exercise"], Adjustment())
            mark |= {"comment": adjustment.comment, "automatic_status": mark["status"]}
            if adjustment.score is not None:
                mark |= {"score": adjustment.score, "status": "adjusted"}
        return result
