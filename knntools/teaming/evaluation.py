"""Evaluate an assignment: its costs, its rule violations and a random baseline."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knnlib.teams import Breach, Rules, random_teams, score_teams
from knntools.surveys.survey import Survey
from knntools.teaming.assignment import Assignment, Team, add_locked_teams, list_teams
from knntools.teaming.scoring import MAX_DIFFERENCE, CostFunction
from knntools.text import format_list


@dataclass(frozen=True)
class CostStatistic:
    """A statistic of the teams' costs, and its value in each random assignment."""

    name: str
    value: float
    random_values: NDArray[np.float64]

    @property
    def random_median(self) -> float:
        """The median over the random assignments."""
        return float(np.median(self.random_values))

    @property
    def worse_random_count(self) -> int:
        """The number of random assignments whose value is higher by more than rounding error."""
        return int(np.sum(self.random_values > self.value * (1 + 1e-9)))


@dataclass(frozen=True)
class Evaluation:
    """The data of the report. ``objective`` is None for teams that were only rescored."""

    survey: Survey
    cost_function: CostFunction
    pair_costs: NDArray[np.float64]
    teams: list[Team]
    team_costs: list[float]
    locked_names: set[str]
    worst_team_cost: CostStatistic
    mean_pair_cost: CostStatistic
    violations: Sequence[Breach]
    seed: int
    notes: list[str]
    rule_descriptions: Sequence[str] = ()
    objective: str | None = None
    is_optimal: bool = False

    @property
    def statistics(self) -> tuple[CostStatistic, CostStatistic]:
        """The statistics that are compared with random assignments."""
        return self.worst_team_cost, self.mean_pair_cost

    def describe_sizes(self) -> str:
        """Return the number of students, and the number of teams of each size."""
        size_counts = Counter(len(team.member_indices) for team in self.teams).most_common()
        sizes = [f"{count:,} team{'s' * (count > 1)} of {size}" for size, count in size_counts]
        return f"{len(self.survey.students):,} students in {format_list(sizes)}"

    def describe_method(self) -> str:
        """Return how the teams were formed."""
        if self.objective is None:
            return "They were rescored as given."
        target = "worst team's cost" if self.objective == "worst" else "total cost"
        proof = ", and are proven optimal for these sizes and rules" if self.is_optimal else ""
        locked_names = [team.name for team in self.teams if team.name in self.locked_names]
        subject = f"Locked: {format_list(locked_names)}. The others" if locked_names else "They"
        return f"{subject} were formed to minimise the {target} (seed {self.seed}){proof}."


def evaluate_assignment(
    survey: Survey,
    cost_function: CostFunction,
    pair_costs: NDArray[np.float64],
    rules: Rules,
    assignment: Assignment,
    locked: Assignment,
    seed: int,
) -> Evaluation:
    """Evaluate an assignment that includes every student of ``survey``."""
    teams = list_teams(assignment, survey)
    labels = np.empty(len(pair_costs), dtype=int)
    for label, team in enumerate(teams):
        labels[team.member_indices] = label
    rules = add_locked_teams(rules, locked)
    result = score_teams(pair_costs, labels, rules)
    baseline = random_teams(pair_costs, labels, rules, seed=seed)
    pair_count = sum(math.comb(len(team.member_indices), 2) for team in teams)

    notes = _describe_imputed_students(survey, cost_function, rules)
    notes += [
        f"Teammates are alike on the coverage axis {axis}. To mix its whole range, give --tau 2."
        for axis in _find_homogeneous_axes(survey, cost_function, labels)
    ]
    return Evaluation(
        survey,
        cost_function,
        pair_costs,
        teams,
        team_costs=[float(result.means[result.labels[team.member_indices[0]]]) for team in teams],
        locked_names=set(locked.values()),
        worst_team_cost=CostStatistic("Cost of the worst team", result.worst, baseline.worst),
        mean_pair_cost=CostStatistic(
            "Mean cost of a pair of teammates",
            result.total / pair_count,
            baseline.total / pair_count,
        ),
        violations=result.broken,
        seed=seed,
        notes=notes,
    )


def _describe_imputed_students(
    survey: Survey, cost_function: CostFunction, rules: Rules
) -> list[str]:
    """Return notes on the students whose costs or meeting times are imputed."""
    ids_by_reason: dict[str, list[str]] = {}
    for index, reason in cost_function.find_unscorable_students(survey).items():
        ids_by_reason.setdefault(reason, []).append(survey.students[index].id)
    notes = [
        f"A student who {reason} gets mean costs. "
        f"These students are distributed over the teams: {format_list(identifiers)}."
        for reason, identifiers in ids_by_reason.items()
    ]
    ids_without_times = [student.id for student in survey.students if student.times is None]
    if ids_without_times and rules.available is not None:
        notes.append(
            f"Gave no meeting times, so assumed always available: {format_list(ids_without_times)}."
        )
    return notes


def _find_homogeneous_axes(
    survey: Survey, cost_function: CostFunction, labels: NDArray[np.int_]
) -> list[str]:
    """Return the coverage axes whose variance within teams is under half that of the class."""
    homogeneous_axes = []
    for j, role in enumerate(cost_function.list_axis_roles(survey.axes)):
        if role != "coverage" or cost_function.metric.tau >= MAX_DIFFERENCE:
            continue
        is_answered = survey.answered[:, j]
        values, team_labels = survey.X[is_answered, j], labels[is_answered]
        teams = [values[team_labels == label] for label in np.unique(team_labels)]
        variances = [team.var(ddof=1) for team in teams if len(team) > 1]
        if variances and np.ptp(values) > 0 and np.mean(variances) < values.var(ddof=1) / 2:
            homogeneous_axes.append(survey.axes[j])
    return homogeneous_axes
