"""The result of checking one answer."""

from dataclasses import dataclass

_STATUS_MESSAGES = {"correct": "Correct.", "blank": "No answer yet."}


@dataclass(frozen=True)
class CheckResult:
    """The status of an answer, and the feedback on it.

    Attributes
    ----------
    status : str
        "correct", "wrong" or "blank"; from the grader also "time-out" or "crash".
    hint : str
        The typical mistake that was recognised, or the rule that was violated, if any.
    detail : str
        The evidence, such as the smallest failing input.
    """

    status: str
    hint: str = ""
    detail: str = ""

    @property
    def passed(self) -> bool:
        return self.status == "correct"

    @property
    def is_final(self) -> bool:
        """Whether to stop evaluating this answer: it passed, or it exceeded a limit."""
        return self.status not in ("wrong", "blank")

    @property
    def message(self) -> str:
        status_message = _STATUS_MESSAGES.get(self.status, "Not correct yet.")
        first_line = f"{status_message} {self.hint}".strip()
        return f"{first_line}\n{self.detail}".rstrip()


def format_points(points: int) -> str:
    """Return "1 point", "2 points" and so on."""
    return "1 point" if points == 1 else f"{points} points"
