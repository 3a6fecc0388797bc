"""Convert a download into the notebooks of each student. No student code is executed here.

1. `uploads` lists the files of a directory or a zip archive.
2. `layouts` assigns them to students, with the file name patterns of `platforms`.
3. `notebooks` parses each notebook and collects the files that its code may open.
4. `catalog` identifies the set that a notebook answers.
"""
