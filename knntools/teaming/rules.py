"""Build the constraints of team formation from a rules file and the survey."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from knnlib._utils.text import format_suggestion, normalize_text, quote_text
from knnlib.exceptions import UsageError
from knnlib.teams import Rules
from knntools.surveys.choices import has_selection, read_choices
from knntools.surveys.columns import find_column_by_substring
from knntools.surveys.survey import Survey
from knntools.teaming.toml_files import check_keys, read_toml_file
from knntools.text import convert_to_snake_case, format_list

_RULE_KEYS = ("together", "apart", "common_times", "not_alone", "protect")


@dataclass(frozen=True)
class RuleFile:
    """The content of a rules file. ``templates/rules.toml`` documents each key."""

    path: Path | None = None
    together: list[list[str]] = field(default_factory=list)
    apart: list[list[str]] = field(default_factory=list)
    common_times: int | None = None
    not_alone: list[str] = field(default_factory=list)
    protect: list[str] = field(default_factory=list)


def read_rules(path: Path) -> RuleFile:
    """Read a rules file, and validate the type of each value."""
    _, content = read_toml_file(path, "rules")
    check_keys(path, "rules", content, _RULE_KEYS)
    for key in ("together", "apart"):
        content[key] = _validate_id_lists(path, key, content.get(key, []))
    for key in ("not_alone", "protect"):
        content[key] = _validate_strings(path, key, content.get(key, []))
    if content["protect"] and not content["not_alone"]:
        raise UsageError(f"{path}: protect needs not_alone, the column that holds these answers.")
    if "common_times" in content:
        value = content["common_times"]
        if not str(value).isdecimal():
            raise UsageError(f"{path}: common_times must be a non-negative integer; got {value!r}.")
        content["common_times"] = int(value)
    return RuleFile(path, **content)


def build_rules(
    survey: Survey, full_survey: Survey, rule_file: RuleFile, mix_sections: bool
) -> tuple[Rules, list[str]]:
    """Return the rules for the eligible students in ``survey``, and a description of each rule.

    ``full_survey`` also has the solo students, whom a rule may name.
    """
    together = _resolve_id_lists(survey, full_survey, rule_file, "together")
    apart = _resolve_id_lists(survey, full_survey, rule_file, "apart")
    sections = None if mix_sections else survey.require_sections()
    times, available = survey.compute_availability()
    min_common = rule_file.common_times
    if min_common is None:
        min_common = 1 if times else 0
    if min_common and not times:
        raise UsageError(
            f"Teams must share a meeting time, but {survey.table.path} gives none. "
            'Name the column with --column "times=HEADER".'
        )
    groups = _collect_groups(survey, rule_file)

    descriptions = []
    if sections:
        section_list = format_list(sorted(set(sections)))
        descriptions.append(f"Each team stays within one section: {section_list}.")
    descriptions += [f"Together: {format_list(ids)}." for ids in rule_file.together]
    descriptions += [f"Apart: {format_list(ids)}." for ids in rule_file.apart]
    if min_common:
        descriptions.append(f"Meeting times that each team shares: at least {min_common}.")
    if groups:
        group_list = format_list(groups)
        descriptions.append(f"Nobody is a team's only member of these groups: {group_list}.")
    if not rule_file.not_alone and _has_group_answers(survey):
        descriptions.append('The students\' groups are ignored without not_alone = "group".')
    rules = Rules(
        sections=sections,
        together=together,
        apart=[indices for indices in apart if len(indices) > 1],
        available=available if min_common else None,
        min_common=max(min_common, 1),
        groups=groups,
        names=[student.id for student in survey.students],
    )
    return rules, descriptions


def _validate_id_lists(path: Path, key: str, value: Any) -> list[list[str]]:
    if not (isinstance(value, list) and all(isinstance(item, list) for item in value)):
        raise UsageError(f'{path}: write {key} as in {key} = [["s01", "s02"], ["s03", "s04"]]')
    id_lists = [_validate_strings(path, key, item) for item in value]
    for identifiers in id_lists:
        if len(identifiers) < 2 or len(set(map(normalize_text, identifiers))) < len(identifiers):
            raise UsageError(
                f"{path}: each list in {key} needs two or more students, each named once; "
                f"got {identifiers}."
            )
    return id_lists


def _validate_strings(path: Path, key: str, value: Any) -> list[str]:
    """Convert a string, an integer or a list of them to a list of non-blank strings."""
    items = value if isinstance(value, list) else [value]
    if any(type(item) not in (str, int) for item in items):
        raise UsageError(f"{path}: {key} takes quoted strings; got {value!r}.")
    return [str(item) for item in items if str(item).strip()]


def _resolve_id_lists(
    survey: Survey, full_survey: Survey, rule_file: RuleFile, key: str
) -> list[list[int]]:
    """Convert the lists of "together" or "apart" from identifiers to student indices.

    An ineligible student is an error in "together", and is omitted from "apart".
    """
    location = f"{rule_file.path}, {key}"
    index_lists = []
    for identifiers in getattr(rule_file, key):
        indices = []
        for identifier in identifiers:
            if survey.has_student(identifier):
                indices.append(survey.get_student_index(identifier))
                continue
            reason = full_survey.get_exclusion_reason(identifier, location)
            if key == "together":
                problem = f"{quote_text(identifier)} {reason}"
                raise UsageError(f"{location}: {problem}, so the rule cannot be met.")
        index_lists.append(indices)
    return index_lists


def _has_group_answers(survey: Survey) -> bool:
    return any(
        has_selection(student.row.cells[column])
        for column in survey.columns.get("group", [])
        for student in survey.students
        if student.row
    )


def _collect_groups(survey: Survey, rule_file: RuleFile) -> dict[str, list[int]]:
    """Return the indices of the students who gave each answer in the columns of ``not_alone``."""
    groups: dict[str, list[int]] = {}
    answer_by_key: dict[str, str] = {}
    protected_keys = set(map(_normalize_answer, rule_file.protect))
    for header in rule_file.not_alone:
        group_name_by_key: dict[str, str] = {}
        suffix = "" if header == "group" else f" ({header})"
        for index, labels in _read_group_labels(survey, header, rule_file.protect).items():
            distinct_answers = {_normalize_answer(label): label for label in labels}
            for key, answer in distinct_answers.items():
                answer_by_key.setdefault(key, answer)
                if key in protected_keys or not protected_keys:
                    group_name = group_name_by_key.setdefault(key, f'"{answer}"{suffix}')
                    groups.setdefault(group_name, []).append(index)
    for answer in rule_file.protect:
        if _normalize_answer(answer) not in answer_by_key:
            hint = format_suggestion(answer, answer_by_key.values())
            raise UsageError(
                f"{rule_file.path}, protect: nobody answered {quote_text(answer)}.{hint}"
            )
    return groups


def _normalize_answer(answer: str) -> str:
    return normalize_text(answer).rstrip(".")


def _read_group_labels(
    survey: Survey, header: str, known_labels: Sequence[str]
) -> dict[int, list[str]]:
    """Return the labels selected in a survey or roster column, by student index."""
    table, rows = survey.table, [student.row for student in survey.students]
    field_name = convert_to_snake_case(header)
    if field_name in survey.columns:
        column = survey.columns[field_name][0]
    elif survey.roster and survey.roster.find_column(header) is not None:
        table, rows = survey.roster, [student.roster_row for student in survey.students]
        column = table.require_column(header)
    else:
        column = find_column_by_substring(table, header)
    cells = {index: (row, column) for index, row in enumerate(rows) if row}
    choices = read_choices(table, list(cells.values()), known_labels=known_labels)
    return dict(zip(cells, choices, strict=True))
