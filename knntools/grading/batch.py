"""Grade a class: identify the students, grade in parallel, save each result, and report."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path, PurePosixPath
from typing import Any

from knnlib.course.loading import find_set_directories
from knnlib.exceptions import UsageError, import_optional_dependency
from knntools.grading.records import GradeRow, ProgressStore
from knntools.grading.reports.publishing import publish_results
from knntools.grading.reports.review import (
    find_missing_modules,
    find_possible_faults,
    flag_unexpected_sets,
)
from knntools.grading.sandbox.limits import Limits
from knntools.grading.sandbox.process import cancel_event, check_runner_starts
from knntools.grading.scoring.grader import GRADER_VERSION, grade_submission
from knntools.grading.scoring.job import Question, Submission, build_questions
from knntools.grading.submissions.catalog import Catalog
from knntools.grading.submissions.layouts import identify_students
from knntools.grading.submissions.notebooks import Notebook, build_workspace, read_notebooks
from knntools.grading.submissions.platforms import StudentFile
from knntools.grading.submissions.uploads import open_download
from knntools.result_store import compute_fingerprint
from knntools.text import format_list

MAX_INSTRUCTOR_NOTES = 10


@dataclass(frozen=True)
class ClassResult:
    """The rows of ``grades.csv``, and messages about the run as a whole."""

    rows: list[GradeRow]
    messages: list[str]


def grade_class(
    submissions: Path,
    output_directory: Path,
    *,
    exercises_directory: Path | None = None,
    set_names: Sequence[str] = (),
    layout: str | None = None,
    limits: Limits | None = None,
    job_count: int | None = None,
    seed: int | None = None,
    scheduler: str | None = None,
) -> ClassResult:
    """Grade a directory or a zip archive, and write the reports to ``output_directory``.

    The options are those of ``knnlib grade``. A notebook that was graded into the same directory
    is not executed again, unless it, its files, its set, the limits or the grader have changed.
    """
    tqdm = import_optional_dependency("tqdm", "course").tqdm
    for module in "bs4", "jinja2", "IPython":
        import_optional_dependency(module, "course")
    resolved_input, resolved_output = submissions.resolve(), output_directory.resolve()
    is_in_feedback_directory = resolved_input.is_relative_to(resolved_output / "students")
    if resolved_input == resolved_output or is_in_feedback_directory:
        raise UsageError(
            f"--out {output_directory} would write reports among the submissions in "
            f"{submissions}. Choose another --out."
        )
    with open_download(submissions, excluded_directory=resolved_output) as download:
        all_set_names = list(find_set_directories(exercises_directory))
        class_files = identify_students(download, all_set_names, layout)
        students = class_files.students
        if not any(students.values()):
            raise UsageError(f"{submissions} contains no submissions. Expected STUDENT/SET.ipynb.")
        set_directories = find_set_directories(exercises_directory, set_names)
        solution_directories = {path.parent.resolve() for path in set_directories.values()}
        hidden_directories = (resolved_input, resolved_output, *solution_directories)
        limits = replace(limits or Limits(), hidden_directories=hidden_directories)
        with _start_workers(limits, job_count, scheduler) as (executor, worker_count):
            catalog, store = Catalog(set_directories), ProgressStore(output_directory, seed)
            with tqdm(total=len(students), desc="Grading", unit="student") as progress_bar:
                batch = _Batch(catalog, store, limits, executor, 2 * worker_count, progress_bar)
                for student, files in students.items():
                    batch.add_student(student, files)
                batch.collect_results(max_pending=0)
    rows = _select_best_rows(batch.rows, catalog)
    flag_unexpected_sets(rows)
    messages = [f"Layout: {class_files.layout}. Students: {len(students)}."]
    messages += _describe_ignored_files(class_files.ignored_paths)
    messages += publish_results(rows, catalog, store, output_directory)
    return ClassResult(rows, messages)


def _describe_ignored_files(paths: Sequence[PurePosixPath]) -> list[str]:
    names = format_list(paths, limit=10)
    return [f"Files that belong to no student: {names}"] if paths else []


@contextlib.contextmanager
def _start_workers(
    limits: Limits, job_count: int | None, scheduler: str | None
) -> Iterator[tuple[Executor, int]]:
    """Check that a runner starts, and yield an executor and its number of workers."""
    if scheduler is not None:
        with import_optional_dependency("distributed", "cluster").Client(
            scheduler, set_as_default=False
        ) as client:
            if not (thread_count := sum(client.nthreads().values())):
                raise UsageError(f"The cluster at {scheduler} has no workers.")
            client.run(check_runner_starts, limits)
            yield client.get_executor(pure=False), thread_count
        return
    check_runner_starts(limits)
    worker_count = job_count or _count_available_cores()
    pool = ThreadPoolExecutor(worker_count)
    try:
        yield pool, worker_count
    finally:
        cancel_event.set()
        pool.shutdown(cancel_futures=True)
        cancel_event.clear()


def _count_available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Batch:
    """Submits the jobs, and keeps at most ``max_pending`` notebooks in memory."""

    def __init__(
        self,
        catalog: Catalog,
        store: ProgressStore,
        limits: Limits,
        executor: Executor,
        max_pending: int,
        progress_bar: Any,
    ) -> None:
        self.catalog, self.store, self.limits = catalog, store, limits
        self.executor, self.max_pending = executor, max_pending
        self.rows: list[GradeRow] = []
        # The row of each unfinished job, and the passes that its notebook records.
        self.pending: dict[Future[dict[str, Any]], tuple[GradeRow, set[str]]] = {}
        self.student_count = 0
        self.progress_bar = progress_bar
        self.get_questions = cache(self._build_questions)

    def _build_questions(self, set_name: str) -> tuple[list[Question], str]:
        """Return a set's questions, and a hash of them, the limits and the grader's version."""
        questions = build_questions(self.catalog.load_set(set_name), self.store.seed)
        limits = self.limits.timeout_seconds, self.limits.memory_megabytes, self.limits.isolated
        return questions, compute_fingerprint(list(map(asdict, questions)), limits, GRADER_VERSION)

    def add_student(self, student: str, files: list[StudentFile]) -> None:
        previous_row_count = len(self.rows)
        for notebook, siblings in read_notebooks(files):
            self.collect_results(self.max_pending)
            self.rows.append(self._submit_notebook(student, notebook, siblings))
        if len(self.rows) == previous_row_count:
            names = ", ".join(file.original_path.name for file in files[:5]) or "nothing"
            self.rows.append(
                GradeRow(student, "", "", "no notebook", notes=[f"Submitted: {names}."])
            )
        self.student_count += 1

    def _submit_notebook(
        self, student: str, notebook: Notebook, siblings: list[StudentFile]
    ) -> GradeRow:
        """Return the notebook's row. If a job is submitted, `collect_results` sets its score."""
        path = notebook.file.upload.path
        row = GradeRow(student, self.catalog.identify_set(notebook), str(path))
        if notebook.file.is_late:
            row.notes.append("Canvas marks it as late.")
        if notebook.error is not None:
            row.status = notebook.error.status
            row.notes.append(f"{path.name}: {notebook.error}.")
        elif not row.assignment:
            row.status = "unrecognised"
            declared_set = notebook.declared_set
            cause = f"is the set {declared_set}, not" if declared_set else "does not answer"
            row.notes.append(f"{path.name} {cause} one of the sets that are being graded.")
        else:
            questions, questions_fingerprint = self.get_questions(row.assignment)
            submission = Submission(notebook.cells, build_workspace(notebook.file, siblings))
            row.result_key = compute_fingerprint(student, asdict(submission), questions_fingerprint)
            saved_result = self.store.load(row.result_key)
            if saved_result and not _is_missing_module_installed(saved_result):
                _record_result(row, saved_result, notebook.recorded_passes)
            else:
                job = self.executor.submit(grade_submission, submission, questions, self.limits)
                self.pending[job] = row, notebook.recorded_passes
        return row

    def collect_results(self, max_pending: int) -> None:
        """Save the finished jobs, and wait until at most ``max_pending`` are unfinished."""
        while True:
            timeout = None if len(self.pending) > max_pending else 0
            for job in wait(self.pending, timeout, FIRST_COMPLETED).done:
                row, recorded_passes = self.pending.pop(job)
                if (error := job.exception()) is None:
                    self.store.save(str(row.result_key), job.result())
                    _record_result(row, job.result(), recorded_passes)
                else:  # The student did not cause this, so there is no score until a rerun.
                    row.status, row.score, row.result_key = "grader error", None, None
                    cause = f"{type(error).__name__}: {error}"
                    row.instructor_notes.append(f"Run the command again. {cause}")
            unfinished_count = len({row.student for row, _ in self.pending.values()})
            finished_count = self.student_count - unfinished_count
            self.progress_bar.update(max(0, finished_count - self.progress_bar.n))
            if len(self.pending) <= max_pending:
                return


def _is_missing_module_installed(result: dict[str, Any]) -> bool:
    """Whether a module whose absence may have cost points has been installed since."""
    return any(map(PathFinder.find_spec, find_missing_modules(result)))


def _record_result(row: GradeRow, result: dict[str, Any], recorded_passes: set[str]) -> None:
    row.score = sum(mark["score"] for mark in result["marks"])
    if result["stops"]:
        row.status = f"graded ({', '.join(result['stops'])})"
        titles = [mark["title"] for mark in result["marks"] if mark["status"] in result["stops"]]
        row.notes.append(f"Stopped: {'; '.join(titles) or 'some code, but no final answer'}.")
    row.instructor_notes += find_possible_faults(result, recorded_passes)


def _select_best_rows(rows: list[GradeRow], catalog: Catalog) -> list[GradeRow]:
    """Return one row for each student and set: that of the notebook with the highest score."""
    submitted_sets = {row.assignment for row in rows} - {""} or set(catalog.names)
    groups = defaultdict(list)
    for row in rows:
        if not row.assignment and len(submitted_sets) == 1:  # an unidentified or missing notebook
            (row.assignment,) = submitted_sets
        if row.assignment:
            row.max_score = catalog.load_set(row.assignment).points
        groups[row.student.casefold(), row.student, row.assignment].append(row)
    return [_select_best_row(group) for _, group in sorted(groups.items())]


def _select_best_row(rows: list[GradeRow]) -> GradeRow:
    """Return the row with the highest score, with notes on the other rows."""
    # A notebook with a grader error could be the best one, so it wins and leaves the score empty.
    best = max(rows, key=lambda row: (row.score is None, row.has_result, row.score or 0))
    if len(rows) > 1 and best.has_result:
        name = PurePosixPath(best.file).name
        best.notes.append(f"{name} counts: it has the highest score of {len(rows)} files.")
    for row in rows:
        if row is not best:
            outcome = f"score {row.score}" if row.has_result else row.status
            best.instructor_notes += [f"Not counted: {row.file} ({outcome}).", *row.all_notes]
    best.instructor_notes = best.instructor_notes[:MAX_INSTRUCTOR_NOTES]
    return best
