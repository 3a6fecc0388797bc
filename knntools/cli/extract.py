"""``knnlib extract``: convert the free text of a survey to the eight axes."""

import argparse
from pathlib import Path

from knnlib._utils.files import encode_csv
from knnlib._utils.text import sanitize_text
from knnlib.classroom.extraction import MODEL, TOPIC_MODEL
from knnlib.exceptions import UsageError
from knnlib.matching import AXES
from knntools.checksums import matches_saved_checksum, save_checksum
from knntools.cli.output import (
    check_outputs_are_not_inputs,
    create_edited_file_error,
    print_notes,
    save_results,
)
from knntools.cli.survey_options import add_survey_options, create_survey_format
from knntools.surveys.answers import is_blank
from knntools.surveys.extraction_cache import ExtractedAxes, delete_cache, extract_axes
from knntools.surveys.reader import read_survey
from knntools.surveys.survey import Survey
from knntools.text import format_list

MAX_ANSWER_LENGTH = 20_000  # characters: about seven pages


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the command's options."""
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="the CSV file to write, for rank, teams and learn to read",
    )
    parser.add_argument(
        "--model",
        default=MODEL,
        metavar="NAME[@REVISION]|DIR",
        help="the entailment model (default: %(default)s, at a pinned revision)",
    )
    parser.add_argument(
        "--topic-model",
        default=TOPIC_MODEL,
        metavar="NAME[@REVISION]|DIR",
        help="the embedding model (default: %(default)s, at a pinned revision; some of its "
        "training data is for non-commercial use only)",
    )
    parser.add_argument(
        "--discard-edits",
        action="store_true",
        help="replace an output file that was edited by hand, and keep a copy",
    )
    add_survey_options(parser, include_axes=False)


def run(arguments: argparse.Namespace) -> int:
    """Extract the axes from every answer, then write the scores with their evidence."""
    output_path = arguments.out
    if output_path.is_dir() or output_path.suffix.lower() in (".xlsx", ".xls", ".tsv"):
        raise UsageError(
            f"--out must be the name of a CSV file, such as axes.csv; got {output_path}."
        )
    cache_directory = output_path.with_name(f"{output_path.name}.progress")
    check_outputs_are_not_inputs([output_path, cache_directory], [arguments.survey])
    _check_for_edits(arguments)
    survey = read_survey(arguments.survey, create_survey_format(arguments), answer_type="text")
    texts = _validate_texts(survey)
    print_notes(survey.notes)

    try:
        results = extract_axes(texts, cache_directory, arguments.model, arguments.topic_model)
    except KeyboardInterrupt:
        print_notes(["Run the same command again to resume."])
        raise
    content = _format_csv(survey, results)
    _check_for_edits(arguments)  # the file may have been saved during the extraction
    save_results({output_path: content})
    save_checksum(output_path, content)
    delete_cache(cache_directory)

    print_notes(_describe_missing_scores(survey, texts, results))
    silent_count = sum(axis_result.silent for result in results for axis_result in result.values())
    scored_count = len(texts) * len(AXES) - silent_count
    print(
        f"Wrote {sanitize_text(str(output_path))}. Students: {len(texts)}. Scores: "
        f"{scored_count} with evidence, {silent_count} silent and set to 0."
    )
    print("Models misread some sentences. Check the evidence columns before you form teams.")
    return 0


def _check_for_edits(arguments: argparse.Namespace) -> None:
    path = arguments.out
    if path.is_file() and not arguments.discard_edits and not matches_saved_checksum(path):
        raise create_edited_file_error(path, "was edited by hand, or has no recorded checksum")


def _validate_texts(survey: Survey) -> list[str]:
    """Return each student's free text, after all checks that need no model."""
    for student in survey.students:
        if student.row and len(student.text) > MAX_ANSWER_LENGTH:
            raise survey.table.create_cell_error(
                student.row,
                survey.columns["text"][0],
                f"the answer has {len(student.text):,} characters, and the limit is "
                f"{MAX_ANSWER_LENGTH:,}. Shorten it.",
            )
    texts = ["" if is_blank(student.text) else student.text for student in survey.students]
    if not any(texts):
        raise UsageError(
            f"{survey.table.path}: nobody wrote an answer. "
            'If the text is in another column, name it with --column "text=HEADER".'
        )
    return texts


def _format_csv(survey: Survey, results: list[ExtractedAxes]) -> bytes:
    header, passthrough_rows = survey.get_passthrough_columns()
    rows = [
        [
            *cells,
            *(result[axis].score for axis in AXES),
            "; ".join(axis for axis in AXES if result[axis].silent),
            *(result[axis].evidence for axis in AXES),
        ]
        for cells, result in zip(passthrough_rows, results, strict=True)
    ]
    return encode_csv([*header, *AXES, "silent", *(f"{axis}_evidence" for axis in AXES)], rows)


def _describe_missing_scores(
    survey: Survey, texts: list[str], results: list[ExtractedAxes]
) -> list[str]:
    ids_without_text, ids_without_evidence = [], []
    for student, text, result in zip(survey.students, texts, results, strict=True):
        if all(axis_result.silent for axis_result in result.values()):
            if text:
                ids_without_evidence.append(student.id)
            else:
                ids_without_text.append(student.id)
    ignored_axes = [axis for axis in AXES if axis in survey.columns]
    items_by_message = {
        "No answer, so 0 on every axis": ids_without_text,
        "No axis was found in the answer (the models read English only)": ids_without_evidence,
        "The survey's own scores were not used or copied": ignored_axes,
    }
    return [
        f"{message}: {format_list(items)}." for message, items in items_by_message.items() if items
    ]
