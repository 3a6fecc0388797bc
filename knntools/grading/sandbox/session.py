"""A running notebook. After a crash or a timeout, it is replayed without the failed statement."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from knnlib.checking.statements import Statement
from knntools.grading.sandbox.limits import Limits, RunnerTerminatedError
from knntools.grading.sandbox.process import RunnerProcess


@dataclass(frozen=True)
class Workspace:
    """The encoded files that student code can open, and the directory in which it starts."""

    files: Mapping[str, str] = field(default_factory=dict)
    working_directory: str = "."


@dataclass
class TimeBudget:
    """The seconds that one or more sessions may still use."""

    remaining_seconds: float


class Session:
    """A runner that starts on first use, and accepts requests until its budget is spent.

    Parameters
    ----------
    exclude_libraries : bool
        Whether the sandbox lacks the libraries that a from-scratch exercise forbids.
    use_placeholders : bool
        Whether importing one of these libraries gives a placeholder instead of an error.
    budget : TimeBudget, optional
        A budget shared with other sessions. The default is ``limits.total_timeout_seconds``.

    Attributes
    ----------
    history : list of Statement
        The statements that finished, with or without an exception. A new process replays them.
    """

    def __init__(
        self,
        limits: Limits,
        workspace: Workspace | None = None,
        *,
        exclude_libraries: bool = False,
        use_placeholders: bool = False,
        budget: TimeBudget | None = None,
    ) -> None:
        self.limits, self.workspace = limits, workspace or Workspace()
        self.exclude_libraries = exclude_libraries
        self.use_placeholders = use_placeholders
        self.budget = budget or TimeBudget(limits.total_timeout_seconds)
        self.use_ipython = False
        self.history: list[Statement] = []
        self._process: RunnerProcess | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.close()

    def execute_statement(self, statement: Statement) -> str:
        """Return the statement's error message, or "". It may raise `RunnerTerminatedError`."""
        reply = self.send_request(self._build_request(statement, len(self.history)))
        self.history.append(statement)
        return str(reply.get("error", ""))[:600]

    def send_request(self, request: dict[str, Any]) -> dict[str, Any]:
        """Send a request after replaying the history. It may raise `RunnerTerminatedError`."""
        while self._process is None:
            self._start_process()
        return self._send_to_process(request)

    def _start_process(self) -> None:
        self._check_budget()
        self._process = RunnerProcess(self.limits, self.exclude_libraries)
        self._send_to_process(vars(self.workspace) | {"use_placeholders": self.use_placeholders})
        for index, statement in enumerate(self.history):
            try:
                self._send_to_process(self._build_request(statement, index))
            except RunnerTerminatedError:
                # The statement finished the first time but not now. The next replay skips it.
                self.history[index] = replace(statement, code="pass")
                return

    def _send_to_process(self, request: dict[str, Any]) -> dict[str, Any]:
        process = self._process
        assert process is not None
        start_seconds = process.clock.seconds
        try:
            self._check_budget()
            return process.send_request(request, self.limits.timeout_seconds)
        except RunnerTerminatedError:
            self.close()
            raise
        finally:
            self.budget.remaining_seconds -= process.clock.seconds - start_seconds

    def _check_budget(self) -> None:
        if self.budget.remaining_seconds <= 0:
            total_seconds = self.limits.total_timeout_seconds
            reason = f"was not reached in the notebook's {total_seconds:.0f} seconds"
            raise RunnerTerminatedError("time-out", reason)

    def _build_request(self, statement: Statement, index: int) -> dict[str, Any]:
        return {
            "execute_statement": statement.code,
            "filename": f"<cell {statement.cell_number}.{index}>",
            "execution_count": statement.execution_count,
            "use_ipython": self.use_ipython,
        }

    def close(self) -> None:
        """Kill the process, if one is running."""
        if self._process is not None:
            self._process.close()
            self._process = None
