"""Run an author's validator in a sandbox, because a student's values can make it exceed limits.

That runner executes no student code, so each thread reuses one for all of its jobs.
"""

import threading
import weakref
from typing import Any

from knnlib.checking.result import CheckResult
from knntools.grading.sandbox.limits import Limits
from knntools.grading.sandbox.process import RunnerProcess

_thread_state = threading.local()


class _ValidatorRunner:
    """Closes its process when it is garbage collected, which happens when its thread exits."""

    def __init__(self, limits: Limits) -> None:
        self.process = RunnerProcess(limits)
        self.close = weakref.finalize(self, self.process.close)


def evaluate_with_validator(
    check: dict[str, Any], observed: dict[str, Any], limits: Limits
) -> CheckResult:
    """Call `evaluate_outputs` in this thread's runner. It may raise `RunnerTerminatedError`."""
    # The runner is stored again only after a successful request.
    runner = vars(_thread_state).pop("runner", None)
    if runner is None or runner.process.limits != limits or not runner.process.is_alive:
        runner = _ValidatorRunner(limits)
    request = {"evaluate_outputs": check, "observed": observed}
    try:
        reply = runner.process.send_request(request, limits.timeout_seconds)
    except BaseException:
        runner.close()
        raise
    _thread_state.runner = runner
    return CheckResult(**reply)
