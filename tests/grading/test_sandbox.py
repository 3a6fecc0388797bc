"""The isolation of student code, tested on this module's own files and loopback listener."""

import dataclasses
import os
import socket
from pathlib import Path

import pytest

from knnlib.checking.statements import Statement
from knntools.cli import main
from knntools.grading.sandbox.limits import Limits, RunnerTerminatedError
from knntools.grading.sandbox.session import Session


@pytest.fixture(scope="module")
def run_code():
    """Run code in a sandbox, and return its error."""
    with Session(Limits()) as session:
        yield lambda code: session.execute_statement(Statement(1, f"import os\n{code}"))


def test_the_instructors_files_are_not_mounted(run_code, sets_directory, tmp_path):
    (tmp_path / "marks.txt").write_text("private")
    assert run_code("import knnlib.datasets, scipy; knnlib.datasets.load_wine()") == ""
    for path in tmp_path / "marks.txt", sets_directory / "demo" / "01_nearest.py", Path(__file__):
        assert run_code(f"open({str(path)!r})").startswith("FileNotFoundError")


def test_a_hidden_directory_inside_site_packages_is_masked():
    directory = Path(pytest.__file__).parent
    limits = dataclasses.replace(Limits(), hidden_directories=(directory.resolve(),))
    with Session(limits) as session:
        assert (
            session.execute_statement(
                Statement(1, f"import os; assert not os.listdir({str(directory)!r})")
            )
            == ""
        )


def test_no_environment_or_earlier_file_is_inherited(run_code, monkeypatch):
    monkeypatch.setenv("COURSE_SECRET", "test value")
    assert run_code("open('/tmp/note', 'w').close()") == ""
    code = "import os; assert 'COURSE_SECRET' not in os.environ and not os.path.exists('/tmp/note')"
    with Session(Limits()) as session:
        assert session.execute_statement(Statement(1, code)) == ""


def test_there_is_no_network(run_code):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        error = run_code(f"import socket; socket.create_connection({listener.getsockname()})")
        assert error.startswith("PermissionError")
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    "code",
    [
        "os.fork()",
        "import subprocess, sys; subprocess.run([sys.executable, '-V'])",
        "os.memfd_create('beyond the memory limit')",
    ],
)
def test_there_is_one_process_even_for_root(run_code, code):
    assert run_code(code).startswith("PermissionError")


def test_only_a_small_tmpfs_is_writable(run_code):
    for directory in "/", "/dev/shm", "/grader":
        assert "Read-only" in run_code(f"open('{directory}/note', 'w')")
    assert run_code("assert os.statvfs(os.__file__).f_flag & os.ST_RDONLY") == ""
    assert "No space" in run_code("for n in range(9): open(f'/tmp/{n}', 'wb').write(bytes(10**7))")


def test_a_few_threads_work_and_many_terminate_the_runner():
    code_template = "import threading, time\nthreading.stack_size(2**16)\nfor _ in range({}): "
    code_template += "threading.Thread(target=time.sleep, args=[99]).start()"
    with Session(Limits()) as session:
        assert session.execute_statement(Statement(1, code_template.format(4))) == ""
        with pytest.raises(RunnerTerminatedError, match="more than 64 threads"):
            session.execute_statement(Statement(2, code_template.format(100)))


def test_an_oversized_reply_terminates_the_runner():
    with Session(Limits()) as session, pytest.raises(RunnerTerminatedError, match="too large"):
        session.execute_statement(Statement(1, "import os\nwhile True: os.write(4, bytes(10**6))"))


def test_excluding_libraries_leaves_only_numpy():
    with Session(Limits(), exclude_libraries=True) as session:
        assert session.execute_statement(Statement(1, "import numpy.linalg")) == ""
        for module in "scipy.spatial", "sklearn.metrics", "knnlib.distances":
            assert session.execute_statement(Statement(1, f"import {module}")).startswith(
                "ModuleNotFoundError"
            )


@pytest.mark.parametrize("script", [None, "#!/bin/sh\necho 'no namespaces here' >&2; exit 1"])
def test_an_unavailable_sandbox_stops_the_command_unless_it_is_disabled(
    script,
    sets_directory,
    build_notebook,
    write_directory,
    run_grader,
    tmp_path,
    monkeypatch,
    capsys,
):
    if script:
        (tmp_path / "bwrap").write_text(script)
        os.chmod(tmp_path / "bwrap", 0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    marker_path = tmp_path / "ran"
    directory = write_directory(
        tmp_path / "in", {"ana/demo.ipynb": build_notebook(f"open({str(marker_path)!r}, 'w')")}
    )
    output_directory = tmp_path / "out"
    assert (
        main(
            [
                "grade",
                str(directory),
                "--out",
                str(output_directory),
                "--exercises",
                str(sets_directory),
            ]
        )
        == 2
    )
    message = capsys.readouterr().err
    assert "apt install bubblewrap" in message
    assert ("no namespaces here" if script else "not found") in message
    assert not marker_path.exists() and not output_directory.exists()
    assert run_grader(directory, output_directory, "--no-sandbox") == {"ana": (8, "graded")}
    assert marker_path.exists()
