"""The options of ``knnlib teams``."""

import argparse
from pathlib import Path
from typing import Any

from knntools.cli.option_types import NumberRange
from knntools.cli.score_options import add_score_options

SIZE_RANGE = NumberRange(2)
SEED_RANGE = NumberRange(0, 2**32 - 1)
EFFORT_RANGE = NumberRange(1, 1000)
COMMON_TIMES_RANGE = NumberRange(0)
UNEVEN_CHOICES = ("nearest", "smaller", "larger")
OBJECTIVE_CHOICES = ("worst", "total")
# These are not argparse defaults, because only an omitted option is loaded from settings.toml.
_SEARCH_DEFAULTS = {"size": 4, "uneven": "nearest", "objective": "worst", "seed": 0, "effort": 1}


def add_team_options(parser: argparse.ArgumentParser) -> None:
    """Add all options of ``knnlib teams``."""
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the output directory"
    )
    parser.add_argument(
        "--size", type=SIZE_RANGE.parse_number, help="students in a team (default: 4)"
    )
    parser.add_argument(
        "--uneven",
        choices=UNEVEN_CHOICES,
        help="the other teams' size if the class does not divide (default: nearest)",
    )
    parser.add_argument(
        "--objective",
        choices=OBJECTIVE_CHOICES,
        help="minimise the cost of the worst team (default), or the sum over all pairs",
    )
    parser.add_argument(
        "--seed",
        type=SEED_RANGE.parse_number,
        help="the same seed gives the same teams (default: 0)",
    )
    parser.add_argument(
        "--effort", type=EFFORT_RANGE.parse_number, metavar="N", help="search N times as long"
    )
    parser.add_argument(
        "--rules",
        type=Path,
        metavar="FILE",
        help="a TOML file of constraints, such as together and apart",
    )
    parser.add_argument(
        "--common-times",
        type=COMMON_TIMES_RANGE.parse_number,
        metavar="N",
        help="meeting times that each team shares (default: 1, if the survey asks)",
    )
    parser.add_argument(
        "--show-ids",
        action="store_true",
        help="show the class an identifier where a name is missing or shared",
    )
    group = parser.add_argument_group("changing existing teams")
    group.add_argument(
        "--from", dest="source", type=Path, metavar="TEAMS_CSV", help="rescore these teams"
    )
    group.add_argument(
        "--swap",
        nargs=2,
        action="append",
        default=[],
        metavar="ID",
        help="exchange the teams of two students (repeatable)",
    )
    group.add_argument(
        "--lock",
        nargs="+",
        action="extend",
        default=[],
        metavar="TEAM",
        help="keep these teams, and form the others again",
    )
    group.add_argument(
        "--discard-edits",
        action="store_true",
        help="replace files in --out that contain manual edits, and keep copies",
    )
    add_score_options(parser)


def get_search_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the keyword arguments of `form_teams`, with defaults for omitted options."""
    return {name: getattr(arguments, name) or value for name, value in _SEARCH_DEFAULTS.items()}
