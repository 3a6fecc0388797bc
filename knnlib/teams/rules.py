"""The hard constraints on teams, and the detection of violations in given teams."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlib._utils.validation import check_count, is_missing

Indices = NDArray[np.intp]
Rows = tuple[int, ...]


class Breach(NamedTuple):
    """A violation of a rule: the kind of rule, the students' rows, and a message."""

    rule: str
    students: Rows
    message: str

    def __str__(self) -> str:
        return self.message


class MembershipRule(NamedTuple):
    """A constraint on the number of `students` in any one team."""

    kind: str  # "together", "apart" or "group"
    students: Rows
    description: str

    def allows_count(self, count: Any) -> Any:
        """Return whether a team may contain `count` of the students, elementwise for an array."""
        if self.kind == "together":
            return (count == 0) | (count == len(self.students))
        if self.kind == "apart":
            return count <= 1
        return count != 1


@dataclass(frozen=True, eq=False)
class Rules:
    """Hard constraints on teams. A student is identified by a row index of the cost matrix.

    Parameters
    ----------
    sections : sequence, optional
        Each student's section. All members of a team are in the same section.
    together : sequence of sequences of int
        The students of each set are in the same team.
    apart : sequence of sequences of int
        No two students of a set are in the same team.
    available : array of bool, of shape (n_students, n_times), optional
        Whether each student is available at each meeting time.
    min_common : int
        The minimum number of times at which all members of a team are available.
    groups : mapping from str to sequences of int
        No team contains exactly one member of a group. Groups may overlap.
    locked : sequence of sequences of int
        Fixed teams, each of at least two students. They must satisfy the other rules.
    names : sequence of str, optional
        Each student's name in messages.

    Examples
    --------
    >>> rules = Rules(apart=[[0, 1]], names=["Ada", "Ben", "Cy", "Di"])
    >>> print(*rules.breaches([(0, 1), (2, 3)]))
    Ada and Ben must be apart, but share a team.
    """

    sections: Sequence[Hashable] | None = None
    together: Sequence[Sequence[int]] = ()
    apart: Sequence[Sequence[int]] = ()
    available: ArrayLike | None = None
    min_common: int = 1
    groups: Mapping[str, Sequence[int]] = field(default_factory=dict)
    locked: Sequence[Sequence[int]] = ()
    names: Sequence[str] | None = None

    def __post_init__(self) -> None:
        # Convert to lists, because a pandas Series is indexed by label rather than by position.
        for parameter in ("sections", "names"):
            if getattr(self, parameter) is not None:
                object.__setattr__(self, parameter, list(getattr(self, parameter)))

    def validate_parameters(self, n_students: int) -> None:
        """Raise ``ValueError`` unless the rules are well-formed for `n_students` students."""
        for parameter, values in [("sections", self.sections), ("names", self.names)]:
            if values is not None:
                group_rows_by_label(values, n_students, parameter)
        for parameter in ("together", "apart", "locked"):
            for rows in getattr(self, parameter):
                self._validate_student_set(rows, n_students, parameter, min_size=2)
        for rows in self.groups.values():
            self._validate_student_set(rows, n_students, "groups", min_size=0)
        for row, count in Counter(row for team in self.locked for row in team).items():
            if count > 1:
                raise ValueError(
                    f"locked teams must be disjoint; {count} contain {self.format_names([row])}."
                )
        check_count(self.min_common, "min_common", minimum=0)
        if self.available is not None:
            available = np.asarray(self.available)
            if available.ndim != 2 or len(available) != n_students:
                raise ValueError(
                    f"available must have shape ({n_students}, n_times); got {available.shape}."
                )
            invalid_values = available[~np.isin(available, (0, 1))]
            if invalid_values.size:
                raise ValueError(
                    f"available must contain only True and False; got {invalid_values.item(0)!r}."
                )

    def _validate_student_set(
        self, rows: Sequence[int], n_students: int, parameter: str, min_size: int
    ) -> None:
        """Raise ``ValueError`` unless `rows` has at least `min_size` distinct, valid indices."""
        if np.ndim(rows) != 1 or any(
            check_count(row, f"A row index in {parameter}", minimum=0) >= n_students for row in rows
        ):
            raise ValueError(
                f"{parameter} must contain lists of row indices from 0 to {n_students - 1}; "
                f"got {rows!r}."
            )
        if len(set(rows)) < len(rows):
            raise ValueError(
                f"A set in {parameter} must not repeat a student; got {self.format_names(rows)}."
            )
        if len(rows) < min_size:
            raise ValueError(
                f"A set in {parameter} must have at least {min_size} students; "
                f"got {self.format_names(rows)}."
            )

    def format_names(self, rows: Iterable[int]) -> str:
        """Return the names of the students in `rows`, formatted as "Ada, Ben and Cy"."""
        names = [f"student {row}" if self.names is None else str(self.names[row]) for row in rows]
        phrases = [", ".join(names[:-1]), *names[-1:]]
        return " and ".join(filter(None, phrases)) or "no students"

    def describe_meeting_rule(self) -> str:
        """Return the `min_common` rule as a sentence without a full stop."""
        noun = "times" if self.min_common > 1 else "time"
        return f"Each team needs {self.min_common} common meeting {noun}"

    def iter_membership_rules(self) -> Iterator[MembershipRule]:
        """Yield one rule per set in `together`, `apart` and `groups`."""
        for kind, student_sets in [("together", self.together), ("apart", self.apart)]:
            for rows in student_sets:
                description = f"{self.format_names(rows)} must be {kind}"
                yield MembershipRule(kind, tuple(map(int, rows)), description)
        for name, rows in self.groups.items():
            description = f"No team may have just one member of the group {name}"
            yield MembershipRule("group", tuple(map(int, rows)), description)

    def get_locked_teams(self) -> list[Rows]:
        """Return the locked teams, each as a sorted tuple of rows."""
        return [tuple(sorted(map(int, team))) for team in self.locked]

    def get_unlocked_rows_by_section(self, n_students: int) -> list[Indices]:
        """Return the rows outside locked teams, one array per section that has any."""
        locked_rows = np.array([row for team in self.locked for row in team], dtype=np.intp)
        sections = [None] * n_students if self.sections is None else self.sections
        rows_by_section = group_rows_by_label(sections, n_students, "sections")
        unlocked_rows = [np.setdiff1d(rows, locked_rows) for rows in rows_by_section.values()]
        return [rows for rows in unlocked_rows if rows.size]

    def breaches(self, teams: Sequence[Rows]) -> Iterator[Breach]:
        """Yield every violation of a rule by `teams`, each of which is a sorted tuple of rows."""
        yield from self._find_membership_violations(teams)
        available = None if self.available is None else np.asarray(self.available, dtype=bool)
        for team in teams:
            names = self.format_names(team)
            if self.sections is not None and len({self.sections[row] for row in team}) > 1:
                yield Breach("section", team, f"The team of {names} mixes sections.")
            if available is not None:
                time_count = available[list(team)].all(axis=0).sum()
                if time_count < self.min_common:
                    message = f"{self.describe_meeting_rule()}, but {names} have {time_count}."
                    yield Breach("meeting", team, message)
        for team in self.get_locked_teams():
            if team not in teams:
                message = f"The locked team of {self.format_names(team)} has been changed."
                yield Breach("locked", team, message)

    def _find_membership_violations(self, teams: Sequence[Rows]) -> Iterator[Breach]:
        """Yield one violation per `together` rule, and one per team for `apart` and `groups`."""
        labels = {row: team_index for team_index, team in enumerate(teams) for row in team}
        for rule in self.iter_membership_rules():
            counts = Counter(labels[row] for row in rule.students if row in labels)
            violating_teams = [
                teams[label] for label, count in counts.items() if not rule.allows_count(count)
            ]
            if violating_teams and rule.kind == "together":
                message = f"{rule.description}, but are in different teams."
                yield Breach(rule.kind, rule.students, message)
                continue
            for team in violating_teams:
                rows = tuple(row for row in team if row in rule.students)
                names = self.format_names(rows)
                if rule.kind == "apart":
                    message = f"{names} must be apart, but share a team."
                else:
                    message = f"{rule.description}, but {names} is the only one in a team."
                yield Breach(rule.kind, rows, message)


def group_rows_by_label(labels: Any, n_students: int, parameter: str) -> dict[Hashable, list[int]]:
    """Map each label to its rows, in order of first appearance. Errors name `parameter`."""
    if len(labels) != n_students:
        raise ValueError(
            f"{parameter} must have one entry for each of {n_students} students; got {len(labels)}."
        )
    rows_by_label: dict[Hashable, list[int]] = {}
    for row, label in enumerate(labels):
        if label is not None and is_missing(np.fromiter([label], object))[0]:
            raise ValueError(f"The entry in row {row} of {parameter} is missing.")
        rows_by_label.setdefault(label, []).append(row)
    return rows_by_label
