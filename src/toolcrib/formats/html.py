"""HTML as Markdown."""

import re

from bs4 import BeautifulSoup, Tag, UnicodeDammit
from markdownify import MarkdownConverter

_XML_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_NOT_CONTENT = ["script", "style", "noscript", "template", "svg", "iframe", "img"]
_MOST_COLUMNS = 50
_LONGEST_REPEAT = 100
_LANGUAGE = re.compile(r"\b(?:language|lang|highlight(?:-source)?)-([\w+#]+)")


def whole_markdown(body: bytes, charset: str | None = None) -> str:
    """All of a page's text, for a document in which nothing is mere navigation."""
    return as_markdown(decoded_html(body, charset))


def decoded_html(body: bytes, charset: str | None) -> str:
    html = UnicodeDammit(body, [charset] if charset else [], is_html=True).unicode_markup or ""
    return _XML_DECLARATION.sub("", html)


def as_markdown(html: str) -> str:
    page = BeautifulSoup(html, "html.parser")
    for element in page(_NOT_CONTENT):
        element.decompose()
    for block in page("pre"):
        # Tabs that show one sample in several dialects.
        for sample in block("code", recursive=False)[1:]:
            if getattr(sample.previous_sibling, "name", "") == "code":
                sample.insert_before("\n")
    for cell in page(["td", "th"]):
        if not cell.find("table"):
            for text in cell.find_all(string=re.compile(r"(?<!\\)\|")):
                text.replace_with(text.replace("|", r"\|"))
    for table in page("table") if "rowspan" in html.lower() else ():
        _repeat_tall_cells(table)
    converter = MarkdownConverter(
        heading_style="ATX",
        escape_underscores=False,
        code_language_callback=_language_of,
        sup_symbol="<sup>",  # Or else 10³ reads as 103.
    )
    try:
        return str(converter.convert_soup(page)).strip()
    except RecursionError:
        return page.get_text("\n", strip=True)


def _repeat_tall_cells(table: Tag) -> None:
    """Markdown has no rowspan, and without the cell those after it land in the wrong column."""
    above: dict[int, tuple[Tag, int]] = {}
    for row in table.select(":scope > tr, :scope > * > tr"):
        waiting, column = list(row.find_all(["td", "th"], recursive=False)), 0
        while column < _MOST_COLUMNS and (waiting or column in above):
            if column in above:
                cell, rows = above.pop(column)
                repeat = Tag(name=cell.name, attrs={"colspan": str(_span(cell, "colspan"))})
                repeat.string = cell.get_text(" ", strip=True)[:_LONGEST_REPEAT]
                row.insert(row.index(waiting[0]) if waiting else len(row), repeat)
            else:
                cell = waiting.pop(0)
                rows = _span(cell, "rowspan")
            if rows > 1:
                above[column] = cell, rows - 1
            column += _span(cell, "colspan")


def _span(cell: Tag, name: str) -> int:
    given = str(cell.get(name, "")).strip()[:4]
    return max(int(given), 1) if given.isdecimal() else 1


def _language_of(block: Tag) -> str:
    holders = (block, block.find("code"), block.parent, block.parent and block.parent.parent)
    names = " ".join(" ".join(each.get_attribute_list("class")) for each in holders if each)
    found = _LANGUAGE.search(names)
    return found[1] if found and found[1] not in ("default", "none") else ""
