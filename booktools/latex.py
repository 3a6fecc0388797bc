"""Transform the doctree for LaTeX output."""

from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from booktools.figures import find_mime_bundles


def create_raw_latex(text: str) -> nodes.raw:
    return nodes.raw("", text, format="latex")


def parse_html_table(html: str) -> nodes.table | None:
    """Convert a DataFrame's HTML to a table node. Return None for merged cells or no table."""
    html_table = BeautifulSoup(html, "html.parser").select_one("table:has(thead):has(td)")
    if html_table is None or html_table.select("[colspan], [rowspan]"):
        return None
    column_count = len(html_table.select("thead tr:first-child > th"))
    group = nodes.tgroup(
        "", *(nodes.colspec(colwidth=1) for _ in range(column_count)), cols=column_count
    )
    for part in (nodes.thead(), nodes.tbody()):
        for row in html_table.select(f"{part.tagname} tr"):
            texts = [nodes.paragraph(text=cell.get_text()) for cell in row.select("th, td")]
            part.append(nodes.row("", *(nodes.entry("", text) for text in texts)))
        group += part
    return nodes.table("", group, classes=["colwidths-auto"])


class LatexCellTransform(SphinxPostTransform):
    """Remove the source of hide-input cells, and render DataFrames as tables."""

    default_priority = 3  # Runs before MyST-NB selects one MIME type per output.
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        for bundle, representations in find_mime_bundles(self.document):
            html = representations.get("text/html")
            if html is not None and (table := parse_html_table(html.astext())):
                bundle.replace_self(table)
        for node in list(self.document.findall(nodes.container)):
            is_source = node.get("nb_element") == "cell_code_source"
            if is_source and "tag_hide-input" in node.parent["classes"]:
                node.parent.remove(node)
        for image in self.document.findall(nodes.image):
            # LaTeX derives the image size from its DPI. A size in pixels would distort it.
            image.attributes.pop("width", None)
            image.attributes.pop("height", None)
            image["scale"] = 85


class LatexPartTransform(SphinxPostTransform):
    """Apply the site's parts and chapter numbering to the PDF."""

    default_priority = 800  # Runs after Sphinx moves the citations to a separate chapter.
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        pages = {page["docname"]: page for page in self.document.findall(addnodes.start_of_file)}
        if not pages:
            return
        self.remove_welcome_numbering()
        for part in self.config.external_site_map.root.subtrees:
            command = "part" if part.numbered else "unnumberedpart"
            pages[part.files()[0]].insert(0, create_raw_latex(rf"\{command}{{{part.caption}}}"))
        if "chapters/appendix-bibliography" in pages:
            page = pages["chapters/appendix-bibliography"]
            label = r"\label{\detokenize{chapters/appendix-bibliography:app-bibliography}}"
            page[:] = [create_raw_latex(rf"\cleardoublepage\phantomsection{label}")]

    def remove_welcome_numbering(self) -> None:
        welcome = self.document.next_node(nodes.section)
        assert welcome is not None
        welcome.insert(1, create_raw_latex(r"\welcome"))
        for section in [child for child in welcome.children if isinstance(child, nodes.section)]:
            title, *body = section.children
            heading = create_raw_latex(rf"\section*{{{title.astext()}}}")
            welcome[welcome.index(section) : welcome.index(section) + 1] = [heading, *body]


def setup(app: Sphinx) -> None:
    app.add_post_transform(LatexCellTransform)
    app.add_post_transform(LatexPartTransform)
