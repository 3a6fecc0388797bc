"""Decide once, for a whole download, how its files map to students.

A download that fits no layout, or more than one, is rejected: a guess could merge two students.
"""

import contextlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from knnlib.exceptions import UsageError
from knntools.grading.submissions.platforms import (
    FILE_NAME_PATTERNS,
    StudentFile,
    group_by_student,
    match_path,
)
from knntools.grading.submissions.uploads import (
    Download,
    InvalidSubmissionError,
    Upload,
    list_nested_archive,
)

LAYOUTS = ("directories", "files", *sorted(FILE_NAME_PATTERNS))
MAX_OWNERS_IN_DIRECTORY = 3  # A directory with more distinct names in it is probably a section.
_GRADABLE_FILE = re.compile(r".+\.(ipynb.*|zip)", re.IGNORECASE)
_SUBMISSION_FILE = re.compile(r"(.+?)\.(ipynb.*|zip|json|py|pdf|html|docx)", re.IGNORECASE)
_GENERIC_WORDS = (
    "answers?|assignment|attempt|backup|chapter|code|copy|draft|exercises?|final|fixed|helpers?|"
    "homework|hw|lab|my|new|notebooks?|of|old|solutions?|untitled|utils|v|version|week|work"
)


@dataclass(frozen=True)
class ClassFiles:
    """The layout of a download, the files of each student, and the files that belong to nobody."""

    layout: str
    students: dict[str, list[StudentFile]]
    ignored_paths: list[PurePosixPath]


def identify_students(
    download: Download, set_names: Collection[str], layout: str | None = None
) -> ClassFiles:
    """Assign the files to students, in the given ``layout`` or in the only one that fits."""
    detector = _LayoutDetector(download, set_names)
    root = PurePosixPath()
    if layout is None:
        layout, root = detector.detect_layout()
    elif layout == "files":
        root = detector.root
    if layout == "directories":
        students = detector.group_by_directory(root)
    elif layout == "files":
        students = detector.group_by_file_name(root)
    else:
        students = group_by_student(layout, download.files)
    assigned_paths = {file.upload.path for files in students.values() for file in files}
    ignored_paths = [upload.path for upload in download.files if upload.path not in assigned_paths]
    if unassigned_notebooks := [path for path in ignored_paths if _is_gradable(path)]:
        raise UsageError(
            f"{download.source / unassigned_notebooks[0]} does not fit the layout '{layout}', so "
            "it belongs to no student. Name it like the other submissions, move it out of the "
            "download, or choose another layout with --layout."
        )
    return ClassFiles(layout, students, ignored_paths)


def _is_gradable(path: PurePosixPath) -> bool:
    return bool(_GRADABLE_FILE.fullmatch(path.name))


class _LayoutDetector:
    """Detects the layout of a download. ``root`` is the directory that contains every notebook."""

    def __init__(self, download: Download, set_names: Collection[str]) -> None:
        self.download = download
        self.set_names = {name.casefold() for name in set_names}
        self.gradable_uploads = [upload for upload in download.files if _is_gradable(upload.path)]
        set_pattern = "|".join(map(re.escape, sorted(self.set_names, key=len, reverse=True)))
        # A set name or a generic word, with an optional number, or the "(1)" of a copy.
        self._generic_pattern = re.compile(
            rf"(?<![^\W_])(?:{set_pattern}|{_GENERIC_WORDS})(?:[\s_-]*\d\d?)?(?![^\W_])|\(\d+\)"
        )
        self.root = self._find_root()

    def _split_path(self, path: PurePosixPath, root: PurePosixPath) -> list[str]:
        """Return the components below ``root``, without directories that are named after a set."""
        *directories, name = path.parts
        parts = [*(part for part in directories if part.casefold() not in self.set_names), name]
        depth = len(root.parts)
        return parts[depth:] if tuple(parts[:depth]) == root.parts else []

    def _find_root(self) -> PurePosixPath:
        """Return the deepest directory that contains every notebook."""
        root = PurePosixPath()
        while True:
            paths = [self._split_path(upload.path, root) for upload in self.gradable_uploads]
            if len({parts[0] for parts in paths}) != 1 or min(map(len, paths)) == 1:
                return root
            root /= paths[0][0]

    def _get_owner_key(self, parts: Sequence[str]) -> tuple[str, ...]:
        """Remove from a path what cannot identify a student: "Demo v2 (1).ipynb" gives ()."""
        stems = [re.sub(r"(?i)\.(ipynb.*|zip)$", "", part).casefold() for part in parts]
        keys = [re.sub(r"[\s_.,()-]+", "", self._generic_pattern.sub("", stem)) for stem in stems]
        return tuple(dict.fromkeys(filter(None, keys)))

    def _build_error(self, path: PurePosixPath, cause: str) -> UsageError:
        return UsageError(f"Cannot identify the students in {self.download.source / path}: {cause}")

    def detect_layout(self) -> tuple[str, PurePosixPath]:
        """Return the layout, and the directory that contains one entry for each student."""
        if platform := self._detect_platform():
            return platform, self.root
        paths = [self._split_path(upload.path, self.root) for upload in self.gradable_uploads]
        top_level_names = [parts[0] for parts in paths if len(parts) == 1]
        # The directory of a single student, or that of a class in which one student has a notebook.
        if (
            self.root.parts
            and len(top_level_names) == len(paths)
            and self._is_one_student(top_level_names)
        ):
            self._check_owner_counts(self.root)
            return "directories", self._find_parent_of_students()
        if top_level_names and len(top_level_names) < len(paths):
            directory = next(parts[0] for parts in paths if len(parts) > 1)
            raise self._build_error(
                self.root,
                f"it contains both directories of notebooks ({directory}) and top-level files "
                f"({top_level_names[0]}). Put each student's files in a directory of their own. If "
                "the top-level directories are the students, pass --layout directories.",
            )
        self._check_owner_counts(self.root)
        if top_level_names or not (paths or self.download.directories):
            self._check_top_level_names(top_level_names)
            return "files", self.root
        if self.root.parts and not any(self._get_owner_key(parts[:1]) for parts in paths):
            return "directories", self._find_parent_of_students()  # ana/week 1/ and ana/week 2/
        return "directories", self.root

    def _is_one_student(self, names: Sequence[str]) -> bool:
        """Whether there is one notebook, or there are notebooks named after different sets."""
        stems = [name.casefold().rpartition(".")[0] for name in names]
        return len(names) == 1 or (len(set(stems)) == len(stems) and set(stems) <= self.set_names)

    def _find_parent_of_students(self) -> PurePosixPath:
        """Return the first ancestor of the only notebook's directory that has other directories."""
        for parent in reversed(self.root.parents):
            children = self.group_by_directory(parent)
            if sum(bool(self._get_owner_key([name])) for name in children) > 1:
                return parent
        return PurePosixPath()

    def _detect_platform(self) -> str | None:
        paths = [upload.path for upload in self.gradable_uploads or self.download.files]
        top_names = {name for path in paths for name in self._split_path(path, self.root)[:1]}
        platforms = [
            platform
            for platform, pattern in FILE_NAME_PATTERNS.items()
            if platform != "canvas"
            and paths
            and (
                any(map(pattern.fullmatch, top_names))
                or all(match_path(platform, path) for path in paths)
            )
        ]
        if len(platforms) > 1:
            names = " and ".join(map(str.capitalize, platforms))
            cause = f"the file names fit both {names}. Grade each download separately."
            raise self._build_error(self.root, cause)
        if platforms:
            return platforms[0]
        return "canvas" if self._is_canvas() else None

    def _is_canvas(self) -> bool:
        """Distinguish Canvas's names from similar ones, such as ``hw_1_20260011_ana.ipynb``."""
        paths = [self._split_path(upload.path, self.root) for upload in self.download.files]
        names = [parts[0] for parts in paths if len(parts) == 1]
        matches = [
            match for name in names if (match := FILE_NAME_PATTERNS["canvas"].fullmatch(name))
        ]
        user_names = {match["name"] or match["id"] for match in matches}
        file_ids = [match["file_id"] for match in matches if match["file_id"]]
        if not any(self._get_owner_key([name]) for name in user_names):
            return False
        if len(set(file_ids)) < len(file_ids):  # Canvas never repeats a file id.
            return False
        notebooks = [match[0] for match in matches if _is_gradable(PurePosixPath(match[0]))]
        if len(user_names) == 1 and len(notebooks) > 1:
            raise self._build_error(
                self.root,
                f"{notebooks[0]} and {notebooks[1]} could be Canvas's names for the files of one "
                "user, or top-level files of different students. Pass --layout canvas or "
                "--layout files.",
            )
        return bool(notebooks) or not self.gradable_uploads or len(user_names) > 1

    def _check_top_level_names(self, names: Sequence[str]) -> None:
        advice = "Name each file after its student, or put it in a directory for that student."
        first_name_by_key: dict[object, str] = {}
        for name in names:
            if not (owner_key := self._get_owner_key([name])):
                raise self._build_error(
                    self.root,
                    f"the name {name} does not say whose file it is. {advice} If the top-level "
                    "directories are the students, pass --layout directories.",
                )
            named_sets = frozenset(s for s in self.set_names if s in name.casefold())
            other = first_name_by_key.setdefault((owner_key, named_sets), name)
            if _get_submission_stem(other) != _get_submission_stem(name):
                raise self._build_error(
                    self.root,
                    f"{other} and {name} could be from one student or from two. {advice} "
                    "If they are from two, pass --layout files.",
                )

    def _check_owner_counts(self, root: PurePosixPath) -> None:
        """Reject entries that seem to contain a section or a class, not the work of one student."""
        owner_keys: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        for upload in self.gradable_uploads:
            entry, *inner_parts = self._split_path(upload.path, root)
            paths = [[*inner_parts, *path.parts] for path in _list_notebooks_in_archive(upload)]
            owner_keys[entry].update(map(self._get_owner_key, paths or [inner_parts]))
        counts = {entry: len(keys - {()}) for entry, keys in owner_keys.items()}
        shared_entries = [entry for entry, count in counts.items() if count > 1]
        if not shared_entries:
            return
        largest_entry = max(shared_entries, key=lambda entry: counts[entry])
        is_half_shared = 2 * len(shared_entries) >= len(counts)
        if is_half_shared or counts[largest_entry] > MAX_OWNERS_IN_DIRECTORY:
            raise self._build_error(
                root / largest_entry,
                f"it seems to contain the work of {counts[largest_entry]} students. If so, grade "
                "it separately. If each top-level entry is one student, pass --layout directories "
                "or --layout files.",
            )

    def group_by_directory(self, root: PurePosixPath) -> dict[str, list[StudentFile]]:
        """Treat each directory in ``root`` as a student, even if it is empty."""
        students: dict[str, list[StudentFile]] = {}
        for directory in self.download.directories:
            # `_split_path` expects the path of a file, so append a placeholder name.
            if len(parts := self._split_path(directory / "*", root)) > 1:
                students[parts[0]] = []
        for upload in self.download.files:
            if len(parts := self._split_path(upload.path, root)) > 1:
                inner_parts = upload.path.parts[upload.path.parts.index(parts[0]) + 1 :]
                students[parts[0]].append(StudentFile(upload, PurePosixPath(*inner_parts)))
        return students

    def group_by_file_name(self, root: PurePosixPath) -> dict[str, list[StudentFile]]:
        """Treat the stem of each file in ``root`` as a student."""
        students = defaultdict(list)
        for upload in self.download.files:
            parts = self._split_path(upload.path, root)
            if (
                len(parts) == 1
                and parts != ["index.html"]
                and (stem := _get_submission_stem(parts[0]))
            ):
                students[stem].append(StudentFile(upload, PurePosixPath(parts[0])))
        return dict(students)


def _get_submission_stem(name: str) -> str:
    """Return the name without its extension, or "" for a file such as ``roster.csv``."""
    return match[1] if (match := _SUBMISSION_FILE.fullmatch(name)) else ""


def _list_notebooks_in_archive(upload: Upload) -> Iterable[PurePosixPath]:
    if upload.path.suffix.lower() == ".zip":
        with contextlib.suppress(InvalidSubmissionError):  # The student's row will report it.
            members = list_nested_archive(upload)
            return [member.path for member in members if _is_gradable(member.path)]
    return []
