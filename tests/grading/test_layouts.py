"""Each student gets one row: a download has exactly one layout, or it is rejected."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knnlib.exceptions import UsageError
from knntools.cli import main
from tests.grading.downloads import NOTEBOOK, create_zip, read_students

FIRST, SECOND = "2027-01-05-10-15-00", "2027-01-06-09-00-00"
# The student to whom each notebook belongs.
DOWNLOADS = {
    "canvas": {
        "ruizana_101_9001_demo.ipynb": "ruizana_101",
        "ruizana_LATE_102_9002_demo_2_3_final-1.ipynb": "ruizana_102",
        "müllerjörg_103_9003_demo.ipynb": "müllerjörg_103",
        "LATE_anon_x7Kq2_9004_demo.ipynb": "anon_x7Kq2",
    },
    "canvas with combining marks": {
        "शर्माप्रिया_104_9005_demo.ipynb": "शर्माप्रिया_104",
        "शर्माप्रिया_104_9006_demo-1.ipynb": "शर्माप्रिया_104",
        "สุขใจน้ำฝน_LATE_105_9007_demo.ipynb": "สุขใจน้ำฝน_105",
        unicodedata.normalize("NFD", "josé_106_9008_demo.ipynb"): "josé_106",
    },
    "moodle": {
        "Ana Ruiz_7_assignsubmission_file/demo.ipynb": "Ana Ruiz_7",
        "Ana Ruiz_8_assignsubmission_file_/work/demo.ipynb": "Ana Ruiz_8",
        "Participant_9_assignsubmission_file_demo.ipynb": "Participant_9",
    },
    "moodle in sections": {
        "A/Ana Ruiz_7_assignsubmission_file/demo.ipynb": "Ana Ruiz_7",
        "B/Bo Li_8_assignsubmission_file/demo.ipynb": "Bo Li_8",
    },
    "blackboard": {
        f"HW_1_20270001_attempt_{FIRST}_demo.ipynb": "20270001",
        f"HW_1_20270001_attempt_{SECOND}_demo.ipynb": "20270001",
        f"HW_1_20270002_attempt_{FIRST}_my_demo.ipynb": "20270002",
    },
    "blackboard in Dutch": {
        f"Week 2_ana_ruiz_poging_{FIRST}_demo.ipynb": "ana_ruiz",
        f"Week 2_bo_ruiz_poging_{FIRST}_demo.ipynb": "bo_ruiz",
    },
    "brightspace": {
        "11-500 - Ana Ruiz - Jan 5, 2027 1015 AM - demo.ipynb": "Ana Ruiz_11",
        "11-500 - Ana Ruiz - Jan 6, 2027 900 PM - demo - final.ipynb": "Ana Ruiz_11",
        "12-500 - Ana Ruiz - 5 January 2027 1015/demo.ipynb": "Ana Ruiz_12",
        "12-500 - Ana Ruiz - 6 January 2027 1015/work/demo.ipynb": "Ana Ruiz_12",
    },
    "directories": {"007/demo/demo.ipynb": "007", "bo/hw_1_2_demo.IPYNB": "bo"},
    "directories with versions": {
        "s1/demo.ipynb": "s1",
        "s1/demo (1).ipynb": "s1",
        "s2/v1/demo.ipynb": "s2",
        "s2/v2 final/Untitled.ipynb": "s2",
    },
    "directories under sets": {
        "demo/ana/x.ipynb": "ana",
        "demo/bo/x.ipynb": "bo",
        "proximity/ana/x.ipynb": "ana",
    },
    "files": {"hw_2027_01_ana.ipynb": "hw_2027_01_ana", "hw_2027_01_bo.ipynb": "hw_2027_01_bo"},
    "files that resemble canvas": {
        "hw_1_20260011_a.ipynb": "hw_1_20260011_a",
        "hw_1_20260022_b.ipynb": "hw_1_20260022_b",
    },
}


def count_notebooks(students):
    return {student: len(notebooks) for student, notebooks in students.items()}


@pytest.mark.parametrize("wrapper", ["", "submissions/", "2027/week 1/"])
@pytest.mark.parametrize("owners", DOWNLOADS.values(), ids=DOWNLOADS)
def test_students_are_the_same_at_any_depth_zipped_or_not(
    owners, wrapper, write_directory, tmp_path
):
    names = [*owners, "__MACOSX/x/._demo.ipynb", ".DS_Store"]
    files = {wrapper + name: NOTEBOOK for name in names}
    files |= {f"{wrapper}index.html": b"<html>", f"{wrapper}roster.csv": b"name"}
    (tmp_path / "all.zip").write_bytes(create_zip(files))
    expected = {student: list(owners.values()).count(student) for student in owners.values()}
    assert count_notebooks(read_students(tmp_path / "all.zip")) == expected
    assert count_notebooks(read_students(write_directory(tmp_path / "unpacked", files))) == expected


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["ana/demo.ipynb"], {"ana": 1}),
        (["ana/week 2/Untitled.ipynb", "ana/data/points.csv"], {"ana": 1}),
        (["ana/demo.ipynb", "ana/proximity.ipynb"], {"ana": 2}),
        (["ana/week 1/x.ipynb", "ana/week 2/x.ipynb"], {"ana": 2}),
        (["class/ana/demo.ipynb", "class/bo/demo.pdf"], {"ana": 1, "bo": 0}),
        (["ana_1_11_demo.ipynb", "ana_1_12_helpers.py"], {"ana_1": 1}),
        (["ana.ipynb", "ana.pdf", "bo.py", "roster.csv"], {"ana": 1, "bo": 0}),
    ],
)
def test_a_single_student_and_students_without_a_notebook(
    names, expected, write_directory, tmp_path
):
    files = {name: NOTEBOOK if name.endswith(".ipynb") else b"text" for name in names}
    assert count_notebooks(read_students(write_directory(tmp_path, files))) == expected


def test_a_blackboard_receipt_separates_the_title_from_the_username(write_directory, tmp_path):
    files = {}
    for title, username in ("HW_1", "ana_ruiz"), ("HW_2", "ana_ruiz"), ("HW_2", "ana_li"):
        files[f"{title}_{username}_attempt_{FIRST}_demo.ipynb"] = NOTEBOOK
        files[f"{title}_{username}_attempt_{FIRST}.txt"] = f"Name: Ana ({username})\r\n".encode()
    assert count_notebooks(read_students(write_directory(tmp_path, files))) == {
        "ana_ruiz": 2,
        "ana_li": 1,
    }


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["proximity.ipynb", "proximity (1).ipynb"], "does not say whose file it is"),
        (["downloads/demo.ipynb", "downloads/demo (1).ipynb"], "does not say whose file it is"),
        (["ana.ipynb", "Untitled.ipynb"], "Untitled.ipynb does not say whose"),
        (["ana.ipynb", "Ana (1).ipynb"], "from one student or from two"),
        (["ana/demo.ipynb", "bo.ipynb"], "both directories of notebooks .ana. and top-level files"),
        (["A/s1/demo.ipynb", "A/s2/demo.ipynb", "B/s3/demo.ipynb"], "A: .* work of 2 students"),
        (["A/ana.ipynb", "A/bo.ipynb", "B/cy.ipynb", "B/di.ipynb"], "work of 2 students"),
        (["cs_1_20260011_a.ipynb", "cs_1_20260022_b.ipynb"], "--layout canvas or --layout files"),
        (["cs_1_20260011_a.ipynb", "ml_1_20260022_b.ipynb"], "id 1 belongs to both"),
        (["ana_1_11_demo.ipynb", "bo_2_12_demo.ipynb", "cy.ipynb"], "cy.ipynb does not fit"),
        (["Ana_7_assignsubmission_file/demo.ipynb", "bo/demo.ipynb"], "does not fit .*moodle"),
        (
            ["Ana_7_assignsubmission_file/demo.ipynb", f"HW_bo_attempt_{FIRST}_demo.ipynb"],
            "both Moodle and Blackboard",
        ),
    ],
)
def test_an_ambiguous_download_is_rejected_with_its_cause(names, cause, write_directory, tmp_path):
    with pytest.raises(UsageError, match=cause):
        read_students(write_directory(tmp_path, dict.fromkeys(names, NOTEBOOK)))


@pytest.mark.parametrize("name", ["canvas", "moodle", "blackboard", "brightspace", "files"])
def test_a_class_inside_an_archive_is_not_one_student(name, write_directory, tmp_path):
    write_directory(tmp_path, {"week 1.zip": create_zip(dict.fromkeys(DOWNLOADS[name], NOTEBOOK))})
    with pytest.raises(UsageError, match=r"week 1\.zip: it seems to contain the work of"):
        read_students(tmp_path)


@pytest.mark.parametrize(
    ("names", "layout", "expected"),
    [
        (["student/a/demo.ipynb", "student/b/demo.ipynb"], "directories", {"student": 2}),
        (["cs_1_11_a.ipynb", "cs_1_12_b.ipynb"], "canvas", {"cs_1": 2}),
        (["cs_1_11_a.ipynb", "cs_1_12_b.ipynb"], "files", {"cs_1_11_a": 1, "cs_1_12_b": 1}),
    ],
)
def test_the_layout_option_resolves_an_ambiguity(
    names, layout, expected, write_directory, tmp_path
):
    write_directory(tmp_path, dict.fromkeys(names, NOTEBOOK))
    assert count_notebooks(read_students(tmp_path, layout)) == expected


@given(
    user_ids=st.sets(st.integers(1, 10**8), min_size=2, max_size=5),
    wrapper=st.sampled_from(["", "in/", "a/b/", "demo/"]),
    template=st.sampled_from(
        [
            "{id}/demo.ipynb",
            "demo_{id}.ipynb",
            "hw_1_{id}_a.ipynb",
            "cs_{id}_1_a.ipynb",
            "cs_1_{id}_a.ipynb",
            "HW_1_{id}_attempt_2027-01-05-10-15-00_a.ipynb",
            "7-{id} - Ana {id} - Jan 5, 2027 1015 AM - a.ipynb",
        ]
    ),
)
def test_two_students_are_never_merged(user_ids, wrapper, template, tmp_path_factory):
    path = tmp_path_factory.mktemp("download") / "all.zip"
    path.write_bytes(create_zip({wrapper + template.format(id=i): NOTEBOOK for i in user_ids}))
    try:
        assert list(count_notebooks(read_students(path)).values()) == [1] * len(user_ids)
    except UsageError as error:
        assert "--layout" in str(error)


def test_feedback_contains_nothing_from_another_file_even_with_a_wrong_layout(
    build_notebook, write_directory, run_grader, tmp_path
):
    files = {"all/s1/demo.ipynb": build_notebook(), "all/s2/secret.ipynb": build_notebook(alike="")}
    output = tmp_path / "out"
    run_grader(write_directory(tmp_path / "in", files), output, "--layout", "directories")
    assert "s2/secret.ipynb (score 6)" in (output / "summary.html").read_text(encoding="utf-8")
    for name in "feedback.html", "results.json":
        text = (output / "students/all" / name).read_text(encoding="utf-8")
        assert "secret" not in text and "score 6" not in text


def test_a_rejected_download_writes_nothing(
    sets_directory, build_notebook, write_directory, tmp_path, capsys
):
    write_directory(
        tmp_path / "in", {"demo.ipynb": build_notebook(), "demo (1).ipynb": build_notebook()}
    )
    options = ["--out", str(tmp_path / "out"), "--exercises", str(sets_directory)]
    assert main(["grade", str(tmp_path / "in"), *options]) == 2
    assert "does not say whose file it is" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
