"""Start a runner process, exchange JSON messages with it, and enforce its limits."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import IO, Any

from knntools.grading.sandbox.bubblewrap import (
    RUNNER_ENVIRONMENT,
    SandboxUnavailableError,
    build_isolated_command,
    build_unisolated_command,
)
from knntools.grading.sandbox.clock import POLL_SECONDS, ProcessClock
from knntools.grading.sandbox.limits import Limits, RunnerTerminatedError
from knntools.grading.sandbox.seccomp import build_syscall_filter

MAX_REPLY_BYTES = 8 * 2**20
MAX_THREADS = 64
# During startup the clock measures bubblewrap, which sleeps, so this is wall time.
STARTUP_TIMEOUT_SECONDS = 600

# While this is set, as after Ctrl-C, every pending request raises CancelledError.
cancel_event = threading.Event()


class RunnerProcess:
    """A runner that starts on construction. The caller must call `close`.

    With ``exclude_libraries``, the sandbox lacks the libraries that from-scratch exercises forbid.
    """

    def __init__(self, limits: Limits, exclude_libraries: bool = False) -> None:
        self.limits = limits
        self._sandboxed_pid: int | None = None
        # If startup fails, the `with` releases the resources. Otherwise `pop_all` retains them.
        with contextlib.ExitStack() as self._resources:
            stderr_file, info_file = self._open_temporary_file(), self._open_temporary_file()
            # Pipe I/O blocks, so it runs on another thread while this one polls the clock.
            self._io_executor = self._resources.enter_context(ThreadPoolExecutor(1))
            self._child = self._spawn_child(exclude_libraries, stderr_file, info_file)
            self._resources.callback(self._kill_child)
            self.clock = ProcessClock(self._child.pid)
            reported_pid = self._wait_until_ready(stderr_file)
            if limits.isolated:  # The runner reports its id in its own PID namespace.
                info_file.seek(0)
                self._sandboxed_pid = json.load(info_file)["child-pid"]
            self.clock = ProcessClock(self._sandboxed_pid or reported_pid)
            self._resources = self._resources.pop_all()

    def _open_temporary_file(self) -> IO[bytes]:
        return self._resources.enter_context(tempfile.TemporaryFile())

    def _spawn_child(
        self, exclude_libraries: bool, stderr_file: IO[bytes], info_file: IO[bytes]
    ) -> Any:
        options: dict[str, Any]
        if self.limits.isolated:
            filter_file = self._open_temporary_file()
            filter_file.write(build_syscall_filter() or b"")
            filter_file.seek(0)
            filter_fd, info_fd = filter_file.fileno(), info_file.fileno()
            command = build_isolated_command(self.limits, exclude_libraries, filter_fd, info_fd)
            options = {"env": RUNNER_ENVIRONMENT, "pass_fds": (filter_fd, info_fd)}
        else:
            working_directory = self._resources.enter_context(
                tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            )
            command = build_unisolated_command(self.limits)
            options = {"env": os.environ | RUNNER_ENVIRONMENT, "cwd": working_directory}
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=stderr_file, start_new_session=True, **options
        )

    def _wait_until_ready(self, stderr_file: IO[bytes]) -> int:
        """Read the runner's first message, and return the process id in it."""
        try:
            return int(self.send_request(None, STARTUP_TIMEOUT_SECONDS)["pid"])
        except RunnerTerminatedError as termination:
            stderr_file.seek(0)
            stderr_text = stderr_file.read().decode(errors="replace").strip()
            error_type = SandboxUnavailableError if self.limits.isolated else OSError
            raise error_type(stderr_text[-500:] or f"the runner {termination}") from None

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def send_request(
        self, request: dict[str, Any] | None, timeout_seconds: float
    ) -> dict[str, Any]:
        """Send ``request``, unless it is None, and return the next reply.

        After `RunnerTerminatedError` the process is unusable, and the caller must close it.
        """
        deadline = self.clock.seconds + timeout_seconds
        future = self._io_executor.submit(self._exchange_messages, request)
        while True:
            is_done = bool(wait([future], POLL_SECONDS).done)
            if cancel_event.is_set():
                raise CancelledError
            self.clock.update(is_busy=not is_done)
            if self.clock.thread_count > MAX_THREADS:
                raise RunnerTerminatedError("crash", f"started more than {MAX_THREADS} threads")
            if is_done:
                break
            if self.clock.seconds > deadline:
                reason = f"did not finish in {timeout_seconds:.3g} seconds"
                raise RunnerTerminatedError("time-out", reason)
        reply = future.result()
        if reply.get("out_of_memory"):
            reason = f"needed more than {self.limits.memory_megabytes} MB of memory"
            raise RunnerTerminatedError("crash", reason)
        return reply

    def _exchange_messages(self, request: dict[str, Any] | None) -> dict[str, Any]:
        with contextlib.suppress(OSError, ValueError, RecursionError):
            if request is not None:
                self._child.stdin.write(json.dumps(request).encode() + b"\n")
                self._child.stdin.flush()
            line = self._child.stdout.readline(MAX_REPLY_BYTES)
            if len(line) == MAX_REPLY_BYTES:
                raise RunnerTerminatedError("crash", "returned results too large to check")
            if isinstance(reply := json.loads(line), dict):
                return reply
        raise RunnerTerminatedError("crash", "crashed or exited the interpreter")

    def _kill_child(self) -> None:
        if self._sandboxed_pid and self.is_alive:
            # Kill the runner itself: student code can clear the signal of --die-with-parent.
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._sandboxed_pid, signal.SIGKILL)
        elif sys.platform == "win32":
            self._child.kill()
        elif self._child.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        for pipe in self._child.stdin, self._child.stdout:
            with contextlib.suppress(OSError):
                pipe.close()

    def close(self) -> None:
        """Kill the runner and its descendants, and release its files."""
        self._resources.close()


def check_runner_starts(limits: Limits) -> None:
    """Raise `SandboxUnavailableError` or ``OSError`` if a runner cannot start on this machine."""
    RunnerProcess(limits).close()
