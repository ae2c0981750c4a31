"""Small documents, made with the libraries that write them."""

import io
import json
import zipfile
from email.message import EmailMessage

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def zip_of(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return stream.getvalue()


def docx_of(*paragraphs):
    import docx

    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    return saved(document)


def pptx_of(*titles):
    import pptx

    deck = pptx.Presentation()
    for title in titles:
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = title
    return saved(deck)


def xlsx_of(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def odt_of(*paragraphs):
    body = "".join(f"<t:p>{text}</t:p>" for text in paragraphs)
    content = f'<o:c xmlns:o="o" xmlns:t="t"><o:body><o:text>{body}</o:text></o:body></o:c>'
    return zip_of({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def html_of(*paragraphs):
    return "<!doctype html><body>\n" + "".join(f"<p>{text}</p>\n" for text in paragraphs)


def epub_of(*chapters):
    """The files' names run against the reading order."""
    names = [f"part {len(chapters) - at}.xhtml" for at in range(len(chapters))]
    items = "".join(f'<item id="{name}" href="{name.replace(" ", "%20")}"/>' for name in names)
    spine = "".join(f'<itemref idref="{name}"/>' for name in names)
    return zip_of(
        {
            "META-INF/container.xml": '<c><rootfile full-path="b/book.opf"/></c>',
            "b/book.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"b/{name}": html_of(text) for name, text in zip(names, chapters, strict=True)},
        }
    )


def notebook_of(*sources, outputs=()):
    cells = [{"cell_type": "code", "source": [text], "outputs": outputs} for text in sources]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1)


def mail_of(*paragraphs, attachments=None):
    message = EmailMessage()
    message["From"], message["Subject"] = "sender@example.org", "Déjeuner"
    message.set_content("\n".join(paragraphs), cte="base64")
    for name, data in (attachments or {}).items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()
