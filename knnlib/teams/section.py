"""The problem instance for one section, which the tabu search and the exact solver both read."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knnlib.matching import Floats
from knnlib.teams.rules import Indices, MembershipRule

# `quantize_costs` can make two equal mean costs differ by 1. Means within this tolerance are tied.
TIE_TOLERANCE = 1.5


@dataclass(frozen=True, eq=False)
class Section:
    """The students of one section, indexed from 0, with their costs, team sizes and rules.

    A solution is an array `labels` with each student's team index. Team ``k`` always has
    ``team_sizes[k]`` members.

    Attributes
    ----------
    costs : ndarray of shape (n_students, n_students)
        Pair costs from :func:`quantize_costs`.
    team_sizes : ndarray of shape (n_teams,)
        In descending order.
    rules : list of MembershipRule
    available : ndarray of shape (n_students, n_times)
    min_common : int
        The number of common meeting times that each team requires.
    """

    costs: Floats
    team_sizes: Indices
    rules: list[MembershipRule]
    available: NDArray[np.bool_]
    min_common: int

    @property
    def n_students(self) -> int:
        return len(self.costs)

    @property
    def n_teams(self) -> int:
        return len(self.team_sizes)

    @property
    def pair_counts(self) -> Indices:
        """The number of pairs in each team."""
        return self.team_sizes * (self.team_sizes - 1) // 2

    def compute_team_costs(self, labels: Indices) -> Floats:
        """Return the sum of the pair costs in each team."""
        is_teammate = labels[:, None] == labels
        student_costs = (self.costs * is_teammate).sum(axis=1)
        return np.bincount(labels, weights=student_costs) / 2

    def compute_worst_mean(self, labels: Indices) -> float:
        """Return the largest mean pair cost of any team."""
        return float((self.compute_team_costs(labels) / self.pair_counts).max())


def quantize_costs(costs: Floats) -> Floats:
    """Shift, scale and round `costs` to non-negative integers of at most 40 bits, as float64.

    The sum of all entries fits in the float64 significand, so every sum is exact. Exact sums do
    not depend on the order of addition, which makes the search identical on all machines.
    """
    n_students = len(costs)
    is_off_diagonal = ~np.eye(n_students, dtype=bool)
    shifted_costs = costs - costs[is_off_diagonal].min()
    np.fill_diagonal(shifted_costs, 0)
    bit_count = min(40, 52 - 2 * n_students.bit_length())
    _, max_exponent = np.frexp(shifted_costs.max())
    return np.rint(np.ldexp(shifted_costs, bit_count - max_exponent))
