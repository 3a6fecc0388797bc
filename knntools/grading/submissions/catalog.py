"""The sets that can be graded, and which of them a notebook answers."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from knnlib.course.loading import load_set
from knntools.grading.submissions.notebooks import Notebook

_DEFINED_NAME = re.compile(r"^(?:def +)?(\w+) *[(=,]", re.MULTILINE)


class Catalog:
    """The sets by name. Each is loaded on first use."""

    def __init__(self, directories: Mapping[str, Path]) -> None:
        self.names = list(directories)
        self.load_set = cache(lambda name: load_set(directories[name]))

    def identify_set(self, notebook: Notebook) -> str:
        """Use the declared set, else the names that the code defines, else the file name.

        Returns "" if the notebook answers none of the sets.
        """
        if notebook.declared_set:
            return notebook.declared_set if notebook.declared_set in self.names else ""
        return self._identify_by_defined_names(notebook) or self._identify_by_file_name(notebook)

    def _identify_by_defined_names(self, notebook: Notebook) -> str:
        """Return the set with the most answered exercises, or "" if there is a tie or no answer."""
        defined_names = {
            name for cell in notebook.cells for name in _DEFINED_NAME.findall(cell.source)
        }
        if not defined_names:
            return ""
        answer_counts = {
            name: sum(
                not defined_names.isdisjoint(exercise.definition.names)
                for exercise in self.load_set(name).exercises
            )
            for name in self.names
        }
        max_count = max(answer_counts.values())
        best_names = [name for name, count in answer_counts.items() if count == max_count]
        return best_names[0] if max_count > 0 and len(best_names) == 1 else ""

    def _identify_by_file_name(self, notebook: Notebook) -> str:
        file_name = notebook.file.upload.path.name.casefold()
        matching_names = [name for name in self.names if name.casefold() in file_name]
        return max(matching_names, key=len, default="")
