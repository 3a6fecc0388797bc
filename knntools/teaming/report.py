"""Render the instructor's report: one HTML page with inline charts and no script."""

import itertools
from typing import Any

import numpy as np

from knnlib.classroom.questions import get_pole_labels
from knntools.teaming.assignment import Team
from knntools.teaming.charts import compute_histogram, compute_strip_plot
from knntools.teaming.evaluation import Evaluation
from knntools.templating import load_html_templates
from knntools.text import format_list, get_natural_sort_key

_NEUTRAL_THRESHOLD = 0.2  # an answer of at most this magnitude belongs to neither end of an axis


def render_report(evaluation: Evaluation) -> str:
    """Return the report's HTML. All text from users is escaped."""
    survey = evaluation.survey
    roles = evaluation.cost_function.list_axis_roles(survey.axes)
    axis_order = sorted(range(len(roles)), key=roles.__getitem__)  # alignment, coverage, unused
    cards = _create_team_cards(evaluation, roles, axis_order)
    student_index = [(student, card) for card in cards for student in card["students"]]
    student_index.sort(key=lambda entry: get_natural_sort_key(entry[0].name or entry[0].id))
    random_team_cost = float(evaluation.mean_pair_cost.random_values.mean())
    template = load_html_templates("knntools.teaming", "classroom").get_template("report.html")
    return template.render(
        evaluation=evaluation,
        notes=[*survey.notes, *evaluation.notes],
        histograms=[
            (statistic, compute_histogram(statistic)) for statistic in evaluation.statistics
        ],
        axes=[(survey.axes[j], *get_pole_labels(survey.axes[j]), roles[j]) for j in axis_order],
        cards=cards,
        cards_by_cost=sorted(cards, key=lambda card: -card["cost"]),
        random_team_cost=random_team_cost,
        cost_axis_max=1.15 * max(random_team_cost, *evaluation.team_costs) or 1,
        student_index=student_index,
    )


def _create_team_cards(
    evaluation: Evaluation, roles: list[str], axis_order: list[int]
) -> list[dict[str, Any]]:
    """Return the template variables of each team's card."""
    survey = evaluation.survey
    unscorable = evaluation.cost_function.find_unscorable_students(survey)
    sections = survey.list_section_names()
    violations_by_student: dict[int, list[str]] = {}
    for violation in evaluation.violations:
        for index in violation.students:
            violations_by_student.setdefault(index, []).append(str(violation))

    cards = []
    for team_index, team in enumerate(evaluation.teams):
        indices = team.member_indices
        violations = [text for i in indices for text in violations_by_student.get(i, [])]
        card = {
            "anchor": f"team-{team_index}",
            "team": team,
            "cost": evaluation.team_costs[team_index],
            "students": [survey.students[i] for i in indices],
            "is_unscorable": [i in unscorable for i in indices],
            "sections": format_list(sorted({sections[i] for i in indices} - {""})),
            "strip_plots": [compute_strip_plot(survey, team, j) for j in axis_order],
            "description": _describe_team(evaluation, team, roles, unscorable),
            "violations": list(dict.fromkeys(violations)),
        }
        cards.append(card)
    return cards


def _describe_team(
    evaluation: Evaluation, team: Team, roles: list[str], unscorable: dict[int, str]
) -> str:
    """Return a few sentences on the axes where the members agree and where they differ."""
    survey = evaluation.survey
    indices = [i for i in team.member_indices if i not in unscorable]
    if len(indices) < 2:
        return "Too few members gave answers to compare."
    shared_ends, covered_axes, divided_axes = [], [], []
    for j, axis in enumerate(survey.axes):
        values = survey.X[indices, j][survey.answered[indices, j]]
        if roles[j] == "unused" or len(values) < 2:
            continue
        low_label, high_label = get_pole_labels(axis)
        mean = values.mean()
        has_both_ends = values.min() < -_NEUTRAL_THRESHOLD and values.max() > _NEUTRAL_THRESHOLD
        if has_both_ends and roles[j] == "coverage":
            covered_axes.append(f"{low_label} and {high_label}")
        elif has_both_ends and np.ptp(values) > 1:
            divided_axes.append(f"{low_label} and {high_label}")
        elif abs(mean) > _NEUTRAL_THRESHOLD and (values * mean >= 0).all():
            shared_ends.append(high_label if mean > 0 else low_label)

    sentences = []
    if shared_ends:
        sentences.append(f"Members prefer {format_list(shared_ends)}.")
    if covered_axes:
        sentences.append(f"Covers both {', and both '.join(covered_axes)}.")
    if divided_axes:
        sentences.append(f"Split between {', and between '.join(divided_axes)}.")
    if len(indices) > 2:
        costs = evaluation.pair_costs
        worst_pair = max(itertools.combinations(indices, 2), key=lambda pair: costs[pair])
        names = format_list(survey.students[i].name or survey.students[i].id for i in worst_pair)
        sentences.append(f"The pair with the highest cost is {names} ({costs[worst_pair]:.3f}).")
    return " ".join(sentences)
