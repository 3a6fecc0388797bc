"""Generate a page for each exercise set in the table of contents, and the progress page.

Pages are generated from the student version of a set, which contains no solutions.
"""

import json
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from booktools.files import LIBRARY, hash_files, write_if_changed
from booktools.pyodide import publish_runtime
from knnlib.course import load_set
from knnlib.course.checks import packed_checks
from knnlib.course.notebooks import student_notebook
from knnlib.exceptions import UsageError

TEMPLATES = Path(__file__).parent / "templates"
SET_FILES_PATH = "sets/files"


class ExerciseSetError(SphinxError):
    category = "Invalid exercise set"


def render_template(template: str, **values: Any) -> str:
    loader = FileSystemLoader(TEMPLATES)
    jinja = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True)
    return jinja.get_template(template).render(values) + "\n"


def write_set(source_directory: Path, name: str) -> dict[str, Any]:
    """Write a set's page, notebook and checks unless they are up to date. Return its summary."""
    set_directory = source_directory / "exercises" / name
    page_path = source_directory / f"sets/{name}.md"
    summary_path = source_directory / SET_FILES_PATH / f"{name}.json"
    version = hash_files(set_directory, LIBRARY, TEMPLATES, Path(__file__))
    if page_path.exists() and summary_path.exists():
        summary = json.loads(summary_path.read_text(encoding="utf-8"))
        if summary["version"] == version:
            return summary
    exercise_set = load_set(set_directory)
    summary = {
        "name": name,
        "version": version,
        "title": exercise_set.title,
        "points": {
            exercise.name: exercise.points
            for exercise in exercise_set.exercises
            if exercise.in_page
        },
        "exercise_count": len(exercise_set.exercises),
        "total_points": exercise_set.points,
    }
    write_if_changed(page_path, render_template("set.md.jinja", set=exercise_set, summary=summary))
    write_if_changed(summary_path.with_suffix(".ipynb"), json.dumps(student_notebook(exercise_set)))
    write_if_changed(summary_path.with_suffix(".txt"), packed_checks(exercise_set))
    write_if_changed(summary_path, json.dumps(summary))
    return summary


def list_published_sets(app: Sphinx) -> list[str]:
    pages = [page for page in app.config.external_site_map if page.startswith("sets/")]
    return [page.removeprefix("sets/") for page in pages if page != "sets/index"]


def write_pages(app: Sphinx) -> None:
    source_directory, names = Path(app.srcdir), list_published_sets(app)
    try:
        with ProcessPoolExecutor() as pool:
            summaries = list(pool.map(write_set, [source_directory] * len(names), names))
    except UsageError as error:
        raise ExerciseSetError(str(error)) from error
    if names:
        write_if_changed(
            source_directory / "sets/index.md", render_template("progress.md.jinja", sets=summaries)
        )


def add_scripts(app: Sphinx, page: str, *_: Any) -> None:
    if page.startswith("sets/"):
        app.add_js_file(f"book/{'progress' if page == 'sets/index' else 'set'}.js", type="module")


def publish_files(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html" or not list_published_sets(app):
        return
    output_directory = Path(app.outdir) / SET_FILES_PATH
    shutil.rmtree(output_directory, ignore_errors=True)
    output_directory.mkdir(parents=True)
    for name in list_published_sets(app):
        for suffix in ("ipynb", "txt"):
            shutil.copy(Path(app.srcdir) / SET_FILES_PATH / f"{name}.{suffix}", output_directory)
    publish_runtime(Path(app.outdir) / "_static/python")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_pages)
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", publish_files)
