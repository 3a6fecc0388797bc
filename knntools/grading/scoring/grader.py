"""Grade one notebook. This is the job that a thread or a Dask worker runs.

An answer earns its points if it passes in either of the two ways in which students run it: with
the whole notebook, as in Jupyter, or alone in a new interpreter, as in the page. The phases are:

1. Execute the whole notebook.
2. Replay it without the restricted libraries, to confirm the from-scratch answers that passed.
3. Execute the cell of each failed answer alone.
"""

import contextlib
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from knnlib.checking.result import CheckResult
from knnlib.checking.statements import Statement, evaluate_answer_cell, explain_failure
from knntools.grading.sandbox.limits import TERMINATION_STATUSES, Limits, RunnerTerminatedError
from knntools.grading.sandbox.session import Session, TimeBudget, Workspace
from knntools.grading.scoring.evaluation import describe_termination, evaluate_question
from knntools.grading.scoring.job import Cell, Question, Submission
from knntools.grading.scoring.notebook_run import NotebookRun

# Part of the key of a saved result. Increase it when a change to the grader can change a result.
GRADER_VERSION = 4
MAX_LISTED_ERRORS = 20
MAX_ERRORS_PER_CELL = 3
MAX_FEEDBACK_CHARACTERS = 5000
NEEDS_LIBRARY_HINT = "Implement this from scratch. It fails without knnlib, SciPy and scikit-learn."
_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")


def grade_submission(
    submission: Submission, questions: Sequence[Question], limits: Limits
) -> dict[str, Any]:
    """Execute a notebook and evaluate every answer.

    Returns
    -------
    dict
        ``marks``, one for each question; ``errors``, those that no mark reports; and ``stops``,
        "time-out" and "crash" if any code was terminated with that status.
    """
    data_files = {
        name: content for question in questions for name, content in question.data_files.items()
    }
    with Session(limits, _add_data_files(submission.workspace, data_files)) as session:
        run = NotebookRun(session, questions)
        run.execute_cells(submission.cells)

    results = dict(run.results)
    if limits.isolated:
        results |= _replay_without_libraries(run)

    attempts_by_name = submission.find_attempts(questions)
    budget = TimeBudget(limits.total_timeout_seconds)
    for question in questions:
        for cell in _select_answer_cells(attempts_by_name[question.name], question, run):
            if results[question.name].passed:
                break
            if result := _evaluate_cell_alone(run, cell, question, Workspace(data_files), budget):
                results[question.name] = result

    return _build_submission_result(run, results, attempts_by_name)


def _add_data_files(workspace: Workspace, data_files: Mapping[str, str]) -> Workspace:
    """Put the set's files in the notebook's directory, replacing the student's copies."""
    files = dict(workspace.files)
    for name, content in data_files.items():
        files[posixpath.normpath(posixpath.join(workspace.working_directory, name))] = content
    return replace(workspace, files=files)


def _replay_without_libraries(run: NotebookRun) -> dict[str, CheckResult]:
    """Replay the notebook without the restricted libraries. Return the results that now fail.

    Student code can disable the in-process `RuleMonitor`, but cannot import missing files.
    """
    schedule = {
        history_length: [question for question in questions if question.is_from_scratch]
        for history_length, questions in run.passed_by_history_length.items()
    }
    statement_count = max((length for length in schedule if schedule[length]), default=0)
    failures = {}
    original = run.session
    with Session(
        original.limits, original.workspace, exclude_libraries=True, use_placeholders=True
    ) as session:
        session.use_ipython = original.use_ipython
        for history_length, statement in enumerate(original.history[:statement_count], start=1):
            with contextlib.suppress(RunnerTerminatedError):
                session.execute_statement(statement)
            for question in schedule.get(history_length, []):
                result = evaluate_question(session, _disable_library_rule(question))
                if result.status in TERMINATION_STATUSES:
                    failures[question.name] = result
                elif not result.passed:
                    failures[question.name] = CheckResult("wrong", NEEDS_LIBRARY_HINT)
    return failures


def _disable_library_rule(question: Question) -> Question:
    """Skip the slow profiling for library calls, in a sandbox that has no such library."""
    rules = question.check["rules"] | {"libraries": True}
    return replace(question, check=question.check | {"rules": rules})


def _select_answer_cells(
    attempts: Sequence[Cell], question: Question, run: NotebookRun
) -> list[Cell]:
    """Return the exercise's own cell and the last attempt, if they could be parsed."""
    own_cells = [cell for cell in attempts if cell.exercise == question.name]
    candidates = dict.fromkeys([*own_cells[:1], *attempts[-1:]])
    return [cell for cell in candidates if cell.number in run.statements]


def _evaluate_cell_alone(
    run: NotebookRun, cell: Cell, question: Question, workspace: Workspace, budget: TimeBudget
) -> CheckResult | None:
    """Execute one cell in a new session, as the page does.

    Returns the result if it passed, or if it is a wrong result that no error caused: its message
    is then the one that the page showed. Otherwise the cell may depend on others; returns None.
    """
    with Session(
        run.session.limits, workspace, exclude_libraries=question.is_from_scratch, budget=budget
    ) as session:
        result, errors = evaluate_answer_cell(
            run.statements[cell.number],
            question.answer_names,
            partial(_execute_statement, session),
            partial(evaluate_question, session, question),
        )
    has_error = bool(errors) or "Error" in result.detail
    is_wrong_in_both = result.status == run.results[question.name].status == "wrong"
    return result if result.passed or (is_wrong_in_both and not has_error) else None


def _execute_statement(session: Session, statement: Statement) -> str:
    try:
        return session.execute_statement(statement)
    except RunnerTerminatedError as termination:
        return describe_termination(statement, termination)


def _build_submission_result(
    run: NotebookRun, results: Mapping[str, CheckResult], attempts_by_name: Mapping[str, list[Cell]]
) -> dict[str, Any]:
    """Build the marks. An error appears under the failed answer of its cell, else in ``errors``."""
    marks, unreported_errors = [], dict(run.errors)
    for question in run.questions:
        result, attempts = results[question.name], attempts_by_name[question.name]
        if not result.passed:
            errors = [error for cell in attempts for error in run.errors.get(cell.number, [])]
            result = _explain_result(result, errors, is_attempted=bool(attempts))
            for cell in attempts:
                unreported_errors.pop(cell.number, None)
        has_newer_syntax = any(cell.number in run.newer_syntax_cells for cell in attempts)
        marks.append(_build_mark(question, result, has_newer_syntax))
    error_lines = [
        f"Cell {cell_number}: {error}"
        for cell_number, errors in sorted(unreported_errors.items())
        for error in errors[:MAX_ERRORS_PER_CELL]
        if not error.startswith("NotImplementedError")
    ]
    statuses = run.termination_statuses | {mark["status"] for mark in marks}
    return {
        "marks": marks,
        "errors": error_lines[:MAX_LISTED_ERRORS],
        "stops": sorted(statuses.intersection(TERMINATION_STATUSES)),
    }


def _explain_result(result: CheckResult, errors: Sequence[str], is_attempted: bool) -> CheckResult:
    """Add the errors of an exercise's cells to its failed result."""
    if result.status == "blank" and not is_attempted:
        return CheckResult("blank", detail="The notebook contains no answer to this exercise.")
    if result.status == "blank":
        if any(error.startswith(_SYNTAX_ERRORS) for error in errors):
            result = replace(result, detail="")  # The cell did not run, so no name is defined.
        for error in errors:
            if error.startswith(TERMINATION_STATUSES):  # This may be why a name is undefined.
                result = replace(result, status=error.partition(":")[0])
    return explain_failure(result, errors, is_attempted)


def _build_mark(question: Question, result: CheckResult, has_newer_syntax: bool) -> dict[str, Any]:
    points = question.check["points"]
    return {
        "exercise": question.name,
        "title": question.title,
        "max_score": points,
        **{field: text[:MAX_FEEDBACK_CHARACTERS] for field, text in asdict(result).items()},
        "score": points if result.passed else 0,
        "has_newer_syntax": has_newer_syntax,
    }
