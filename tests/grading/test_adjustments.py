"""Nothing that an instructor types is lost or silently reverted by a rerun."""

import json
import shutil
from pathlib import Path

import pytest

from knntools.cli import main
from knntools.grading.reports import publishing

HEADER = "student,assignment,exercise,score,comment\n"
STORED_DIRECTORY = Path(__file__).parents[1] / "fixtures/stored/grading-v1"


class GradedCourse:
    """A directory of submissions and its output directory."""

    def __init__(self, directory, sets_directory, run_grader, capsys):
        self.submissions, self.output_directory = directory / "in", directory / "out"
        self.sets_directory, self._run_grader, self.capsys = sets_directory, run_grader, capsys

    def run_grader(self, *options):
        return self._run_grader(self.submissions, self.output_directory, *options)

    def assert_run_is_rejected(self):
        """Check that a run stops and changes no report, and return its message."""
        previous_reports = self.read_reports()
        options = ["--out", str(self.output_directory), "--exercises", str(self.sets_directory)]
        assert main(["grade", str(self.submissions), *options]) == 2
        assert self.read_reports() == previous_reports
        return self.capsys.readouterr().err

    def read_reports(self):
        paths = [
            path for path in self.output_directory.rglob("*.*") if "progress" not in path.parts
        ]
        return {path: path.read_bytes() for path in paths}

    def read_file(self, name):
        return (self.output_directory / name).read_text(encoding="utf-8-sig")

    def write_file(self, name, text, encoding="utf-8"):
        (self.output_directory / name).write_text(text, encoding=encoding)

    def edit_file(self, name, old, new):
        assert old in self.read_file(name)
        self.write_file(name, self.read_file(name).replace(old, new, 1))


@pytest.fixture(scope="module")
def graded_directory(build_notebook, write_directory, run_grader, tmp_path_factory):
    directory = tmp_path_factory.mktemp("graded")
    wrong_answers = {"alike": "1 / 0", "nearest": "def nearest_row(X, q): return 0"}
    files = {
        "ana/demo.ipynb": build_notebook(),
        "bo/demo.ipynb": build_notebook(**wrong_answers),
        "cy/demo.ipynb": b"",
    }
    run_grader(write_directory(directory / "in", files), directory / "out", "--seed", 7)
    return directory


@pytest.fixture
def course(graded_directory, sets_directory, run_grader, tmp_path, capsys):
    return GradedCourse(
        shutil.copytree(graded_directory, tmp_path / "course"), sets_directory, run_grader, capsys
    )


@pytest.fixture(params=["current format", "format 1"])
def any_course(request, course):
    if request.param == "format 1":  # written by the first release for the same submissions
        shutil.rmtree(course.output_directory)
        shutil.copytree(STORED_DIRECTORY, course.output_directory)
    return course


def test_adjustments_survive_reruns_and_appear_in_the_feedback(course):
    assert course.read_file("adjustments.csv") == HEADER
    rows = "bo,demo,nearest,1.5,Nearly <b>correct</b>\ncy,,,6,Sent by email\nana,,,,Well done\n"
    course.write_file("adjustments.csv", HEADER + rows)
    expected = {"ana": (8, "graded"), "bo": (5.5, "adjusted"), "cy": (6, "adjusted")}
    assert course.run_grader() == course.run_grader() == expected
    assert course.read_file("adjustments.csv") == HEADER + rows
    assert "bo,demo,nearest,1.5,2,adjusted" in course.read_file("marks.csv")
    feedback = {name: course.read_file(f"students/{name}/feedback.html") for name in expected}
    assert "Nearly &lt;b&gt;correct" in feedback["bo"] and "5.5 of 8" in feedback["bo"]
    assert "Sent by email" in feedback["cy"] and "6 of 8" in feedback["cy"]
    assert "Well done" in feedback["ana"] and "Nearly" not in feedback["ana"]
    results = json.loads(course.read_file("students/bo/results.json"))
    assert results["score"] == 5.5 and results["tests"][0]["output"].startswith("Nearly")
    course.write_file("adjustments.csv", HEADER)
    assert course.run_grader()["bo"] == (4, "graded")


def test_adjustments_can_be_typed_in_a_spreadsheet(course):
    text = (
        "Week 2\n\nStudent;Exercise;Score;Comments\n BO ;The nearest row;1,5;Très bien\nbo;4;2/2;\n"
    )
    course.write_file("adjustments.csv", text, encoding="windows-1252")
    assert course.run_grader()["bo"] == (7.5, "adjusted")
    assert "Très bien" in course.read_file("students/bo/feedback.html")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("anna,demo,,3,", 'row 2: the submissions contain no student "anna". Did you mean "ana"?'),
        ("bo,other,,3,", "row 2: the assignment must be one of bo's (demo)"),
        ("bo,demo,farthest,1,", 'has no exercise "farthest"'),
        ("bo,demo,,80,", "the score 80 exceeds the maximum of 8"),
        ("bo,demo,,+1,", "not a difference or a percentage"),
        ("bo,demo,,3/10,", "not a number of points"),
        ("bo,demo,,3,\nBo,,,4,", "row 3 adjusts the same mark as"),
        ("cy,demo,nearest,2,", "Leave the exercise empty"),
        (",demo,,2,", "the column 'student' is empty"),
    ],
)
def test_an_invalid_adjustment_stops_the_run(course, rows, cause):
    course.write_file("adjustments.csv", HEADER + rows)
    assert cause in course.assert_run_is_rejected()


def test_an_unedited_directory_is_updated_and_keeps_its_seed(any_course):
    assert any_course.run_grader() == {
        "ana": (8, "graded"),
        "bo": (4, "graded"),
        "cy": (0, "unreadable"),
    }
    assert any_course.read_file("adjustments.csv") == HEADER
    assert json.loads(any_course.read_file("progress/run.json")) == {"format": 2, "seed": 7}


def test_edited_scores_and_comments_are_carried_over(any_course):
    any_course.edit_file("grades.csv", "status\n", "status,Comment\n")
    any_course.edit_file("grades.csv", "cy,demo,0,8,unreadable", "cy,demo,7,8,unreadable,On paper")
    any_course.edit_file("marks.csv", "bo,demo,alike,0", "bo,demo,alike,1")
    expected = {"ana": (8, "graded"), "bo": (5, "adjusted"), "cy": (7, "adjusted")}
    assert any_course.run_grader() == expected
    assert "Carried 2 edited" in any_course.capsys.readouterr().out
    assert (
        any_course.read_file("adjustments.csv")
        == f"{HEADER}cy,demo,,7,On paper\nbo,demo,alike,1,\n"
    )
    any_course.edit_file("grades.csv", "cy,demo,7", "cy,demo,6.5")
    assert (
        any_course.run_grader() == any_course.run_grader() == expected | {"cy": (6.5, "adjusted")}
    )
    assert "On paper" in any_course.read_file("students/cy/feedback.html")


def test_an_exercise_name_takes_precedence_over_the_title_of_another_exercise(course, tmp_path):
    sets_directory = shutil.copytree(course.sets_directory, tmp_path / "sets")
    path = sets_directory / "demo/01_nearest.py"
    path.write_text(path.read_text().replace("The nearest row", "Alike"))
    course.edit_file("marks.csv", "bo,demo,alike,0", "bo,demo,alike,1")
    course.run_grader("--exercises", sets_directory)
    assert "bo,demo,alike,1,2,adjusted" in course.read_file("marks.csv")
    assert "bo,demo,nearest,0,2,wrong" in course.read_file("marks.csv")


@pytest.mark.parametrize(
    ("comment", "expected"), [("late", '"Not late\nlate"'), ("Not late", "Not late")]
)
def test_a_comment_is_carried_over_unless_it_is_already_a_whole_line(course, comment, expected):
    course.write_file("adjustments.csv", f"{HEADER}bo,demo,,,Not late")
    course.edit_file("grades.csv", "status\n", "status,comment\n")
    course.edit_file("grades.csv", "bo,demo,4,8,graded", f"bo,demo,4,8,graded,{comment}")
    course.run_grader()
    assert course.read_file("adjustments.csv") == f"{HEADER}bo,demo,,,{expected}\n"


def test_sorting_and_saving_a_table_in_a_spreadsheet_is_not_an_edit(course):
    header, *rows = (
        course.read_file("grades.csv").replace(",", ";").replace(";4;", ";4,0;").splitlines()
    )
    course.write_file("grades.csv", "\n".join([header, *reversed(rows)]), encoding="utf-8-sig")
    assert course.run_grader()["bo"] == (4, "graded")
    assert course.read_file("adjustments.csv") == HEADER


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("students/bo/feedback.html", "</h2>", "</h2><p>See me.</p>", "students/bo/feedback.html"),
        ("students/bo/feedback.html", "4 of 8", "6 of 8", "students/bo/feedback.html"),
        ("students/bo/results.json", '"score": 4', '"score": 6', "students/bo/results.json"),
        ("marks.csv", "nearest,0,2,wrong", "nearest,2,2,correct", "marks.csv"),
    ],
)
def test_an_edit_that_cannot_be_carried_over_stops_the_run(any_course, name, old, new, cause):
    any_course.edit_file(name, old, new)
    assert cause in any_course.assert_run_is_rejected()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("cy,", "di,demo,5,8,graded\ncy,", "row 4 was added or renamed"),
        ("bo,demo,4,8,graded\n", "", "was deleted"),
        ("bo,demo,4", "bo,demo,", 'the column "score" was changed to ""'),
        ("status\nana,demo,8,8,graded", "status,late\nana,demo,8,8,graded,yes", 'column "late"'),
    ],
)
def test_other_edits_of_a_table_stop_the_run_until_it_is_renamed(course, old, new, cause):
    course.edit_file("grades.csv", old, new)
    assert cause in course.assert_run_is_rejected()
    (course.output_directory / "grades.csv").rename(course.output_directory / "my grades.csv")
    assert course.run_grader()["bo"] == (4, "graded")


def test_conflicting_edits_stop_the_run(course):
    course.write_file("adjustments.csv", f"{HEADER}bo,demo,,5,")
    course.edit_file("grades.csv", "bo,demo,4", "bo,demo,6")
    assert "Both were edited" in course.assert_run_is_rejected()


def test_a_renamed_student_leaves_only_current_feedback(any_course):
    any_course.write_file("students/cy/notes.txt", "typed by the instructor")
    (any_course.submissions / "cy").rename(any_course.submissions / "cyril")
    assert list(any_course.run_grader()) == ["ana", "bo", "cyril"]
    directories = sorted(path.name for path in (any_course.output_directory / "students").iterdir())
    assert directories == ["ana", "bo", "cyril"]
    assert any_course.read_file("earlier/1/students/cy/notes.txt") == "typed by the instructor"


def test_a_resubmission_under_an_adjustment_is_flagged_until_it_is_edited(
    course, build_notebook, write_directory
):
    course.write_file("adjustments.csv", f"{HEADER}bo,demo,,5,")
    course.run_grader()
    write_directory(course.submissions, {"bo/demo.ipynb": build_notebook()})
    for _ in range(2):
        assert course.run_grader()["bo"] == (5, "adjusted")
        assert "changed from 4 to 8 after you adjusted it" in course.read_file("summary.html")
    course.write_file("adjustments.csv", f"{HEADER}bo,demo,,5,Late")
    course.run_grader()
    assert "after you adjusted it" not in course.read_file("summary.html")


def test_an_interrupted_write_is_not_mistaken_for_an_edit(course, monkeypatch):
    def write_files_except_manifest(files, write_files=publishing.write_files):
        write_files({path: data for path, data in files.items() if path.name != "manifest.json"})
        raise OSError("The disk is full.")

    course.write_file("adjustments.csv", f"{HEADER}bo,demo,,5,")
    with monkeypatch.context() as patch, pytest.raises(AssertionError):
        patch.setattr(publishing, "write_files", write_files_except_manifest)
        course.run_grader()
    course.write_file("adjustments.csv", HEADER)
    assert course.run_grader()["bo"] == (4, "graded")
