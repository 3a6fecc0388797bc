"""Render each interactive figure as a static image, and load its widget asynchronously."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from myst_nb.core.render import WIDGET_VIEW_MIMETYPE
from myst_nb.sphinx_ import NbMetadataCollector
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from booktools.files import write_if_changed
from booktools.html_nodes import create_element

logger = logging.getLogger(__name__)


def find_mime_bundles(document: nodes.Node) -> list[tuple[nodes.Element, dict[str, nodes.Element]]]:
    """Return each cell output node with its representations, keyed by MIME type."""
    return [
        (node, {child["mime_type"]: child for child in node.children})  # type: ignore[index, misc]
        for node in document.findall(nodes.container)
        if node.get("nb_element") == "mime_bundle"
    ]


class InteractiveFigureTransform(SphinxPostTransform):
    default_priority = 3  # Runs before MyST-NB selects one MIME type per output.
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        for bundle, representations in find_mime_bundles(self.document):
            if WIDGET_VIEW_MIMETYPE not in representations:
                continue
            if "image/png" not in representations:
                logger.warning(
                    "widget output has no image/png representation for print", location=bundle
                )
                continue
            script = representations[WIDGET_VIEW_MIMETYPE].astext()
            model_id = json.loads(re.sub(r"</?script[^>]*>", "", script))["model_id"]
            image = create_element(
                "div", *representations["image/png"].children, classes="static-image"
            )
            bundle.replace_self(
                create_element("div", image, classes="interactive", data_model_id=model_id)
            )


def require_alt_text(app: Sphinx, doctree: nodes.document) -> None:
    for _, representations in find_mime_bundles(doctree):
        if {WIDGET_VIEW_MIMETYPE, "image/png", "text/plain"} <= representations.keys():
            # The text/plain representation of a widget is its alt text.
            for image in representations["image/png"].findall(nodes.image):
                image.setdefault("alt", representations["text/plain"].astext())
    for image in doctree.findall(nodes.image):
        if not image.get("alt"):
            logger.warning("image has no alt text", location=image)


def move_widget_state(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Move the widget state to a separate file. Inline in <head>, it would delay rendering."""
    scripts = NbMetadataCollector.get_js_files(app.env, page)
    if "ipywidgets_state" in scripts:
        state_path = Path(app.outdir) / f"{page}.widgets.json"
        write_if_changed(state_path, scripts["ipywidgets_state"][1]["body"])
        scripts.clear()
        app.add_css_file("book/figures.css")
        attributes: dict[str, Any] = {"type": "module", "data-state-url": state_path.name}
        app.add_js_file("book/figures.js", **attributes)


def setup(app: Sphinx) -> None:
    app.add_post_transform(InteractiveFigureTransform)
    app.connect("doctree-read", require_alt_text)
    app.connect("html-page-context", move_widget_state, priority=400)
