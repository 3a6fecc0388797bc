"""Bundle the site's styles, fonts and scripts, so that it makes no third-party requests."""

import shutil
import subprocess
from importlib.metadata import distribution
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from booktools.files import ROOT, WEB_SOURCES, hash_files

BUNDLE_CACHE = ROOT / "_build/bundles"


def build_bundle() -> Path:
    """Run esbuild if a source has changed, and return the directory of static files."""
    anywidget_script = Path(
        str(distribution("anywidget").locate_file("anywidget/nbextension/index.js"))
    )
    output_directory = BUNDLE_CACHE / hash_files(
        WEB_SOURCES, ROOT / "package-lock.json", anywidget_script
    )
    if not output_directory.exists():
        shutil.rmtree(BUNDLE_CACHE, ignore_errors=True)
        staging_directory = BUNDLE_CACHE / "partial"
        subprocess.run(
            ["node", WEB_SOURCES / "bundle.mjs", staging_directory / "book", anywidget_script],
            check=True,
        )
        staging_directory.rename(output_directory)
    return output_directory


def add_assets(app: Sphinx, config: Config) -> None:
    # The directory name is a content hash. When it changes, Sphinx rewrites every page.
    config.html_static_path = [*config.html_static_path, str(build_bundle())]


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_assets)
    app.add_css_file("book/book.css", priority=900)
    app.add_js_file("book/page.js", type="module")
    app.add_js_file(None, body="document.documentElement.dataset.protocol = location.protocol")
