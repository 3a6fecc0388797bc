"""The ``knnlib`` command.

Each subcommand is a module here with ``configure(parser)`` and ``run(arguments)``, which returns
the exit status. Only the module of the subcommand on the command line is imported.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

import knnlib
from knnlib.exceptions import MissingExtraError, UsageError

COMMANDS = {
    "template": "write the survey questions and a simulated class to practise on",
    "rank": "suggest teammates for one student",
    "teams": "split a class into teams",
    "extract": "convert free-text answers to the eight axes",
    "learn": "learn the weight of each axis from feedback",
    "release": "write the students' exercise notebooks",
    "grade": "grade submitted notebooks",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Escape characters that the terminal cannot encode, instead of raising UnicodeEncodeError.
        sys.stdout.reconfigure(errors="backslashreplace")
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="knnlib", description="Tools for running a course.")
    parser.add_argument("--version", action="version", version=f"knnlib {knnlib.__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    try:
        for name, summary in COMMANDS.items():
            subparser = subparsers.add_parser(name, help=summary, description=summary.capitalize())
            if argv[:1] == [name]:
                command = importlib.import_module(f"knntools.cli.{name}")
                command.configure(subparser)
        arguments = parser.parse_args(argv)
        return int(command.run(arguments))
    except BrokenPipeError:
        # The pipe was closed, as by "| head". Redirect stdout so that the flush at exit succeeds.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141  # 128 + SIGPIPE
    except (UsageError, MissingExtraError, OSError) as error:
        print(f"knnlib: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("knnlib: interrupted", file=sys.stderr)
        return 130  # 128 + SIGINT
