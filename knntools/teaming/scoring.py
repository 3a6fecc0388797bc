"""The cost functions for a pair of students that ``--score`` and ``--weights`` select."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlib.exceptions import UsageError
from knnlib.matching import AXES, Compatibility, cost_matrix
from knntools.surveys.survey import Survey
from knntools.text import format_list

METRIC_NAMES = ("euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "hamming",
                "cosine", "correlation", "mahalanobis", "gower")  # fmt: skip
MAX_DIFFERENCE = 2.0  # between two answers on an axis from -1 to 1


@dataclass(frozen=True)
class CostFunction:
    """A metric that `knnlib.matching` accepts, its parameters and a description for reports."""

    name: str
    metric: Any
    description: str
    metric_params: dict[str, Any] = field(default_factory=dict)

    def list_axis_roles(self, axes: tuple[str, ...]) -> list[str]:
        """Return "alignment", "coverage" or "unused" for each axis.

        The cost is low if two students are similar on alignment axes and differ on coverage axes.
        """
        if not isinstance(self.metric, Compatibility):
            weights = self.metric_params.get("w", np.ones(len(axes)))
            return ["alignment" if weight else "unused" for weight in weights]
        role_by_axis: dict[str, str] = {}
        if self.metric.alpha < 1:
            role_by_axis |= dict.fromkeys(self.metric.coverage, "coverage")
        if self.metric.alpha > 0:
            role_by_axis |= dict.fromkeys(self.metric.alignment, "alignment")
        return [role_by_axis.get(axis, "unused") for axis in axes]

    def find_unscorable_students(self, survey: Survey) -> dict[int, str]:
        """Return the reason for each student whose cost is undefined, by student index."""
        reasons = {}
        for i, answers in enumerate(survey.X):
            if not survey.answered[i].any():
                reasons[i] = "gave no answers"
            elif self.name == "cosine" and not answers.any():
                reasons[i] = "is at the midpoint of every axis (zero vector)"
            elif self.name == "correlation" and np.ptp(answers) == 0:
                reasons[i] = "gave the same answer on every axis (zero variance)"
        return reasons

    def compute_pair_costs(self, survey: Survey) -> NDArray[np.float64]:
        """Return the cost of every pair of students.

        A student's cost with an unscorable student is imputed as their mean cost with the rest
        of the class. Imputing neutral answers instead would give the unscorable student a low cost
        with everyone. Two unscorable students get the maximum cost, which separates them.
        """
        student_count = len(survey.students)
        unscorable_indices = list(self.find_unscorable_students(survey))
        scorable_indices = np.setdiff1d(np.arange(student_count), unscorable_indices)
        if len(scorable_indices) < 2:
            raise UsageError(f"Fewer than two students can be scored by {self.name}.")
        known_costs = cost_matrix(survey.X[scorable_indices], self.metric, **self.metric_params)
        np.fill_diagonal(known_costs, 0)
        mean_costs = known_costs.sum(axis=1) / (len(scorable_indices) - 1)
        costs = np.full((student_count, student_count), known_costs.max())
        costs[scorable_indices] = mean_costs[:, None]
        costs[:, scorable_indices] = mean_costs
        costs[np.ix_(scorable_indices, scorable_indices)] = known_costs
        np.fill_diagonal(costs, 0)
        return costs


def create_compatibility_cost(axes: tuple[str, ...], **settings: Any) -> CostFunction:
    """Create the compatibility cost, with defaults that depend on ``axes``.

    An axis that is given a role loses its default one, and a role with no axes gets weight 0.

    A custom coverage axis, such as a skill rating, sets the default ``tau`` to
    the largest possible difference. A smaller ``tau`` penalizes pairs from opposite ends of the
    axis and can sort the class by it. At ``tau=2`` the cost ``(2 - |x - z|)**2`` is a positive
    definite kernel, so teams with the distribution of the whole class have the lowest total cost.
    """
    unassigned = set(axes) - {*settings.get("alignment", ()), *settings.get("coverage", ())}
    for role in ("alignment", "coverage"):
        default_axes = getattr(Compatibility(), role)
        settings.setdefault(role, tuple(axis for axis in default_axes if axis in unassigned))
    if not settings["alignment"] and not settings["coverage"]:
        raise UsageError(
            "No axis has a role. List in --coverage the axes to mix within each team, and in "
            "--alignment those on which teammates should be alike. "
            f"The axes are {format_list(axes)}."
        )
    if not settings["alignment"] or not settings["coverage"]:
        settings.setdefault("alpha", 1.0 if settings["alignment"] else 0.0)
    if not set(settings["coverage"]) <= AXES.keys():
        settings.setdefault("tau", MAX_DIFFERENCE)
    try:
        cost = Compatibility(axes=axes, **settings)
    except ValueError as error:
        raise UsageError(f"{error} See --alignment, --coverage, --tau and --alpha.") from error
    return CostFunction("compatibility", cost, _describe_compatibility(cost))


def create_weighted_cost(axes: tuple[str, ...], weights: dict[str, float]) -> CostFunction:
    """Create the weighted Euclidean distance. An axis that is not in ``weights`` has weight 0."""
    weighted_axes = sorted(filter(weights.get, weights), key=lambda axis: -weights[axis])
    description = (
        "The weighted Euclidean distance is low when two students are alike. The weights are "
        f"{format_list(f'{axis} {weights[axis]:.2g}' for axis in weighted_axes)}."
    )
    weight_vector = np.array([weights.get(axis, 0.0) for axis in axes], dtype=float)
    return CostFunction("weighted", "euclidean", description, {"w": weight_vector})


def create_metric_cost(name: str, survey: Survey, p: float | None) -> CostFunction:
    """Create one of ``METRIC_NAMES``. The Mahalanobis covariance is estimated from ``survey``."""
    X = survey.X[survey.answered.any(axis=1)]
    metric_params: dict[str, Any] = {}
    if name == "minkowski":
        metric_params["p"] = 2 if p is None else p
    elif name == "gower":
        metric_params["ranges"] = np.full(len(survey.axes), MAX_DIFFERENCE)
    elif name == "mahalanobis":
        if len(X) < 2 or np.linalg.matrix_rank(X - X.mean(axis=0)) < X.shape[1]:
            raise UsageError(
                "--score mahalanobis needs more students than axes, and no axis that is constant "
                f"or a linear combination of others; got {len(X)} students and {X.shape[1]} axes."
            )
        metric_params["VI"] = np.linalg.inv(np.atleast_2d(np.cov(X, rowvar=False)))
    description = f"The {name} distance is low when two students are alike."
    return CostFunction(name, name, description, metric_params)


def _describe_compatibility(cost: Compatibility) -> str:
    conditions = []
    if cost.alpha > 0:
        conditions.append(f"are alike on {format_list(cost.alignment)}")
    if cost.alpha < 1:
        amount = "as much as possible" if cost.tau >= MAX_DIFFERENCE else f"by about {cost.tau:g}"
        conditions.append(f"differ {amount} on {format_list(cost.coverage)}")
    return (
        f"The compatibility cost (α = {cost.alpha:g}, τ = {cost.tau:g}) is low when two students "
        f"{', and '.join(conditions)}."
    )
