"""The exercises, answered in the page's editor and checked under Pyodide."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from booktools.files import ROOT
from knnlib.course import load_set
from knntools.cli import main
from tests.site.exercise_page import download_notebook, find_answer, run_answer, write_answer


@pytest.fixture(scope="module")
def decision_set():
    return load_set(ROOT / "exercises/decision")


def test_every_solution_passes(session, set_name, subtests):
    page = session.open_page(f"sets/{set_name}")
    exercises = [
        exercise
        for exercise in load_set(ROOT / "exercises" / set_name).exercises
        if exercise.in_page
    ]
    assert page.locator(".answer").count() == len(exercises)
    for exercise in exercises:
        with subtests.test(exercise.name):
            assert run_answer(find_answer(page, exercise.name), exercise.solution).startswith(
                "Correct"
            )
    assert session.errors == []


def test_typed_answers_are_checked_saved_downloaded_and_graded(session, decision_set, tmp_path):
    page = session.open_page("sets/decision")
    typed_exercise, *other_exercises = decision_set.exercises
    answer = find_answer(page, typed_exercise.name)

    def submit_values(values):
        answer.get_by_role("textbox").press("ControlOrMeta+a")
        for name in typed_exercise.definition.names:
            page.keyboard.type(f"{name} = {values[name]!r}\n")
        page.keyboard.type("print('<b>typed</b>')")
        page.keyboard.press("Shift+Enter")

    submit_values(typed_exercise.wrong_answers[0])
    expect(answer.get_by_role("progressbar")).to_be_visible()
    expect(answer.locator(".result-message.wrong")).to_contain_text(
        typed_exercise.definition.mistakes[0].hint
    )
    expect(answer.locator(".answer-output")).to_have_text("<b>typed</b>")
    submit_values(typed_exercise.namespace)
    expect(answer.locator(".result-message")).to_contain_text("Correct")
    assert run_answer(
        find_answer(page, other_exercises[-1].name), other_exercises[-1].solution
    ).startswith("Correct")
    assert "SyntaxError" in run_answer(find_answer(page, other_exercises[0].name), "def (")
    expected_points = typed_exercise.points + other_exercises[-1].points

    page.reload()
    expect(answer.locator(".pass-status")).to_have_text("Passed")
    expect(find_answer(page, other_exercises[0].name).get_by_role("textbox")).to_have_text("def (")
    progress = session.open_page("sets/index").locator("[data-set=decision]")
    expect(progress).to_have_text(f"{expected_points} of {decision_set.points}")

    download_notebook(page, tmp_path / "class/ada/decision (1).ipynb")
    options = ["--out", tmp_path / "marks", "--exercises", ROOT / "exercises", "--set", "decision"]
    assert main(["grade", str(tmp_path / "class"), *map(str, options)]) == 0
    with open(tmp_path / "marks/grades.csv", encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["student"], row["assignment"], float(row["score"])) == (
        "ada",
        "decision",
        expected_points,
    )
    assert session.errors == []


def test_worker_recovers_from_failed_download_and_infinite_loop(session, decision_set):
    page = session.open_page("sets/decision")
    exercise = decision_set.exercises[0]
    answer = find_answer(page, exercise.name)
    session.context.route("**/pyodide.asm.wasm", lambda route: route.abort())
    assert "could not load" in run_answer(answer, exercise.solution)
    session.context.unroute("**/pyodide.asm.wasm")

    write_answer(answer, "while True: print('again')")
    answer.get_by_role("button", name="Run").click()
    expect(answer.get_by_role("status")).to_have_text("Running…")
    answer.get_by_role("button", name="Stop").click()
    expect(answer.locator(".result-message")).to_contain_text("Stopped")

    for failing_code in ["input()", "exit()", "def f(): f()\nf()", "[0] * 2**30"]:
        assert "Error in your code" in run_answer(answer, failing_code)
    assert run_answer(answer, exercise.solution).startswith("Correct")
    write_answer(answer, "changed = True")
    expect(answer.locator(".pass-status")).to_have_text("Edited since it passed")
    expect(page.locator(".score").first).to_have_text(re.compile("^0 of"))


def test_answers_synchronize_between_tabs(session, decision_set, tmp_path):
    first_tab, second_tab = session.open_page("sets/decision"), session.open_page("sets/decision")
    first, second = decision_set.exercises[:2]
    write_answer(find_answer(first_tab, first.name), "tab = 'één'")
    write_answer(find_answer(second_tab, second.name), "tab = 2")
    expect(find_answer(first_tab, second.name).get_by_role("textbox")).to_have_text("tab = 2")
    cells = download_notebook(first_tab, tmp_path / "work.ipynb")
    assert cells[f"answer-{first.name}"] == "tab = 'één'"
    assert cells[f"answer-{second.name}"] == "tab = 2"
    assert all(
        cells[f"answer-{exercise.name}"] == exercise.starter
        for exercise in decision_set.exercises[2:]
    )


def test_reset_requires_confirmation_and_editor_does_not_trap_focus(session, decision_set):
    page = session.open_page("sets/decision")
    answer = find_answer(page, decision_set.exercises[0].name)
    write_answer(answer, "mine = 1")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(answer.get_by_role("button", name="Run")).to_be_focused()
    answer.get_by_role("button", name="Reset").click()  # Playwright dismisses the dialog.
    expect(answer.get_by_role("textbox")).to_have_text("mine = 1")
    page.once("dialog", lambda dialog: dialog.accept())
    answer.get_by_role("button", name="Reset").click()
    expect(answer.get_by_role("textbox")).to_contain_text(
        decision_set.exercises[0].starter.split()[0]
    )


@pytest.mark.parametrize(
    "storage_failure_script",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied'); } })",
        "Storage.prototype.setItem = (key, value) => { if (value) throw new Error('full'); }",
    ],
)
def test_storage_failure_shows_alert_and_allows_download(
    session, decision_set, tmp_path, storage_failure_script
):
    session.context.add_init_script(storage_failure_script)
    page = session.open_page("sets/decision")
    exercise = decision_set.exercises[0]
    write_answer(find_answer(page, exercise.name), "kept = True")
    expect(page.get_by_role("alert")).to_contain_text("cannot store your work")
    session.context.set_offline(True)
    assert (
        download_notebook(page, tmp_path / "work.ipynb")[f"answer-{exercise.name}"] == "kept = True"
    )


def test_copies_of_the_book_on_one_origin_keep_separate_answers(
    create_session, serve_directory, html_directory, tmp_path
):
    for year in "2026", "2027":
        (tmp_path / year).symlink_to(html_directory)
    session = create_session(serve_directory(tmp_path))
    record = {"format": 1, "code": "stored = 1", "passedCode": "stored = 1"}
    # The key that the first release used, which does not name a site.
    unscoped_key = "nearest-neighbours/decision/baseline"
    set_item_script = "([key, value]) => localStorage.setItem(key, value)"
    session.open_page("2026/chapters/index").evaluate(
        set_item_script, [unscoped_key, json.dumps(record)]
    )

    pages = {year: session.open_page(f"{year}/sets/decision") for year in ("2026", "2027")}
    for year, page in pages.items():
        answer = find_answer(page, "baseline")
        expect(answer.get_by_role("textbox")).to_have_text("stored = 1")
        expect(answer.locator(".pass-status")).to_have_text("Passed")
        write_answer(answer, f"year = {year}")
    pages["2026"].evaluate(
        set_item_script, ["nearest-neighbours/decision/ceiling", json.dumps(record)]
    )
    for year, page in pages.items():
        page.reload()
        expect(find_answer(page, "baseline").get_by_role("textbox")).to_have_text(f"year = {year}")
        expect(find_answer(page, "ceiling").get_by_role("textbox")).not_to_have_text("stored = 1")
    assert json.loads(page.evaluate("key => localStorage.getItem(key)", unscoped_key)) == record
