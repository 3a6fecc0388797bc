"""The autograder behind ``knnlib grade``. ``docs/grading.md`` is the instructor's reference.

`batch.grade_class` is the entry point. Read it first, then follow one notebook through:

1. `submissions` lists the downloaded files, assigns them to students and parses the notebooks.
2. `scoring` executes one notebook and evaluates its answers with `knnlib.checking`.
3. `sandbox` provides the isolated process in which the student's code runs.
4. `records` saves each result, so that a run can resume, and defines a row of ``grades.csv``.
5. `reports` applies the instructor's adjustments and writes the output directory.
"""
