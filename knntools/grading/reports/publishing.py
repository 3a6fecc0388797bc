"""Write the reports to the output directory without losing anything that an instructor typed."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from knnlib._utils.files import create_backup_directory, write_file, write_files
from knnlib.exceptions import UsageError
from knntools.checksums import compute_checksum
from knntools.grading.records import Adjustment, GradeRow, ProgressStore
from knntools.grading.reports.adjustments import (
    MarkResolver,
    TableEntry,
    format_entries,
    read_entries,
)
from knntools.grading.reports.edits import carry_over_edits
from knntools.grading.reports.manifest import (
    MANIFEST_NAME,
    TABLE_NAMES,
    Manifest,
    load_manifest,
)
from knntools.grading.reports.migration import reconstruct_manifest
from knntools.grading.reports.rendering import render_reports
from knntools.grading.submissions.catalog import Catalog
from knntools.result_store import compute_fingerprint
from knntools.text import format_list

ADJUSTMENTS_NAME = "adjustments.csv"


def publish_results(
    rows: Sequence[GradeRow], catalog: Catalog, store: ProgressStore, output_directory: Path
) -> list[str]:
    """Apply the adjustments to ``rows``, write the reports, and return messages for the user.

    If an edit cannot be carried over, `UsageError` is raised before any report is written.
    """
    stored_manifest = load_manifest(output_directory)
    previous = stored_manifest or reconstruct_manifest(output_directory)
    resolver = MarkResolver(rows, catalog)
    adjustments_path = output_directory / ADJUSTMENTS_NAME
    entries, messages = _read_adjustments(adjustments_path)
    adjustments = resolver.index_entries(entries)
    edit_count = 0
    for name in previous.tables:
        if previous.is_edited(output_directory, name):
            path = output_directory / name
            edit_count += carry_over_edits(path, previous.tables[name], adjustments, resolver)
    resolver.attach_adjustments(adjustments)

    current = Manifest()
    for row in rows:
        _apply_adjustments(row, store)
        _flag_outdated_adjustments(row, previous, current)
    contents, current.tables = render_reports(rows, store)
    current.digests = {name: [compute_checksum(content)] for name, content in contents.items()}
    _check_reports_unedited(output_directory, previous, current)

    if edit_count or not adjustments_path.exists():
        contents[ADJUSTMENTS_NAME] = format_entries(list(adjustments.values()))
    if edit_count:
        messages.append(f"Carried {edit_count} edited row(s) over to {adjustments_path}.")
    # Without a stored manifest, not every edit is detectable, so all previous feedback is kept.
    retained_directories = current.list_student_directories() if stored_manifest else set()
    stale_directories = previous.list_student_directories() - retained_directories
    if backup_directory := _create_backup(output_directory, contents, stale_directories):
        messages.append(f"The previous results are in {backup_directory}.")
    _write_reports(output_directory, contents, previous, current)
    return messages


def _read_adjustments(path: Path) -> tuple[list[TableEntry], list[str]]:
    if not path.exists():
        return [], []
    entries, notes = read_entries(path, required_columns=["student", "score"])
    for entry in entries:
        if not entry.get_cell("student"):
            raise UsageError(f"{entry.location}: the column 'student' is empty.")
    return entries, notes


def _apply_adjustments(row: GradeRow, store: ProgressStore) -> None:
    row.automatic_score = row.score
    if all(adjustment.score is None for adjustment in row.adjustments.values()):
        return
    if row.has_result:
        marks = store.load_adjusted_result(row)["marks"]
        total = round(sum(mark["score"] for mark in marks), 6)
        row.score = int(total) if total == int(total) else total
    if (set_score := row.adjustments.get("", Adjustment()).score) is not None:
        if row.score not in (set_score, row.automatic_score):
            row.instructor_notes.append(
                f"The adjusted total {set_score} overrides the adjusted marks, whose sum is "
                f"{row.score}."
            )
        row.score = set_score
    if row.score is not None:
        row.status = "adjusted"


def _flag_outdated_adjustments(row: GradeRow, previous: Manifest, current: Manifest) -> None:
    """Flag a row whose automatic score has changed since the instructor adjusted it."""
    if row.status != "adjusted":
        return
    key = f"{row.student}/{row.assignment}"
    fingerprint = compute_fingerprint(
        sorted((name, vars(adjustment)) for name, adjustment in row.adjustments.items())
    )
    previous_fingerprint, score = previous.adjusted_submissions.get(key, ("", None))
    if previous_fingerprint != fingerprint:
        score = row.automatic_score
    current.adjusted_submissions[key] = fingerprint, score
    if score != row.automatic_score:
        row.instructor_notes.append(
            f"The automatic score changed from {score} to {row.automatic_score} after you adjusted "
            f"it. The adjustment still applies: edit or delete it in {ADJUSTMENTS_NAME}."
        )


def _check_reports_unedited(output_directory: Path, previous: Manifest, current: Manifest) -> None:
    names = sorted((previous.digests.keys() | current.digests.keys()) - previous.tables.keys())
    if edited_names := [name for name in names if previous.is_edited(output_directory, name)]:
        listed = format_list(edited_names, limit=10)
        raise UsageError(
            f"No report was written, because it would replace your edits in {output_directory}: "
            f"{listed}. Copy your scores and comments to {output_directory / ADJUSTMENTS_NAME} "
            "(columns: student, assignment, exercise, score, comment), rename or delete the "
            "edited files, and run the command again."
        )


def _create_backup(
    output_directory: Path, contents: Mapping[str, bytes], stale_directories: set[PurePosixPath]
) -> Path | None:
    """Copy the top-level files, and move the stale student directories, to ``earlier/N``."""
    names = [*TABLE_NAMES, "summary.html", ADJUSTMENTS_NAME]
    existing_paths = {name: path for name in names if (path := output_directory / name).is_file()}
    stale_directories = {
        directory for directory in stale_directories if (output_directory / directory).is_dir()
    }
    is_changed = any(
        existing_paths[name].read_bytes() != contents[name]
        for name in existing_paths.keys() & contents
    )
    if not (is_changed or stale_directories):
        return None
    backup_directory = create_backup_directory(output_directory)
    for path in existing_paths.values():
        shutil.copy2(path, backup_directory)
    for directory in stale_directories:
        shutil.copytree(output_directory / directory, backup_directory / directory, symlinks=True)
        if f"{directory}/feedback.html" not in contents:
            shutil.rmtree(output_directory / directory)
    return backup_directory


def _write_reports(
    output_directory: Path, contents: Mapping[str, bytes], previous: Manifest, current: Manifest
) -> None:
    """Write in two phases, so that an interrupted run does not look like an instructor's edit."""
    digests = {
        name: previous.digests.get(name, []) + current.digests.get(name, [])
        for name in previous.digests | current.digests
    }
    write_file(output_directory / MANIFEST_NAME, replace(previous, digests=digests).to_json())
    # adjustments.csv comes first: it must contain the edits before the edited tables are replaced.
    names = sorted(contents, key=lambda name: name != ADJUSTMENTS_NAME)
    files = {output_directory / name: contents[name] for name in names}
    write_files(files | {output_directory / MANIFEST_NAME: current.to_json().encode()})
