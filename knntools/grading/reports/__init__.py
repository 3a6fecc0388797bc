"""Write the output directory of a grading run.

1. `publishing.publish_results` is the entry point.
2. `manifest` detects which generated files the instructor edited. `migration` reconstructs the
   manifest of a directory of format 1.
3. `adjustments` reads ``adjustments.csv``, and `edits` adds the edits of the tables to it.
4. `rendering` produces the tables, the feedback pages and the summary.

`review` writes the notes that flag a row in the summary.
"""
