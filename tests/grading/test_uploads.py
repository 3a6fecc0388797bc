"""Reading directories, zip archives and notebook files, within limits."""

import json
import os
import tracemalloc
import zipfile

import nbformat
import pytest

from knnlib.exceptions import UsageError
from knntools.grading.submissions.notebooks import MAX_FILES
from knntools.grading.submissions.uploads import MAX_FILE_BYTES
from tests.grading.downloads import NOTEBOOK, create_zip, read_students


@pytest.fixture
def read_zip(tmp_path):
    def read_zip(files):
        (tmp_path / "all.zip").write_bytes(create_zip(files))
        return read_students(tmp_path / "all.zip")

    return read_zip


def test_text_entries_count_as_students_and_nested_archives_are_opened(read_zip):
    files = {
        "ana_1_text.html": b"<p>Sorry",
        "bo_2_11_work.zip": create_zip({"work/demo.ipynb": NOTEBOOK, "again.zip": create_zip({})}),
        "cy_3_12_work.zip": b"not a zip",
    }
    assert read_zip(files) == {"ana_1": [], "bo_2": ["a = 1"], "cy_3": ["unreadable"]}


def test_an_archive_with_path_traversal_writes_nothing(read_zip, tmp_path):
    files = {"../ana/demo.ipynb": NOTEBOOK, f"bo/../..{tmp_path}/demo.ipynb": NOTEBOOK}
    assert read_zip(files) == {"ana": ["a = 1"], "bo": ["a = 1"]}
    assert os.listdir(tmp_path) == ["all.zip"]
    assert not (tmp_path.parent / "ana").exists()


def test_a_file_that_decompresses_beyond_the_limit_is_rejected_without_being_read(tmp_path):
    with zipfile.ZipFile(
        tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("ana/demo.ipynb", bytes(MAX_FILE_BYTES + 1))
        archive.writestr("bo/demo.ipynb", NOTEBOOK, zipfile.ZIP_BZIP2)
    tracemalloc.start()
    students = read_students(tmp_path / "all.zip")
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert students == {"ana": ["too large"], "bo": ["unreadable"]}
    assert peak_bytes < MAX_FILE_BYTES / 20


def test_the_file_count_of_one_student_is_limited(read_zip):
    archive = create_zip({f"demo ({number}).ipynb": NOTEBOOK for number in range(2 * MAX_FILES)})
    notebooks = read_zip({"ana/work.zip": archive})["ana"]
    assert (len(notebooks), notebooks[-1]) == (MAX_FILES, "too large")


def test_links_pipes_and_deep_json_are_rejected_and_empty_directories_count(
    write_directory, tmp_path
):
    write_directory(tmp_path, {"key/demo.ipynb": NOTEBOOK, "in/deep/demo.ipynb": b"[" * 10**6})
    for student in "link", "directory link", "pipe", "out":
        (tmp_path / "in" / student).mkdir()
    (tmp_path / "in/link/demo.ipynb").symlink_to(tmp_path / "key/demo.ipynb")
    (tmp_path / "in/directory link/work").symlink_to(tmp_path / "key")
    os.mkfifo(tmp_path / "in/pipe/demo.ipynb")
    rejected = {student: ["unreadable"] for student in ("deep", "link", "pipe")}
    assert read_students(tmp_path / "in") == rejected | {"directory link": []}


def test_a_truncated_or_missing_archive_is_named(tmp_path):
    with pytest.raises(UsageError, match="no directory or zip"):
        read_students(tmp_path / "all.zip")
    (tmp_path / "all.zip").write_bytes(create_zip({"ana/demo.ipynb": NOTEBOOK})[:-30])
    with pytest.raises(UsageError, match="complete zip"):
        read_students(tmp_path / "all.zip")


def test_large_output_and_nbformat_3_are_graded(
    build_notebook, write_directory, run_grader, tmp_path
):
    large = build_notebook()
    lines = ["x" * 79 + "\n"] * 700_000
    large["cells"][3]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": lines}]
    version_3 = nbformat.writes(nbformat.from_dict(build_notebook()), version=3).encode()
    assert "worksheets" in json.loads(version_3)
    files = {"large/demo.ipynb": large, "version 3/demo.ipynb": version_3}
    submissions = write_directory(tmp_path / "in", files)
    assert (submissions / "large/demo.ipynb").stat().st_size > 56 * 10**6
    assert run_grader(submissions, tmp_path / "out") == dict.fromkeys(
        ["large", "version 3"], (8, "graded")
    )
