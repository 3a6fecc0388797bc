from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knnlib.matching import cost_matrix
from knnlib.teams import NoTeamsError, Rules, form_teams, forming, set_partitioning, team_sizes

ZERO_STEP_EFFORT = 1e-6  # gives the tabu search 0 steps, so only the exact solver runs


def enumerate_partitions(rows, sizes):
    """Yield every partition of `rows` into teams of the given `sizes`."""
    if not rows:
        yield ()
    for size in set(sizes):
        remaining_sizes = list(sizes)
        remaining_sizes.remove(size)
        for teammates in combinations(rows[1:], size - 1):
            remaining_rows = [row for row in rows[1:] if row not in teammates]
            for other_teams in enumerate_partitions(remaining_rows, remaining_sizes):
                yield ((rows[0], *teammates), *other_teams)


def satisfies_rules(teams, rules):
    for team in map(set, teams):
        if (
            any(team & set(rows) and set(rows) - team for rows in rules.together)
            or any(len(team & set(rows)) > 1 for rows in rules.apart)
            or any(len(team & set(rows)) == 1 for rows in rules.groups.values())
            or (rules.sections and len({rules.sections[row] for row in team}) > 1)
        ):
            return False
        if rules.available is not None:
            time_count = sum(all(column[row] for row in team) for column in rules.available.T)
            if time_count < rules.min_common:
                return False
    return True


def compute_objectives(costs, teams):
    """Return the worst mean pair cost and the total cost."""
    costs_by_team = [[costs[pair] for pair in combinations(team, 2)] for team in teams]
    worst_mean = max(sum(pair_costs) / len(pair_costs) for pair_costs in costs_by_team)
    total_cost = sum(map(sum, costs_by_team))
    return round(worst_mean, 9), round(total_cost, 9)


def make_costs(n_students, seed=0):
    return cost_matrix(np.random.default_rng(seed).uniform(-1, 1, (n_students, 8)))


def sample_student_sets(rng, n_students, max_count):
    set_count = rng.integers(max_count + 1)
    return [rng.permutation(n_students)[: rng.integers(2, 4)] for _ in range(set_count)]


def sample_rules(rng, n_students):
    return Rules(
        together=sample_student_sets(rng, n_students, 1),
        apart=sample_student_sets(rng, n_students, 2),
        groups={str(i): rows for i, rows in enumerate(sample_student_sets(rng, n_students, 1))},
        available=rng.random((n_students, 6)) < 0.75 if rng.random() < 0.5 else None,
        min_common=int(rng.integers(1, 3)),
    )


@given(
    seed=st.integers(0, 10**6),
    n_students=st.integers(4, 10),
    size=st.integers(2, 5),
    has_ties=st.booleans(),
    objective=st.sampled_from(["worst", "total"]),
    effort=st.sampled_from([ZERO_STEP_EFFORT, 0.1]),
)
@settings(max_examples=120, derandomize=True, deadline=None)
def test_optimum_and_infeasibility_match_enumeration(
    seed, n_students, size, has_ties, objective, effort
):
    rng = np.random.default_rng(seed)
    duplicated_samples = rng.integers(-1, 2, (4, 8))[rng.integers(4, size=n_students)]
    costs = cost_matrix(duplicated_samples) if has_ties else make_costs(n_students, seed) - 0.3
    rules = sample_rules(rng, n_students) if seed % 3 else Rules()
    partitions = enumerate_partitions(range(n_students), team_sizes(n_students, size))
    feasible_partitions = [teams for teams in partitions if satisfies_rules(teams, rules)]
    options = {"rules": rules, "objective": objective, "effort": effort}
    if not feasible_partitions:
        with pytest.raises(NoTeamsError, match="impossible") as exc_info:
            form_teams(costs, size, **options)
        assert exc_info.value.proven and exc_info.value.reasons
        return
    teams = form_teams(costs, size, **options)
    assert teams.proven and teams.members in feasible_partitions
    start = 0 if objective == "worst" else 1  # "total" ignores the worst mean
    expected = min(compute_objectives(costs, other)[start:] for other in feasible_partitions)
    assert compute_objectives(costs, teams.members)[start:] == expected


@pytest.mark.parametrize("seed", range(6))
def test_worst_objective_is_minimized_across_sections(seed):
    costs, rules = make_costs(12, seed), Rules(sections="ab" * 6)
    section_partitions = [
        list(enumerate_partitions(range(start, 12, 2), [2, 2, 2])) for start in (0, 1)
    ]
    expected = min(
        compute_objectives(costs, a + b)
        for a in section_partitions[0]
        for b in section_partitions[1]
    )
    teams = form_teams(costs, 2, rules=rules, effort=0.1)
    assert (
        satisfies_rules(teams.members, rules)
        and compute_objectives(costs, teams.members) == expected
    )


def test_locked_teams_are_excluded_from_the_objective():
    costs = np.full((7, 7), 100)
    costs[:4, :4] = [[0, 1, 4, 9], [1, 0, 5, 4], [4, 5, 0, 6], [9, 4, 6, 0]]
    teams = form_teams(costs, 2, rules=Rules(locked=[[6, 4, 5]]))
    assert teams.members == ((0, 2), (1, 3), (4, 5, 6))
    all_locked = Rules(locked=[[0, 1, 2], [3, 4, 5, 6]])
    assert form_teams(costs, 2, rules=all_locked).members == ((0, 1, 2), (3, 4, 5, 6))


@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e200, 0), (1, 1e6)])
def test_teams_are_invariant_to_cost_scale_and_offset(scale, offset):
    costs = make_costs(12)
    expected = form_teams(costs, 3, effort=0.1).members
    assert form_teams(costs * scale + offset, 3, effort=0.1).members == expected


def test_quantization_preserves_the_optimum_with_an_outlier_cost():
    costs = make_costs(9)
    costs[0, 1] = costs[1, 0] = 1e6
    expected = min(
        compute_objectives(costs, teams) for teams in enumerate_partitions(range(9), [3, 3, 3])
    )
    assert compute_objectives(costs, form_teams(costs, 3, effort=0.1).members) == expected


@pytest.mark.parametrize("size", [4, 5, 8])
def test_tabu_search_matches_exact_solver_for_24_students(size, monkeypatch):
    costs = make_costs(24, size)
    exact_teams = form_teams(costs, size, objective="total", effort=ZERO_STEP_EFFORT)
    monkeypatch.setattr(forming, "MAX_CANDIDATES", 0)
    heuristic_teams = form_teams(costs, size, objective="total")
    assert exact_teams.proven and not heuristic_teams.proven
    assert heuristic_teams.total == pytest.approx(exact_teams.total)


def test_proven_is_false_when_the_column_limit_is_reached(monkeypatch):
    monkeypatch.setattr(set_partitioning, "COLUMN_LIMITS", (2,))
    assert not form_teams(make_costs(12), 3, effort=ZERO_STEP_EFFORT).proven


def test_tabu_search_satisfies_restrictive_rules_for_100_students():
    rng = np.random.default_rng(1)
    planted_teams = rng.permutation(100).reshape(25, 4)
    available = rng.random((100, 20)) < 0.3
    available[planted_teams, rng.integers(20, size=(25, 1))] = True
    rules = Rules(
        together=planted_teams[::3, :2],
        apart=[planted_teams[:, 3]],
        groups={"evening": planted_teams[::2, 1:3].ravel()},
        available=available,
    )
    teams = form_teams(make_costs(100), rules=rules, effort=0.15)
    assert satisfies_rules(teams.members, rules) and not teams.proven
    assert np.bincount(teams.labels).tolist() == [4] * 25


def test_seed_determines_the_teams():
    i, j = np.indices((30, 30))
    costs = (i * j * 7 + (i + j) ** 2) % 31 / 10
    labels = [form_teams(costs, 5, seed=seed, effort=0.03).labels for seed in (0, 1)]
    assert "".join(map(str, labels[0])) == "012133145045213452034514502203"
    assert labels[0].tolist() != labels[1].tolist()


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (Rules(together=[[0, 1, 2], [2, 3, 4]]), "the largest team has 4 members"),
        (Rules(together=np.arange(33).reshape(11, 3)), "can contain only 10 sets of 3"),
        (Rules(together=[[0, 1], [1, 2]], apart=[[0, 2]]), "must be apart, but student 0, stu"),
        (Rules(apart=[range(11)]), "requires 11 teams, not 10"),
        (Rules(together=[[0, 1]], sections="ab" * 20), "different sections"),
        (Rules(sections="a" * 39 + "b"), "to join student 39"),
        (Rules(groups={"evening": [3]}), "evening, but student 3 has no other member"),
        (Rules(locked=[[0, 1]], apart=[[0, 1]]), "In a locked team"),
        (Rules(locked=[[0, 1]], together=[[1, 2]]), "In a locked team"),
        (Rules(available=np.arange(40)[:, None] != 5), "student 5 can have at most 0"),
    ],
)
def test_counting_conflicts_are_proven_without_the_exact_solver(rules, reason):
    with pytest.raises(NoTeamsError, match=reason) as exc_info:
        form_teams(make_costs(40), rules=rules)
    assert exc_info.value.proven


def test_reasons_list_only_the_conflicting_rules():
    rules = Rules(apart=[[0, 1], [4, 5], [1, 2], [0, 2]], together=[[6, 7]], names="ABCDEFGH")
    with pytest.raises(NoTeamsError) as exc_info:
        form_teams(make_costs(8), rules=rules, effort=0.1)
    assert exc_info.value.proven
    assert exc_info.value.reasons == tuple(
        f"{a} and {b} must be apart." for a, b in ["AB", "BC", "AC"]
    )


def test_failed_search_is_not_reported_as_proven_infeasible():
    rules = Rules(apart=list(combinations(range(8), 2)))
    with pytest.raises(NoTeamsError, match="some may exist") as exc_info:
        form_teams(make_costs(28), rules=rules, effort=0.02)
    assert not exc_info.value.proven
    assert [breach.rule for breach in exc_info.value.closest.broken] == ["apart"]


@given(st.integers(2, 200), st.integers(2, 12), st.sampled_from(["nearest", "smaller", "larger"]))
@settings(max_examples=100, derandomize=True)
def test_team_sizes_are_balanced_and_at_least_two(n_students, size, uneven):
    sizes = team_sizes(n_students, size, uneven)
    assert sum(sizes) == n_students and min(sizes) >= 2 and max(sizes) - min(sizes) <= 1
    assert n_students % size or set(sizes) == {size}


def test_team_sizes_match_known_values():
    assert team_sizes(41, 4) == [5] + [4] * 9
    assert team_sizes(24, 7) == [8, 8, 8]
    assert team_sizes(6, 4) == [3, 3]
    assert team_sizes(11, 4, "larger") == [6, 5]
    assert team_sizes(5, 2, "smaller") == [3, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"costs": np.ones((3, 4))}, "square"),
        ({"costs": [[0, 1], [2, 0]]}, "symmetric"),
        ({"costs": [[0, np.nan], [np.nan, 0]]}, "student 0 and student 1 is missing"),
        ({"costs": np.broadcast_to(0.0, (5001, 5001))}, "limit is 5000"),
        ({"size": 1}, "size must be"),
        ({"objective": "best"}, "objective must be"),
        ({"uneven": "odd"}, "uneven must be"),
        ({"seed": -1}, "seed must be"),
        ({"effort": 0}, "effort must be"),
        ({"rules": Rules(apart=[0, 1])}, "lists of row indices"),
        ({"rules": Rules(apart=[[0, 6]])}, "row indices from 0 to 5"),
        ({"rules": Rules(together=[[1, 1]])}, "must not repeat a student"),
        ({"rules": Rules(locked=[[0, 1], [1, 2]])}, "2 contain student 1"),
        ({"rules": Rules(together=[[1]])}, "at least 2 students; got student 1"),
        ({"rules": Rules(available=np.ones((5, 2)))}, r"got \(5, 2\)"),
        ({"rules": Rules(sections="ab")}, "each of 6 students"),
        ({"rules": Rules(available=np.full((6, 2), 3))}, "True and False"),
    ],
)
def test_invalid_arguments_raise_value_error(options, message):
    with pytest.raises(ValueError, match=message):
        form_teams(**{"costs": make_costs(6), "size": 2} | options)
