"""Compare ``knnlib grade`` with ``nbgrader autograde`` on the same simulated class.

``python -m benchmarks.grading`` compares their times and totals on 100 submissions.
``python -m benchmarks.grading --alone --students 1000`` gives knnlib's time and peak memory.
"""

import argparse
import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook

from knnlib.course import Exercise, ExerciseSet, find_exercises, load_sets
from knnlib.course.release import release_sets


def simulate_answer(exercise: Exercise, rng: random.Random) -> str:
    """Return the solution with probability 0.7, else the starter or a typical mistake."""
    if rng.random() < 0.7:
        return exercise.solution
    incorrect_answers = [exercise.starter]
    for mistake in exercise.definition.mistakes:
        if mistake.edit:
            incorrect_answers.append(exercise.solution.replace(*mistake.edit))
        elif mistake.values:
            lines = [f"{name} = {value!r}" for name, value in mistake.values.items()]
            incorrect_answers.append("\n".join([exercise.solution, *lines]))
    return rng.choice(incorrect_answers)


def simulate_class(exercise_set: ExerciseSet, student_count: int, course_directory: Path) -> None:
    """Release a set through nbgrader, and write a submission for each student."""
    name, rng = exercise_set.name, random.Random(0)
    release_sets([exercise_set], course_directory, nbgrader=True)
    measure_module(course_directory, "nbgrader", "generate_assignment", name)
    notebook = json.loads((course_directory / "release" / name / f"{name}.ipynb").read_bytes())
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    for student in range(1, student_count + 1):
        for exercise in exercise_set.exercises:
            cells[f"answer-{exercise.name}"]["source"] = simulate_answer(exercise, rng)
        directory = course_directory / "submitted" / f"s{student:04}" / name
        directory.mkdir(parents=True)
        (directory / f"{name}.ipynb").write_text(json.dumps(notebook))


@dataclass
class ResourceUsage:
    """Wall time, CPU time including all child processes, and the main process's peak memory."""

    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float

    def __str__(self) -> str:
        times = f"{self.wall_seconds:.1f} s, {self.cpu_seconds:.1f} CPU s"
        return f"{times}, {self.peak_megabytes:.0f} MB"


def measure_module(directory: Path, *arguments: str) -> ResourceUsage:
    """Run ``python -m`` with ``arguments`` in ``directory``, and measure it."""
    command = [sys.executable, "-m", *arguments]
    peak_kilobytes = 0
    with open(directory / "log.txt", "w") as log:
        start, start_times = time.perf_counter(), os.times()
        child = subprocess.Popen(command, cwd=directory, stdout=log, stderr=log)
        while child.poll() is None:
            # getrusage would include the memory that the child inherited before exec.
            match = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())
            peak_kilobytes = int(match[1]) if match else peak_kilobytes
            time.sleep(0.02)
        wall_seconds, end_times = time.perf_counter() - start, os.times()
    if child.returncode:
        raise SystemExit((directory / "log.txt").read_text()[-3000:])
    cpu_seconds = (
        end_times.children_user
        + end_times.children_system
        - start_times.children_user
        - start_times.children_system
    )
    return ResourceUsage(wall_seconds, cpu_seconds, peak_kilobytes / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="decision")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--alone", action="store_true", help="do not run nbgrader autograde")
    arguments = parser.parse_args()
    (exercise_set,) = load_sets(names=[arguments.set])
    grade_arguments = [
        "knntools",
        "grade",
        "submitted",
        "--exercises",
        str(find_exercises().resolve()),
    ]
    print(f"{arguments.students} submissions of {len(exercise_set.exercises)} exercises")
    with tempfile.TemporaryDirectory() as temporary_directory:
        course_directory = Path(temporary_directory)
        simulate_class(exercise_set, arguments.students, course_directory)
        knnlib_usage = measure_module(course_directory, *grade_arguments, "--out", "graded")
        print(f"knnlib grade: {knnlib_usage}", flush=True)
        if arguments.alone:
            return
        nbgrader_usage = measure_module(course_directory, "nbgrader", "autograde", arguments.set)
        print(f"nbgrader autograde: {nbgrader_usage}")
        wall_ratio = nbgrader_usage.wall_seconds / knnlib_usage.wall_seconds
        cpu_ratio = nbgrader_usage.cpu_seconds / knnlib_usage.cpu_seconds
        print(f"ratio: {wall_ratio:.1f} in wall time, {cpu_ratio:.1f} in CPU time")
        rows = csv.DictReader((course_directory / "graded" / "grades.csv").read_text().splitlines())
        with Gradebook(f"sqlite:///{course_directory}/gradebook.db") as gradebook:
            equal_count = sum(
                gradebook.find_submission(arguments.set, row["student"]).score == int(row["score"])
                for row in rows
            )
        print(f"equal totals: {equal_count} of {arguments.students}")
        if equal_count != arguments.students:
            raise SystemExit(1)


if __name__ == "__main__":
    main()
