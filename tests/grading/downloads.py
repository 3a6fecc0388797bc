"""Build downloads of submissions, and read them as the grader does."""

import io
import json
import zipfile

from knntools.grading.submissions.layouts import identify_students
from knntools.grading.submissions.notebooks import read_notebooks
from knntools.grading.submissions.uploads import open_download

NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": ["a = ", "1"]}]}).encode()


def create_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read_students(source, layout=None):
    """Return, for each student, the first cell or the error status of each notebook."""
    with open_download(source, excluded_directory=source / "out") as download:
        students = identify_students(download, ["demo", "proximity"], layout).students
        return {
            student: [
                notebook.error.status if notebook.error else notebook.cells[0].source
                for notebook, _ in read_notebooks(files)
            ]
            for student, files in students.items()
        }
