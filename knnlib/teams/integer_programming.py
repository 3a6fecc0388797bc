"""Two solvers for the integer program: minimise ``costs @ x`` subject to ``A_eq @ x == b_eq``.

``x[j]`` is the non-negative integer multiplicity of column ``j``. Each solver returns the best `x`
that it found, or None, and whether its search was exhaustive. The limits count operations rather
than seconds, so the result does not depend on the speed of the machine.
"""

import numpy as np
from numpy.typing import NDArray

from knnlib.matching import Floats
from knnlib.teams.rules import Indices

MILP_NODE_LIMIT = 200
# Branch and bound counts one operation per column that it examines, plus an overhead per node.
OPERATION_LIMIT = 40_000_000
OPERATIONS_PER_NODE = 500


def solve_milp(A_eq: Floats, b_eq: Floats, costs: Floats) -> tuple[Indices | None, bool]:
    """Solve with SciPy's ``milp``, which is fast if there are many feasible solutions."""
    from scipy.optimize import milp

    result = milp(
        costs * (1e6 / max(costs.max(), 1)),  # scaled to suit the solver's absolute tolerances
        constraints=(A_eq, b_eq, b_eq),
        integrality=1,
        options={"mip_rel_gap": 0, "node_limit": MILP_NODE_LIMIT, "presolve": False},
    )
    is_exhaustive = int(result.status) in (0, 2)  # 0: optimal, 2: infeasible
    multiplicities = None if result.x is None else np.rint(result.x).astype(np.intp)
    return multiplicities, is_exhaustive


class BranchAndBound:
    """Depth-first branch and bound, which is faster than ``milp`` if few solutions are feasible.

    Parameters
    ----------
    A_eq, b_eq, costs : ndarray
        The integer program. All entries are integers.
    reduced_costs : ndarray
        Non-negative, one per column, in ascending order.
    lower_bound : float
        Every solution costs at least this plus the `reduced_costs` of its columns.
    upper_bound : float
        Solutions that cost more are rejected.
    """

    def __init__(
        self,
        A_eq: Floats,
        b_eq: Floats,
        costs: Floats,
        *,
        reduced_costs: Floats,
        lower_bound: float,
        upper_bound: float,
    ) -> None:
        self.A_eq = A_eq.astype(np.int8)
        self.b_eq = b_eq.astype(np.int8)
        self.costs = costs
        self.reduced_costs = reduced_costs
        self.lower_bound = lower_bound
        self.upper_bound = upper_bound
        self.incumbent: Indices | None = None  # the best solution so far
        self.operation_count = 0

    def solve(self) -> tuple[Indices | None, bool]:
        """Return the best solution found, or None, and whether the search was exhaustive."""
        self._expand_node([], self.lower_bound, self.b_eq, np.arange(len(self.costs)))
        return self.incumbent, self.operation_count <= OPERATION_LIMIT

    def _expand_node(
        self,
        selected_columns: list[int],
        node_bound: float,
        residual: NDArray[np.int8],
        columns: Indices,
    ) -> None:
        """Search all completions of the partial solution `selected_columns` that use `columns`.

        `node_bound` is a lower bound on their cost, and `residual` is ``b_eq - A_eq @ x``.
        """
        if not residual.any():
            total_cost = self.costs[selected_columns].sum()
            if total_cost <= self.upper_bound:
                self.incumbent = np.bincount(selected_columns, minlength=len(self.costs))
                self.upper_bound = total_cost - 1  # costs are integers
            return

        # Bound: discard the columns that would exceed upper_bound or the residual.
        max_reduced_cost = self.upper_bound - node_bound
        column_count = np.searchsorted(self.reduced_costs[columns], max_reduced_cost, side="right")
        columns = columns[:column_count]
        self.operation_count += len(columns) + OPERATIONS_PER_NODE
        columns = columns[(self.A_eq.take(columns, axis=1) <= residual[:, None]).all(axis=0)]

        # Branch on the unsatisfied constraint that the fewest columns cover.
        covers_constraint = self.A_eq.take(columns, axis=1)[residual > 0] > 0
        branch_constraint = covers_constraint.sum(axis=1).argmin()
        is_unexplored = np.ones(len(columns), dtype=bool)
        for index in np.flatnonzero(covers_constraint[branch_constraint]):
            column = columns[index]
            child_bound = node_bound + self.reduced_costs[column]
            if self.operation_count > OPERATION_LIMIT or child_bound > self.upper_bound:
                return
            self._expand_node(
                [*selected_columns, column],
                child_bound,
                residual - self.A_eq[:, column],
                columns[is_unexplored],
            )
            is_unexplored[index] = False
