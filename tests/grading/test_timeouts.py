"""A timeout counts the time that student code uses, and not the time that it waits for a core."""

import subprocess
import sys
import time

import psutil
import pytest

from knnlib.checking.statements import Statement
from knntools.grading.sandbox.limits import Limits, RunnerTerminatedError
from knntools.grading.sandbox.session import Session

COMPUTE = "import time\nend = time.process_time() + 0.5\nwhile time.process_time() < end: pass"
GRADER = f"""
from knnlib.checking.statements import Statement
from knntools.grading.sandbox.limits import Limits
from knntools.grading.sandbox.session import Session

with Session(Limits(timeout_seconds=1.5)) as session:
    session.execute_statement(Statement(1, "pass"))
    print("started", flush=True)
    assert session.execute_statement(Statement(1, {COMPUTE!r})) == ""
"""


@pytest.mark.parametrize("suspended", ["grader", "runner", "both"])
def test_a_suspension_longer_than_the_timeout_does_not_stop_an_answer(suspended):
    with subprocess.Popen([sys.executable, "-c", GRADER], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"started\n"
        grader = psutil.Process(process.pid)
        groups = {"grader": [grader], "runner": grader.children(recursive=True)}
        targets = groups.get(suspended, [grader, *groups["runner"]])
        time.sleep(0.1)
        for target in targets:
            target.suspend()
        time.sleep(3)
        for target in targets:
            target.resume()
    assert process.returncode == 0


@pytest.mark.parametrize("isolated", [True, False])
@pytest.mark.parametrize("code", ["while True: pass", "import time; time.sleep(9999)"])
def test_computing_and_sleeping_both_reach_the_timeout(code, isolated):
    with Session(Limits(timeout_seconds=0.5, isolated=isolated)) as session:
        session.execute_statement(Statement(1, "pass"))
        with pytest.raises(RunnerTerminatedError, match=r"did not finish in 0\.5 seconds"):
            session.execute_statement(Statement(2, code))
