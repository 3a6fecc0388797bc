"""Rank partners for one student, and explain each cost axis by axis."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knnlib._utils.files import format_csv
from knnlib._utils.text import sanitize_text
from knnlib.classroom.questions import get_pole_labels
from knnlib.exceptions import UsageError
from knnlib.matching import Compatibility, Ranking, rank
from knntools.surveys.survey import Survey
from knntools.teaming.scoring import CostFunction
from knntools.text import format_list, format_terminal_table


@dataclass(frozen=True)
class Suggestions:
    """The partners of one student, ranked by each cost function that applies to that student."""

    survey: Survey
    query_index: int
    partner_count: int
    rankings: list[tuple[CostFunction, Ranking]]
    notes: list[str]

    def format_csv(self) -> str:
        """Return a row for each partner, with the partner's answers minus the student's."""
        rows = []
        for cost_function, ranking in self.rankings:
            for i, partner_index in enumerate(ranking.rows[: self.partner_count]):
                partner = self.survey.students[partner_index]
                # Adding 0.0 converts -0.0 to 0.0.
                values = np.round([ranking.costs[i], *ranking.gaps[i]], 6) + 0.0
                rows.append([cost_function.name, i + 1, partner.id, partner.name, *values.tolist()])
        difference_headers = [f"{axis}_gap" for axis in self.survey.axes]
        return format_csv(["score", "rank", "id", "name", "cost", *difference_headers], rows)

    def format_text(self) -> str:
        """Return the rankings side by side, then a table for each partner."""
        students = self.survey.students
        table = [["", *(cost_function.name for cost_function, _ in self.rankings)]]
        partner_indices = []
        longest_ranking = max(len(ranking.rows) for _, ranking in self.rankings)
        for i in range(min(self.partner_count, longest_ranking)):
            cells = [f"{i + 1}."]
            for _, ranking in self.rankings:
                if i < len(ranking.rows):
                    partner_index = int(ranking.rows[i])
                    partner_indices.append(partner_index)
                    cells.append(f"{students[partner_index].id} ({ranking.costs[i]:.3f})")
                else:
                    cells.append("")
            table.append(cells)
        paragraphs = [
            f"Partners for {sanitize_text(students[self.query_index].label)}, lowest cost first",
            format_terminal_table(table),
            "\n".join(cost_function.description for cost_function, _ in self.rankings),
            *map(self._format_partner, dict.fromkeys(partner_indices)),
        ]
        return "\n\n".join(paragraphs) + "\n"

    def _format_partner(self, partner_index: int) -> str:
        survey, pair = self.survey, [self.query_index, partner_index]
        X, students = survey.X, survey.students
        table = [["axis, from -1 to +1", *(students[i].id for i in pair), "difference"]]
        for j, axis in enumerate(survey.axes):
            values = [f"{X[i, j]:+.2f}" if survey.answered[i, j] else "none" for i in pair]
            table.append([" to ".join(get_pole_labels(axis)), *values, f"{np.ptp(X[pair, j]):.2f}"])
        for cost_function, ranking in self.rankings:
            column = _format_contributions(cost_function, ranking, survey.axes, partner_index)
            for row, cell in zip(table, column, strict=False):
                row.append(cell)
        title = sanitize_text(students[partner_index].label)
        return f"{title}\n{format_terminal_table(table, indent='  ')}"


def suggest_partners(
    full_survey: Survey,
    identifier: str,
    cost_functions: Sequence[CostFunction],
    partner_count: int,
    mix_sections: bool,
) -> Suggestions:
    """Rank the eligible students in the section of the student with this ``identifier``."""
    survey = full_survey.select_eligible()
    if not survey.has_student(identifier):
        reason = full_survey.get_exclusion_reason(identifier, "--for")
        raise UsageError(f"{sanitize_text(identifier)} {reason}, so gets no suggestions.")
    query_index = survey.get_student_index(identifier)
    students = survey.students
    indices = np.arange(len(students))
    sections = None if mix_sections else survey.require_sections()
    section = sections[query_index] if sections else ""
    is_same_section = np.array(sections or [""] * len(students)) == section
    is_candidate = is_same_section & (indices != query_index)
    if not is_candidate.any():
        scope = f" in section {section}" if section else ""
        raise UsageError(sanitize_text(f"Nobody else{scope} wants a team."))

    rankings, notes, failures = [], [], []
    if not is_same_section.all():
        notes.append(f"Only section {section} is ranked. For all, give --mix-sections.")
    for cost_function in cost_functions:
        name = cost_function.name
        reasons = cost_function.find_unscorable_students(survey)
        if query_index in reasons:
            query_id = students[query_index].id
            failures.append(f"No ranking by {name}: {query_id} {reasons[query_index]}.")
            continue
        ranking = rank(
            survey.X,
            query_index,
            cost_function.metric,
            eligible=is_candidate & ~np.isin(indices, list(reasons)),
            **cost_function.metric_params,
        )
        notes += [
            f"Not ranked by {name}: {students[i].id} {reason}."
            for i, reason in (reasons | ranking.unscored).items()
            if is_candidate[i]
        ]
        if tied_indices := _find_omitted_ties(ranking, partner_count):
            tied_ids = format_list((students[i].id for i in tied_indices), limit=10)
            notes.append(f"Tied with the last partner under {name}: {tied_ids}.")
        rankings.append((cost_function, ranking))
    if not rankings:
        raise UsageError(sanitize_text(" ".join(failures)))
    notes = [*survey.notes, *failures, *notes]
    return Suggestions(survey, query_index, partner_count, rankings, notes)


def _find_omitted_ties(ranking: Ranking, partner_count: int) -> list[int]:
    """Return the students after the first ``partner_count`` who tie with the last of those."""
    if len(ranking.rows) <= partner_count:
        return []
    last_cost = ranking.costs[partner_count - 1]
    is_tied = np.isclose(ranking.costs[partner_count:], last_cost, rtol=0, atol=1e-12)
    return ranking.rows[partner_count:][is_tied].tolist()


def _format_contributions(
    cost_function: CostFunction, ranking: Ranking, axes: tuple[str, ...], partner_index: int
) -> list[str]:
    """Return a header and each axis's contribution, or [] if the cost is not a sum over axes."""
    if ranking.parts is None or partner_index not in ranking.rows:
        return []
    cells = [f"{value:.3f}" for value in ranking.parts[ranking.rows == partner_index][0]]
    if isinstance(cost_function.metric, Compatibility):
        targets = {
            "alignment": "should be alike",
            "coverage": f"ideal difference {cost_function.metric.tau:g}",
        }
        cells = [
            "" if role == "unused" else f"{cell} ({targets[role]})"
            for cell, role in zip(cells, cost_function.list_axis_roles(axes), strict=True)
        ]
    return [f"adds to {cost_function.name}", *cells]
