"""Convert an exercise to a check: JSON data that can evaluate an answer and has no solution code.

Released notebooks store these dictionaries, so their keys are a file format.
"""

import inspect
import json
import textwrap
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from knnlib.checking.comparison import is_equivalent
from knnlib.checking.hashing import build_salt, hash_answer, match_hashes
from knnlib.checking.outputs import collect_outputs
from knnlib.checking.packing import pack_checks
from knnlib.checking.serialization import ExceptionInfo, decode_value, encode_value
from knnlib.course.author_code import guard_author_code
from knnlib.course.definitions import Function, Values
from knnlib.course.sets import Exercise, ExerciseSet
from knnlib.exceptions import UsageError

_NO_RULES = {"libraries": True, "loops": True, "forbid": []}


def build_check(exercise: Exercise, seed: int | None = None) -> dict[str, Any]:
    """Build the check with the practice cases. A ``seed`` adds hidden cases, for grading."""
    definition = exercise.definition
    check = {"name": exercise.name, "points": exercise.points, "names": list(definition.names)}
    if isinstance(definition, Function):
        return check | _build_function_check(exercise, definition, seed)
    if isinstance(definition, Values):
        return check | _build_values_check(exercise, definition)
    return check | {"judge": _get_source(definition.judge)}


def packed_checks(exercise_set: ExerciseSet, seed: int | None = None) -> str:
    """Return a set's checks as the text that `knnlib.checking.Checker` takes."""
    checks = [build_check(exercise, seed) for exercise in exercise_set.exercises]
    return pack_checks(checks, exercise_set.data_files)


def _build_function_check(
    exercise: Exercise, definition: Function, seed: int | None
) -> dict[str, Any]:
    cases = _generate_cases(exercise, definition, seed)
    encoded_outputs = _compute_expected_outputs(exercise, definition, cases)
    expected_outputs = decode_value(encoded_outputs)
    mistakes = []
    for mistake, namespace in zip(definition.mistakes, exercise.wrong_answers, strict=True):
        outputs = decode_value(_compute_outputs(exercise, cases, namespace))
        incorrect_outputs = [
            [index, encode_value(_remove_exception_message(output))]
            for index, output in enumerate(outputs)
            if not is_equivalent(output, expected_outputs[index], definition.rtol, definition.atol)
        ]
        mistakes.append({"hint": mistake.hint, "outputs": incorrect_outputs})
    return {
        "parameters": list(inspect.signature(definition.solution).parameters),
        "cases": cases,
        "expected": encoded_outputs,
        "mistakes": mistakes,
        "rtol": definition.rtol,
        "atol": definition.atol,
        "rules": {
            "libraries": definition.libraries,
            "loops": definition.loops,
            "forbid": list(definition.forbid),
        },
        "judge": _get_source(definition.judge) if definition.judge else None,
    }


def _generate_cases(exercise: Exercise, definition: Function, seed: int | None) -> list[list[Any]]:
    """Return the distinct encoded test cases, sorted by the length of their JSON."""
    name_hash = zlib.crc32(exercise.name.encode())
    rng_seeds = [[name_hash, 0]]  # the practice cases
    if seed is not None:
        rng_seeds.append([name_hash, 1, seed])  # the hidden cases
    argument_tuples = list(definition.examples)
    for rng in map(np.random.default_rng, rng_seeds):
        with guard_author_code(exercise.path, "cases(rng, size)"):
            argument_tuples += [definition.cases(rng, size) for size in definition.sizes]
    cases_by_json = {json.dumps(case): case for case in map(_encode_arguments, argument_tuples)}
    _reject_opaque_values(exercise, "an argument", list(cases_by_json.values()))
    return [cases_by_json[text] for text in sorted(cases_by_json, key=len)]


def _encode_arguments(arguments: Any) -> list[Any]:
    if not isinstance(arguments, tuple):
        arguments = (arguments,)
    return [
        {"def": _get_source(argument)} if callable(argument) else encode_value(argument)
        for argument in arguments
    ]


def _compute_outputs(
    exercise: Exercise, cases: list[list[Any]], namespace: Mapping[str, Any]
) -> list[Any]:
    """Return the encoded output, for each case, of the function that ``namespace`` defines."""
    check = {"names": exercise.definition.names, "cases": cases, "rules": _NO_RULES}
    with guard_author_code(exercise.path, "calling the function"):
        observed = collect_outputs(check, namespace)
    if "outputs" not in observed:
        raise UsageError(f"{exercise.path}: the solution or one of the mistakes is blank.")
    return list(observed["outputs"])


def _compute_expected_outputs(
    exercise: Exercise, definition: Function, cases: list[list[Any]]
) -> list[Any]:
    """Return the solution's encoded outputs. It may raise only ``definition.raises``."""
    encoded_outputs = _compute_outputs(exercise, cases, exercise.namespace)
    _reject_opaque_values(exercise, "a return value", encoded_outputs)
    for index, output in enumerate(decode_value(encoded_outputs)):
        if isinstance(output, ExceptionInfo):
            if definition.raises is None or definition.raises.__name__ not in output.type_names:
                raise UsageError(f"{exercise.path}: the solution raises {output}")
            expected = ExceptionInfo((definition.raises.__name__,), message="")
            encoded_outputs[index] = encode_value(expected)
    return encoded_outputs


def _remove_exception_message(output: Any) -> Any:
    """Remove the message of an exception, because it quotes a line of the solution."""
    return replace(output, message="") if isinstance(output, ExceptionInfo) else output


def _build_values_check(exercise: Exercise, definition: Values) -> dict[str, Any]:
    tolerances = {name: definition.get_tolerance(name) for name in definition.names}
    if (smallest_tolerance := min(tolerances.values())) <= 0:
        raise UsageError(f"{exercise.path}: tolerance must be positive; got {smallest_tolerance}.")
    salts = {name: build_salt(exercise.name, name) for name in definition.names}
    expected_hashes = {
        name: hash_answer(value, tolerances[name], salts[name])
        for name, value in _read_values(exercise, exercise.namespace).items()
    }
    mistakes = []
    for mistake, namespace in zip(definition.mistakes, exercise.wrong_answers, strict=True):
        incorrect_hashes = {
            name: hash_answer(value, tolerances[name], salts[name])
            for name, value in _read_values(exercise, namespace).items()
            if not all(match_hashes(value, expected_hashes[name], tolerances[name], salts[name]))
        }
        mistakes.append({"hint": mistake.hint, "sealed": incorrect_hashes})
    unordered_names = [
        name for name in expected_hashes if isinstance(exercise.namespace[name], set | frozenset)
    ]
    return {
        "tolerance": tolerances,
        "sealed": expected_hashes,
        "sets": unordered_names,
        "mistakes": mistakes,
    }


def _read_values(exercise: Exercise, namespace: Mapping[str, Any]) -> dict[str, Any]:
    """Return the answer's variables after a round trip through JSON, as a student's would be."""
    values = {}
    for name in exercise.definition.names:
        encoded = encode_value(namespace[name])
        _reject_opaque_values(exercise, f"`{name}`", encoded)
        values[name] = decode_value(encoded)
    return values


def _get_source(function: Callable[..., Any]) -> str:
    source = textwrap.dedent(inspect.getsource(function))
    if not source.startswith("def ") or function.__name__ == "<lambda>":
        raise UsageError(
            f"A function that is released as source must be an undecorated def; got: {source}"
        )
    return source


def _reject_opaque_values(exercise: Exercise, description: str, encoded: Any) -> None:
    if '{"opaque":' in json.dumps(encoded):
        raise UsageError(
            f"{exercise.path}: {description} is too large or has an unsupported type. The "
            "supported types are numbers, strings, None, arrays, lists, tuples, sets and dicts."
        )
