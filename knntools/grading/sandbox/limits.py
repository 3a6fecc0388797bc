"""The limits on student code, and the exception that reports a terminated runner."""

from dataclasses import dataclass
from pathlib import Path

TERMINATION_STATUSES = ("time-out", "crash")


@dataclass(frozen=True)
class Limits:
    """The limits on one submission.

    Attributes
    ----------
    timeout_seconds : float
        For one statement, or for all the test cases of one exercise.
    memory_megabytes : int
        The size of the address space.
    isolated : bool
        Whether to run inside bubblewrap.
    hidden_directories : tuple of Path
        Directories that student code must not read, even if they are inside a mounted directory.
    """

    timeout_seconds: float = 30
    memory_megabytes: int = 2048
    isolated: bool = True
    hidden_directories: tuple[Path, ...] = ()

    @property
    def total_timeout_seconds(self) -> float:
        """The timeout for all the statements of a notebook."""
        return max(30 * self.timeout_seconds, 120)


class RunnerTerminatedError(Exception):
    """The runner crashed or exceeded a limit. ``status`` is one of `TERMINATION_STATUSES`.

    ``reason`` completes a sentence whose subject is the code: "did not finish in 30 seconds".
    """

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status
