"""Playwright helpers for the page of an exercise set."""

import nbformat


def find_answer(page, exercise_name):
    return page.locator(f".answer[data-exercise='{exercise_name}']")


def write_answer(answer, code):
    answer.get_by_role("textbox").press("ControlOrMeta+a")
    answer.page.keyboard.insert_text(code)


def run_answer(answer, code):
    """Enter code, press Run, and return the check's message."""
    write_answer(answer, code)
    answer.get_by_role("button", name="Run").click()
    return answer.locator(".result-message").inner_text()


def download_notebook(page, path):
    """Save the student's notebook, and return the source of each cell by id."""
    with page.expect_download() as download_info:
        page.get_by_role("button", name="Download my work").first.click()
    download_info.value.save_as(path)
    return {cell.id: cell.source for cell in nbformat.read(path, 4).cells}
