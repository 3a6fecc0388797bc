"""``knnlib learn``: learn the weight of each axis from "X prefers A to B" feedback."""

import argparse
from pathlib import Path
from typing import Any

from knntools.cli.output import (
    check_outputs_are_not_inputs,
    create_edited_file_error,
    print_notes,
    save_results,
)
from knntools.cli.survey_options import add_survey_options, create_survey_format
from knntools.surveys.reader import read_survey
from knntools.surveys.roster import merge_roster
from knntools.teaming.feedback import read_feedback
from knntools.teaming.weight_learning import (
    MIN_RATERS,
    ValidationResult,
    cross_validate_weights,
    learn_weights,
)
from knntools.teaming.weights_file import format_weights_file, is_unedited_weights_file
from knntools.text import format_terminal_table

_MAX_BAR_LENGTH = 24


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add_survey_options(parser)
    parser.add_argument(
        "feedback",
        type=Path,
        metavar="FEEDBACK",
        help='the columns id, prefers and to, or lines "X prefers A to B"',
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="the weights file to write"
    )
    parser.add_argument(
        "--roster", type=Path, metavar="FILE", help="the class list, if some did not respond"
    )
    parser.add_argument(
        "--discard-edits", action="store_true", help="replace weights that were edited by hand"
    )


def run(arguments: argparse.Namespace) -> int:
    """Write the weights, and print their cross-validated accuracy."""
    input_paths = [arguments.survey, arguments.feedback, arguments.roster]
    check_outputs_are_not_inputs([arguments.out], input_paths)
    may_replace = arguments.discard_edits or not arguments.out.is_file()
    if not may_replace and not is_unedited_weights_file(arguments.out):
        raise create_edited_file_error(arguments.out, "was written or edited by hand")
    survey_format = create_survey_format(arguments)
    survey = read_survey(arguments.survey, survey_format)
    if arguments.roster:
        survey = merge_roster(survey, arguments.roster, survey_format)
    survey = survey.sort_by_id()
    triplets, notes = read_feedback(arguments.feedback, survey, survey_format.encoding)
    print_notes([*survey.notes, *notes])

    weight_values = learn_weights(survey.X, triplets).round(4).tolist()
    weights = dict(zip(survey.axes, weight_values, strict=True))
    validation = cross_validate_weights(survey, triplets)
    rater_count = len(set(triplets[:, 0]))
    held_out: dict[str, Any] = {"statements": len(triplets), "people": rater_count}
    if validation:
        held_out["learned_accuracy"] = round(validation.learned_accuracy, 4)
        held_out["equal_accuracy"] = round(validation.equal_accuracy, 4)
    held_out["beats_equal"] = bool(validation and validation.beats_equal)
    save_results({arguments.out: format_weights_file(weights, held_out)})

    print(f"Statements: {len(triplets):,}. People who made them: {rater_count:,}.\n")
    print(_format_weights(weights))
    if validation:
        print("\nAccuracy on the statements of held-out people (random baseline: 50%):")
        print(_format_accuracies(validation))
    print(f"\n{_format_conclusion(validation)}")
    print(f"Wrote {arguments.out}, for --weights in rank and teams.")
    return 0


def _format_weights(weights: dict[str, float]) -> str:
    max_weight = max(weights.values())
    rows = [
        [axis, f"{weight:.2f}", "#" * round(_MAX_BAR_LENGTH * weight / max_weight)]
        for axis, weight in weights.items()
    ]
    return format_terminal_table(rows, indent="  ")


def _format_accuracies(validation: ValidationResult) -> str:
    accuracies = {
        "learned weights": validation.learned_accuracy,
        "equal weights": validation.equal_accuracy,
        "default compatibility cost": validation.compatibility_accuracy,
    }
    rows = [[name, f"{value:.1%}"] for name, value in accuracies.items() if value is not None]
    return format_terminal_table(rows, indent="  ")


def _format_conclusion(validation: ValidationResult | None) -> str:
    if validation is None or validation.gain_interval is None:
        return (
            "The learned weights do not beat equal ones on this evidence: "
            f"a test needs feedback from at least {MIN_RATERS} people."
        )
    low, high = (100 * bound for bound in validation.gain_interval)
    gain = 100 * (validation.learned_accuracy - validation.equal_accuracy)
    result = f"{gain:+.1f} points (95% interval {low:+.1f} to {high:+.1f})"
    if not validation.beats_equal:
        return f"The learned weights do not beat equal ones: {result}. Collect more feedback first."
    conclusion = f"The learned weights beat equal ones: {result}."
    baseline_accuracy = validation.compatibility_accuracy
    if baseline_accuracy is not None and baseline_accuracy >= validation.learned_accuracy:
        conclusion += " The compatibility cost, which they replace, does at least as well."
    return conclusion
