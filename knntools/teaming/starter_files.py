"""The files of ``knnlib template``: the form's questions, example rules and a simulated class."""

from importlib.resources import files

import numpy as np

from knnlib._utils.files import encode_csv
from knnlib.classroom.questions import (
    AXIS_QUESTIONS,
    FEEDBACK_QUESTIONS,
    QUESTIONS,
    SOLO_CHOICE,
    TEAM_CHOICE,
)

_MEETING_TIMES = ("Monday evening", "Tuesday afternoon", "Wednesday evening", "Thursday afternoon",
          "Friday morning", "Saturday")  # fmt: skip
_GROUPS = ("Women", "Mature students", "Part-time students")
_FORM_INSTRUCTIONS = {
    "id": "Short answer, required.",
    "name": "Short answer, required.",
    "section": "Multiple choice of your sections. Leave it out if teams may mix sections.",
    "team_status": f"Multiple choice, required:\n     {TEAM_CHOICE}\n     {SOLO_CHOICE}",
    **dict.fromkeys(AXIS_QUESTIONS, "Linear scale or rating from 1 to 5, required."),
    "times": "Checkboxes. Use your own times, with no comma or semicolon in one:\n     "
    + "\n     ".join([*_MEETING_TIMES, "None of these"]),
    "text": "Paragraph, optional. With knnlib extract it can replace the eight scales.",
    "group": "Checkboxes, optional. Only you see the answer. Choose groups that suit your class:"
    + "".join(f"\n     {group}" for group in _GROUPS),
}
# How much each axis matters to the simulated students when they compare two partners.
_SIMULATED_WEIGHTS = (0.2, 0.2, 3.0, 1.0, 0.2, 3.0, 0.2, 0.2)
_STATEMENTS_PER_STUDENT = 10
_RESPONSE_PERIOD_MINUTES = 480


def create_starter_files(n_students: int = 24, seed: int = 0) -> dict[str, bytes]:
    """Return the questions, a rules file and a simulated class of ``n_students``, by file name."""
    rng = np.random.default_rng(seed)
    digit_count = max(2, len(str(n_students)))
    ids = [f"s{i + 1:0{digit_count}}" for i in range(n_students)]
    answers = np.clip(np.rint(rng.normal(3, 1.25, (n_students, len(AXIS_QUESTIONS)))), 1, 5)

    roster_rows, survey_rows, feedback_rows = [], [], []
    for i, identifier in enumerate(ids):
        section = "A" if 2 * i < n_students else "B"
        student = [identifier, f"Student {identifier[1:]}", section]
        roster_rows.append(student)

        times = [time for time in _MEETING_TIMES if rng.random() < 0.75] or _MEETING_TIMES
        group = _GROUPS[0] if i % 3 == 0 else ""
        ratings = answers[i].astype(int).tolist()
        hours, minutes = divmod(i * _RESPONSE_PERIOD_MINUTES // n_students, 60)
        timestamp = f"2026/09/14 {9 + hours}:{minutes:02}:00"
        survey_rows.append([timestamp, *student, TEAM_CHOICE, *ratings, ";".join(times), "", group])

        # The student prefers the classmate with the lower weighted squared distance, plus noise.
        for _ in range(_STATEMENTS_PER_STUDENT):
            classmates = (i + 1 + rng.choice(n_students - 1, 2, replace=False)) % n_students
            distances = (answers[classmates] - answers[i]) ** 2 @ _SIMULATED_WEIGHTS
            preferred, other = classmates[np.argsort(distances + rng.normal(0, 3, 2))]
            feedback_rows.append([identifier, ids[preferred], ids[other]])

    return {
        "questions.txt": _format_questions().encode(),
        "rules.toml": files("knntools.teaming").joinpath("templates/rules.toml").read_bytes(),
        "simulated-survey.csv": encode_csv(["Timestamp", *QUESTIONS.values()], survey_rows),
        "simulated-roster.csv": encode_csv(["id", "name", "section"], roster_rows),
        "simulated-feedback.csv": encode_csv(["id", "prefers", "to"], feedback_rows),
    }


def _format_questions() -> str:
    introduction = (
        "TEAM SURVEY\n\n"
        "Paste each question into Google Forms or Microsoft Forms unchanged, and the export\n"
        "needs no mapping. To reword one, end it with its tag, such as [plan_iterate].\n"
        "Only the ID and either the eight scales or the paragraph are needed.\n\n"
        "For the top of the form:\n\n"
        "   Your answers help to form project teams. No answer is better than another, and none\n"
        "   is graded. Your teammates will see your name and the times at which all of you can\n"
        "   meet, and nothing else. If you answer twice, the later answer counts.\n"
    )
    survey_questions = [
        f"{text}\n   Tag: [{name}]. {_FORM_INSTRUCTIONS[name]}\n"
        for name, text in QUESTIONS.items()
    ]
    feedback_introduction = (
        "\nFEEDBACK FORM\n\n"
        "A second form, for knnlib learn once students have worked together. For the two\n"
        "classmates, give drop-down lists of the names in teams-for-students.csv. Let a student\n"
        "answer as often as they like.\n"
    )
    return "\n".join(
        [introduction, *survey_questions, feedback_introduction, *FEEDBACK_QUESTIONS, ""]
    )
