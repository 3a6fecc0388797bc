"""Build the command that starts the runner inside bubblewrap: its namespaces and its mounts."""

import os
import shutil
import site
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import knnlib
from knnlib.checking.rules import RESTRICTED_LIBRARIES
from knnlib.exceptions import UsageError
from knntools.grading.sandbox.limits import Limits
from knntools.grading.sandbox.seccomp import build_syscall_filter

TMPFS_BYTES = 64 * 2**20
RUNNER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
_LIBRARY_DIRECTORY = Path(knnlib.__file__).resolve().parent
_RUNNER_DIRECTORY = Path(__file__).resolve().with_name("runner")
_RUNNER_MODULE = f"{__package__}.runner"
_MODULE_ROOT = "/grader"  # the entry of sys.path under which knnlib and the runner are mounted
_SYSTEM_PATHS = [
    "/usr/lib",
    "/usr/lib64",
    "/lib",
    "/lib64",
    "/etc/ld.so.cache",
    "/etc/alternatives",
]


class SandboxUnavailableError(UsageError):
    """The sandbox cannot be started on this machine. The argument is the cause."""

    def __str__(self) -> str:
        return (
            f"Student code cannot be run in isolation here: {self.args[0]}\n"
            "It needs Linux with bubblewrap 0.8 or later (sudo apt install bubblewrap), and user "
            "namespaces.\nOn Ubuntu 24.04, allow them with: "
            "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\n"
            "On Windows use WSL 2, and on macOS a Linux virtual machine. Inside a disposable "
            "machine or container, --no-sandbox disables the isolation."
        )


def build_unisolated_command(limits: Limits) -> list[str]:
    """Return the command that starts the runner without a sandbox."""
    return [sys.executable, *_build_runner_arguments(limits)]


def build_isolated_command(
    limits: Limits, exclude_libraries: bool, filter_fd: int, info_fd: int
) -> list[str]:
    """Return the command that starts the runner with only Python, its packages and ``/tmp``.

    Parameters
    ----------
    exclude_libraries : bool
        Whether to omit SciPy, scikit-learn, and all of knnlib except `knnlib.checking`.
    filter_fd : int
        The file descriptor from which bubblewrap reads the seccomp filter.
    info_fd : int
        The file descriptor to which bubblewrap writes the runner's process id, as JSON.
    """
    if (bwrap := shutil.which("bwrap")) is None:
        raise SandboxUnavailableError("bwrap was not found.")
    if build_syscall_filter() is None:
        raise SandboxUnavailableError("there is no seccomp filter for this CPU architecture.")
    python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    package_directories = _find_package_directories()
    variables = {
        "HOME": "/tmp",
        "PYTHONHOME": sys.base_prefix,
        "PYTHONPATH": ":".join([_MODULE_ROOT, *package_directories]),
    }
    command = [bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--as-pid-1", "--hostname", "grader"]
    command += ["--seccomp", str(filter_fd), "--info-fd", str(info_fd)]
    command += _build_mount_options(python, package_directories, limits, exclude_libraries)
    for name, value in variables.items():
        command += ["--setenv", name, value]
    return [*command, "--chdir", "/tmp", python, "-S", *_build_runner_arguments(limits)]


def _build_runner_arguments(limits: Limits) -> list[str]:
    return ["-P", "-m", _RUNNER_MODULE, str(limits.memory_megabytes)]


def _find_package_directories() -> list[str]:
    """Return the site-packages directories on ``sys.path``, and the one that contains NumPy."""
    site_directories = [*site.getsitepackages(), site.getusersitepackages()]
    directories = [path for path in sys.path if path in site_directories]
    return list(dict.fromkeys([*directories, str(Path(np.__file__).parents[1])]))


def _build_mount_options(
    python: str, package_directories: Sequence[str], limits: Limits, exclude_libraries: bool
) -> list[str]:
    """Return the options that mount everything read-only, except a new ``/tmp``."""
    standard_library = [str(Path(sys.base_prefix, name)) for name in ("lib", sys.platlibdir)]
    host_paths = [*_SYSTEM_PATHS, *standard_library, python, *package_directories]
    module_directories = {_RUNNER_MODULE: _RUNNER_DIRECTORY}
    # An installed knntools would shadow the namespace package that contains the runner.
    masked_packages = ["knntools"]
    if exclude_libraries:
        module_directories["knnlib.checking"] = _LIBRARY_DIRECTORY / "checking"
        masked_packages += RESTRICTED_LIBRARIES
    else:
        module_directories["knnlib"] = _LIBRARY_DIRECTORY
    masked_paths = {Path(path, name) for path in package_directories for name in masked_packages}
    masked_paths |= _locate_in_mounts(limits.hidden_directories, host_paths)

    options = ["--proc", "/proc", "--dev", "/dev", "--size", str(TMPFS_BYTES), "--tmpfs", "/tmp"]
    for path in dict.fromkeys(host_paths):
        options += ["--ro-bind-try", path, path]
    for module, directory in module_directories.items():
        options += ["--ro-bind", str(directory), f"{_MODULE_ROOT}/{module.replace('.', '/')}"]
    # An empty tmpfs masks each directory. Children come first, while their mount points exist.
    for directory in sorted(filter(Path.is_dir, masked_paths), reverse=True):
        options += ["--tmpfs", str(directory), "--remount-ro", str(directory)]
    for path in "/proc", "/dev", "/":
        options += ["--remount-ro", path]
    return options


def _locate_in_mounts(directories: Sequence[Path], mount_paths: Sequence[str]) -> set[Path]:
    """Return the paths in the sandbox of the resolved ``directories`` that a mount contains."""
    paths = set()
    for mount_path in map(Path, mount_paths):
        target = mount_path.resolve()
        for directory in directories:
            if directory.is_relative_to(target):
                paths.add(mount_path / directory.relative_to(target))
    return paths
