"""The top-level options and the dispatch to subcommands."""

import subprocess
import sys
from pathlib import Path

import pytest

import knnlib
from knntools.cli import COMMANDS


def test_version(run_cli):
    assert run_cli("--version").out == f"knnlib {knnlib.__version__}\n"


def test_version_from_the_module_entry_point():
    result = subprocess.run(
        [sys.executable, "-m", "knntools", "--version"],
        cwd=Path(knnlib.__file__).parents[1],
        capture_output=True,
        text=True,
        check=True,
    )
    assert result.stdout == f"knnlib {knnlib.__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_imported_and_adds_its_options(run_cli, command):
    help_text = run_cli(f"{command} --help").out
    assert help_text.startswith(f"usage: knnlib {command} ")
    assert ("--for ID" if command == "rank" else "--out ") in help_text


def test_unknown_command_is_rejected(run_cli):
    assert "invalid choice" in run_cli("output", expected_status=2).err
