"""Compute the marks of one notebook.

1. `job` defines the input: a `Submission` and the `Question` of each exercise.
2. `grader.grade_submission` is the entry point, and combines the results of its three phases.
3. `notebook_run` is the first phase: it executes the whole notebook.
4. `evaluation` evaluates one answer. `validator` runs an author's validator for it, within limits.
"""
