"""Render self-checks as radio groups, and worked answers as <details> elements."""

import re
from string import ascii_lowercase
from typing import Any, NamedTuple

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from booktools.html_nodes import create_element

logger = logging.getLogger(__name__)

FORMAT_ERROR = (
    "a self-check must contain a question followed by a bullet list of choices. Each choice must "
    "have one nested item that starts with 'Yes' or 'No', and exactly one must start with 'Yes'"
)


class Choice(NamedTuple):
    text: nodes.paragraph
    explanation: nodes.list_item
    is_correct: bool


def parse_choices(admonition: nodes.Element) -> list[Choice]:
    """Return the choices of a self-check. Raise ValueError if it is malformed."""
    choices = []
    if len(admonition) < 3 or not isinstance(admonition[-1], nodes.bullet_list):
        raise ValueError(FORMAT_ERROR)
    for item in admonition[-1].children:
        match item.children:
            case [
                nodes.paragraph() as text,
                nodes.bullet_list(children=[nodes.list_item() as explanation]),
            ]:
                prefix = re.match(r"(Yes|No)\b", explanation.astext())
                if prefix:
                    choices.append(Choice(text, explanation, prefix[1] == "Yes"))
    correct_count = sum(choice.is_correct for choice in choices)
    if len(choices) != len(admonition[-1].children) or correct_count != 1:
        raise ValueError(FORMAT_ERROR)
    return choices


def create_radio_group(question: list[nodes.Node], choices: list[Choice], name: str) -> nodes.Node:
    """Create the HTML nodes. CSS displays the selected choice's explanation without a script."""
    prompt = create_element("div", *question)
    prompt["ids"] = [name]
    group = create_element("div", prompt, role="radiogroup", aria_labelledby=name)
    for letter, choice in zip(ascii_lowercase, choices, strict=False):
        radio = create_element("input", type="radio", name=name)
        # In some screen readers, a choice that contains only a formula has no accessible name.
        hidden_label = create_element("span", nodes.Text(f"({letter}) "), classes="visually-hidden")
        text = create_element("span", *choice.text.children)
        explanation = create_element("div", *choice.explanation.children, classes="explanation")
        group += create_element(
            "div",
            create_element("label", radio, hidden_label, text),
            create_element("div", explanation, aria_live="polite"),
            classes="choice correct" if choice.is_correct else "choice incorrect",
        )
    return group


def create_printed_choices(choices: list[Choice]) -> list[nodes.Node]:
    """Create a lettered list of the choices, followed by their explanations."""
    options = nodes.enumerated_list(enumtype="loweralpha", prefix="(", suffix=")")
    answers = nodes.container(classes=["answers"])
    for letter, choice in zip(ascii_lowercase, choices, strict=False):
        options += nodes.list_item("", choice.text)
        first, *rest = choice.explanation.children
        answers += [nodes.paragraph("", f"({letter}) ", *first.children), *rest]
    return [options, answers]


class QuestionTransform(SphinxPostTransform):
    default_priority = 150

    def run(self, **kwargs: Any) -> None:
        is_html = self.app.builder.format == "html"
        for number, admonition in enumerate(list(self.document.findall(nodes.admonition))):
            if "self-check" in admonition["classes"]:
                self.rewrite_self_check(admonition, f"self-check-{number}", is_html)
            elif "dropdown" in admonition["classes"] and is_html:
                title, *body = admonition.children
                summary = create_element("summary", *title.children)
                content = create_element("div", *body)
                details = create_element("details", summary, content, classes="worked-answer")
                admonition.replace_self(details)

    def rewrite_self_check(self, admonition: nodes.Element, name: str, is_html: bool) -> None:
        try:
            choices = parse_choices(admonition)
        except ValueError as error:
            logger.warning("%s", error, location=admonition)
            return
        if is_html:
            admonition[1:] = [create_radio_group(admonition[1:-1], choices, name)]
        else:
            admonition[-1:] = create_printed_choices(choices)


def setup(app: Sphinx) -> None:
    app.add_post_transform(QuestionTransform)
