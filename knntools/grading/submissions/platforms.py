"""Identify students from the file names that Canvas, Moodle, Blackboard and Brightspace assign."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from pathlib import PurePosixPath

from knnlib.exceptions import UsageError
from knntools.grading.submissions.uploads import InvalidSubmissionError, Upload

# Each pattern matches one component of a path. `file` is the name that the student chose.
FILE_NAME_PATTERNS = {
    "moodle": re.compile(r"(?P<name>.+)_(?P<id>\w+?)_assignsubmission_[a-z]+(?:_(?P<file>.*))?"),
    # The word before the timestamp is "attempt", in the language of the course.
    "blackboard": re.compile(
        r"(?P<prefix>.+?_.+?)_[^\W\d_]+_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
    ),
    "brightspace": re.compile(
        r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<attempt>(?:(?! - ).)*\d{4}(?:(?! - ).)*)"
        r"(?: - (?P<file>.+))?"
    ),
    # Canvas keeps the combining marks of a name, which Python's \w does not match.
    "canvas": re.compile(
        r"(?:(?P<name>[0-9A-Za-z_\x80-\U0010ffff]*?)_)??(?P<late>LATE_)?"
        r"(?P<id>\d+|anon_[A-Za-z0-9]+)_(?:(?P<file_id>\d+)_(?P<file>.+)|(?:text|link)\.html)"
    ),
}
_RECEIPT_USERNAME = re.compile(r".*\(([^()]+)\)\s*")  # "Name: Ana Ruiz (aruiz)"


@dataclass(frozen=True)
class StudentFile:
    """A file of one student.

    Attributes
    ----------
    upload : Upload
    original_path : PurePosixPath
        Its path as the student submitted it, without what the platform added.
    attempt : str
        Equal for the files that were submitted together.
    is_late : bool
    """

    upload: Upload
    original_path: PurePosixPath
    attempt: str = ""
    is_late: bool = False


def match_path(platform: str, path: PurePosixPath) -> tuple[int, re.Match[str]] | None:
    """Return the index and the match of the first component that the platform could have named."""
    for index, part in enumerate(path.parts):
        if match := FILE_NAME_PATTERNS[platform].fullmatch(part):
            return index, match
    return None


def group_by_student(platform: str, uploads: Sequence[Upload]) -> dict[str, list[StudentFile]]:
    """Group the files whose names the platform assigned. Other files are left out."""
    matches = []
    for upload in uploads:
        if index_and_match := match_path(platform, upload.path):
            matches.append((upload, *index_and_match))
    if platform == "blackboard":
        usernames = _find_blackboard_usernames([(upload, match) for upload, _, match in matches])
    students = defaultdict(list)
    students_by_id: dict[str, str] = {}
    for upload, index, match in matches:
        fields = match.groupdict()
        if platform == "blackboard":
            student = usernames[fields["prefix"]]
        else:
            label = "_".join(filter(None, [fields["name"], fields["id"]]))
            student = students_by_id.setdefault(fields["id"], label)
            if student != label:
                raise UsageError(
                    f"The {platform.capitalize()} id {fields['id']} belongs to both {student} and "
                    f"{label} ({upload.path}). If these are different students, pass --layout "
                    "files or --layout directories. Otherwise rename one to match the other."
                )
        parts = [*filter(None, [fields["file"]]), *upload.path.parts[index + 1 :]]
        original_path = PurePosixPath(*parts or [upload.path.name])
        attempt, is_late = fields.get("attempt", ""), bool(fields.get("late"))
        students[student].append(StudentFile(upload, original_path, attempt, is_late))
    return dict(students)


def _find_blackboard_usernames(matches: Sequence[tuple[Upload, re.Match[str]]]) -> dict[str, str]:
    """Map each ``TITLE_USERNAME`` prefix to its username. Both parts can contain underscores."""
    prefixes = sorted({match["prefix"] for _, match in matches}, key=lambda text: text.split("_"))
    if not prefixes:
        return {}
    titles = {
        match["prefix"].removesuffix(username)
        for upload, match in matches
        if match["file"] is None
        and (username := _read_receipt_username(upload))
        and match["prefix"].endswith(f"_{username}")
    }
    # Without a receipt, the title is the words with which all sorted prefixes begin.
    word_pairs = zip(prefixes[0].split("_")[:-1], prefixes[-1].split("_")[:-1], strict=False)
    common_title = "_".join(word for word, _ in takewhile(lambda pair: eq(*pair), word_pairs))
    usernames = {}
    for prefix in prefixes:
        candidates = [title for title in titles if prefix.startswith(title)]
        if not candidates and not common_title:
            raise UsageError(
                f"The Blackboard files {prefixes[0]}… and {prefixes[-1]}… have different titles "
                "and no .txt receipts. Grade each download separately."
            )
        title = max(candidates, key=len, default=f"{common_title}_")
        usernames[prefix] = prefix.removeprefix(title)
    return usernames


def _read_receipt_username(upload: Upload) -> str:
    with contextlib.suppress(InvalidSubmissionError):
        first_line = upload.read(1000).decode(errors="replace").partition("\n")[0]
        if match := _RECEIPT_USERNAME.fullmatch(first_line):
            return match[1]
    return ""
