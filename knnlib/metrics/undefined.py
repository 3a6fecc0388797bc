"""The warning for a score that is undefined, such as a ratio whose denominator is zero."""

import warnings


class UndefinedScoreWarning(UserWarning):
    """A score is undefined for the given samples. The message names the cause."""


def emit_score_warning(message: str) -> None:
    """Issue an :class:`UndefinedScoreWarning`."""
    warnings.warn(message, UndefinedScoreWarning, stacklevel=4)


def report_undefined(score_name: str, cause: str) -> float:
    """Warn that a score is undefined, and return NaN."""
    emit_score_warning(f"{score_name} is undefined: {cause}.")
    return float("nan")
