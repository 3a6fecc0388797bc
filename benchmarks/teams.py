"""Benchmark `form_teams` on simulated classes.

    python -m benchmarks.teams peer      # against OR-Tools CP-SAT, with ten times the run time
    python -m benchmarks.teams proofs    # how often and how fast small classes are proven optimal
    python -m benchmarks.teams scale     # large classes, with and without restrictive rules

CP-SAT solves each formulation below that is small enough to build, and its best result is reported.
Its time excludes building the model. For the objective `worst` it does not also minimise the total.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations, product
from math import comb
from multiprocessing import get_context
from typing import Any
from unittest.mock import patch

import numpy as np

from knnlib.matching import Floats, cost_matrix
from knnlib.teams import Rules, form_teams, random_teams, score_teams

OBJECTIVES = ("worst", "total")
DISTRIBUTIONS = ("uniform", "five-point", "clustered")
TEAM_SIZE = 4


def simulate_costs(n_students: int, seed: int = 0, distribution: str = "uniform") -> Floats:
    """Return compatibility costs ("uniform", "five-point") or Euclidean distances ("clustered")."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (n_students, 8))
    if distribution == "clustered":
        centers = X[rng.integers(4, size=n_students)]
        return cost_matrix(centers + rng.normal(0, 0.1, X.shape), "euclidean")
    return cost_matrix(np.round(2 * X) / 2 if distribution == "five-point" else X)


def sample_restrictive_rules(n_students: int, team_size: int) -> Rules:
    """Sample rules of four kinds that a planted partition satisfies, so that they are feasible."""
    rng = np.random.default_rng(0)
    planted_teams = rng.permutation(n_students).reshape(-1, team_size)
    labels = np.argsort(planted_teams.ravel()) // team_size
    available = rng.random((n_students, 20)) < 0.3
    available[planted_teams, rng.integers(20, size=(len(planted_teams), 1))] = True
    random_pairs = rng.integers(n_students, size=(3 * n_students, 2))
    return Rules(
        together=planted_teams[::3, :2].tolist(),
        apart=[[i, j] for i, j in random_pairs if labels[i] != labels[j]],
        groups={
            "a": planted_teams[::2, 1:3].ravel().tolist(),
            "b": planted_teams[::5, -2:].ravel().tolist(),
        },
        available=available,
    )


def build_pair_model(model: Any, costs: np.ndarray, objective: str) -> tuple[Any, Any]:
    """Add one Boolean variable per pair of students to the CP-SAT `model`.

    Return the expression to minimise, and a function that reads the team labels from a solver.
    """
    n_teams = len(costs) // TEAM_SIZE
    students, teams = range(len(costs)), range(n_teams)
    # Symmetry breaking: student i is in one of the first i + 1 teams.
    labels = [model.new_int_var(0, min(i, n_teams - 1), "") for i in students]
    is_member = [[model.new_bool_var("") for _ in teams] for _ in students]
    are_teammates = {}
    for i, j in combinations(students, 2):
        are_teammates[i, j] = are_teammates[j, i] = model.new_bool_var("")
        model.add(labels[i] == labels[j]).only_enforce_if(are_teammates[i, j])
        model.add(labels[i] != labels[j]).only_enforce_if(~are_teammates[i, j])
    for i in students:
        model.add_map_domain(labels[i], is_member[i])
        # This constraint is redundant, but tightens the lower bound.
        model.add(sum(are_teammates[i, j] for j in students if j != i) == TEAM_SIZE - 1)
    for k in teams:
        model.add(sum(row[k] for row in is_member) == TEAM_SIZE)
    student_costs = [
        sum(int(costs[i, j]) * are_teammates[i, j] for j in students if j != i) for i in students
    ]
    objective_expression = sum(student_costs)
    if objective == "worst":
        upper_bound = int(costs.max()) * TEAM_SIZE**2
        worst_cost = model.new_int_var(0, upper_bound, "")
        # contributions[i][k] is student_costs[i] if student i is in team k, and otherwise 0.
        contributions = [[model.new_int_var(0, upper_bound, "") for _ in teams] for _ in students]
        for i in students:
            model.add(sum(contributions[i]) == student_costs[i])
            for k in teams:
                model.add(contributions[i][k] == 0).only_enforce_if(~is_member[i][k])
        for k in teams:
            model.add(sum(row[k] for row in contributions) <= worst_cost)
        model.add(objective_expression <= n_teams * worst_cost)
        objective_expression = worst_cost
    return objective_expression, lambda solver: [solver.value(label) for label in labels]


def build_partition_model(model: Any, costs: np.ndarray, objective: str) -> tuple[Any, Any]:
    """Add one Boolean variable per candidate team. Return the same as `build_pair_model`."""
    students = range(len(costs))
    candidates = list(combinations(students, TEAM_SIZE))
    is_selected = {team: model.new_bool_var("") for team in candidates}
    cost_terms = {
        team: int(costs[np.ix_(team, team)].sum()) * is_selected[team] for team in candidates
    }
    worst_cost = model.new_int_var(0, int(costs.max()) * TEAM_SIZE**2, "")
    for i in students:
        model.add_exactly_one(is_selected[team] for team in candidates if i in team)
        if objective == "worst":
            model.add(sum(cost_terms[team] for team in candidates if i in team) <= worst_cost)

    def read_labels(solver: Any) -> list[int]:
        selected_teams = [team for team in candidates if solver.value(is_selected[team])]
        label_by_student = {i: team[0] for team in selected_teams for i in team}
        return [label_by_student[i] for i in students]

    objective_expression = worst_cost if objective == "worst" else sum(cost_terms.values())
    return objective_expression, read_labels


def solve_with_cp_sat(
    build_model: Any, costs: Floats, objective: str, timeout: float
) -> tuple[float, bool]:
    """Return CP-SAT's best objective value within `timeout` seconds, and whether it is proven."""
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    objective_expression, read_labels = build_model(model, np.rint(costs * 1e5), objective)
    model.minimize(objective_expression)
    solver.parameters.max_time_in_seconds = timeout
    solver.parameters.num_workers = 8  # enough for the portfolio to use large neighbourhood search
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return np.inf, False
    teams = score_teams(costs, read_labels(solver))
    return getattr(teams, objective), status == cp_model.OPTIMAL


def compare_with_cp_sat(class_sizes: list[int]) -> None:
    """Print the objective values of `form_teams`, CP-SAT and random partitions."""
    form_teams(simulate_costs(8))  # import SciPy before timing
    print("students objective seconds knnlib proved | CP-SAT proved | random")
    for n_students, objective in product(class_sizes or [24, 60], OBJECTIVES):
        costs = simulate_costs(n_students)
        start_time = time.perf_counter()
        teams = form_teams(costs, TEAM_SIZE, objective=objective)
        seconds = time.perf_counter() - start_time
        model_builders = [build_pair_model]
        if comb(n_students, TEAM_SIZE) < 50_000:
            model_builders.append(build_partition_model)
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            results = [
                pool.submit(solve_with_cp_sat, builder, costs, objective, 10 * seconds).result()
                for builder in model_builders
            ]
        cp_sat_values, cp_sat_proven = zip(*results, strict=True)
        random_median = np.median(getattr(random_teams(costs, teams.labels), objective))
        print(
            f"{n_students} {objective} {seconds:.1f} {getattr(teams, objective):.4f} "
            f"{teams.proven} | {min(cp_sat_values):.4f} {any(cp_sat_proven)} | {random_median:.4f}",
            flush=True,
        )


def benchmark_exact_solver(class_sizes: list[int]) -> None:
    """Print how often the optimum is proven, and how often the tabu search alone attains it."""
    form_teams(simulate_costs(8))  # import SciPy before timing
    print("size runs proved search-alone-optimal median-seconds longest-seconds")
    cases = list(product(class_sizes or [23, 24], DISTRIBUTIONS, OBJECTIVES))
    for team_size in range(2, 9):
        results = []
        for n_students, distribution, objective in cases:
            costs = simulate_costs(n_students, 100 * team_size + n_students, distribution)
            start_time = time.process_time()
            teams = form_teams(costs, team_size, objective=objective)
            seconds = time.process_time() - start_time
            with patch("knnlib.teams.forming.MAX_CANDIDATES", 0):
                heuristic_teams = form_teams(costs, team_size, objective=objective)
            has_equal_scores = all(
                np.isclose(getattr(heuristic_teams, score), getattr(teams, score))
                for score in {objective, "total"}
            )
            results.append((teams.proven, teams.proven and has_equal_scores, seconds))
        is_proven, is_heuristic_optimal, durations = np.transpose(results)
        print(
            f"{team_size} {len(results)} {is_proven.sum():.0f} {is_heuristic_optimal.sum():.0f} "
            f"{np.median(durations):.1f} {durations.max():.1f}",
            flush=True,
        )


def benchmark_large_classes(class_sizes: list[int]) -> None:
    """Print the CPU time and the worst mean pair cost, with and without rules."""
    print("students size rules seconds worst random")
    cases = product(class_sizes or [200, 1000], (4, 8), (False, True))
    for n_students, team_size, has_rules in cases:
        costs = simulate_costs(n_students)
        rules = sample_restrictive_rules(n_students, team_size) if has_rules else None
        start_time = time.process_time()
        teams = form_teams(costs, team_size, rules=rules)
        seconds = time.process_time() - start_time
        random_median = np.median(random_teams(costs, teams.labels).worst)
        print(
            f"{n_students} {team_size} {has_rules} {seconds:.1f} {teams.worst:.3f} "
            f"{random_median:.3f}",
            flush=True,
        )


if __name__ == "__main__":
    benchmarks = {
        "peer": compare_with_cp_sat,
        "proofs": benchmark_exact_solver,
        "scale": benchmark_large_classes,
    }
    parser = argparse.ArgumentParser(description="Benchmark form_teams.")
    parser.add_argument("benchmark", nargs="?", choices=benchmarks, default="peer")
    parser.add_argument("class_sizes", nargs="*", type=int, help="numbers of students")
    arguments = parser.parse_args()
    benchmarks[arguments.benchmark](arguments.class_sizes)
