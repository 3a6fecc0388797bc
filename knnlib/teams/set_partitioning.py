"""The exact solver for a small section, formulated as a set-partitioning problem.

1. Enumerate every team that satisfies the rules (``candidates``). There can be millions.
2. Compute a lower bound and reduced costs from the LP relaxation (``column_generation``).
3. Discard each candidate whose reduced cost raises the lower bound above the upper bound
   (*reduced-cost fixing*). This usually removes nearly all candidates.
4. Select the remaining candidates of least total cost that contain each student exactly once
   (``integer_programming``).
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knnlib.matching import Floats
from knnlib.teams.bitmasks import Masks, count_pairs
from knnlib.teams.candidates import (
    build_equality_constraints,
    enumerate_candidates,
    find_equivalence_classes,
)
from knnlib.teams.column_generation import LinearRelaxation
from knnlib.teams.integer_programming import BranchAndBound, solve_milp
from knnlib.teams.rules import Indices
from knnlib.teams.section import TIE_TOLERANCE, Section

# Step 4 is tried on this many candidates in turn, those with the lowest reduced costs first.
COLUMN_LIMITS = (300, 3_000, 30_000, 300_000)
MAX_MILP_COLUMNS = 3_000
RELATIVE_TOLERANCE = 1e-9  # of the total cost


class SetPartitionSolver:
    """Find optimal partitions of one section.

    Attributes
    ----------
    proven : bool
        True until a call stops at a limit. While it is true, each result is optimal as requested,
        and a result of None proves that no such partition exists.
    """

    def __init__(self, section: Section) -> None:
        self.section = section
        self.proven = True
        self.equivalence_classes = find_equivalence_classes(section)
        self.relaxation = LinearRelaxation(section, self.equivalence_classes)
        self.masks, self.team_costs = enumerate_candidates(section, self.equivalence_classes)
        self.mean_costs = self.team_costs / count_pairs(self.masks)

    def minimize_worst_mean(self, labels: Indices) -> Indices:
        """Minimise the largest mean pair cost of a team, starting from the feasible `labels`."""
        while True:
            max_mean = self.section.compute_worst_mean(labels) - TIE_TOLERANCE
            improved_labels = self.find_partition(max_mean, first_feasible=True)
            if improved_labels is None:
                return labels
            labels = improved_labels

    def find_partition(
        self,
        max_mean: float = np.inf,
        incumbent: Indices | None = None,
        *,
        first_feasible: bool = False,
        column_limits: Sequence[int] = (),
    ) -> Indices | None:
        """Return the labels of the partition of least total cost, or None if none is found.

        Parameters
        ----------
        max_mean : float
            The upper limit on each team's mean pair cost.
        incumbent : ndarray, optional
            The labels of a known partition. Only a partition of lower total cost is returned.
        first_feasible : bool
            Return the first partition found, whether or not its total cost is minimal.
        column_limits : sequence of int, optional
            Overrides `COLUMN_LIMITS`.
        """
        if incumbent is None:
            max_pair_cost = min(max_mean, self.section.costs.max())
            max_total_cost = int(self.section.pair_counts.sum()) * max_pair_cost
            upper_bound = max_total_cost * (1 + RELATIVE_TOLERANCE) + 1
        else:
            upper_bound = self._compute_upper_bound(incumbent)
        is_allowed = (self.mean_costs <= max_mean) & (self.team_costs <= upper_bound)
        if not is_allowed.any():
            return None
        masks, team_costs = self.masks[is_allowed], self.team_costs[is_allowed]

        lower_bound, reduced_costs = self.relaxation.compute_bounds(masks, team_costs, upper_bound)
        column_bounds = lower_bound + reduced_costs  # on any partition that contains the column
        columns = np.flatnonzero(column_bounds <= upper_bound)
        columns = columns[np.argsort(reduced_costs[columns], kind="stable")]

        best_labels = None
        for column_limit in column_limits or COLUMN_LIMITS:
            if not columns.size:
                return best_labels
            subset = columns[:column_limit]
            labels, is_exhaustive = self._solve_integer_program(
                masks[subset], team_costs[subset], reduced_costs[subset], lower_bound, upper_bound
            )
            if labels is not None and self.section.compute_team_costs(labels).sum() <= upper_bound:
                if first_feasible:
                    return labels
                best_labels = labels
                upper_bound = self._compute_upper_bound(labels)
                columns = columns[column_bounds[columns] <= upper_bound]
            if is_exhaustive and len(columns) <= column_limit:
                return best_labels
        self.proven = False
        return best_labels

    def prove_infeasibility(self) -> bool:
        """Return whether the smallest column limit suffices to prove that no partition exists."""
        labels = self.find_partition(first_feasible=True, column_limits=COLUMN_LIMITS[:1])
        return labels is None and self.proven

    def _compute_upper_bound(self, incumbent: Indices) -> float:
        """Return the largest total cost that improves on `incumbent` by more than rounding error.

        Quantisation can change the difference between two totals by 1 per pair of teammates.
        """
        total_cost = self.section.compute_team_costs(incumbent).sum()
        return total_cost * (1 - RELATIVE_TOLERANCE) - self.section.pair_counts.sum()

    def _solve_integer_program(
        self,
        masks: Masks,
        team_costs: Floats,
        reduced_costs: Floats,
        lower_bound: float,
        upper_bound: float,
    ) -> tuple[Indices | None, bool]:
        """Return the best labels using `masks`, or None, and whether the search was exhaustive."""
        A_eq, b_eq = build_equality_constraints(self.section, self.equivalence_classes, masks)
        multiplicities, is_exhaustive = None, False
        if len(masks) > COLUMN_LIMITS[0]:
            multiplicities, is_exhaustive = BranchAndBound(
                A_eq,
                b_eq,
                team_costs,
                reduced_costs=reduced_costs,
                lower_bound=lower_bound,
                upper_bound=upper_bound,
            ).solve()
        if not is_exhaustive and len(masks) <= MAX_MILP_COLUMNS:
            multiplicities, is_exhaustive = solve_milp(A_eq, b_eq, team_costs)
        if multiplicities is None:
            return None, is_exhaustive
        return self._decode_labels(A_eq, multiplicities), is_exhaustive

    def _decode_labels(self, A_eq: Floats, multiplicities: Indices) -> Indices:
        """Convert a solution of the integer program to each student's team index."""
        # A team's composition is its number of members from each equivalence class.
        compositions = np.repeat(A_eq[:-1].T, multiplicities, axis=0).astype(int).tolist()
        # Larger teams come first, as in section.team_sizes.
        compositions.sort(key=lambda counts: (sum(counts), counts), reverse=True)
        counts_by_class = np.transpose(compositions)
        labels = np.empty(self.section.n_students, dtype=np.intp)
        for members, counts in zip(self.equivalence_classes, counts_by_class, strict=True):
            labels[members] = np.repeat(np.arange(len(compositions)), counts)
        return labels


def make_feasibility_solver(section: Section) -> SetPartitionSolver:
    """Return a solver for the rules alone. Zero costs make more students interchangeable."""
    return SetPartitionSolver(replace(section, costs=np.zeros_like(section.costs)))
