"""Lower bounds for set partitioning, from its linear-programming (LP) relaxation.

The LP has one column per candidate team, which can be millions. Column generation solves a
*restricted master LP* over a few columns, uses its dual values to compute the *reduced cost* of
every candidate, adds the candidates with the most negative reduced costs, and repeats.
"""

import numpy as np

from knnlib.matching import Floats
from knnlib.teams.bitmasks import Masks, count_pairs, make_mask, sum_over_members
from knnlib.teams.candidates import EquivalenceClasses, build_equality_constraints
from knnlib.teams.rules import Indices
from knnlib.teams.section import Section

# Costs in the LP are scaled so that the upper bound on the total cost is SCALED_UPPER_BOUND.
SCALED_UPPER_BOUND = 1e4
BIG_M = 1e5
REDUCED_COST_TOLERANCE = 1e-7
MAX_ENTERING_COLUMNS = 200  # per iteration


class LinearRelaxation:
    """The LP relaxation of one section, strengthened by one valid inequality per cluster.

    For a cluster of students with low mutual costs, a fractional solution can make more of its
    pairs teammates than any partition can. The inequality (a *cut*) limits that number of pairs.
    """

    def __init__(self, section: Section, equivalence_classes: EquivalenceClasses) -> None:
        self.section = section
        self.equivalence_classes = equivalence_classes
        self.cluster_masks = _find_clusters(section, equivalence_classes)
        self.max_cluster_pairs = _count_max_pairs(self.cluster_masks, section.team_sizes)

    def compute_bounds(
        self, masks: Masks, team_costs: Floats, upper_bound: float
    ) -> tuple[float, Floats]:
        """Return `lower_bound` and the non-negative `reduced_costs` of the candidates `masks`.

        The total cost of any partition into these candidates is at least `lower_bound` plus the
        reduced costs of its teams. By weak duality this holds even if the LP solver's dual values
        are not optimal. `upper_bound` only determines the scaling of the LP.
        """
        cost_scale = max(upper_bound, 1) / SCALED_UPPER_BOUND
        master_columns = np.arange(1)
        while True:
            dual_objective, dual_values, cut_multipliers = self._solve_master(
                masks[master_columns], team_costs[master_columns], cost_scale
            )
            reduced_costs = self._compute_reduced_costs(
                masks, team_costs, dual_values, cut_multipliers
            )
            entering_columns = _select_entering_columns(reduced_costs, master_columns, cost_scale)
            if not entering_columns.size:
                break
            master_columns = np.r_[master_columns, entering_columns]

        # Every partition has n_teams teams, so a constant can move from each team to the bound.
        min_reduced_cost = reduced_costs.min()
        lower_bound = dual_objective + self.section.n_teams * min_reduced_cost
        return lower_bound, reduced_costs - min_reduced_cost

    def _solve_master(
        self, masks: Masks, team_costs: Floats, cost_scale: float
    ) -> tuple[float, Floats, Floats]:
        """Solve the restricted master LP over the columns `masks`.

        Return the dual objective value, the dual values of the equality constraints and the
        non-negative Lagrange multipliers of the cuts, all in the units of `team_costs`.
        """
        from scipy.optimize import linprog

        A_eq, b_eq = build_equality_constraints(self.section, self.equivalence_classes, masks)
        A_ub = count_pairs(self.cluster_masks[:, None] & masks)
        # Big-M artificial variables, one per equality, keep the restricted master LP feasible.
        artificial_count = len(b_eq)
        result = linprog(
            np.r_[team_costs / cost_scale, np.full(artificial_count, BIG_M)],
            A_ub=np.pad(A_ub, [(0, 0), (0, artificial_count)]),
            b_ub=self.max_cluster_pairs,
            A_eq=np.c_[A_eq, np.eye(artificial_count)],
            b_eq=b_eq,
        )
        dual_values = result.eqlin.marginals * cost_scale
        cut_multipliers = np.maximum(-result.ineqlin.marginals * cost_scale, 0)
        dual_objective = dual_values @ b_eq - cut_multipliers @ self.max_cluster_pairs
        return dual_objective, dual_values, cut_multipliers

    def _compute_reduced_costs(
        self, masks: Masks, team_costs: Floats, dual_values: Floats, cut_multipliers: Floats
    ) -> Floats:
        """Return ``team_costs - dual_values @ A_eq + cut_multipliers @ A_ub`` for all `masks`.

        The products are computed from the masks, since the matrices would be too large to store.
        """
        *class_duals, max_size_dual = dual_values
        student_duals = np.zeros(self.section.n_students)
        for members, class_dual in zip(self.equivalence_classes, class_duals, strict=True):
            student_duals[members] = class_dual
        has_max_size = np.bitwise_count(masks) == self.section.team_sizes.max()
        reduced_costs = team_costs - sum_over_members(masks, student_duals)
        reduced_costs -= max_size_dual * has_max_size
        for cut in np.flatnonzero(cut_multipliers > 0):
            reduced_costs += cut_multipliers[cut] * count_pairs(masks & self.cluster_masks[cut])
        return reduced_costs


def _select_entering_columns(
    reduced_costs: Floats, master_columns: Indices, cost_scale: float
) -> Indices:
    """Return the columns with the most negative `reduced_costs`, except `master_columns`."""
    columns = np.flatnonzero(reduced_costs < -REDUCED_COST_TOLERANCE * cost_scale)
    if len(columns) > MAX_ENTERING_COLUMNS:
        order = np.argpartition(reduced_costs[columns], MAX_ENTERING_COLUMNS)
        columns = columns[order[:MAX_ENTERING_COLUMNS]]
    return np.setdiff1d(columns, master_columns)


def _find_clusters(section: Section, equivalence_classes: EquivalenceClasses) -> Masks:
    """Return the masks of all clusters in an average-linkage hierarchy of the equivalence classes.

    Any set of students gives a valid cut, but sets with low mutual costs raise the bound most.
    """
    from scipy.cluster.hierarchy import linkage

    cluster_masks = [make_mask(members) for members in equivalence_classes]
    representatives = np.array([members[0] for members in equivalence_classes])
    if len(representatives) > 1:
        i, j = np.triu_indices(len(representatives), 1)
        condensed_costs = section.costs[representatives[i], representatives[j]]
        for left, right, _, _ in linkage(condensed_costs, "average"):
            cluster_masks.append(cluster_masks[int(left)] | cluster_masks[int(right)])
    return np.array(cluster_masks, dtype=np.int64)


def _count_max_pairs(cluster_masks: Masks, team_sizes: Indices) -> Indices:
    """Return the maximum number of pairs in each cluster that a partition can make teammates.

    The maximum is attained by filling the teams with the cluster's members, largest team first.
    """
    cluster_sizes = np.bitwise_count(cluster_masks)
    preceding_capacity = team_sizes.cumsum() - team_sizes
    member_counts = np.clip(cluster_sizes[:, None] - preceding_capacity, 0, team_sizes)
    return (member_counts * (member_counts - 1) // 2).sum(axis=1)
