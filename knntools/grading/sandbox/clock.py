"""Measure the time that student code uses, independently of the load on the machine."""

import contextlib
import time

from knnlib.exceptions import import_optional_dependency

POLL_SECONDS = 0.05
# A process that is stopped, or never scheduled, still reaches its timeout after 100 times as long.
_MIN_CLOCK_RATE = 0.01


class ProcessClock:
    """Counts the CPU time of a process, and the time that it spends asleep.

    Time during which the process waits for a core, or the grader is suspended, is not counted.

    Attributes
    ----------
    seconds : float
    thread_count : int
        At the last update.
    """

    def __init__(self, pid: int) -> None:
        self._psutil = import_optional_dependency("psutil", "course")
        self._process = self._psutil.Process(pid)
        self.seconds, self.thread_count, self._cpu_seconds = 0.0, 1, 0.0
        self._last_update = time.monotonic()

    def update(self, is_busy: bool) -> None:
        """Take a sample. ``is_busy`` is false if the process is only waiting for a request."""
        now = time.monotonic()
        # A longer interval means that the grader itself did not run.
        interval, self._last_update = min(now - self._last_update, POLL_SECONDS), now
        cpu_increase, is_asleep = 0.0, True
        with contextlib.suppress(self._psutil.Error), self._process.oneshot():
            cpu_times = self._process.cpu_times()
            cpu_increase = cpu_times.user + cpu_times.system - self._cpu_seconds
            self.thread_count = self._process.num_threads()
            # Only Linux distinguishes a process that sleeps from one that waits for a core.
            is_asleep = not self._psutil.LINUX or self._process.status() in ("sleeping", "zombie")
        self._cpu_seconds += cpu_increase
        idle_seconds = interval if is_busy and is_asleep else interval * _MIN_CLOCK_RATE
        self.seconds += max(cpu_increase, idle_seconds)
