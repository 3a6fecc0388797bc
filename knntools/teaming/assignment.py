"""The assignment of students to teams: swap students, lock teams and form the remaining ones."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlib._utils.text import quote_text
from knnlib.exceptions import UsageError
from knnlib.teams import Rules, form_teams
from knntools.surveys.survey import Survey
from knntools.text import format_list, get_natural_sort_key, normalize_label

# Team names by the index of an eligible student. Unassigned students have no entry.
Assignment = dict[int, str]


@dataclass(frozen=True)
class Team:
    """A team's name, its members' indices, and the times common to the members who gave any."""

    name: str
    member_indices: list[int]
    common_times: list[str]
    members_without_times: list[int]

    def format_times(self) -> str:
        """List the common times, and mark them as unconfirmed if a member gave no times."""
        count = len(self.members_without_times)
        if count == len(self.member_indices):
            return "(no member gave times)"
        marker = f" (unconfirmed: {count} member{'s' * (count > 1)} gave no times)"
        return "; ".join(self.common_times) + (marker if count and self.common_times else "")


def swap_students(
    assignment: Assignment, survey: Survey, full_survey: Survey, identifiers: Sequence[str]
) -> str:
    """Exchange the teams of two students in ``assignment``, and return a note on the change.

    ``survey`` has the eligible students, and ``full_survey`` also has the solo students.
    """
    for identifier in identifiers:
        if not survey.has_student(identifier):
            reason = full_survey.get_exclusion_reason(identifier, "--swap")
            raise UsageError(f"--swap: {quote_text(identifier)} {reason}.")
        if survey.get_student_index(identifier) not in assignment:
            raise UsageError(f"--swap: {quote_text(identifier)} has no team yet.")
    first, second = map(survey.get_student_index, identifiers)
    if assignment[first] == assignment[second]:
        team_name = quote_text(assignment[first])
        raise UsageError(f"--swap: {format_list(identifiers)} are both in team {team_name}.")
    assignment[first], assignment[second] = assignment[second], assignment[first]
    return (
        f"{identifiers[0]} moved to team {assignment[first]}, "
        f"and {identifiers[1]} to team {assignment[second]}."
    )


def select_teams(assignment: Assignment, team_names: Sequence[str]) -> Assignment:
    """Return the part of ``assignment`` for the teams that ``--lock`` names."""
    name_by_key = {normalize_label(name): name for name in group_by_team(assignment)}
    for name in team_names:
        if normalize_label(name) not in name_by_key:
            hint = f"The teams are {format_list(name_by_key.values(), limit=12)}."
            raise UsageError(f"--lock: there is no team {quote_text(name)}. {hint}")
    selected_keys = set(map(normalize_label, team_names))
    return {i: name for i, name in assignment.items() if normalize_label(name) in selected_keys}


def group_by_team(assignment: Assignment) -> dict[str, list[int]]:
    """Return the member indices of each team, sorted by team name."""
    teams: dict[str, list[int]] = {}
    for index in sorted(assignment):
        teams.setdefault(assignment[index], []).append(index)
    return {name: teams[name] for name in sorted(teams, key=get_natural_sort_key)}


def add_locked_teams(rules: Rules, locked: Assignment) -> Rules:
    """Return a copy of ``rules`` in which the teams of ``locked`` are locked."""
    return replace(rules, locked=list(group_by_team(locked).values()))


def complete_assignment(
    costs: NDArray[np.float64], rules: Rules, locked: Assignment, **options: Any
) -> tuple[Assignment, bool]:
    """Assign the students who are not in ``locked``, and return whether that is proven optimal.

    Locked teams keep their names, and new teams get the lowest unused numbers. ``options`` are
    passed to `form_teams`.
    """
    result = form_teams(costs, rules=add_locked_teams(rules, locked), **options)
    used_names = set(map(normalize_label, locked.values()))
    unused_names = (name for name in map(str, itertools.count(1)) if name not in used_names)
    assignment = dict(locked)
    for member_indices in result.members:
        if member_indices[0] not in locked:
            assignment |= dict.fromkeys(map(int, member_indices), next(unused_names))
    return assignment, result.proven


def list_teams(assignment: Assignment, survey: Survey) -> list[Team]:
    """Return the teams with their common meeting times."""
    times, available = survey.compute_availability()
    teams = []
    for name, indices in group_by_team(assignment).items():
        without_times = [index for index in indices if survey.students[index].times is None]
        is_common = available[indices].all(axis=0) & (len(without_times) < len(indices))
        common_times = [times[j] for j in np.flatnonzero(is_common)]
        teams.append(Team(name, indices, common_times, without_times))
    return teams
