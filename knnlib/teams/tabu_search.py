"""Tabu search over swaps of two students, with adaptive penalties for violated constraints.

The search is a sequence of short *trajectories*. A trajectory starts from one random student and
repeatedly applies the best swap, even if that raises the cost or violates a rule. Returning a
student to a team that they have just left is *tabu* (forbidden) for a few steps. A trajectory ends
as soon as it improves on its initial solution. If it reaches its maximum length, it is reverted.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knnlib.matching import Floats
from knnlib.teams.rules import Indices
from knnlib.teams.section import TIE_TOLERANCE, Section
from knnlib.teams.violations import ViolationCounter, sum_pairs_after_replacement

MAX_ACTIVE_STUDENTS = 24  # each step evaluates the swaps of these students with all others
MAX_TABU_TENURE = 7  # steps
MIN_TRAJECTORY_LENGTH = 2
TRAJECTORY_RESET_LENGTH = 200  # from this length on, the next change is a reset to the minimum
FAILURES_PER_LENGTH = 8  # consecutive failed trajectories after which the length increases


class Objective(NamedTuple):
    """The quality of a solution. Tuples compare lexicographically, and lower is better."""

    violation: float  # of the rules
    excess_cost: float  # above the teams' cost limits
    total_cost: float


class TabuEntry(NamedTuple):
    """`student` may not join `team` until after `last_step`."""

    student: int
    team: int
    last_step: int


class TabuSearch:
    """The current solution for one section, and the tables that evaluate swaps incrementally.

    Attributes
    ----------
    labels : ndarray of shape (n_students,)
        Each student's team. The initial solution is random.
    team_costs, team_violations : ndarray of shape (n_teams,)
        Each team's sum of pair costs, and its violation as defined by `ViolationCounter`.
    replacement_costs, replacement_violations : ndarray of shape (n_students, n_students)
        Entry ``[i, j]`` is the value for the team of student `i` if student `j` replaces `i`. It
        depends only on that team, so a swap updates only the rows of two teams.
    """

    def __init__(
        self, section: Section, random_state: np.random.RandomState, default_steps: int
    ) -> None:
        n_students, n_teams = section.n_students, section.n_teams
        self.section = section
        self.random_state = random_state
        self.default_steps = default_steps
        self.pair_counts = section.pair_counts
        self.penalty_scale = max(1.0, section.costs.sum() / n_students**2)  # the mean cost
        self.violation_counter = ViolationCounter(section)

        self.labels = random_state.permutation(np.repeat(np.arange(n_teams), section.team_sizes))
        self.team_costs = np.zeros(n_teams)
        self.team_violations = np.zeros(n_teams)
        self.replacement_costs = np.zeros((n_students, n_students))
        self.replacement_violations = np.zeros((n_students, n_students), dtype=np.float32)
        for team in range(n_teams):
            self._update_tables(team)

    @property
    def is_feasible(self) -> bool:
        """Whether the current solution satisfies every rule."""
        return not self.team_violations.any()

    def set_labels(self, labels: Indices) -> None:
        """Replace the current solution with `labels`, which must have the same team sizes."""
        changed_teams = np.unique(labels[labels != self.labels])
        self.labels = labels
        for team in changed_teams:
            self._update_tables(team)

    def improve_solution(
        self, max_mean: float = np.inf, *, minimize_worst: bool = False, steps: int | None = None
    ) -> None:
        """Run trajectories that lower the `Objective`.

        Parameters
        ----------
        max_mean : float
            The limit on each team's mean pair cost, which defines ``Objective.excess_cost``.
        minimize_worst : bool
            Whenever all teams satisfy `max_mean`, lower it to just below the largest mean.
        steps : int, optional
            No trajectory starts after this many steps. The default is `default_steps`.
        """
        remaining_steps = self.default_steps if steps is None else steps
        max_length = MIN_TRAJECTORY_LENGTH
        failure_count = 0
        while remaining_steps > 0 and not self._is_trivially_optimal():
            if minimize_worst and (self.team_costs <= max_mean * self.pair_counts).all():
                max_mean = (self.team_costs / self.pair_counts).max() - TIE_TOLERANCE
            cost_limits = np.floor(max_mean * self.pair_counts)
            step_count, has_improved = self._run_trajectory(max_length, cost_limits)
            remaining_steps -= step_count

            # Short trajectories take less time, but only long ones escape deep local minima.
            length_change = 1 + max_length // 4
            failure_count = 0 if has_improved else failure_count + 1
            if has_improved:
                max_length = max(MIN_TRAJECTORY_LENGTH, max_length - length_change)
            elif failure_count >= FAILURES_PER_LENGTH:
                failure_count = 0
                if max_length < TRAJECTORY_RESET_LENGTH:
                    max_length += length_change
                else:
                    max_length = MIN_TRAJECTORY_LENGTH

    def _is_trivially_optimal(self) -> bool:
        """Return whether there is only one team, or the solution is feasible at zero cost."""
        return self.section.n_teams == 1 or (self.is_feasible and not self.team_costs.any())

    def _run_trajectory(self, max_length: int, cost_limits: Floats) -> tuple[int, bool]:
        """Apply up to `max_length` swaps. Return the step count and whether the objective fell."""
        fallback_labels = self.labels.copy()
        initial_objective = self._compute_objective(cost_limits)
        first_student = self._sample_first_student(cost_limits)
        active_students = np.array([first_student])
        penalty_weights = self._sample_penalty_weights()
        last_modified = np.zeros(self.section.n_teams, dtype=int)  # a step, or 0 if unmodified
        tabu_list: list[TabuEntry] = []

        # A swap moves two students. One in three trajectories that start in a larger team instead
        # begins by transferring a single student to a smaller team.
        is_in_larger_team = self.pair_counts[self.labels[first_student]] > self.pair_counts.min()
        if is_in_larger_team and self.random_state.randint(3) == 0:
            last_modified[self._transfer_student(first_student)] = 1
            if self._compute_objective(cost_limits) < initial_objective:
                return 1, True
            active_students = self._select_active_students(last_modified)

        for step in range(1, max_length + 1):
            tabu_list = [entry for entry in tabu_list if entry.last_step >= step]
            deltas = self._compute_swap_deltas(active_students, cost_limits, penalty_weights)
            students = self._select_best_swap(deltas, active_students, tabu_list)
            if students is None:
                break
            teams = self.labels[students]
            self.labels[students] = teams[::-1]
            last_modified[teams] = step
            for student, team in zip(students, teams, strict=True):
                self._update_tables(team)
                tenure = 1 + self.random_state.randint(MAX_TABU_TENURE)
                tabu_list.append(TabuEntry(student, team, step + tenure))

            if self._compute_objective(cost_limits) < initial_objective:
                return step, True
            if 0 < self.team_violations.sum() <= initial_objective.violation:
                # Accept a plateau move between infeasible solutions, to diversify the search.
                fallback_labels = self.labels.copy()

            # Continue from the modified teams that violate a constraint, or else from all modified
            # teams. The weight of a persistent violation grows fastest, until the best swap is one
            # that moves the violation to another team.
            needs_repair = self._find_violating_teams(cost_limits) & (last_modified > 0)
            if needs_repair.any():
                active_students = self._select_active_students(last_modified * needs_repair)
                penalty_weights *= np.where(needs_repair, 1.4, 1.1)
            else:
                active_students = self._select_active_students(last_modified)
                penalty_weights *= 0.8

        self.set_labels(fallback_labels)
        return step, False

    def _compute_objective(self, cost_limits: Floats) -> Objective:
        excess_cost = np.maximum(self.team_costs - cost_limits, 0).sum()
        return Objective(self.team_violations.sum(), excess_cost, self.team_costs.sum())

    def _find_violating_teams(self, cost_limits: Floats) -> NDArray[np.bool_]:
        """Return whether each team violates a rule or exceeds its cost limit."""
        return (self.team_violations > 0) | (self.team_costs > cost_limits)

    def _sample_first_student(self, cost_limits: Floats) -> int:
        """Return a random student, from a violating team if there is one."""
        students = np.flatnonzero(self._find_violating_teams(cost_limits)[self.labels])
        if not students.size:
            students = np.arange(self.section.n_students)
        return students[self.random_state.randint(len(students))]

    def _sample_penalty_weights(self) -> Floats:
        """Return one random weight for all teams, 16 times larger if the solution is infeasible."""
        exponent = self.random_state.randint(-3, 4) + (0 if self.is_feasible else 4)
        return np.full(self.section.n_teams, self.penalty_scale * 2.0**exponent)

    def _select_active_students(self, team_priorities: Indices) -> Indices:
        """Return the members of the teams of highest positive priority. Ties break at random."""
        priorities = team_priorities[self.labels]
        students = self.random_state.permutation(np.flatnonzero(priorities))
        order = np.argsort(-priorities[students], kind="stable")
        return students[order[:MAX_ACTIVE_STUDENTS]]

    def _transfer_student(self, student: int) -> list[int]:
        """Move `student` to the smaller team of least added cost. Return the two team indices."""
        added_costs = np.bincount(self.labels, weights=self.section.costs[student])
        source = self.labels[student]
        is_smaller = self.pair_counts < self.pair_counts[source]
        target = np.where(is_smaller, added_costs, np.inf).argmin()
        # The two teams exchange indices, so that team k still has team_sizes[k] members.
        labels = self.labels.copy()
        labels[self.labels == source] = target
        labels[self.labels == target] = source
        labels[student] = source
        self.set_labels(labels)
        return [source, int(target)]

    def _compute_swap_deltas(
        self, active_students: Indices, cost_limits: Floats, penalty_weights: Floats
    ) -> Floats:
        """Return the change in penalised cost if ``active_students[i]`` swaps with student `j`.

        Entry ``[i, j]`` is infinite if the two students are in the same team.
        """
        # The limit and the weight of each student's team.
        limits, weights = cost_limits[self.labels], penalty_weights[self.labels]
        current_costs = self._add_penalties(
            self.team_costs[self.labels], self.team_violations[self.labels], limits, weights
        )
        active_team_costs = self._add_penalties(
            self.replacement_costs[active_students],
            self.replacement_violations[active_students],
            limits[active_students, None],
            weights[active_students, None],
        )
        other_team_costs = self._add_penalties(
            self.replacement_costs.T[active_students],
            self.replacement_violations.T[active_students],
            limits,
            weights,
        )
        deltas = active_team_costs - current_costs[active_students, None]
        deltas += other_team_costs - current_costs
        deltas[self.labels[active_students, None] == self.labels] = np.inf
        return deltas

    def _add_penalties(
        self, costs: Floats, violations: np.ndarray, cost_limits: Floats, weights: Floats
    ) -> Floats:
        """Return ``costs + weights * violations``, counting cost above a limit as a violation."""
        if cost_limits.flat[0] < np.inf:  # the limits are all finite or all infinite
            excess_costs = np.maximum(costs - cost_limits, 0)
            fixed_terms = (excess_costs > 0) / 4
            violations = violations + fixed_terms + excess_costs * (4 / self.penalty_scale)
        return costs + weights * violations

    def _select_best_swap(
        self, deltas: Floats, active_students: Indices, tabu_list: list[TabuEntry]
    ) -> list[int] | None:
        """Return the two students of the best swap that is not tabu, or None if there is none.

        Ties break at random. The entries of `deltas` for tabu swaps are overwritten.
        """
        for student, team, _ in tabu_list:
            deltas[self.labels[active_students] == team, student] = np.inf
            deltas[np.ix_(active_students == student, self.labels == team)] = np.inf
        best_indices = np.flatnonzero(deltas == deltas.min())
        flat_index = best_indices[self.random_state.randint(len(best_indices))]
        row, other_student = divmod(flat_index, self.section.n_students)
        if deltas[row, other_student] == np.inf:
            return None
        return [active_students[row], other_student]

    def _update_tables(self, team: int) -> None:
        """Recompute the cost, the violation and the replacement tables of `team`."""
        members = np.flatnonzero(self.labels == team)
        # Replacing a student with the same student leaves the team unchanged.
        diagonal_index = members[0], members[0]
        self.replacement_costs[members] = sum_pairs_after_replacement(self.section.costs, members)
        self.team_costs[team] = self.replacement_costs[diagonal_index]
        if self.section.rules or self.section.min_common:
            violations = self.violation_counter.count_after_replacement(members)
            self.replacement_violations[members] = violations
            self.team_violations[team] = self.replacement_violations[diagonal_index]
