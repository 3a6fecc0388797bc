"""Read a student's notebooks, and the other files that their code may open."""

import contextlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from knnlib.checking.data_files import encode_files
from knntools.grading.sandbox.session import Workspace
from knntools.grading.scoring.job import Cell
from knntools.grading.submissions.platforms import StudentFile
from knntools.grading.submissions.uploads import InvalidSubmissionError, Upload, list_nested_archive

MAX_FILES = 200  # notebooks and archives of one student; also the other files beside a notebook
MAX_CELLS = 2000
MAX_CODE_CHARACTERS = 1_000_000  # without the packed checks
MAX_WORKSPACE_BYTES = 20 * 2**20
_CHECKER_CALL = re.compile(r"""Checker\(\s*["']([^"'\n]{1,100})["'],\s*["'][\w+/=]*["'],?\s*\)""")
_CHECK_CALL = re.compile(r"""^check\(["']([^"'\n]+)["']\)""", re.MULTILINE)
_NOTEBOOK_START = re.compile(rb'\W*\{\s*"(cells|nbformat|metadata|worksheets)"')


@dataclass(frozen=True)
class Notebook:
    """The content of a notebook file, or the reason why it cannot be graded.

    Attributes
    ----------
    declared_set : str
        The set that its setup cell or its metadata names, or "".
    recorded_passes : set of str
        The exercises that passed for the student, according to the file. They earn no points.
    """

    file: StudentFile
    cells: list[Cell] = field(default_factory=list)
    declared_set: str = ""
    recorded_passes: set[str] = field(default_factory=set)
    error: InvalidSubmissionError | None = None


def read_notebooks(files: Sequence[StudentFile]) -> Iterator[tuple[Notebook, list[StudentFile]]]:
    """Yield each notebook, with the files of its directory tree or archive."""
    file_count = 0
    for file in files:
        siblings, candidates = list(files), [file]
        if file.original_path.suffix.lower() == ".zip":
            file_count += 1
            try:
                siblings = candidates = _list_student_archive(file)
            except InvalidSubmissionError as error:
                yield Notebook(file, error=error), []
                continue
        for candidate in candidates:
            if file_count >= MAX_FILES:
                reason = f"reading stopped here, after {MAX_FILES} files"
                yield Notebook(candidate, error=InvalidSubmissionError("too large", reason)), []
                return
            if _is_notebook(candidate.upload):
                file_count += 1
                try:
                    yield _read_notebook(candidate), siblings
                except InvalidSubmissionError as error:
                    yield Notebook(candidate, error=error), []


def build_workspace(notebook_file: StudentFile, siblings: Sequence[StudentFile]) -> Workspace:
    """Collect the student's other files: modules first, then the smallest, up to the limits."""

    def get_priority(file: StudentFile) -> tuple[bool, bool, int]:
        is_other_attempt = file.attempt != notebook_file.attempt
        return is_other_attempt, file.original_path.suffix != ".py", file.upload.size

    contents: dict[str, bytes] = {}
    remaining_bytes = MAX_WORKSPACE_BYTES
    for file in sorted(siblings, key=get_priority)[:MAX_FILES]:
        name = file.original_path.as_posix()
        is_included = file is not notebook_file and name not in contents
        if is_included and file.upload.size <= remaining_bytes:
            with contextlib.suppress(InvalidSubmissionError):  # Opening it will then fail.
                contents[name] = file.upload.read()
                remaining_bytes -= file.upload.size
    # Canvas renames helpers.py to helpers-1.py when a student submits it a second time.
    renamed_modules = {re.sub(r"-\d+(\.py)$", r"\1", name): contents[name] for name in contents}
    return Workspace(
        encode_files(renamed_modules | contents), str(notebook_file.original_path.parent)
    )


def _list_student_archive(archive: StudentFile) -> list[StudentFile]:
    return [
        replace(
            archive,
            upload=replace(member, path=archive.upload.path / member.path),
            original_path=PurePosixPath(member.path),
        )
        for member in list_nested_archive(archive.upload)
    ]


def _is_notebook(upload: Upload) -> bool:
    if upload.path.suffix.lower() == ".ipynb":
        return True
    try:
        return bool(_NOTEBOOK_START.match(upload.read(100)))
    except InvalidSubmissionError:
        return False


def _read_notebook(file: StudentFile) -> Notebook:
    if not (content := file.upload.read()):
        raise InvalidSubmissionError("unreadable", "it is empty")
    try:
        notebook = _parse_notebook(file, json.loads(content))
    except (ValueError, RecursionError) as error:
        reason = f"it is damaged, or is not a notebook ({error})"
        raise InvalidSubmissionError("unreadable", reason) from None
    except (AttributeError, LookupError, TypeError):
        raise InvalidSubmissionError("unreadable", "it has no list of cells") from None
    character_count = sum(len(cell.source) for cell in notebook.cells)
    if len(notebook.cells) > MAX_CELLS or character_count > MAX_CODE_CHARACTERS:
        reason = (
            f"it has over {MAX_CELLS:,} code cells or {MAX_CODE_CHARACTERS:,} characters of code"
        )
        raise InvalidSubmissionError("too large", reason)
    return notebook


def _parse_notebook(file: StudentFile, document: Mapping[str, Any]) -> Notebook:
    """Read nbformat 4 or 3. The schema is not enforced, because editors often violate it."""
    if "worksheets" in document:
        raw_cells = [cell for sheet in document["worksheets"] for cell in sheet["cells"]]
    else:
        raw_cells = document["cells"]
    cells, declared_sets, recorded_passes = [], [], set()
    for number, raw_cell in enumerate(raw_cells, start=1):
        if raw_cell.get("cell_type") != "code":
            continue
        source = "".join(raw_cell.get("source") or raw_cell.get("input") or "")
        declared_sets += _CHECKER_CALL.findall(source)
        recorded_passes.update(_find_recorded_passes(raw_cell, source))
        count = raw_cell.get("execution_count", raw_cell.get("prompt_number"))
        execution_count = count if isinstance(count, int) and count > 0 else 0
        if source.strip():
            source = _CHECKER_CALL.sub("Checker()", source)
            cells.append(Cell(number, source, _get_exercise_name(raw_cell), execution_count))
    match document:
        case {"metadata": {"knnlib": {"set": str(name)}}}:
            declared_sets.append(name[:100])
    return Notebook(file, cells, next(iter(declared_sets), ""), recorded_passes)


def _get_exercise_name(raw_cell: Mapping[str, Any]) -> str:
    """Return the exercise whose answer cell this is. Some editors keep only one of the two ids."""
    match raw_cell:
        case {"id": str(cell_id)} | {"metadata": {"id": str(cell_id)}} if "answer-" in cell_id:
            return cell_id.removeprefix("answer-")
        case {"metadata": {"nbgrader": {"grade_id": str(cell_id)}}} if "answer-" in cell_id:
            return cell_id.removeprefix("answer-")
    return ""


def _find_recorded_passes(raw_cell: Mapping[str, Any], source: str) -> list[str]:
    match raw_cell:
        case {"metadata": {"knnlib": {"passed": True}}}:  # written by the page's download
            return [_get_exercise_name(raw_cell)]
        case {"outputs": list(outputs)} if names := _CHECK_CALL.findall(source):
            texts = [str(output.get("text")) for output in outputs if isinstance(output, dict)]
            return names[: "".join(texts).count("Correct: ")]  # A failed check ends the cell.
    return []
