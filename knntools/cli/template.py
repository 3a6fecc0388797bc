"""``knnlib template``: write the survey's questions and a simulated class to practise on."""

import argparse
from pathlib import Path

from knnlib._utils.files import write_files
from knntools.teaming.starter_files import create_starter_files


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the output directory"
    )


def run(arguments: argparse.Namespace) -> int:
    """Write the files that do not exist yet."""
    contents = {arguments.out / name: content for name, content in create_starter_files().items()}
    new_files = {path: content for path, content in contents.items() if not path.exists()}
    write_files(new_files)
    for path in contents:
        print(f"Wrote {path}" if path in new_files else f"Kept {path}, which already exists")
    return 0
