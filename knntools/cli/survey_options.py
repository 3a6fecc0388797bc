"""The options of every command that reads a survey."""

import argparse
from pathlib import Path

from knntools.cli import option_types
from knntools.surveys.columns import SurveyFormat
from knntools.text import convert_to_snake_case


def add_survey_options(parser: argparse.ArgumentParser, include_axes: bool = True) -> None:
    """Add SURVEY and the options that describe its format."""
    parser.add_argument("survey", type=Path, metavar="SURVEY", help="a CSV, TSV or xlsx file")
    group = parser.add_argument_group("survey format, if it differs from the template")
    group.add_argument(
        "--column",
        type=option_types.parse_column_mapping,
        action="append",
        default=[],
        metavar="FIELD=HEADER",
        help="the header of a field, or a substring of it (repeatable)",
    )
    group.add_argument(
        "--status",
        type=option_types.parse_status_mapping,
        action="append",
        default=[],
        metavar="ANSWER=team|solo",
        help="what an answer on team status means (repeatable)",
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument(
        "--encoding",
        type=option_types.validate_encoding,
        help="if not UTF-8, UTF-16 or Windows-1252",
    )
    parser.set_defaults(axes=None, scale=None, reverse=None)
    if include_axes:
        group.add_argument(
            "--axes",
            type=option_types.parse_names,
            metavar="A,B",
            help="the axes to read (default: the eight standard axes)",
        )
        group.add_argument(
            "--scale",
            type=option_types.parse_scale,
            metavar="LOW:HIGH",
            help="the form's scale, such as 1:7",
        )
        group.add_argument(
            "--reverse", type=option_types.parse_names, metavar="A,B", help="reverse-coded axes"
        )


def create_survey_format(arguments: argparse.Namespace) -> SurveyFormat:
    """Collect the options of `add_survey_options`."""
    return SurveyFormat(
        columns=[(convert_to_snake_case(name), header) for name, header in arguments.column],
        axes=arguments.axes or SurveyFormat().axes,
        scale=arguments.scale,
        reverse=arguments.reverse or (),
        statuses=dict(arguments.status),
        encoding=arguments.encoding,
        sheet=arguments.sheet,
    )
