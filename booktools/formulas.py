"""Render formulas with KaTeX at build time. A parse error is logged as a warning."""

import atexit
import json
import re
from functools import cache
from subprocess import PIPE, Popen
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

from booktools.files import WEB_SOURCES

logger = logging.getLogger(__name__)


@cache
def get_katex_process() -> Popen[str]:
    process = Popen(
        ["node", WEB_SOURCES / "render_formulas.mjs"], stdin=PIPE, stdout=PIPE, encoding="utf-8"
    )
    atexit.register(process.communicate)
    return process


def render_formula(node: nodes.Element, display: bool) -> str:
    request = {"latex": node.astext(), "displayMode": display}
    process = get_katex_process()
    assert process.stdin and process.stdout
    print(json.dumps(request), file=process.stdin, flush=True)
    response = json.loads(process.stdout.readline())
    if "error" in response:
        logger.warning("%s", response["error"], location=node)
    return response.get("html", "")


def visit_inline_math(translator: HTML5Translator, node: nodes.math) -> None:
    start_tag = translator.starttag(node, "span", "", CLASS="math")
    translator.body += [start_tag, render_formula(node, display=False), "</span>"]
    raise nodes.SkipNode


def visit_block_math(translator: HTML5Translator, node: nodes.math_block) -> None:
    translator.body += [
        translator.starttag(node, "div", CLASS="math"),
        render_formula(node, display=True),
    ]
    if node.get("number"):
        number = get_node_equation_number(translator, node)
        translator.body.append(
            f'<a class="equation-number" href="#{node["ids"][0]}">({number})</a>'
        )
    translator.body.append("</div>")
    raise nodes.SkipNode


class TrailingPunctuationTransform(SphinxPostTransform):
    """Move trailing punctuation into an inline formula, to prevent a line break before it."""

    default_priority = 900
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        for formula in list(self.document.findall(nodes.math)):
            sibling = formula.next_node(descend=False, siblings=True)
            if isinstance(sibling, nodes.Text) and (match := re.match(r"[.,;:?)]+", sibling)):
                formula += nodes.Text(rf"\textnormal{{{match[0]}}}")
                parent = formula.parent
                parent[parent.index(formula) + 1] = nodes.Text(sibling[match.end() :])


def setup(app: Sphinx) -> None:
    app.add_post_transform(TrailingPunctuationTransform)
    app.add_html_math_renderer("katex", (visit_inline_math, None), (visit_block_math, None))
