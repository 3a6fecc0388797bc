"""Score a partition of a class into teams, and compute a random baseline for it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knnlib._utils.validation import check_count
from knnlib.matching import Floats
from knnlib.teams.rules import Breach, Indices, Rows, Rules, group_rows_by_label
from knnlib.teams.validation import make_random_state, validate_costs_and_rules

Labels = Sequence[Hashable] | NDArray


@dataclass(frozen=True, eq=False)
class Teams:
    """A partition of a class into teams, indexed from 0 in order of their first members.

    Attributes
    ----------
    labels : ndarray of shape (n_students,)
        Each student's team index.
    members : tuple of tuples
        The row indices of each team's members.
    means : ndarray of shape (n_teams,)
        Each team's mean pair cost. NaN for a team of one, which has no pair.
    worst : float
        The maximum of `means`.
    total : float
        The sum of the costs of all pairs of teammates.
    broken : tuple of Breach
        The violations of the rules.
    proven : bool
        Whether the partition is proven optimal among those with the same team sizes that satisfy
        the rules.
    """

    labels: Indices
    members: tuple[Rows, ...]
    means: Floats
    worst: float
    total: float
    broken: tuple[Breach, ...]
    proven: bool = False


class Baseline(NamedTuple):
    """The values of both objectives, with one entry per random partition."""

    worst: Floats
    total: Floats


def score_teams(costs: ArrayLike, labels: Labels, rules: Rules | None = None) -> Teams:
    r"""Compute the costs of given teams, and list their violations of the rules.

    A team of size :math:`t` has the mean pair cost :math:`\sum_{i < i'} d_{ii'} / \binom{t}{2}`.

    Parameters
    ----------
    costs : array of shape (n_students, n_students)
        Symmetric pair costs. The diagonal is ignored.
    labels : sequence
        Each student's team, as any hashable value.
    rules : Rules, optional

    Examples
    --------
    >>> costs = [[0, 1, 4, 9], [1, 0, 5, 4], [4, 5, 0, 6], [9, 4, 6, 0]]
    >>> teams = score_teams(costs, ["red", "red", "blue", "blue"])
    >>> teams.members, teams.worst, teams.total
    (((0, 1), (2, 3)), 6.0, 7.0)
    """
    costs, rules = validate_costs_and_rules(costs, rules)
    n_students = len(costs)
    members = tuple(map(tuple, group_rows_by_label(labels, n_students, "labels").values()))
    if len(members) == n_students:
        raise ValueError(
            f"labels has {n_students} distinct values for {n_students} students, "
            "so no team has a pair to score."
        )
    team_indices = np.empty(n_students, dtype=np.intp)
    for team_index, team in enumerate(members):
        team_indices[list(team)] = team_index
    identity_permutation = np.arange(n_students)[None]
    team_costs, mean_costs = _score_permutations(costs, members, identity_permutation)
    return Teams(
        labels=team_indices,
        members=members,
        means=mean_costs[0],
        worst=float(np.nanmax(mean_costs)),
        total=float(team_costs.sum()),
        broken=tuple(rules.breaches(members)),
    )


def random_teams(
    costs: ArrayLike,
    labels: Labels,
    rules: Rules | None = None,
    *,
    draws: int = 1000,
    seed: int = 0,
) -> Baseline:
    """Score `draws` random partitions with the team sizes of `labels`.

    Students are permuted uniformly at random within each section of `rules`, and the students of
    locked teams are not moved. The other rules are ignored.

    Examples
    --------
    >>> costs = [[0, 1, 4, 9], [1, 0, 5, 4], [4, 5, 0, 6], [9, 4, 6, 0]]
    >>> np.unique(random_teams(costs, [0, 0, 1, 1]).total).tolist()
    [7.0, 8.0, 14.0]
    """
    costs, rules = validate_costs_and_rules(costs, rules)
    check_count(draws, "draws")
    random_state = make_random_state(seed)
    permutations = np.tile(np.arange(len(costs)), (draws, 1))
    for rows in rules.get_unlocked_rows_by_section(len(costs)):
        permutations[:, rows] = [random_state.permutation(rows) for _ in range(draws)]
    members = score_teams(costs, labels).members
    team_costs, mean_costs = _score_permutations(costs, members, permutations)
    return Baseline(worst=np.nanmax(mean_costs, axis=1), total=team_costs.sum(axis=1))


def _score_permutations(
    costs: Floats, teams: Sequence[Rows], permutations: Indices
) -> tuple[Floats, Floats]:
    """Return the sums and the means of the pair costs, each of shape (n_permutations, n_teams).

    In permutation ``p``, student ``permutations[p, i]`` replaces student ``i``.
    """
    team_costs = np.zeros((len(permutations), len(teams)))
    for team_index, team in enumerate(teams):
        members = permutations[:, team]
        for i in range(1, len(team)):
            team_costs[:, team_index] += costs[members[:, :i], members[:, [i]]].sum(axis=1)
    pair_counts = [len(team) * (len(team) - 1) / 2 or np.nan for team in teams]
    return team_costs, team_costs / pair_counts
