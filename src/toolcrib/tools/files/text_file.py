"""A text file opened for changing: what is written back keeps its encoding and line ends."""

import codecs
import re
from dataclasses import dataclass

from toolcrib.core.batch import Inapplicable
from toolcrib.core.context import Context
from toolcrib.errors import Refused, ToolError
from toolcrib.formats.documents import BLOCK_BYTES, PDF_START
from toolcrib.guard.reading import Entry
from toolcrib.guard.secrets import MASK
from toolcrib.text.decoding import BYTE_ORDER_MARK, NotText, encoding_of, known_encoding
from toolcrib.text.wording import byte_size

MAX_EDIT_BYTES = 100_000_000
LINE_END = re.compile(r"\r\n|\r|\n")
_BINARY_SUFFIXES = ".pdf .docx .doc .xlsx .xls .pptx .odt .ods .epub .png .jpg .jpeg .gif .zip"


@dataclass(frozen=True)
class TextFile:
    entry: Entry
    data: bytes
    encoding: str
    text: str
    """Exactly `data`, decoded: with its byte order mark, line ends and any invalid bytes."""

    @classmethod
    def read(cls, context: Context, entry: Entry, *, whole: bool, encoding: str = "") -> "TextFile":
        """Without `whole`, only the start: enough to learn how the file is written."""
        require_text_name(entry)
        if whole and (size := entry.path.stat().st_size) > MAX_EDIT_BYTES:
            limit = byte_size(MAX_EDIT_BYTES)
            raise ToolError(f"{entry.name} is {byte_size(size)}; edits stop at {limit}.")
        with context.files.open(entry) as stream:
            data = stream.read(-1 if whole else BLOCK_BYTES)
        try:
            if data.startswith(PDF_START):
                raise NotText
            encoding = exact_codec(encoding, data) if encoding else encoding_of(data)
            text = data.decode(encoding, "surrogateescape" if whole else "ignore")
            if whole and text.encode(encoding, "surrogateescape") != data:
                raise UnicodeError
        except NotText:
            raise _not_text(entry) from None
        except UnicodeError:
            raise ToolError(f"{entry.name} can't be changed without damage to its bytes.") from None
        return cls(entry, data, encoding, text)

    @classmethod
    def new(cls, entry: Entry, encoding: str = "") -> "TextFile":
        """An empty file that is yet to be made."""
        require_text_name(entry)
        codec = exact_codec(encoding or "utf-8", b"")
        # Python's utf-16, utf-32 and utf-8-sig start a file with a byte order mark.
        return cls(entry, b"", codec, BYTE_ORDER_MARK if "".encode(encoding or codec) else "")

    @property
    def mark(self) -> str:
        return BYTE_ORDER_MARK if self.text.startswith(BYTE_ORDER_MARK) else ""

    def with_line_ends(self, addition: str, near: int = 0) -> str:
        """`addition` with the line ends that the file has at position `near`."""
        if not LINE_END.search(addition):
            return addition
        found = LINE_END.search(self.text, near) or LINE_END.search(self.text)
        return LINE_END.sub(found[0], addition) if found else addition

    def check_addition(self, addition: str) -> None:
        if MASK in addition and MASK not in self.text:
            raise Refused(
                f"Refused: {MASK} only stands for a hidden value, and writing it would lose that "
                "value. Change just the lines that need it."
            )
        try:
            addition.encode(self.encoding)
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            raise ToolError(
                f"{self.entry.name} is saved as {self.encoding}, which can't hold {character!r}."
            ) from None

    def encode(self, text: str) -> bytes:
        return text.encode(self.encoding, "surrogateescape")


def exact_codec(encoding: str, data: bytes) -> str:
    """The form of `encoding` that adds and drops no byte order mark."""
    if not known_encoding(encoding):
        raise ToolError(f"{encoding!r} is not a text encoding. Try utf-8, utf-16 or cp1252.")
    codec = codecs.lookup(encoding).name.removesuffix("-sig")
    if codec in ("utf-16", "utf-32"):
        return codec + ("-be" if data.startswith(BYTE_ORDER_MARK.encode(codec + "-be")) else "-le")
    return codec


def require_text_name(entry: Entry) -> None:
    if entry.path.suffix.lower() in _BINARY_SUFFIXES.split():
        raise _not_text(entry)


def _not_text(entry: Entry) -> ToolError:
    return Inapplicable(
        f"{entry.name} is not a text file, and text would ruin it. Write a .txt or .md instead."
    )
