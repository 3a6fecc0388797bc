"""``knnlib rank``: suggest teammates for one student."""

import argparse

from knntools.cli.option_types import NumberRange
from knntools.cli.output import print_notes
from knntools.cli.score_options import add_score_options, load_survey_and_costs
from knntools.teaming.suggestions import suggest_partners


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument(
        "--for",
        dest="student_id",
        required=True,
        metavar="ID",
        help="the student who needs partners",
    )
    parser.add_argument(
        "--top",
        type=NumberRange(1).parse_number,
        default=3,
        help="the number of partners to list (default: 3)",
    )
    parser.add_argument(
        "--csv", action="store_true", help="print CSV, for a spreadsheet or a script"
    )
    add_score_options(parser)


def run(arguments: argparse.Namespace) -> int:
    """Print the suggested partners."""
    survey, cost_functions = load_survey_and_costs(arguments)
    suggestions = suggest_partners(
        survey, arguments.student_id, cost_functions, arguments.top, arguments.mix_sections
    )
    print_notes(suggestions.notes)
    if arguments.csv:
        print(suggestions.format_csv().replace("\r\n", "\n"), end="")
    else:
        print(suggestions.format_text(), end="")
    return 0
