"""The survey's questions. A column whose header is one of them needs no ``--column`` mapping."""

from knnlib.matching import AXES

AXIS_QUESTIONS = {
    "theory_implementation": "Which part of a project suits you?",
    "research_industry": "Where would you like your work to lead?",
    "structured_exploratory": "Which problems do you enjoy?",
    "solo_collaborative": "How do you work best from day to day?",
    "depth_breadth": "How do you spread your attention?",
    "plan_iterate": "How do you start a piece of work?",
    "data_model": "What comes first for you in machine learning?",
    "foundational_applied": "What do you most want to learn?",
}

QUESTIONS = {
    "id": "What is your student ID?",
    "name": "What name should your teammates see?",
    "section": "Which section are you in?",
    "team_status": "Do you want to be placed in a team?",
    **{
        axis: f"{question} (1 = {AXES[axis].low}, 5 = {AXES[axis].high})"
        for axis, question in AXIS_QUESTIONS.items()
    },
    "times": "When can you meet?",
    "text": "Describe what you like to work on and how you like to work.",
    "group": "Is there a group of which you would rather not be the only member in your team?",
}

FEEDBACK_QUESTIONS = (
    QUESTIONS["id"],
    "Think of two classmates you have worked with. With whom would you rather work again?",
    "Who was the other?",
)

TEAM_CHOICE = "Yes, place me in a team"
SOLO_CHOICE = "No, I will work solo"


def get_pole_labels(axis: str) -> tuple[str, str]:
    """Return the labels at −1 and +1. A custom `axis` gets "low <axis>" and "high <axis>"."""
    return AXES[axis][:2] if axis in AXES else (f"low {axis}", f"high {axis}")
