"""A docutils node for HTML elements that have no built-in node type."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


class HtmlElement(nodes.General, nodes.TextElement):
    """An HTML element whose children are docutils nodes."""


def create_element(
    name: str, /, *children: nodes.Node, classes: str = "", **attributes: str
) -> HtmlElement:
    """Create an element node. Underscores in attribute names are converted to hyphens."""
    html = {key.replace("_", "-"): value for key, value in attributes.items()}
    return HtmlElement("", "", *children, element=name, html=html, classes=classes.split())


def visit_element(translator: HTML5Translator, node: HtmlElement) -> None:
    translator.body.append(translator.starttag(node, node["element"], "", **node["html"]))


def depart_element(translator: HTML5Translator, node: HtmlElement) -> None:
    if node["element"] != "input":
        translator.body.append(f"</{node['element']}>")


def setup(app: Sphinx) -> None:
    app.add_node(HtmlElement, html=(visit_element, depart_element))
