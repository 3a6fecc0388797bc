"""Explain why no partition satisfies the rules.

`rows` maps the student indices of a `Section` to rows of the full cost matrix, which `Rules` uses
to format names.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knnlib.teams.rules import Indices, MembershipRule, Rules
from knnlib.teams.section import Section
from knnlib.teams.set_partitioning import make_feasibility_solver

# The deletion filter makes one pass per entry, which bounds the number of solver calls.
BATCH_COUNTS = (3, 9, 27)


def find_counting_conflicts(section: Section, rules: Rules, rows: Indices) -> Iterator[str]:
    """Yield a message for each infeasibility that a counting argument proves, at any size."""
    components = _find_together_components(section)
    yield from _find_capacity_conflicts(section, rules, rows, components)
    for rule in section.rules:
        if rule.kind == "group":
            yield from _find_group_conflicts(section, rules, rows, rule)
        elif rule.kind == "apart":
            yield from _find_apart_conflicts(section, rules, rows, rule, components)
    if section.min_common:
        yield from _find_meeting_conflicts(section, rules, rows, components)


def find_infeasible_subset(section: Section, rules: Rules) -> list[str]:
    """Describe a subset of the rules of a small infeasible `section` that is still infeasible.

    This is a deletion filter: a batch of rules is removed if the remaining rules are provably
    infeasible. The subset is not guaranteed to be minimal.
    """
    if section.min_common:
        relaxed_section = replace(section, available=section.available[:, :0], min_common=0)
        if make_feasibility_solver(relaxed_section).prove_infeasibility():
            section = relaxed_section
    for batch_count in BATCH_COUNTS:
        initial_rules = section.rules
        for batch_index in range(min(batch_count, len(initial_rules))):
            batch = initial_rules[batch_index::batch_count]
            remaining_rules = [rule for rule in section.rules if rule not in batch]
            relaxed_section = replace(section, rules=remaining_rules)
            if make_feasibility_solver(relaxed_section).prove_infeasibility():
                section = relaxed_section
    descriptions = [rule.description for rule in section.rules]
    if section.min_common:
        descriptions.append(rules.describe_meeting_rule())
    return [f"{description}." for description in descriptions]


def _find_together_components(section: Section) -> list[Indices]:
    """Return the connected components of the `together` rules. Each must be within one team."""
    component_ids = np.arange(section.n_students)
    for rule in section.rules:
        if rule.kind == "together":
            is_connected = np.isin(component_ids, component_ids[list(rule.students)])
            component_ids[is_connected] = component_ids[rule.students[0]]
    return [np.flatnonzero(component_ids == value) for value in np.unique(component_ids)]


def _find_capacity_conflicts(
    section: Section, rules: Rules, rows: Indices, components: list[Indices]
) -> Iterator[str]:
    """Report the largest size at which there are more `components` than the teams can contain."""
    for size in sorted({len(component) for component in components}, reverse=True):
        large_components = [component for component in components if len(component) >= size]
        capacity = (section.team_sizes // size).sum()
        if len(large_components) > capacity:
            names = "; ".join(rules.format_names(rows[members]) for members in large_components)
            if capacity:
                reason = f"the teams can contain only {capacity} sets of {size} or more"
            else:
                reason = f"the largest team has {section.team_sizes.max()} members"
            yield f"{names} must be together, but {reason}."
            return


def _find_group_conflicts(
    section: Section, rules: Rules, rows: Indices, rule: MembershipRule
) -> Iterator[str]:
    """Report a group with one member, or with an odd number of members in teams of two."""
    member_count = len(rule.students)
    if member_count == 1:
        name = rules.format_names(rows[list(rule.students)])
        yield f"{rule.description}, but {name} has no other member to join."
    elif member_count % 2 and section.team_sizes.max() == 2:
        yield f"{rule.description}, but its {member_count} members cannot all be paired."


def _find_apart_conflicts(
    section: Section, rules: Rules, rows: Indices, rule: MembershipRule, components: list[Indices]
) -> Iterator[str]:
    """Report an `apart` rule with more students than teams, or with two in one component."""
    student_count = len(rule.students)
    if student_count > section.n_teams:
        yield f"{rule.description}, which requires {student_count} teams, not {section.n_teams}."
    for component in components:
        if len(component) > 1 and len(set(rule.students).intersection(component)) > 1:
            names = rules.format_names(rows[component])
            yield f"{rule.description}, but {names} must be together."


def _find_meeting_conflicts(
    section: Section, rules: Rules, rows: Indices, components: list[Indices]
) -> Iterator[str]:
    """Report each component whose team cannot have `min_common` common meeting times."""
    has_enough_students = section.available.sum(axis=0) >= section.team_sizes.min()
    for component in components:
        time_count = (section.available[component].all(axis=0) & has_enough_students).sum()
        if time_count < section.min_common:
            names = rules.format_names(rows[component])
            yield (
                f"{rules.describe_meeting_rule()}, "
                f"but a team with {names} can have at most {time_count}."
            )
