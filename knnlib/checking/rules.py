"""Profile a student's function to detect the libraries and loops that an exercise forbids.

Only code that the function executes is inspected. An alias or a helper in another cell is
therefore detected, and a library that the notebook uses elsewhere is not a violation.
"""

import dis
import inspect
import itertools
import os
import sys
import sysconfig
import threading
from collections import Counter
from functools import cache, reduce
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from knnlib.checking.serialization import AUTHOR_FILENAME

RESTRICTED_LIBRARIES = frozenset({"knnlib", "scipy", "sklearn"})
MAX_HELPER_CALLS = 12  # More calls of one function in one test case count as a loop.
_LOOPING_FUNCTIONS = (map, filter, reduce, np.vectorize, np.frompyfunc, np.apply_along_axis)
_NAME_OPERATIONS = ("LOAD_GLOBAL", "IMPORT_NAME", "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
# Code whose file name starts with none of these prefixes is the student's.
_LIBRARY_PATH_PREFIXES = (
    "<frozen",
    AUTHOR_FILENAME,
    os.path.dirname(os.path.dirname(__file__)) + os.sep,  # knnlib
    os.path.dirname(os.path.dirname(np.__file__)) + os.sep,  # the directory that contains NumPy
    os.path.dirname(os.__file__) + os.sep,  # the standard library
    sysconfig.get_path("purelib") + os.sep,
)


class RuleMonitor:
    """A reusable context manager that stores the message of the first ``violation`` of the rules.

    Parameters
    ----------
    libraries, loops : bool
        Whether knnlib, SciPy and scikit-learn are allowed, and whether Python loops are.
    forbid : list of str
        NumPy functions that are not allowed, such as ``"np.linalg.norm"``.
    """

    def __init__(self, libraries: bool, loops: bool, forbid: list[str]) -> None:
        self.violation: str | None = None
        self._allows_libraries, self._allows_loops = libraries, loops
        self._has_rules = not libraries or not loops or bool(forbid)
        self._call_counts: Counter[CodeType] = Counter()
        self._forbidden_numpy_functions = [_get_numpy_function(name) for name in forbid]
        messages = [
            (function, f"Solve this exercise without {name}.")
            for function, name in zip(self._forbidden_numpy_functions, forbid, strict=True)
        ]
        if not loops:
            messages += [
                (function, _describe_loop(f"calls `{function.__name__}`, which loops in Python"))
                for function in _LOOPING_FUNCTIONS
            ]
        # A forbidden function is recognised by its identity or, once it runs, by its code object.
        self._messages_by_id = {id(function): text for function, text in messages}
        self._messages_by_code = {_get_code(function): text for function, text in messages}

    def __enter__(self) -> None:
        self._call_counts.clear()
        self._previous_profiler = sys.getprofile()
        self._previous_thread_profiler = threading.getprofile()
        if self._has_rules:
            threading.setprofile(self._handle_event)
            sys.setprofile(self._handle_event)

    def __exit__(self, *exception_info: object) -> None:
        sys.setprofile(self._previous_profiler)
        threading.setprofile(self._previous_thread_profiler)

    def _handle_event(self, frame: FrameType, event: str, argument: Any) -> None:
        """The callback of `sys.setprofile`. For "c_call", ``argument`` is the C function."""
        if self.violation is not None:
            return
        if event == "call" and _is_student_code(frame.f_code):
            self.violation = self._check_student_call(frame)
        elif event == "call":
            self.violation = self._check_library_call(frame)
        elif event == "c_call" and _is_student_code(frame.f_code):
            if argument is sys.setprofile:
                self.violation = "Your answer disables the check of this exercise's rules."
            else:
                self.violation = self._check_object(argument)

    def _check_library_call(self, frame: FrameType) -> str | None:
        module_name = str(frame.f_globals.get("__name__"))
        is_own_frame = module_name.startswith("knnlib.checking")  # such as that of __exit__
        if not is_own_frame and (violation := self._check_module(module_name)):
            return violation
        caller = frame.f_back
        if self._messages_by_code and caller is not None and _is_student_code(caller.f_code):
            return self._messages_by_code.get(frame.f_code)
        return None

    def _check_student_call(self, frame: FrameType) -> str | None:
        code = frame.f_code
        self._call_counts[code] += 1
        if self._call_counts[code] == 1:
            return self._check_bytecode(frame)
        if not self._allows_loops and self._call_counts[code] > MAX_HELPER_CALLS:
            return _describe_loop(f"calls `{code.co_name}` more than {MAX_HELPER_CALLS} times")
        return None

    def _check_bytecode(self, frame: FrameType) -> str | None:
        """Find loops, and references to compiled functions, whose calls raise no profiler event."""
        if not self._allows_loops and _has_loop(frame.f_code):
            return _describe_loop("contains a `for`, a `while` or a comprehension")
        referenced_objects = list(frame.f_locals.values())
        for operation, name in _find_name_operations(frame.f_code):
            if operation == "LOAD_GLOBAL":
                referenced_objects.append(frame.f_globals.get(name, frame.f_builtins.get(name)))
            elif operation == "IMPORT_NAME":
                referenced_objects.append(ModuleType(name))
            else:
                referenced_objects += [
                    function
                    for function in self._forbidden_numpy_functions
                    if function.__name__ == name
                ]
        for referenced_object in referenced_objects:
            if violation := self._check_object(referenced_object):
                return violation
        return None

    def _check_object(self, value: Any) -> str | None:
        if isinstance(value, ModuleType):
            module_name = value.__name__
        elif callable(value):
            module_name = getattr(value, "__module__", "")
        else:
            return None
        return self._check_module(str(module_name)) or self._messages_by_id.get(id(value))

    def _check_module(self, module_name: str) -> str | None:
        library = module_name.partition(".")[0]
        if library in RESTRICTED_LIBRARIES and not self._allows_libraries:
            return (
                f"Implement this from scratch, with Python and NumPy. Your answer uses {library}."
            )
        return None


def _describe_loop(cause: str) -> str:
    return f"Use vectorised array operations, with no Python loop. Your answer {cause}."


def _is_student_code(code: CodeType) -> bool:
    return not code.co_filename.startswith(_LIBRARY_PATH_PREFIXES)


def _get_numpy_function(dotted_name: str) -> Any:
    return reduce(getattr, dotted_name.split(".")[1:], np)


def _get_code(function: Any) -> CodeType | None:
    """Return the code object that runs when ``function`` is called, or None if it is compiled."""
    unwrapped = inspect.unwrap(function.__call__ if function is np.vectorize else function)
    return getattr(unwrapped, "__code__", None)


@cache
def _find_name_operations(code: CodeType) -> list[tuple[str, str]]:
    """Return the distinct (operation, name) pairs of the instructions that look up a name."""
    pairs = [
        (instruction.opname, instruction.argval)
        for instruction in dis.get_instructions(code)
        if instruction.opname in _NAME_OPERATIONS
    ]
    return list(dict.fromkeys(pairs))


@cache
def _has_loop(code: CodeType) -> bool:
    operations = [instruction.opname for instruction in dis.get_instructions(code)]
    if "FOR_ITER" in operations:
        return True
    if sys.version_info >= (3, 12):
        # Exception handlers are compiled last, and jump backward without forming a loop.
        operations = list(itertools.takewhile(lambda name: name != "PUSH_EXC_INFO", operations))
    return any("JUMP_BACKWARD" in operation for operation in operations)
