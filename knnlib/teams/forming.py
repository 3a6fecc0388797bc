"""Form teams: validate the rules, run the tabu search, and solve small sections exactly."""

from collections.abc import Sequence
from dataclasses import replace
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from knnlib._utils.validation import check_choice, check_count, convert_to_array
from knnlib.exceptions import UsageError
from knnlib.matching import Floats
from knnlib.teams.infeasibility import find_counting_conflicts, find_infeasible_subset
from knnlib.teams.rules import Indices, MembershipRule, Rules
from knnlib.teams.scoring import Teams, score_teams
from knnlib.teams.section import TIE_TOLERANCE, Section, quantize_costs
from knnlib.teams.set_partitioning import SetPartitionSolver, make_feasibility_solver
from knnlib.teams.tabu_search import TabuSearch
from knnlib.teams.validation import make_random_state, validate_costs_and_rules

MAX_STUDENTS = 5_000
# The limits of the exact solver: students per section, and candidate teams in all sections.
MAX_EXACT_STUDENTS = 24
MAX_CANDIDATES = 4_000_000
# Additional runs of the tabu search for a section that is still infeasible, and their length.
MAX_RETRIES = 6
STEPS_PER_RETRY = 2_000


class NoTeamsError(UsageError):
    """No partition that satisfies every rule was found.

    Attributes
    ----------
    proven : bool
        True if the rules are proven infeasible. False if the search reached its step limit, in
        which case a feasible partition may exist.
    reasons : tuple of str
        The conflicting rules if `proven`, and otherwise the violations in `closest`.
    closest : Teams or None
        The infeasible partition at which the search ended. None if `proven`.
    """

    def __init__(self, reasons: Sequence[str], proven: bool, closest: Teams | None = None) -> None:
        self.reasons = tuple(reasons)
        self.proven = proven
        self.closest = closest
        super().__init__(self.reasons, proven, closest)

    def __str__(self) -> str:
        if self.proven:
            summary = "It is impossible for teams of these sizes to satisfy all of these rules:"
        else:
            summary = (
                "No teams that satisfy every rule were found, though some may exist. Increase "
                "effort, change seed or relax a rule. The closest attempt violates these rules:"
            )
        return "\n- ".join([summary, *self.reasons])


def team_sizes(n: int, size: int, uneven: str = "nearest") -> list[int]:
    """Return the team sizes for `n` students in descending order. They differ by at most one.

    If `size` does not divide `n`, `uneven` makes some teams ``"smaller"`` or ``"larger"``, or
    selects whichever of the two is ``"nearest"`` to `size`. Every team has at least two members.

    Examples
    --------
    >>> team_sizes(13, 4), team_sizes(13, 4, "smaller"), team_sizes(11, 4)
    ([5, 4, 4], [4, 3, 3, 3], [4, 4, 3])
    """
    _validate_size_options(size, uneven)
    if n < 2:
        raise ValueError(f"n must be at least 2 students; got {n}.")
    smaller_sizes = _divide_evenly(n, n_teams=min((n + size - 1) // size, n // 2))
    larger_sizes = _divide_evenly(n, n_teams=max(n // size, 1))
    if uneven == "nearest":
        return min(smaller_sizes, larger_sizes, key=lambda sizes: _list_deviations(sizes, size))
    return smaller_sizes if uneven == "smaller" else larger_sizes


def form_teams(
    costs: ArrayLike,
    size: int = 4,
    *,
    rules: Rules | None = None,
    objective: str = "worst",
    seed: int = 0,
    uneven: str = "nearest",
    effort: float = 1.0,
) -> Teams:
    """Partition the students into teams that satisfy `rules` and minimise `objective`.

    Parameters
    ----------
    costs : array of shape (n_students, n_students)
        Symmetric pair costs. The diagonal is ignored.
    size : int
        The target team size. See :func:`team_sizes` for `size` and `uneven`.
    rules : Rules, optional
        Locked teams are returned unchanged and are excluded from the objective.
    objective : {"worst", "total"}
        ``"worst"`` minimises the largest mean pair cost of a team, and then the total.
        ``"total"`` minimises the sum of the costs of all pairs of teammates.
    seed : int
    uneven : {"nearest", "smaller", "larger"}
    effort : float
        A multiplier for the number of steps of the tabu search.

    Returns
    -------
    Teams
        Its `proven` attribute is True if the teams are proven optimal. The exact solver runs only
        if no section has more than 24 students outside locked teams.

    Raises
    ------
    NoTeamsError
        If the rules are infeasible, or the search found no partition that satisfies them.

    Examples
    --------
    >>> costs = [[0, 1, 4, 9], [1, 0, 5, 4], [4, 5, 0, 6], [9, 4, 6, 0]]
    >>> form_teams(costs, 2, objective="total").members
    ((0, 1), (2, 3))
    >>> teams = form_teams(costs, 2)
    >>> teams.members, teams.worst, teams.proven
    (((0, 2), (1, 3)), 4.0, True)
    """
    check_choice(objective, ("worst", "total"), "objective")
    if not 0 < effort <= 1000:
        raise ValueError(f"effort must be greater than 0 and at most 1000; got {effort!r}.")
    costs = convert_to_array(costs, "costs")
    if costs.ndim and len(costs) > MAX_STUDENTS:
        raise ValueError(
            f"costs has {len(costs)} rows, but the limit is {MAX_STUDENTS} students. "
            "Split the class first."
        )
    costs, rules = validate_costs_and_rules(costs, rules)
    _validate_size_options(size, uneven)
    rows_by_section = rules.get_unlocked_rows_by_section(len(costs))
    sections = _build_sections(costs, rules, rows_by_section, size, uneven)

    # Phase 1: find a feasible partition of each section.
    searches = []
    for section in sections:
        step_count = int(effort * _compute_step_count(section.n_students, len(sections)))
        searches.append(TabuSearch(section, make_random_state(seed), step_count))
    for search in searches:
        _find_feasible_solution(search, rules, effort)
    teams = _merge_solutions(costs, rules, rows_by_section, searches)
    if teams.broken:
        reasons = [breach.message for breach in teams.broken]
        raise NoTeamsError(reasons, proven=False, closest=teams)

    # Phase 2: minimise the objective.
    proven = _minimize_objective(searches, objective)
    teams = _merge_solutions(costs, rules, rows_by_section, searches)
    return replace(teams, proven=proven)


def _validate_size_options(size: int, uneven: str) -> None:
    check_count(size, "size", minimum=2)
    check_choice(uneven, ("nearest", "smaller", "larger"), "uneven")


def _divide_evenly(n_students: int, n_teams: int) -> list[int]:
    """Return `n_teams` descending sizes that sum to `n_students` and differ by at most one."""
    return [(n_students + offset) // n_teams for offset in reversed(range(n_teams))]


def _list_deviations(sizes: list[int], target_size: int) -> list[int]:
    """Return the non-zero absolute deviations of `sizes` from `target_size`, largest first."""
    return sorted((abs(size - target_size) for size in sizes if size != target_size), reverse=True)


def _build_sections(
    costs: Floats, rules: Rules, rows_by_section: list[Indices], size: int, uneven: str
) -> list[Section]:
    """Return one problem instance per section.

    Raise `NoTeamsError` with all the conflicts that can be detected without a search.
    """
    costs = quantize_costs(costs)
    membership_rules = list(rules.iter_membership_rules())
    min_common = 0 if rules.available is None else rules.min_common
    if min_common:
        available = np.asarray(rules.available, dtype=bool)
    else:
        available = np.ones((len(costs), 0), dtype=bool)

    reasons = [f"In a locked team: {breach}" for breach in rules.breaches(rules.get_locked_teams())]
    for rule in membership_rules:
        section_names = {rules.sections[row] for row in rule.students} if rules.sections else set()
        if rule.kind == "together" and len(section_names) > 1:
            reasons.append(f"{rule.description}, but are in different sections.")

    sections = []
    for rows in rows_by_section:
        if len(rows) == 1:
            reasons.append(f"The section has no other student to join {rules.format_names(rows)}.")
            continue
        section = Section(
            costs=costs[np.ix_(rows, rows)],
            team_sizes=np.array(team_sizes(len(rows), size, uneven)),
            rules=_restrict_rules(membership_rules, rows),
            available=available[rows],
            min_common=min_common,
        )
        sections.append(section)
        reasons.extend(find_counting_conflicts(section, rules, rows))
    if reasons:
        raise NoTeamsError(reasons, proven=True)
    return sections


def _restrict_rules(membership_rules: list[MembershipRule], rows: Indices) -> list[MembershipRule]:
    """Restrict each rule to the students in `rows`, and replace their rows by indices in `rows`."""
    index_by_row = {row: index for index, row in enumerate(rows.tolist())}
    restricted_rules = []
    for rule in membership_rules:
        students = tuple(index_by_row[row] for row in rule.students if row in index_by_row)
        if students:
            restricted_rules.append(rule._replace(students=students))
    return restricted_rules


def _compute_step_count(n_students: int, n_sections: int) -> int:
    """Return the number of steps per run of the tabu search in one section, at ``effort=1``.

    A section too large for the exact solver gets extra steps, which decrease with `n_sections`.
    """
    if n_students <= MAX_EXACT_STUDENTS:
        return 35 * n_students
    return 9 * n_students + max(600, 2_400 // n_sections)


def _find_feasible_solution(search: TabuSearch, rules: Rules, effort: float) -> None:
    """Try to make `search` feasible. Raise `NoTeamsError` if its section is proven infeasible."""
    search.improve_solution()
    if not search.is_feasible and search.section.n_students <= MAX_EXACT_STUDENTS:
        solver = make_feasibility_solver(search.section)
        labels = solver.find_partition(first_feasible=True)
        if labels is not None:
            search.set_labels(labels)
        elif solver.proven:
            raise NoTeamsError(find_infeasible_subset(search.section, rules), proven=True)
    for _ in range(MAX_RETRIES):
        if not search.is_feasible:
            search.improve_solution(steps=int(effort * STEPS_PER_RETRY))


def _minimize_objective(searches: list[TabuSearch], objective: str) -> bool:
    """Improve the feasible solutions of `searches`. Return whether they are proven optimal."""
    solvers = {}
    if _can_solve_exactly([search.section for search in searches]):
        solvers = {search: SetPartitionSolver(search.section) for search in searches}

    max_mean = np.inf
    if objective == "worst":
        for search in searches:
            search.improve_solution(minimize_worst=True)
        for search, solver in solvers.items():
            search.set_labels(solver.minimize_worst_mean(search.labels))
        # Every section then minimises its total, subject to the worst mean of the whole class.
        worst_means = [search.section.compute_worst_mean(search.labels) for search in searches]
        max_mean = max(worst_means, default=0) + TIE_TOLERANCE

    for search in searches:
        search.improve_solution(max_mean)
    for search, solver in solvers.items():
        improved_labels = solver.find_partition(max_mean, incumbent=search.labels)
        if improved_labels is not None:
            search.set_labels(improved_labels)
    return len(solvers) == len(searches) and all(solver.proven for solver in solvers.values())


def _can_solve_exactly(sections: list[Section]) -> bool:
    """Return whether `sections` are within `MAX_EXACT_STUDENTS` and `MAX_CANDIDATES`."""
    if any(section.n_students > MAX_EXACT_STUDENTS for section in sections):
        return False
    candidate_count = sum(
        comb(section.n_students, size) for section in sections for size in set(section.team_sizes)
    )
    return candidate_count <= MAX_CANDIDATES


def _merge_solutions(
    costs: Floats, rules: Rules, rows_by_section: list[Indices], searches: list[TabuSearch]
) -> Teams:
    """Combine the sections' current solutions with the locked teams, and score the result."""
    labels = np.zeros(len(costs), dtype=np.intp)
    for rows, search in zip(rows_by_section, searches, strict=True):
        labels[rows] = labels.max() + 1 + search.labels
    for team in rules.locked:
        labels[list(team)] = labels.max() + 1
    return score_teams(costs, labels, rules)
