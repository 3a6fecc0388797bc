"""Evaluate one answer in a running session. The expected outputs stay outside its sandbox."""

from knnlib.checking.evaluation import evaluate_outputs
from knnlib.checking.outputs import remove_expected_outputs
from knnlib.checking.result import CheckResult
from knnlib.checking.statements import Statement
from knntools.grading.sandbox.bubblewrap import SandboxUnavailableError
from knntools.grading.sandbox.limits import RunnerTerminatedError
from knntools.grading.sandbox.session import Session
from knntools.grading.scoring.job import Question
from knntools.grading.scoring.validator import evaluate_with_validator

# Student code can write to the runner's pipe, so a reply can be any JSON object.
_MALFORMED_REPLY_ERRORS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)


def evaluate_question(session: Session, question: Question) -> CheckResult:
    """Evaluate the answer in the current state of the session's namespace."""
    check = question.check
    try:
        observed = session.send_request({"collect_outputs": remove_expected_outputs(check)})
        if check.get("judge") and "outputs" in observed:
            return evaluate_with_validator(check, observed, session.limits)
        return evaluate_outputs(check, observed)
    except RunnerTerminatedError as termination:
        return CheckResult(termination.status, detail=f"Your answer {termination}.")
    except SandboxUnavailableError:  # This is a ValueError, but the student did not cause it.
        raise
    except _MALFORMED_REPLY_ERRORS:
        return CheckResult("wrong", detail="The result of your answer could not be read.")


def describe_termination(statement: Statement, termination: RunnerTerminatedError) -> str:
    """Return the error message, which starts with the status, for a terminated statement."""
    first_line = statement.code.partition("\n")[0][:80]
    return f"{termination.status}: `{first_line}` {termination}, and was skipped."
