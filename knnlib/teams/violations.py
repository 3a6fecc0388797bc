"""The penalty function of the tabu search, evaluated for every replacement of one team member."""

import numpy as np

from knnlib.matching import Floats
from knnlib.teams.rules import Indices
from knnlib.teams.section import Section


class ViolationCounter:
    """Measure how far a team is from satisfying the rules. A feasible team has violation 0.

    The violation of a team is the sum of:

    - apart: 2 per pair in the team;
    - together: 1 per pair with exactly one student in the team;
    - group: 2 per group with exactly one member in the team;
    - meeting: 2 per unavailable member at each of the team's `min_common` best times.
    """

    def __init__(self, section: Section) -> None:
        n_students = section.n_students
        self.pair_penalties = np.zeros((n_students, n_students), dtype=np.float32)
        group_indicators = []
        for rule in section.rules:
            if rule.kind == "group":
                group_indicators.append(np.isin(np.arange(n_students), rule.students))
            else:
                penalty = 2 if rule.kind == "apart" else -2
                self.pair_penalties[np.ix_(rule.students, rule.students)] = penalty
        np.fill_diagonal(self.pair_penalties, 0)
        # Each student counts 1 per required partner. The -2 of a pair in one team cancels both.
        self.partner_counts = (self.pair_penalties < 0).sum(axis=1)
        # Indicator matrices, of shapes (n_groups, n_students) and (n_times, n_students).
        self.in_group = np.array(group_indicators, dtype=np.float32).reshape(-1, n_students)
        self.unavailable = np.ascontiguousarray(~section.available.T, dtype=np.float32)
        self.min_common = section.min_common

    def count_after_replacement(self, members: Indices) -> Floats:
        """Return a matrix whose entry ``[i, j]`` is the violation if `j` replaces `members[i]`."""
        violations = sum_pairs_after_replacement(self.pair_penalties, members)
        violations += _sum_other_rows(self.partner_counts[members])[:, None] + self.partner_counts
        if self.in_group.size:
            violations += 2 * self._count_isolated_members(members)
        if self.min_common:
            violations += 2 * self._count_absences(members)
        return violations

    def _count_isolated_members(self, members: Indices) -> np.ndarray:
        """Count the groups with exactly one member in the team, after each replacement."""
        group_counts = _sum_other_rows(self.in_group.T[members])
        has_one_member = (group_counts == 1).astype(np.float32)
        has_no_member = group_counts == 0
        # For each of its groups, the new member raises the count from 0 to 1 or from 1 to 2.
        changes = (has_no_member - has_one_member) @ self.in_group
        return has_one_member.sum(axis=1, keepdims=True) + changes

    def _count_absences(self, members: Indices) -> np.ndarray | int:
        """Sum the unavailable members over the `min_common` best times, after each replacement.

        Unlike the number of missing common times, this decreases as a team approaches feasibility.
        """
        absence_counts = _sum_other_rows(self.unavailable.T[members])
        total_absences: np.ndarray | int = 0
        for threshold in range(len(members)):
            # Count the times with at most `threshold` absences, including the new member's.
            time_counts = (absence_counts <= threshold).sum(axis=1, keepdims=True)
            time_counts = time_counts - (absence_counts == threshold) @ self.unavailable
            # This many of the min_common best times have more than `threshold` absences.
            deficits = np.maximum(self.min_common - time_counts, 0)
            if not deficits.any():
                break
            total_absences = total_absences + deficits
        return total_absences


def sum_pairs_after_replacement(pair_values: np.ndarray, members: Indices) -> np.ndarray:
    """Sum the symmetric matrix `pair_values` over the pairs of a team, after each replacement.

    Entry ``[i, j]`` of the result is the sum if student `j` replaces ``members[i]``.
    """
    added_sums = _sum_other_rows(pair_values[members])
    removed_sums = added_sums[np.arange(len(members)), members]
    team_sum = removed_sums.sum() / 2
    return added_sums + (team_sum - removed_sums)[:, None]


def _sum_other_rows(values: np.ndarray) -> np.ndarray:
    """Return the leave-one-out sums: row ``i`` is the sum of all rows of `values` except ``i``."""
    return values.sum(axis=0) - values
