"""Collect the outputs of an answer. This step of a check runs in the student's process.

It needs no expected outputs, so the grader runs it in a sandbox and evaluates the outputs outside.
"""

import difflib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from knnlib.checking.execution import capture_output, describe_exception
from knnlib.checking.rules import RuleMonitor
from knnlib.checking.serialization import decode_arguments, encode_value

_MIN_NAME_SIMILARITY = 0.85


def remove_expected_outputs(check: Mapping[str, Any]) -> dict[str, Any]:
    """Return the part of a check that student code may read: its names, cases and rules."""
    return {key: check[key] for key in ("names", "cases", "rules") if key in check}


def collect_outputs(check: Mapping[str, Any], namespace: Mapping[str, Any]) -> dict[str, Any]:
    """Read the answer's variables, or call its function on every test case.

    Returns
    -------
    dict
        JSON data with one of the keys ``blank`` (a message: there is no answer), ``error`` (a
        message: the answer cannot be evaluated) and ``outputs`` (an encoded value for each name or
        case). The outputs of a function come with ``violation``, the message of the first violated
        rule, and ``mutation``, the indices of the case and the argument that it first modified.

    Examples
    --------
    >>> collect_outputs({"names": ["angle"]}, {"angle": 45})
    {'outputs': [45]}
    """
    names = check["names"]
    # A starter assigns `...` to each variable.
    if missing_names := [name for name in names if namespace.get(name, ...) is ...]:
        message = " ".join(_describe_missing_name(name, names, namespace) for name in missing_names)
        is_partial = len(missing_names) < len(names)
        return {"error" if is_partial else "blank": message}
    if "cases" not in check:
        return {"outputs": [encode_value(namespace[name]) for name in names]}
    function = namespace[names[0]]
    if not callable(function):
        return {"error": f"`{names[0]}` must be a function."}
    with capture_output():
        return _call_on_cases(function, check["cases"], RuleMonitor(**check["rules"]))


def _describe_missing_name(
    name: str, answer_names: Sequence[str], namespace: Mapping[str, Any]
) -> str:
    message = f"`{name}` has no value yet." if name in namespace else f"`{name}` is not defined."
    # The names of one answer often resemble each other, so they are not possible misspellings.
    other_names = [
        str(key) for key, value in namespace.items() if value is not ... and key not in answer_names
    ]
    if similar := difflib.get_close_matches(name, other_names, n=1, cutoff=_MIN_NAME_SIMILARITY):
        message += f" Your code defines `{similar[0]}`: check the spelling."
    return message


def _call_on_cases(
    function: Callable[..., Any], cases: Sequence[list[Any]], monitor: RuleMonitor
) -> dict[str, Any]:
    outputs, mutation = [], None
    for case_index, case in enumerate(cases):
        arguments = decode_arguments(case)
        snapshots = [encode_value(argument) for argument in arguments]
        try:
            with monitor:
                output = function(*arguments)
        except NotImplementedError:
            return {"blank": "Replace `raise NotImplementedError` with your code."}
        except MemoryError:
            return {"error": "Your function ran out of memory.", "out_of_memory": True}
        except (Exception, SystemExit) as error:
            output = describe_exception(error)
        outputs.append(encode_value(output))
        for argument_index, argument in enumerate(arguments):
            if mutation is None and encode_value(argument) != snapshots[argument_index]:
                mutation = [case_index, argument_index]
    return {"outputs": outputs, "violation": monitor.violation, "mutation": mutation}
