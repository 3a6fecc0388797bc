"""``knnlib teams``: split a class into teams, or change and rescore the teams of an earlier run."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from knnlib._utils.text import quote_text, sanitize_text
from knnlib.exceptions import UsageError
from knnlib.teams import NoTeamsError, Rules
from knnlib.teams.forming import MAX_STUDENTS
from knntools.cli import saved_options
from knntools.cli.output import check_outputs_are_not_inputs, print_notes
from knntools.cli.score_options import load_survey_and_costs
from knntools.cli.team_options import add_team_options, get_search_options
from knntools.surveys.survey import Survey
from knntools.teaming import run_record, team_files
from knntools.teaming.assignment import (
    Assignment,
    complete_assignment,
    group_by_team,
    select_teams,
    swap_students,
)
from knntools.teaming.evaluation import Evaluation, evaluate_assignment
from knntools.teaming.report import render_report
from knntools.teaming.rules import RuleFile, build_rules, read_rules
from knntools.teaming.run_record import REPORT_FILE, SETTINGS_FILE, STUDENTS_FILE, TEAMS_FILE
from knntools.text import format_list

# Advice on infeasible rules, by a substring of the message of NoTeamsError.
_INFEASIBILITY_ADVICE = {
    "meeting time": "To treat one student as always available, empty their answer in the survey. "
    "To ignore everyone's times, give --common-times 0.",
    "member of the group": "To protect only some groups, list them under protect in the rules.",
    "locked team": "To keep a team that breaks a rule, remove that rule.",
}
# Allows for repeated submissions and solo students in the largest class.
MAX_INPUT_ROWS = 2 * MAX_STUDENTS


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    add_team_options(parser)


def run(arguments: argparse.Namespace) -> int:
    """Write the teams and their report. The exit status is 1 if a manual change breaks a rule."""
    if arguments.out.is_file():
        raise UsageError(f"--out must be a directory, but {arguments.out} is a file.")
    _resolve_source_options(arguments)
    output_paths = [arguments.out / name for name in run_record.OUTPUT_FILES]
    input_paths = [arguments.survey, arguments.roster, arguments.rules, arguments.weights]
    check_outputs_are_not_inputs(output_paths, input_paths)
    _check_for_edits(arguments)
    has_source = arguments.source is not None
    has_applied_edits = has_source and run_record.contains_edits(arguments.source)
    checksums_before = run_record.compute_output_checksums(arguments.out)

    evaluation, extra_columns = _compute_teams(arguments)
    print_notes(evaluation.notes)
    teams, survey = evaluation.teams, evaluation.survey
    contents = {
        TEAMS_FILE: team_files.format_teams_csv(teams, survey, extra_columns),
        STUDENTS_FILE: team_files.format_students_csv(teams, survey, arguments.show_ids),
        REPORT_FILE: render_report(evaluation).encode(),
        SETTINGS_FILE: saved_options.format_settings(arguments).encode(),
    }
    if run_record.compute_output_checksums(arguments.out) != checksums_before:
        raise UsageError(
            f"A file in {arguments.out} was saved during the search. Nothing was written. "
            "Run the command again."
        )
    undo_notes = run_record.write_run(
        arguments.out, contents, has_manual_changes=has_source, has_applied_edits=has_applied_edits
    )
    print_notes(undo_notes)
    _print_summary(evaluation, arguments.out)
    return 1 if evaluation.violations else 0


def _compute_teams(arguments: argparse.Namespace) -> tuple[Evaluation, team_files.ExtraColumns]:
    """Read the inputs, form or load the teams, and evaluate them."""
    full_survey, cost_functions = load_survey_and_costs(arguments, MAX_INPUT_ROWS)
    if len(cost_functions) > 1:
        raise UsageError("Teams are formed under one score. Give one --score, or --weights.")
    (cost_function,) = cost_functions
    survey = full_survey.select_eligible()
    print_notes(survey.notes)
    if not 2 <= len(survey.students) <= MAX_STUDENTS:
        raise UsageError(
            f"Teams need from 2 to {MAX_STUDENTS:,} eligible students, "
            f"and {arguments.survey} has {len(survey.students):,}."
        )
    rule_file = read_rules(arguments.rules) if arguments.rules else RuleFile()
    if arguments.common_times is not None:
        rule_file = replace(rule_file, common_times=arguments.common_times)
    rules, rule_descriptions = build_rules(survey, full_survey, rule_file, arguments.mix_sections)
    pair_costs = cost_function.compute_pair_costs(survey)

    options = get_search_options(arguments)
    assignment, extra_columns, change_notes = _load_source_teams(arguments, survey, full_survey)
    needs_search = bool(arguments.lock or not arguments.source)
    locked = assignment if needs_search else {}
    is_optimal = False
    if needs_search:
        print_notes(_describe_small_sections(survey, rules, options["size"]))
        try:
            assignment, is_optimal = complete_assignment(pair_costs, rules, locked, **options)
        except NoTeamsError as error:
            raise UsageError(_format_infeasibility(error)) from error

    evaluation = evaluate_assignment(
        survey, cost_function, pair_costs, rules, assignment, locked, options["seed"]
    )
    evaluation = replace(
        evaluation,
        rule_descriptions=rule_descriptions,
        notes=[
            *saved_options.describe_dropped_options(arguments),
            *change_notes,
            *evaluation.notes,
            *team_files.describe_public_names(survey, arguments.show_ids),
        ],
        objective=options["objective"] if needs_search else None,
        is_optimal=is_optimal,
    )
    return evaluation, extra_columns


def _resolve_source_options(arguments: argparse.Namespace) -> None:
    """Validate the options that depend on ``--from``, and apply the options saved beside it."""
    if arguments.source:
        if arguments.source.is_dir():
            arguments.source /= TEAMS_FILE
        if arguments.size and not arguments.lock:
            print_notes(["--from alone forms no teams, so --size applies only with --lock."])
        print_notes(saved_options.apply_saved_options(arguments))
    elif arguments.swap or arguments.lock:
        raise UsageError("--swap and --lock change existing teams. Add --from DIR/teams.csv.")


def _check_for_edits(arguments: argparse.Namespace) -> None:
    """Raise UsageError if the run would replace a manual edit that ``--from`` does not read."""
    if arguments.discard_edits:
        return
    source, teams_path = arguments.source, arguments.out / TEAMS_FILE
    source_paths = [source, source.with_name(SETTINGS_FILE)] if source else []
    edited_paths = run_record.find_edited_files(arguments.out)
    problems = []
    for path in edited_paths:
        if not any(other.exists() and other.samefile(path) for other in source_paths):
            advice = "Move it to another directory to keep it."
            if path.name in (TEAMS_FILE, SETTINGS_FILE):
                advice = f"To apply the edit, give --from {teams_path}"
            problems.append(f"{path} was edited by hand. {advice}")
    if not source and teams_path not in edited_paths and run_record.contains_edits(teams_path):
        problems.append(
            f"{teams_path} contains manual edits that --from applied earlier. "
            f"To keep them, give --from {teams_path}"
        )
    if problems:
        override = "To replace edited files and keep copies of them, give --discard-edits."
        raise UsageError("\n".join([*problems, override, "Nothing was written."]))


def _load_source_teams(
    arguments: argparse.Namespace, survey: Survey, full_survey: Survey
) -> tuple[Assignment, team_files.ExtraColumns, list[str]]:
    """Return the teams of ``--from`` after ``--swap`` and ``--lock``, added columns and notes."""
    source = arguments.source
    if not source:
        return {}, [], []
    assignment, extra_columns, notes = team_files.read_teams_csv(source, survey, full_survey)
    for identifiers in arguments.swap:
        notes.append(swap_students(assignment, survey, full_survey, identifiers))
    unassigned_ids = [
        student.id for i, student in enumerate(survey.students) if i not in assignment
    ]
    if arguments.lock:
        team_names = [name for name in ",".join(arguments.lock).split(",") if name.strip()]
        assignment = select_teams(assignment, team_names)
    elif unassigned_ids:
        raise UsageError(
            f"{source} gives no team to {format_list(unassigned_ids, limit=10)}. Add their rows, "
            "or name the teams to keep with --lock and let the rest be formed again."
        )
    for team_name, indices in group_by_team(assignment).items():
        if len(indices) == 1:
            raise UsageError(
                f"{source} leaves {quote_text(survey.students[indices[0]].id)} alone in team "
                f"{quote_text(team_name)}. Move them to another team, or mark them as solo in "
                "the survey."
            )
    return assignment, extra_columns, notes


def _describe_small_sections(survey: Survey, rules: Rules, team_size: int) -> list[str]:
    """Return a note on each section that is smaller than a team, since its name may be a typo."""
    ids_by_section: dict[object, list[str]] = {}
    for student, section in zip(survey.students, rules.sections or (), strict=False):
        ids_by_section.setdefault(section, []).append(student.id)
    return [
        f"Section {quote_text(str(section))} has only {format_list(identifiers)}. "
        "If that is a typo, correct it or give --mix-sections."
        for section, identifiers in ids_by_section.items()
        if len(identifiers) < team_size and len(ids_by_section) > 1
    ]


def _format_infeasibility(error: NoTeamsError) -> str:
    lines = [sanitize_text(line) for line in str(error).splitlines()]
    lines += [advice for phrase, advice in _INFEASIBILITY_ADVICE.items() if phrase in str(error)]
    return "\n".join([*lines, "Nothing was written."])


def _print_summary(evaluation: Evaluation, output_directory: Path) -> None:
    print(f"{evaluation.describe_sizes()}. {evaluation.describe_method()}")
    for statistic in evaluation.statistics:
        baseline = f"{statistic.random_median:.3f} at random"
        print(f"{statistic.name}: {statistic.value:.3f}, against {baseline}.")
    print(f"For you:       {output_directory / TEAMS_FILE} and {output_directory / REPORT_FILE}")
    print(f"For the class: {output_directory / STUDENTS_FILE}")
    for violation in evaluation.violations:
        print(f"Broken rule: {sanitize_text(str(violation))}", file=sys.stderr)
