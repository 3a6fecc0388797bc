"""The candidate teams of a section, which are the columns of the set-partitioning problem.

Students with identical costs, availability and rules are interchangeable and form an equivalence
class. To break this symmetry, a candidate with ``m`` members of a class always contains the first
``m``, and a solution may select the same candidate several times.
"""

import numpy as np
from numpy.typing import NDArray

from knnlib.matching import Floats
from knnlib.teams.bitmasks import Masks, make_mask, sum_over_members
from knnlib.teams.section import Section

EquivalenceClasses = list[list[int]]


def find_equivalence_classes(section: Section) -> EquivalenceClasses:
    """Partition the students into lists of interchangeable students."""
    equivalence_classes: EquivalenceClasses = []
    for student in range(section.n_students):
        for members in equivalence_classes:
            if _are_interchangeable(section, members[0], student):
                members.append(student)
                break
        else:
            equivalence_classes.append([student])
    return equivalence_classes


def enumerate_candidates(
    section: Section, equivalence_classes: EquivalenceClasses
) -> tuple[Masks, Floats]:
    """Return the mask and the cost of every team that has a valid size and satisfies the rules."""
    masks, team_costs = np.zeros(1, dtype=np.int64), np.zeros(1)
    remaining_count = section.n_students
    for members in equivalence_classes:
        for index, student in enumerate(members):
            # Append a copy, with `student` added, of each partial team that can be extended.
            predecessors = make_mask(members[:index])
            is_extendable = np.bitwise_count(masks) < section.team_sizes.max()
            is_extendable &= (masks & predecessors) == predecessors
            added_costs = sum_over_members(masks[is_extendable], section.costs[student])
            team_costs = np.r_[team_costs, team_costs[is_extendable] + added_costs]
            masks = np.r_[masks, masks[is_extendable] | (1 << student)]

            # Prune the partial teams that can no longer reach the minimum team size.
            remaining_count -= 1
            is_completable = np.bitwise_count(masks) + remaining_count >= section.team_sizes.min()
            masks, team_costs = masks[is_completable], team_costs[is_completable]
    is_feasible = _satisfies_rules(section, masks)
    return masks[is_feasible], team_costs[is_feasible]


def build_equality_constraints(
    section: Section, equivalence_classes: EquivalenceClasses, masks: Masks
) -> tuple[Floats, Floats]:
    """Return `A_eq` and `b_eq` such that ``A_eq @ x == b_eq`` if `x` selects a partition.

    ``x[j]`` is the multiplicity of the candidate ``masks[j]``. One row per equivalence class
    assigns all its members. The last row fixes the number of teams of the maximum size.
    """
    max_size = section.team_sizes.max()
    class_rows = [np.bitwise_count(masks & make_mask(members)) for members in equivalence_classes]
    class_sizes = [len(members) for members in equivalence_classes]
    A_eq = np.array([*class_rows, np.bitwise_count(masks) == max_size], dtype=float)
    b_eq = np.array([*class_sizes, (section.team_sizes == max_size).sum()], dtype=float)
    return A_eq, b_eq


def _are_interchangeable(section: Section, i: int, j: int) -> bool:
    """Return whether swapping students `i` and `j` can never affect a cost or a rule."""
    return (
        bool(np.delete(section.costs[i] == section.costs[j], [i, j]).all())
        and np.array_equal(section.available[i], section.available[j])
        and all((i in rule.students) == (j in rule.students) for rule in section.rules)
    )


def _satisfies_rules(section: Section, masks: Masks) -> NDArray[np.bool_]:
    """Return whether each team satisfies the membership rules and `min_common`."""
    is_feasible = np.ones(len(masks), dtype=bool)
    for rule in section.rules:
        is_feasible &= rule.allows_count(np.bitwise_count(masks & make_mask(rule.students)))
    if section.min_common:
        unavailable_masks = [make_mask(np.flatnonzero(~column)) for column in section.available.T]
        common_time_counts = sum((masks & unavailable) == 0 for unavailable in unavailable_masks)
        is_feasible &= common_time_counts >= section.min_common
    return is_feasible
