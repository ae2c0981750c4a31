"""E-mail as its reader sees it: headers, the body, and the text of attachments."""

import email
import email.policy
import io
import re
from collections.abc import Callable, Iterator
from email.message import Message
from pathlib import Path
from typing import BinaryIO, cast

from toolcrib.errors import ToolError
from toolcrib.guard.credentials import is_credential_path, mask_values
from toolcrib.text.decoding import decode, known_encoding
from toolcrib.text.places import place_mark
from toolcrib.text.wording import byte_size

AttachmentText = Callable[[BinaryIO], Iterator[str]]

_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")
_MAILBOX_SEPARATOR = re.compile(rb"From \S+ .*\d\d:\d\d.*\s*")


def mail_text(stream: BinaryIO, attachment_text: AttachmentText) -> Iterator[str]:
    """One message, or each message of an mbox file."""
    is_mailbox = _MAILBOX_SEPARATOR.fullmatch(stream.readline(1000))
    if not is_mailbox:
        stream.seek(0)
    for number, data in enumerate(_mailbox(stream) if is_mailbox else [stream.read()], 1):
        if is_mailbox:
            yield place_mark("message", number)
        data = data.removeprefix(b"\xef\xbb\xbf")
        message = email.message_from_bytes(data, policy=email.policy.default)
        yield from _message(message, attachment_text)


def _mailbox(stream: BinaryIO) -> Iterator[bytes]:
    lines: list[bytes] = []
    for line in stream:
        if _MAILBOX_SEPARATOR.fullmatch(line):
            yield b"".join(lines)
            lines = []
        else:
            lines.append(line)
    yield b"".join(lines)


def _message(message: Message, attachment_text: AttachmentText) -> Iterator[str]:
    yield "".join(f"{name}: {message[name]}\n" for name in _HEADERS if name in message) + "\n"
    yield from _part(message, attachment_text)


def _part(part: Message, attachment_text: AttachmentText) -> Iterator[str]:
    if not part.is_multipart():
        yield _leaf(part, attachment_text).rstrip() + "\n"
        return
    children = cast(list[Message], part.get_payload())
    if part.get_content_subtype() == "alternative":
        # The last is the fullest; the plain one often only says to look at that.
        bodies = [child for child in children if child.get_content_subtype() != "calendar"]
        children = (bodies or children)[-1:]
    for child in children:
        if part.get_content_maintype() == "message":
            yield "[attached message]\n"
            yield from _message(child, attachment_text)
        else:
            yield from _part(child, attachment_text)


def _leaf(part: Message, attachment_text: AttachmentText) -> str:
    data = cast(bytes, part.get_payload(decode=True))
    name, charset = part.get_filename(), part.get_content_charset()
    if charset and (charset == "us-ascii" or not known_encoding(charset)):
        charset = None
    try:
        if part.get_content_type() == "text/html":
            from toolcrib.formats.html import whole_markdown

            text = whole_markdown(data, charset)
        elif part.get_content_maintype() == "text":
            text = decode(data, charset)
        else:
            text = "".join(attachment_text(io.BytesIO(data)))
    except ToolError as error:
        name, text = name or part.get_content_type(), f"Not read: {error}"
    if not name:
        return text
    if is_credential_path(Path(name.replace("\0", "")[-100:])):
        text = mask_values(text)
    return f"[attachment {name}, {byte_size(len(data))}]\n{text}"
