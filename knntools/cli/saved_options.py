"""Save the options of ``knnlib teams`` in settings.toml, and load them for ``--from``.

Version 2 of the file has one key with a typed value for each option. Version 1 has a list of
command-line arguments, and is migrated in memory when it is read.
"""

import argparse
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from knnlib._utils.files import BACKUP_DIRECTORY_NAME
from knnlib.exceptions import UsageError
from knntools.cli import option_types, score_options, team_options
from knntools.teaming.run_record import SETTINGS_FILE
from knntools.teaming.toml_files import check_keys, format_toml_file, read_toml_file
from knntools.text import format_list

# The options that are saved, each with the validator of its value in the file.
_VALIDATORS: dict[str, Callable[[Any], Any]] = {
    "size": team_options.SIZE_RANGE.validate_number,
    "uneven": partial(option_types.validate_choice, choices=team_options.UNEVEN_CHOICES),
    "objective": partial(option_types.validate_choice, choices=team_options.OBJECTIVE_CHOICES),
    "seed": team_options.SEED_RANGE.validate_number,
    "effort": team_options.EFFORT_RANGE.validate_number,
    "roster": option_types.validate_string,
    "rules": option_types.validate_string,
    "common_times": team_options.COMMON_TIMES_RANGE.validate_number,
    "mix_sections": option_types.validate_flag,
    "score": option_types.validate_scores,
    "weights": option_types.validate_string,
    "p": score_options.P_RANGE.validate_number,
    "alignment": option_types.validate_names,
    "coverage": option_types.validate_names,
    "tau": score_options.TAU_RANGE.validate_number,
    "alpha": score_options.ALPHA_RANGE.validate_number,
    "column": option_types.validate_column_mappings,
    "status": option_types.validate_status_mappings,
    "sheet": option_types.validate_string,
    "encoding": option_types.validate_encoding,
    "axes": option_types.validate_names,
    "scale": option_types.validate_scale,
    "reverse": option_types.validate_names,
    "show_ids": option_types.validate_flag,
}
_PATH_OPTIONS = ("roster", "rules", "weights")
_COST_OPTIONS = ("score", "weights", "p", *score_options.COMPATIBILITY_OPTIONS)


def format_settings(arguments: argparse.Namespace) -> str:
    """Return settings.toml for the options that are set, with paths relative to ``--out``."""
    options = _select_set_options(vars(arguments))
    for name in options.keys() & _PATH_OPTIONS:
        options[name] = _format_relative_path(options[name], arguments.out)
    return format_toml_file("settings", "knnlib teams --from uses these options again.", options)


def load_saved_options(path: Path) -> dict[str, Any]:
    """Return the validated options of a settings file of any version, with absolute paths."""
    version, content = read_toml_file(path, "settings")
    if version == 1:
        content = _migrate_version_1(path, content)
    check_keys(path, "settings", content, _VALIDATORS)
    options = {}
    for name, value in content.items():
        try:
            options[name] = _VALIDATORS[name](value)
        except argparse.ArgumentTypeError as error:
            raise UsageError(f"{path}, {name}: {error}") from error

    base_directory = path.parent.resolve()
    if (
        base_directory.parent.name == BACKUP_DIRECTORY_NAME
    ):  # paths in OUT/earlier/N are relative to OUT
        base_directory = base_directory.parent.parent
    for name in options.keys() & _PATH_OPTIONS:
        options[name] = Path(os.path.normpath(base_directory / options[name]))
    return _select_set_options(options)


def apply_saved_options(arguments: argparse.Namespace) -> list[str]:
    """Set omitted options from the settings file beside ``--from``, and return a note on them."""
    path = arguments.source.with_name(SETTINGS_FILE)
    if not path.exists():
        return [f"There is no {path}, so only the options on the command line apply."]
    overridden_names = set(_select_set_options(vars(arguments)))
    if overridden_names & {"score", "weights"}:  # a new cost function discards the old parameters
        overridden_names.update(_COST_OPTIONS)
    applied_flags = []
    for name, value in load_saved_options(path).items():
        if name not in overridden_names:
            setattr(arguments, name, value)
            applied_flags.append(f"--{name.replace('_', '-')}")
    return [f"Loaded from {path}: {' '.join(applied_flags)}."] if applied_flags else []


def describe_dropped_options(arguments: argparse.Namespace) -> list[str]:
    """Return a note if the last run in ``--out`` had a roster or rules that are now omitted."""
    try:
        previous_options = load_saved_options(arguments.out / SETTINGS_FILE)
    except UsageError:  # a missing or invalid file does not affect the new teams
        return []
    dropped_flags = [
        f"--{name}"
        for name in ("roster", "rules")
        if name in previous_options and getattr(arguments, name) is None
    ]
    if not dropped_flags:
        return []
    flag_list = format_list(dropped_flags)
    return [f"The earlier teams in {arguments.out} had {flag_list}, and these do not."]


def _migrate_version_1(path: Path, content: dict[str, Any]) -> dict[str, Any]:
    """Convert ``options = ["--size=2", ...]`` to the entries of version 2."""
    check_keys(path, "settings", content, ["options"])
    parser = argparse.ArgumentParser(exit_on_error=False, add_help=False, allow_abbrev=False)
    team_options.add_team_options(parser)
    required_arguments = ["survey", "--out=."]  # placeholders, because neither is saved
    try:
        argv = [*required_arguments, *map(str, content.get("options", []))]
        arguments, unknown_arguments = parser.parse_known_args(argv)
    except (argparse.ArgumentError, TypeError) as error:
        raise UsageError(f"{path}: {error}") from error
    if unknown_arguments:
        raise UsageError(f"{path}: {unknown_arguments[0]} is not an option.")
    options = _select_set_options(vars(arguments))
    return options | {name: options[name].as_posix() for name in options.keys() & _PATH_OPTIONS}


def _select_set_options(values: dict[str, Any]) -> dict[str, Any]:
    """Return the saved options that differ from argparse's defaults of None, False and [].

    The number 0 and the empty tuple of ``--alignment ''`` are set values.
    """
    return {
        name: value
        for name in _VALIDATORS
        if (value := values.get(name)) is not None and value is not False and value != []
    }


def _format_relative_path(path: Path, directory: Path) -> str:
    """Return ``path`` relative to ``directory``, or absolute if it is on another drive."""
    path, directory = path.resolve(), directory.resolve()
    if path.anchor == directory.anchor:
        path = Path(os.path.relpath(path, directory))
    return path.as_posix()
