"""Read one JSON request per line from the grader, and write one JSON reply for each.

A runner that executes student code never receives expected outputs, and the grader does not trust
its replies. Only the separate runner for validators receives the request ``evaluate_outputs``.
"""

import __future__

import builtins
import contextlib
import dataclasses
import gc
import json
import os
import site
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from knnlib import checking
from knnlib.checking.data_files import write_missing_files
from knnlib.checking.evaluation import evaluate_outputs
from knnlib.checking.execution import describe_exception, execute_code
from knnlib.checking.outputs import collect_outputs
from knntools.grading.sandbox.runner.backports import install_backports
from knntools.grading.sandbox.runner.parsing import downgrade_module, parse_cell
from knntools.grading.sandbox.runner.placeholders import install_library_placeholders

MAX_FILE_BYTES = 64 * 2**20
MAX_OPEN_FILES = 256


class _NoOpChecker:
    """Replaces `Checker`: the grader evaluates the answers and writes the data files itself."""

    def __call__(self, *arguments: Any) -> None:
        pass

    write_data_files = __call__


def _create_namespace() -> dict[str, Any]:
    """Create the notebook's ``__main__`` module and return its global variables."""
    site.setquit()
    install_backports()
    checking.Checker = lambda *arguments: _NoOpChecker()  # type: ignore[misc, assignment]
    vars(builtins).update(check=_NoOpChecker(), display=print)
    sys.modules["runner"] = sys.modules["__main__"]  # Keep a reference to this module.
    sys.modules["__main__"] = ModuleType("__main__")
    return vars(sys.modules["__main__"])


def _prepare_workspace(files: dict[str, str], working_directory: str) -> None:
    """Write the files below the current directory, and enter the notebook's directory."""
    root = Path.cwd()
    for name, encoded in files.items():
        # A name that the file system rejects affects only the code that opens that file.
        with contextlib.suppress(OSError, ValueError):
            if (root / name).resolve().is_relative_to(root):
                write_missing_files({name: encoded}, root)
                if name.endswith(".py"):
                    downgrade_module(root / name)
    with contextlib.suppress(OSError, ValueError):
        (root / working_directory).mkdir(parents=True, exist_ok=True)
        os.chdir(root / working_directory)
    sys.path.append(os.getcwd())


def _execute_statement(request: dict[str, Any], namespace: dict[str, Any]) -> None:
    if request["use_ipython"]:
        from knntools.grading.sandbox.runner.shell import get_shell  # Importing IPython is slow.

        get_shell().execute_statement(request["execute_statement"], request["execution_count"])
    else:
        # The page runs Python 3.14, which does not evaluate annotations at definition time.
        flags = __future__.annotations.compiler_flag
        execute_code(request["execute_statement"], namespace, request["filename"], flags)


def _handle_request(request: dict[str, Any], namespace: dict[str, Any]) -> dict[str, Any]:
    try:
        match request:
            case {"files": files, "working_directory": working_directory}:
                _prepare_workspace(files, working_directory)
                if request["use_placeholders"]:
                    install_library_placeholders()
                return {}
            case {"parse_cell": source}:
                cell = parse_cell(source, request["cell_number"], request["execution_count"])
                return dataclasses.asdict(cell)
            case {"execute_statement": _}:
                _execute_statement(request, namespace)
                return {}
            case {"collect_outputs": check}:
                return collect_outputs(check, namespace)
            case {"evaluate_outputs": check, "observed": observed}:
                return dataclasses.asdict(evaluate_outputs(check, observed))
            case _:
                raise ValueError(f"Unknown request with the keys {list(request)}.")
    except MemoryError:
        return {"out_of_memory": True}
    except BaseException as error:
        return {"error": repr(describe_exception(error))}


def _set_resource_limits(memory_megabytes: int) -> None:
    if sys.platform != "win32":
        import resource

        for resource_id, limit in {
            resource.RLIMIT_AS: memory_megabytes * 2**20,
            resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }.items():
            with contextlib.suppress(ValueError):  # The current hard limit is lower.
                resource.setrlimit(resource_id, (limit, limit))


def main() -> None:
    """Handle requests until the grader closes standard input."""
    _set_resource_limits(int(sys.argv[1]))
    # Messages use copies of stdin and stdout. Student code gets the null device instead.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    null_device = os.open(os.devnull, os.O_RDWR)
    for descriptor in 0, 1, 2:
        os.dup2(null_device, descriptor)
    namespace = _create_namespace()
    gc.freeze()  # Later collections then skip the objects that importing NumPy created.
    loads, dumps = json.loads, json.dumps  # Student code may rebind the module's attributes.
    reply: dict[str, Any] = {"pid": os.getpid()}
    while True:
        replies.write(dumps(reply).encode() + b"\n")
        replies.flush()
        if not (line := requests.readline()):
            return
        reply = _handle_request(loads(line), namespace)


if __name__ == "__main__":
    main()
