"""Print notes and write result files, for the commands that read a survey."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from knnlib._utils.files import write_files_with_backup
from knnlib._utils.text import sanitize_text
from knnlib.exceptions import UsageError


def print_notes(notes: Iterable[str]) -> None:
    """Print notes to stderr, so that stdout can be piped."""
    for note in notes:
        print(f"Note: {sanitize_text(note)}", file=sys.stderr)


def check_outputs_are_not_inputs(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    """Raise UsageError if a command would overwrite a file that it reads."""
    existing_inputs = [path for path in inputs if path and path.exists()]
    for output in outputs:
        if output.exists() and any(map(output.samefile, existing_inputs)):
            raise UsageError(f"Writing {output} would replace an input. Choose another --out.")


def create_edited_file_error(path: Path, problem: str) -> UsageError:
    """Create the error for an ``--out`` file that may contain manual edits."""
    return UsageError(
        f"{path} {problem}. Choose another --out, or give --discard-edits to replace it and keep "
        "a copy. Nothing was written."
    )


def save_results(contents: Mapping[Path, str | bytes]) -> None:
    """Write files, and print the backup directory of any that they replace."""
    if backup_directory := write_files_with_backup(contents):
        print_notes([f"The previous version is saved in {backup_directory}."])
