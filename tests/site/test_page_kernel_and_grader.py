"""A differential test: the same answers in the page, in a Jupyter kernel and in the grader."""

import csv

import nbformat
from jupyter_client.manager import run_kernel

from booktools.files import ROOT
from knntools.cli import main
from tests.site.answer_styles import BOTH, STYLES
from tests.site.exercise_page import download_notebook, find_answer, run_answer


def run_in_page(page, style, notebook_path):
    """Return the status of each answer, and download the notebook that holds them."""
    statuses = {}
    for name, code in style.answers.items():
        answer = find_answer(page, name)
        run_answer(answer, code)
        statuses[name] = answer.locator(".result-message").get_attribute("class").split()[-1]
    download_notebook(page, notebook_path)
    return statuses


def run_in_kernel(client, notebook_path):
    """Execute every cell, and return the exercises whose check passed."""

    def execute_code(code):
        reply = client.execute_interactive(code, timeout=300, output_hook=lambda message: None)
        return reply["content"]["status"] == "ok"

    assert execute_code(f"%reset -f\n%cd {notebook_path.parent}")
    cells = [cell for cell in nbformat.read(notebook_path, 4).cells if cell.cell_type == "code"]
    succeeded = {cell.id for cell in cells if execute_code(cell.source)}
    return tuple(name for name in BOTH if f"check-{name}" in succeeded)


def run_grader(submissions, output_directory):
    options = ["--out", output_directory, "--exercises", ROOT / "exercises", "--seed", 1]
    assert main(["grade", str(submissions), *map(str, options)]) == 0
    with open(output_directory / "marks.csv", encoding="utf-8-sig") as file:
        return {(row["student"], row["exercise"]): row["status"] for row in csv.DictReader(file)}


def test_the_grader_accepts_what_passes_in_the_page_or_a_kernel(session, tmp_path, subtests):
    page = session.open_page("sets/decision")
    paths = {name: tmp_path / "class" / name / "decision.ipynb" for name in STYLES}
    page_statuses = {name: run_in_page(page, STYLES[name], path) for name, path in paths.items()}
    for name, path in paths.items():
        for file_name, content in STYLES[name].files.items():
            (path.parent / file_name).parent.mkdir(exist_ok=True)
            (path.parent / file_name).write_text(content)
    with run_kernel() as client:
        kernel_passes = {name: run_in_kernel(client, path) for name, path in paths.items()}
    grader_statuses = run_grader(tmp_path / "class", tmp_path / "marks")

    for name, style in STYLES.items():
        with subtests.test(name):
            page_passes = tuple(e for e in BOTH if page_statuses[name][e] == "correct")
            assert page_passes == style.page
            assert style.kernel in (None, kernel_passes[name])
            for exercise in BOTH:
                is_correct = exercise in page_passes + kernel_passes[name]
                assert grader_statuses[name, exercise] == ("correct" if is_correct else "wrong")
                assert page_statuses[name][exercise] in ("correct", "wrong")
            assert grader_statuses[name, "ceiling"] == "blank"
