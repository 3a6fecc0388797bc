"""Execute the chapters in parallel, and invalidate their cache when the library changes."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from myst_nb.core.read import is_myst_markdown_notebook, read_myst_markdown_notebook
from myst_nb.core.render import strip_ansi
from nbclient import execute
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError
from sphinx.util import logging
from traitlets.config import Config as TraitletsConfig

from booktools.files import LIBRARY, ROOT, hash_files

logger = logging.getLogger(__name__)

# The inputs of a chapter's output, in addition to its own code cells.
DEPENDENCIES = [LIBRARY, ROOT / "knntools", ROOT / "requirements.txt"]


class ChapterExecutionError(SphinxError):
    category = "Cell execution failed"


def configure_cache(app: Sphinx, config: Config) -> None:
    """Name the cache after the hash of ``DEPENDENCIES``, and delete stale caches.

    A changed path makes Sphinx reread every page.
    """
    cache = Path(app.outdir).parent / ".jupyter_cache" / hash_files(*DEPENDENCIES)
    if not cache.exists() and cache.parent.exists():
        shutil.rmtree(cache.parent)
    config.nb_execution_cache_path = str(cache)


def merge_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Merge consecutive outputs of the same stream.

    A kernel may flush in the middle of a line, and MyST-NB ends the line after each output.
    """
    merged: list[NotebookNode] = []
    for output in outputs:
        if output.output_type == "stream" and merged and merged[-1].get("name") == output.name:
            merged[-1].text += output.text
        else:
            merged.append(output)
    return merged


def execute_notebook(notebook: NotebookNode, timeout: int) -> NotebookNode:
    """Execute in a temporary directory. IPC sockets avoid TCP port conflicts between kernels."""
    with TemporaryDirectory() as directory:
        kernel_config = TraitletsConfig(
            KernelManager={"transport": "ipc", "ip": f"{directory}/kernel"}
        )
        execute(notebook, cwd=directory, timeout=timeout, config=kernel_config, record_timing=False)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = merge_streams(cell.outputs)
    return notebook


def populate_cache(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Execute uncached notebooks, one per core. MyST-NB would execute them sequentially."""
    cache = get_cache(app.config.nb_execution_cache_path)
    uncached_notebooks = {}
    for path in map(env.doc2path, docnames):
        text = Path(path).read_text(encoding="utf-8")
        if is_myst_markdown_notebook(text):
            notebook = read_myst_markdown_notebook(text, path=path)
            try:
                cache.match_cache_notebook(notebook)
            except KeyError:
                uncached_notebooks[path] = notebook
    logger.info("executing %d notebooks", len(uncached_notebooks))
    failures = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        timeout = app.config.nb_execution_timeout
        futures = {
            path: pool.submit(execute_notebook, notebook, timeout)
            for path, notebook in uncached_notebooks.items()
        }
        for path, future in futures.items():
            try:
                bundle = CacheBundleIn(future.result(), str(path))
            except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
                failures.append(f"{path}: {strip_ansi(str(error))}")
            else:
                cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
    if failures:
        raise ChapterExecutionError("\n\n".join(failures))


def setup(app: Sphinx) -> None:
    # Kernels inherit this variable. With one kernel per core, more threads oversubscribe the CPU.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    app.connect("config-inited", configure_cache)
    app.connect("env-before-read-docs", populate_cache)
