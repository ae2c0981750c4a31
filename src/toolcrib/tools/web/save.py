"""Keeping a page for reading offline."""

import os

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.text.wording import byte_size, counted
from toolcrib.tools.web.loading import load
from toolcrib.tools.web.naming import file_for, name_in, named_file


@tool(
    Effect.CHANGES,
    keywords="url website article archive keep clip offline markdown",
    examples=[
        (
            "Save the article at https://example.org/soup as soup.md",
            {"url": "https://example.org/soup", "path": "soup.md"},
        )
    ],
    verbatim=True,
)
def web_save(context: Context, url: str, path: str = "", *, overwrite: bool = False) -> Result:
    """Save a web page as Markdown (.md), or as one offline file with its images (.html).

    Args:
        url: An http or https address.
        path: A file ending in .md, .txt or .html, or a folder ending in /.
        overwrite: Replace a file that is there.
    """
    target = named_file(context, path, overwrite)
    suffix = target.path.suffix.lower() if target else ".md"
    if suffix not in ("", ".md", ".markdown", ".txt", ".html", ".htm"):
        raise ToolError(
            f"A page is saved as .md, .txt or .html. web_download saves {suffix} files."
        )
    with context.changes.letting_others_go_on():
        page = load(context, url)
        notes = page.note
        if not suffix.startswith(".htm"):
            content = f"{page.text}\n\nSource: {page.url}\n".encode(errors="replace")
        elif page.html is None:
            raise ToolError(f"{page.url} is not an HTML page. Save it as .md, or use web_download.")
        else:
            from toolcrib.tools.web.offline import OfflineCopy

            copy = OfflineCopy(context, page.html)
            content = copy.html()
            if copy.missing:
                notes += f" {counted(copy.missing, 'image or style', 'images or styles')} left out."
    name = (page.html and page.html.title) or os.path.splitext(name_in(page.url))[0]
    target = file_for(context, path, f"{name[:80].replace('/', '-')}.md", overwrite)
    context.changes.write(target, content)
    text = f"Saved {target.name} ({byte_size(len(content))}). {notes.strip()}".rstrip()
    return Result(text, {"path": target.name, "url": page.url})
