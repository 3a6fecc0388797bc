"""Copy the PDF to the site and add it to the download menu, if it has been built."""

import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

PDF_FILENAME = "nearest-neighbours.pdf"


def get_pdf_path(app: Sphinx) -> Path:
    return Path(app.outdir).parent / PDF_FILENAME


def detect_pdf(app: Sphinx, config: Config) -> None:
    config.book_has_pdf = get_pdf_path(app).exists()


def add_pdf_button(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    for menu in context.get("header_buttons", []):
        if app.config.book_has_pdf and menu["label"] == "download-buttons":
            link = {
                "type": "link",
                "url": context["pathto"](PDF_FILENAME, 1),
                "icon": "fas fa-book",
            }
            menu["buttons"].append(link | {"text": "Whole book", "tooltip": "Download the PDF"})


def publish_pdf(app: Sphinx, error: Exception | None) -> None:
    if app.config.book_has_pdf and app.builder.format == "html" and not error:
        shutil.copy2(get_pdf_path(app), app.outdir)


def setup(app: Sphinx) -> None:
    app.add_config_value("book_has_pdf", False, "html")
    app.connect("config-inited", detect_pdf)
    app.connect("html-page-context", add_pdf_button, priority=900)
    app.connect("build-finished", publish_pdf)
