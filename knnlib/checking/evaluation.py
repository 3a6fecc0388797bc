"""Evaluate the outputs of an answer against a check. This step executes no student code.

The keys of a check, which `knnlib.course.checks` builds, tell its three kinds apart:

- ``cases``: a function, whose outputs are compared with ``expected``;
- ``sealed``: values, which are compared with these hashes;
- neither: a property, which the validator asserts.

A validator is a function by the exercise's author. Its source is under the key ``judge``.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from knnlib.checking.comparison import (
    SEQUENCE_TYPES,
    describe_shape_mismatch,
    format_value,
    is_equivalent,
    to_numeric_array,
)
from knnlib.checking.execution import capture_output
from knnlib.checking.hashing import build_salt, match_hashes, sort_members
from knnlib.checking.result import CheckResult
from knnlib.checking.serialization import (
    ExceptionInfo,
    OpaqueValue,
    compile_function,
    decode_arguments,
    decode_value,
)

Check = Mapping[str, Any]


def evaluate_outputs(check: Check, observed: Mapping[str, Any]) -> CheckResult:
    """Evaluate ``observed``, the return value of `knnlib.checking.outputs.collect_outputs`."""
    if "blank" in observed:
        return CheckResult("blank", detail=str(observed["blank"]))
    if "error" in observed:
        return CheckResult("wrong", detail=str(observed["error"]))
    outputs = decode_value(observed["outputs"])
    expected_count = len(check.get("cases", check["names"]))
    if len(outputs) != expected_count:
        raise ValueError(f"Expected {expected_count} outputs; got {len(outputs)}.")
    if "cases" in check:
        return _evaluate_function(check, outputs, observed)
    values = dict(zip(check["names"], outputs, strict=True))
    for name, value in values.items():
        if isinstance(value, OpaqueValue):
            detail = f"`{name}` must contain only numbers and strings, but is {value}."
            return CheckResult("wrong", detail=detail)
    if "sealed" in check:
        return _evaluate_values(check, values)
    return _evaluate_property(check, values)


def _evaluate_function(
    check: Check, outputs: list[Any], observed: Mapping[str, Any]
) -> CheckResult:
    """Report the first failing case, else a violated rule, else a modified argument."""
    violation = str(observed.get("violation") or "")
    if failure := _find_first_failure(check, outputs, observed["outputs"]):
        case_index, result = failure
        hint = _find_mistake_hint(check, outputs, case_index) or result.hint or violation
        lines = [
            "The smallest input on which it fails:",
            *_format_arguments(check, case_index),
            *_format_outputs(check, case_index, outputs[case_index]),
            result.detail,
        ]
        return CheckResult("wrong", hint, "\n".join(lines))
    if violation:
        return CheckResult("wrong", violation)
    if observed.get("mutation"):
        case_index, argument_index = observed["mutation"]
        hint = (
            "The return values are correct, but your function modifies its argument "
            f"`{check['parameters'][argument_index]}`. Modify a copy instead."
        )
        lines = ["The input that it modifies:", *_format_arguments(check, case_index)]
        return CheckResult("wrong", hint, "\n".join(lines))
    return CheckResult("correct")


def _find_first_failure(
    check: Check, outputs: list[Any], encoded_outputs: list[Any]
) -> tuple[int, CheckResult] | None:
    """Return the index and the result of the first failing case. Cases are sorted by size."""
    expected_outputs = decode_value(check["expected"])
    validator = compile_function(check["judge"]) if check["judge"] else None
    for index, (actual, expected) in enumerate(zip(outputs, expected_outputs, strict=True)):
        has_raised = isinstance(actual, ExceptionInfo) or isinstance(expected, ExceptionInfo)
        if validator and not has_raised:
            arguments = decode_arguments(check["cases"][index])
            result = _run_validator(validator, [actual, expected, *arguments])
            if not result.passed:
                return index, result
            continue
        is_identical = encoded_outputs[index] == check["expected"][index]
        if is_identical or is_equivalent(actual, expected, check["rtol"], check["atol"]):
            continue
        if actual is None and all(output is not None for output in expected_outputs):
            detail = "Your function returned None. Is a `return` missing?"
        else:
            detail = describe_shape_mismatch(actual, expected)
        return index, CheckResult("wrong", detail=detail)
    return None


def _format_arguments(check: Check, case_index: int) -> list[str]:
    arguments = decode_arguments(check["cases"][case_index])
    return [
        _format_labeled_value(f"    {name} = ", argument)
        for name, argument in zip(check["parameters"], arguments, strict=False)
    ]


def _format_outputs(check: Check, case_index: int, actual: Any) -> list[str]:
    expected = decode_value(check["expected"][case_index])
    if isinstance(expected, ExceptionInfo):
        expected_line = f"Expected: it raises {expected.type_names[0]}"
    else:
        label = "One valid output: " if check["judge"] else "Expected: "
        expected_line = _format_labeled_value(label, expected)
    actual_label = "Actual:   it raises " if isinstance(actual, ExceptionInfo) else "Actual:   "
    return [expected_line, _format_labeled_value(actual_label, actual)]


def _format_labeled_value(label: str, value: Any) -> str:
    return label + format_value(value, indent=len(label))


def _find_mistake_hint(check: Check, outputs: list[Any], failing_index: int) -> str:
    """Return the hint of a typical mistake whose incorrect outputs the answer reproduces, or "".

    The mistake must fail the reported case. Of several, the one that fails most cases is chosen.
    """
    mistakes = [
        mistake
        for mistake in check["mistakes"]
        if failing_index in dict(mistake["outputs"])
        and all(
            is_equivalent(outputs[index], decode_value(output), check["rtol"], check["atol"])
            for index, output in mistake["outputs"]
        )
    ]
    return max(mistakes, key=lambda mistake: len(mistake["outputs"]))["hint"] if mistakes else ""


def _evaluate_values(check: Check, values: dict[str, Any]) -> CheckResult:
    if _matches_all_hashes(check, values, check["sealed"]):
        return CheckResult("correct")
    lines = [_describe_variable(check, name, values[name]) for name in check["sealed"]]
    # A mistake stores hashes only for the variables in which it differs from the solution.
    mistakes = [
        mistake
        for mistake in check["mistakes"]
        if mistake["sealed"] and _matches_all_hashes(check, values, mistake["sealed"])
    ]
    hint = max(mistakes, key=lambda mistake: len(mistake["sealed"]))["hint"] if mistakes else ""
    return CheckResult("wrong", hint, "\n".join(lines))


def _matches_all_hashes(
    check: Check, values: dict[str, Any], hashes_by_name: Mapping[str, list[str]]
) -> bool:
    return all(
        all(_match_variable(check, name, values[name], hashes))
        for name, hashes in hashes_by_name.items()
    )


def _match_variable(check: Check, name: str, value: Any, hashes: list[str]) -> list[bool]:
    if name in check.get("sets", []) and isinstance(value, SEQUENCE_TYPES):
        value = sort_members(value)
    return match_hashes(value, hashes, check["tolerance"][name], build_salt(check["name"], name))


def _describe_variable(check: Check, name: str, value: Any) -> str:
    """Return whether a variable is correct and, where it helps, how many entries are not."""
    structure_matches, *entry_matches = _match_variable(check, name, value, check["sealed"][name])
    if structure_matches and all(entry_matches):
        return f"`{name}` is correct."
    line = f"`{name}` = {format_value(value)} is incorrect"
    if not structure_matches:
        return f"{line}: it has the wrong length or type."
    if isinstance(value, dict):
        # Keys and values alternate if every value is a scalar. An entry needs both to match.
        has_scalar_values = len(entry_matches) == 2 * len(value)
        pairs = zip(entry_matches[::2], entry_matches[1::2], strict=False)
        entry_matches = list(map(all, pairs)) if has_scalar_values else []
    if len(entry_matches) > 2 and any(entry_matches) and name not in check.get("sets", []):
        return f"{line} in {entry_matches.count(False)} of its {len(entry_matches)} entries."
    return f"{line}."


def _evaluate_property(check: Check, values: dict[str, Any]) -> CheckResult:
    arguments = []
    for name, value in values.items():
        array = to_numeric_array(value)
        if array is not None and np.isnan(array).any():
            return CheckResult("wrong", detail=f"`{name}` must not contain NaN.")
        arguments.append(array if array is not None and array.ndim else value)
    return _run_validator(compile_function(check["judge"]), arguments)


def _run_validator(validator: Callable[..., Any], arguments: list[Any]) -> CheckResult:
    """Call a validator. The message of a failed assertion becomes the hint."""
    try:
        with capture_output():
            validator(*arguments)
    except AssertionError as error:
        return CheckResult("wrong", str(error))
    except Exception as error:
        detail = f"The answer has the wrong type or shape ({type(error).__name__}: {error})."
        return CheckResult("wrong", detail=detail)
    return CheckResult("correct")
