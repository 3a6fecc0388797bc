"""Detect manual edits in the output of ``knnlib teams``, and keep the state before them.

Each run records the checksums of its files and the text of the two that ``--from`` reads. The
next run compares the files with that record, and archives the recorded text for undo.
"""

import json
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from knnlib._utils.files import encode_csv, write_files, write_files_with_backup
from knnlib.exceptions import import_optional_dependency
from knntools.checksums import compute_checksum
from knntools.text import format_list

TEAMS_FILE = "teams.csv"
STUDENTS_FILE = "teams-for-students.csv"
REPORT_FILE = "report.html"
SETTINGS_FILE = "settings.toml"
RECORD_FILE = ".last-run.json"
OUTPUT_FILES = (TEAMS_FILE, STUDENTS_FILE, REPORT_FILE, SETTINGS_FILE)


@dataclass(frozen=True)
class RunRecord:
    """The content of ``.last-run.json``.

    Attributes
    ----------
    checksums, originals : dict
        The checksum of each output file, and the text of those that ``--from`` reads, by name.
    has_manual_changes : bool
        Whether the teams came from ``--from``.
    has_applied_edits : bool
        Whether the teams derive from a file that was edited by hand, in this or an earlier run.
    """

    checksums: dict[str, str]
    originals: dict[str, str]
    has_manual_changes: bool = False
    has_applied_edits: bool = False


def compute_output_checksums(directory: Path) -> dict[str, str]:
    """Return the checksum of each output file that exists, by name."""
    paths = filter(Path.is_file, (directory / name for name in OUTPUT_FILES))
    return {path.name: compute_checksum(path.read_bytes()) for path in paths}


def find_edited_files(directory: Path) -> list[Path]:
    """Return the output files whose content differs from what the last run wrote."""
    recorded = _load_record(directory).checksums
    return [
        directory / name
        for name, checksum in compute_output_checksums(directory).items()
        if recorded.get(name, checksum) != checksum
    ]


def contains_edits(teams_path: Path) -> bool:
    """Return whether a teams file was written or edited by hand, or derives from one that was.

    The file is compared with the record in its own directory, which an archived run also has.
    """
    if not teams_path.is_file():
        return False
    record = _load_record(teams_path.parent)
    checksum = compute_checksum(teams_path.read_bytes())
    return record.has_applied_edits or checksum != record.checksums.get(TEAMS_FILE)


def write_run(
    directory: Path,
    contents: Mapping[str, bytes],
    *,
    has_manual_changes: bool,
    has_applied_edits: bool,
) -> list[str]:
    """Archive the previous run, write the new files and their record, and return notes on undo."""
    previous_record = _load_record(directory)
    edited_names = [path.name for path in find_edited_files(directory)]
    record = RunRecord(
        {name: compute_checksum(content) for name, content in contents.items()},
        {name: contents[name].decode() for name in (TEAMS_FILE, SETTINGS_FILE)},
        has_manual_changes,
        has_applied_edits,
    )
    files = {**contents, RECORD_FILE: json.dumps(asdict(record), indent=1).encode()}
    archive = write_files_with_backup({directory / name: data for name, data in files.items()})
    shutil.copymode(directory / TEAMS_FILE, directory / RECORD_FILE)  # it holds the same data
    if archive is None:
        return []

    edited_copies = []
    for path in (archive / name for name in edited_names):
        if path.name in previous_record.originals:
            path = Path(shutil.copy2(path, path.with_suffix(f".edited{path.suffix}")))
        edited_copies.append(path)
    write_files({archive / name: text for name, text in previous_record.originals.items()})

    notes = []
    if previous_record.has_manual_changes and not has_manual_changes:
        notes.append("New teams replace those that you had changed or kept with --from.")
    if (archive / TEAMS_FILE).exists():
        notes.append(f"To restore the previous teams, give --from {archive / TEAMS_FILE}")
    if edited_copies:
        notes.append(f"Copies of the files as you edited them: {format_list(edited_copies)}.")
    unchecked_paths = [
        archive / name for name in OUTPUT_FILES if name not in previous_record.checksums
    ]
    if unchecked_paths := [path for path in unchecked_paths if path.exists()]:
        notes.append(
            f"{directory} had no record of its last run, so any edits to these files were not "
            f"detected and remain only in the copies: {format_list(unchecked_paths)}."
        )
    return notes


def _load_record(directory: Path) -> RunRecord:
    """Load the record, or else reconstruct teams.csv from the report that was written with it."""
    with suppress(FileNotFoundError, ValueError, TypeError):
        return RunRecord(**json.loads((directory / RECORD_FILE).read_bytes()))
    report_path = directory / REPORT_FILE
    if report_path.is_file() and (rows := list(_parse_report_teams(report_path))):
        original = encode_csv(["id", "team"], rows)
        return RunRecord({TEAMS_FILE: compute_checksum(original)}, {TEAMS_FILE: original.decode()})
    return RunRecord({TEAMS_FILE: ""}, {})  # a teams.csv of unknown origin counts as edited


def _parse_report_teams(path: Path) -> Iterable[tuple[str, str]]:
    """Yield the identifier and the team name of each student in a report."""
    page = import_optional_dependency("bs4", "classroom").BeautifulSoup(
        path.read_bytes(), "html.parser"
    )
    for card in page.select("article:has(h3)"):
        for member in card.select("li:has(bdi)"):
            yield member.select("bdi")[-1].text, card.h3.text.removeprefix("Team ")
