"""Publish the browser runtime: Pyodide, NumPy and the knnlib modules that require only NumPy."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from booktools.files import LIBRARY, NODE_MODULES, ROOT, hash_files, list_files
from knnlib._utils.browser import is_available_in_browser

# These three constants must match the Pyodide version in package.json.
PYTHON_VERSION = "3.14"
PLATFORM_TAG = "pyemscripten_2026_0_wasm32"
NUMPY_VERSION = "2.6.0"

WHEEL_CACHE = ROOT / "_build/wheels"
SCRIPTS = ["pyodide.mjs", "pyodide.asm.mjs"]
FETCHED = ["pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"]


def get_numpy_archive() -> Path:
    """Return the cached NumPy archive: its WebAssembly wheel without tests and type stubs."""
    archive = WHEEL_CACHE / f"numpy-{NUMPY_VERSION}.zip"
    if not archive.exists():
        pip_command = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary", ":all:"]
        pip_command += ["--python-version", PYTHON_VERSION, "--platform", PLATFORM_TAG]
        subprocess.run([*pip_command, "--dest", WHEEL_CACHE, f"numpy=={NUMPY_VERSION}"], check=True)
        partial_archive = archive.with_suffix(".partial")
        with (
            ZipFile(next(WHEEL_CACHE.glob(f"numpy-{NUMPY_VERSION}-*{PLATFORM_TAG}.whl"))) as wheel,
            ZipFile(partial_archive, "w", ZIP_DEFLATED) as packed,
        ):
            for name in wheel.namelist():
                if "/tests/" not in name and not name.endswith(".pyi"):
                    packed.writestr(name, wheel.read(name))
        partial_archive.rename(archive)
    return archive


def publish_runtime(output_directory: Path) -> None:
    """Write the runtime and a manifest of its package names and total download size."""
    shutil.rmtree(output_directory, ignore_errors=True)
    output_directory.mkdir(parents=True)
    for name in SCRIPTS + FETCHED:
        shutil.copy2(NODE_MODULES / "pyodide" / name, output_directory)
    shutil.copy2(get_numpy_archive(), output_directory)
    # The content hash in the name prevents a browser from using stale code with new checks.
    library_archive = f"knnlib-{hash_files(LIBRARY)}.zip"
    with ZipFile(
        output_directory / library_archive, "w", ZIP_DEFLATED, strict_timestamps=False
    ) as packed:
        for file in list_files(LIBRARY):
            relative_path = file.relative_to(LIBRARY.parent)
            if is_available_in_browser(".".join(relative_path.parts)):
                packed.write(file, relative_path)
    packages = [get_numpy_archive().name, library_archive]
    byte_count = sum((output_directory / name).stat().st_size for name in FETCHED + packages)
    manifest = {"packages": packages, "bytes": byte_count}
    (output_directory / "manifest.json").write_text(json.dumps(manifest))
