"""The options with which ``rank`` and ``teams`` select the students and the cost function."""

import argparse
from dataclasses import replace
from pathlib import Path

from knnlib.exceptions import UsageError
from knntools.cli.option_types import SCORE_NAMES, NumberRange, parse_names, parse_scores
from knntools.cli.survey_options import add_survey_options, create_survey_format
from knntools.surveys.reader import read_survey
from knntools.surveys.roster import merge_roster
from knntools.surveys.survey import Survey
from knntools.surveys.tables import MAX_ROWS
from knntools.teaming.scoring import (
    CostFunction,
    create_compatibility_cost,
    create_metric_cost,
    create_weighted_cost,
)
from knntools.teaming.weights_file import read_weights

COMPATIBILITY_OPTIONS = ("alignment", "coverage", "tau", "alpha")
TAU_RANGE = NumberRange(0, 2, float)
ALPHA_RANGE = NumberRange(0, 1, float)
P_RANGE = NumberRange(1, 1000, float)


def add_score_options(parser: argparse.ArgumentParser) -> None:
    """Add the options for the roster, the cost function and the survey."""
    parser.add_argument("--roster", type=Path, metavar="FILE", help="the class list")
    parser.add_argument("--mix-sections", action="store_true", help="ignore sections")
    group = parser.add_argument_group("the cost of a pair")
    group.add_argument(
        "--score",
        type=parse_scores,
        action="extend",
        metavar="NAME",
        help=f"one of {', '.join(SCORE_NAMES)} (default: the first); rank takes several",
    )
    group.add_argument(
        "--weights", type=Path, metavar="FILE", help="weighted Euclidean, from knnlib learn"
    )
    group.add_argument(
        "--alignment", type=parse_names, metavar="A,B", help="axes on which to be alike"
    )
    group.add_argument(
        "--coverage", type=parse_names, metavar="A,B", help="axes on which to differ"
    )
    group.add_argument(
        "--tau",
        type=TAU_RANGE.parse_number,
        help="the ideal coverage difference (default: 0.6; 2 for custom axes)",
    )
    group.add_argument(
        "--alpha",
        type=ALPHA_RANGE.parse_number,
        help="the weight of alignment, from 0 to 1 (default: 0.5)",
    )
    group.add_argument("--p", type=P_RANGE.parse_number, help="the order of minkowski (default: 2)")
    add_survey_options(parser)


def load_survey_and_costs(
    arguments: argparse.Namespace, max_rows: int = MAX_ROWS
) -> tuple[Survey, list[CostFunction]]:
    """Read the survey and the roster, and create the selected cost functions."""
    weights, failed_validation = (
        read_weights(arguments.weights) if arguments.weights else ({}, False)
    )
    settings = {
        name: getattr(arguments, name)
        for name in COMPATIBILITY_OPTIONS
        if getattr(arguments, name) is not None
    }
    score_names = list(dict.fromkeys(arguments.score or ([] if weights else ["compatibility"])))
    if settings and "compatibility" not in score_names:
        raise UsageError(f"--{next(iter(settings))} applies only to --score compatibility.")
    if arguments.p is not None and "minkowski" not in score_names:
        raise UsageError("--p applies only to --score minkowski.")

    # With --weights alone, the survey needs only the axes in the weights file.
    survey_format = create_survey_format(arguments)
    axes = list(survey_format.axes) if score_names or arguments.axes else []
    axes += [*settings.get("alignment", ()), *settings.get("coverage", ()), *weights]
    survey_format = replace(survey_format, axes=tuple(dict.fromkeys(axes)), max_rows=max_rows)
    survey = read_survey(arguments.survey, survey_format)
    if arguments.roster:
        survey = merge_roster(survey, arguments.roster, survey_format)
    if failed_validation:
        survey.notes.append(
            f"The weights in {arguments.weights} were not shown to beat equal ones."
        )

    cost_functions = [
        create_compatibility_cost(survey.axes, **settings)
        if name == "compatibility"
        else create_metric_cost(name, survey.select_eligible(), arguments.p)
        for name in score_names
    ]
    if weights:
        cost_functions.append(create_weighted_cost(survey.axes, weights))
    return survey, cost_functions
