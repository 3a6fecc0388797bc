"""Parse and validate option values.

A ``parse_*`` function is an argparse ``type``: it converts command-line text and validates the
result. A ``validate_*`` function takes data, so it also checks the values in settings.toml. Both
return the canonical value or raise ArgumentTypeError.
"""

import codecs
import re
from argparse import ArgumentTypeError
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from knnlib._utils.text import format_suggestion, normalize_words, quote_text
from knntools.teaming.scoring import METRIC_NAMES
from knntools.text import convert_to_snake_case, format_list

SCORE_NAMES = ("compatibility", *METRIC_NAMES)


@dataclass(frozen=True)
class NumberRange:
    """A closed interval of integers or of floats."""

    minimum: int
    maximum: int = 10**9
    number_type: type[int] | type[float] = int

    def parse_number(self, text: str) -> float:
        try:
            return self.validate_number(self.number_type(text))
        except ValueError:
            raise self._create_error(text) from None

    def validate_number(self, value: Any) -> float:
        if type(value) not in (int, self.number_type) or not self.minimum <= value <= self.maximum:
            raise self._create_error(value)
        return self.number_type(value)

    def _create_error(self, value: Any) -> ArgumentTypeError:
        type_name = "an integer" if self.number_type is int else "a number"
        return ArgumentTypeError(
            f"must be {type_name} from {self.minimum} to {self.maximum:,}; got {value!r}"
        )


def validate_flag(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ArgumentTypeError(f"must be true or false; got {value!r}")
    return value


def validate_string(value: Any) -> str:
    if not isinstance(value, str):
        raise ArgumentTypeError(f"must be a string; got {value!r}")
    return value


def validate_choice(value: Any, choices: Collection[str]) -> str:
    if validate_string(value) not in choices:
        raise ArgumentTypeError(f"must be one of {', '.join(choices)}; got {value!r}")
    return value


def validate_encoding(value: Any) -> str:
    try:
        return codecs.lookup(validate_string(value)).name
    except (LookupError, ValueError) as error:
        raise ArgumentTypeError(str(error)) from error


def parse_names(text: str) -> tuple[str, ...]:
    return validate_names(text.split(","))


def validate_names(value: Any) -> tuple[str, ...]:
    """Return the distinct, non-empty names of a list, in snake case."""
    names = [convert_to_snake_case(validate_string(item)) for item in _validate_list(value)]
    return tuple(dict.fromkeys(filter(None, names)))


def parse_scores(text: str) -> list[str]:
    return validate_scores(text.split(","))


def validate_scores(value: Any) -> list[str]:
    names = list(validate_names(value))
    for name in names or [",".join(value)]:  # a list without any name is invalid too
        if name not in SCORE_NAMES:
            hint = (
                format_suggestion(name, SCORE_NAMES)
                or f" The scores are {format_list(SCORE_NAMES)}."
            )
            raise ArgumentTypeError(f"{quote_text(name)} is not a score.{hint}")
    return names


def parse_column_mapping(text: str) -> tuple[str, str]:
    field_name, _, header = text.partition("=")
    return _validate_column_mapping(field_name, header)


def validate_column_mappings(value: Any) -> list[tuple[str, str]]:
    return [_validate_column_mapping(*pair) for pair in _validate_string_pairs(value)]


def parse_status_mapping(text: str) -> tuple[str, str]:
    answer, separator, status = text.rpartition("=")
    if not separator:
        raise ArgumentTypeError(f'must have the form "On my own=solo"; got {text!r}')
    return _validate_status_mapping(answer, status)


def validate_status_mappings(value: Any) -> list[tuple[str, str]]:
    return [_validate_status_mapping(*pair) for pair in _validate_string_pairs(value)]


def parse_scale(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(-?\d+)\s*(?::|-|to)\s*(-?\d+)", text.strip())
    if not match:
        raise ArgumentTypeError(f"must be the lowest and highest answer, as in 1:7; got {text!r}")
    return validate_scale([int(match[1]), int(match[2])])


def validate_scale(value: Any) -> tuple[int, int]:
    bounds = _validate_list(value)
    if list(map(type, bounds)) != [int, int] or bounds[0] >= bounds[1]:
        raise ArgumentTypeError(f"must be two integers in increasing order; got {value!r}")
    return bounds[0], bounds[1]


def _validate_list(value: Any) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise ArgumentTypeError(f"must be a list; got {value!r}")
    return list(value)


def _validate_string_pairs(value: Any) -> list[list[str]]:
    pairs = _validate_list(value)
    for pair in pairs:
        if not isinstance(pair, list | tuple) or list(map(type, pair)) != [str, str]:
            raise ArgumentTypeError(f"must be a list of pairs of strings; got {value!r}")
    return pairs


def _validate_column_mapping(field_name: str, header: str) -> tuple[str, str]:
    if not normalize_words(header):
        raise ArgumentTypeError(f'{field_name!r} needs a header, as in "id=Student number"')
    return field_name, header


def _validate_status_mapping(answer: str, status: str) -> tuple[str, str]:
    return answer, validate_choice(normalize_words(status), ("team", "solo"))
