"""Partition a class into teams, given the cost of every pair of students.

The modules, in reading order:

- ``rules``, ``validation``, ``scoring``: the hard constraints, input checks and the objectives.
- ``forming``: ``form_teams``, which solves one ``section`` at a time.
- ``tabu_search``, ``violations``: the heuristic, for sections of any size.
- ``set_partitioning``: the exact solver, for small sections. It uses ``candidates``,
  ``bitmasks``, ``column_generation`` and ``integer_programming``.
- ``infeasibility``: explanations of rules that cannot be satisfied.
"""

from knnlib.teams.forming import NoTeamsError, form_teams, team_sizes
from knnlib.teams.rules import Breach, Rules
from knnlib.teams.scoring import Baseline, Teams, random_teams, score_teams

__all__ = [
    "Baseline",
    "Breach",
    "NoTeamsError",
    "Rules",
    "Teams",
    "form_teams",
    "random_teams",
    "score_teams",
    "team_sizes",
]
