"""The text in a picture, with its positions. It needs no chat model and no network."""

import cmath
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from PIL import Image, ImageStat

from toolcrib.extras import needs_extra
from toolcrib.formats.images import flattened, in_eight_bits
from toolcrib.formats.ocr_tiles import detect_in_tiles

_LONGEST_SIDE, _LONGEST_SIDE_SEARCHED = 4000, 2880
_SIDE_FOR_HUGE_LETTERS = 800
# A scrolled page is read in strips, since shrinking it whole would leave nothing legible.
_STRIP, _OVERLAP = 1600, 150
# A plain block or rule in a picture is taken for one of these characters.
_ONLY_SHAPES = re.compile(r"[\u2500-\u25ff\s]+")
_ENGINE_LOCK = threading.Lock()


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    width: int
    height: int

    @classmethod
    def around(cls, points: Sequence[Sequence[float]]) -> "Box":
        xs, ys = ([round(point[axis]) for point in points] for axis in (0, 1))
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    @property
    def corners(self) -> list[tuple[int, int]]:
        return [(self.x, self.y), (self.x + self.width, self.y + self.height)]

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    def holds(self, point: tuple[int, int]) -> bool:
        return 0 <= point[0] - self.x < self.width and 0 <= point[1] - self.y < self.height


@dataclass(frozen=True)
class Piece:
    """A run of text on one line, or one of its words."""

    text: str
    box: Box
    confidence: float
    thickness: float = 0
    """The height of its letters, whichever way it runs."""
    words: tuple["Piece", ...] = ()


def recognise(image: Image.Image) -> list[list[Piece]]:
    """Rows in reading order, also for a page that lies askew or upside down."""
    image = _on_contrasting_ground(image)
    if image.height <= max(2 * image.width, _STRIP):
        return _rows(_pieces_of_any_size(image))
    pieces: list[Piece] = []
    for top in range(0, image.height, _STRIP):
        start, end = max(top - _OVERLAP, 0), min(top + _STRIP + _OVERLAP, image.height)
        found = list(_pieces(image.crop((0, start, image.width, end)), start))
        pieces += [piece for piece in found if top <= piece.box.centre[1] < top + _STRIP]
    return _rows(pieces)


def rows_as_text(rows: list[list[Piece]]) -> str:
    return "\n".join("  ".join(piece.text for piece in row) for row in rows)


def _on_contrasting_ground(image: Image.Image) -> Image.Image:
    """White letters on a transparent ground would vanish on white."""
    if not image.has_transparency_data:
        return flattened(image)
    image = in_eight_bits(image).convert("RGBA")
    ink = ImageStat.Stat(image.convert("L"), image.getchannel("A"))
    return flattened(image, "black" if ink.count[0] and ink.mean[0] > 200 else "white")


@cache
def _engine() -> Any:
    with needs_extra("ocr"):
        import onnxruntime  # noqa: F401  RapidOCR loads it late, with an error of its own.
        from rapidocr import RapidOCR
    engine: Any = RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.return_word_box": True,
            "Global.max_side_len": _LONGEST_SIDE,
            # The default enlarges small pictures up to twelve times, which only costs time.
            "Det.limit_type": "max",
            "Det.limit_side_len": _LONGEST_SIDE_SEARCHED,
            "Rec.rec_batch_num": 1,
        }
    )
    engine(Image.new("RGB", (32, 32)))  # Loads the detector.
    engine.text_det.session = partial(detect_in_tiles, engine.text_det.session)
    return engine


def _pieces_of_any_size(image: Image.Image) -> list[Piece]:
    """Letters that nearly fill a tile are missed or broken up, so a smaller copy gives those."""
    found, huge = list(_pieces(image)), max(image.size) / 12
    shrink = max(image.size) // _SIDE_FOR_HUGE_LETTERS
    if shrink < 2 or (found and all(piece.thickness < huge for piece in found)):
        return found
    small = [piece for piece in found if piece.thickness < huge]
    coarse = _pieces(image.reduce(shrink), scale=shrink)
    large = [piece for piece in coarse if not found or piece.thickness > huge * 0.7]
    kept = [piece for piece in small if not any(each.box.holds(piece.box.centre) for each in large)]
    return large + kept if large else found


def _pieces(image: Image.Image, top: int = 0, scale: int = 1) -> Iterator[Piece]:
    """`top` and `scale` place `image` in the whole picture."""
    # The engine fails on a picture that is only a sliver.
    if min(image.size) < max(max(image.size) / 200, 6):
        return
    with _ENGINE_LOCK:
        found = _engine()(image)
    if not getattr(found, "txts", None):
        return

    def box(corners: Sequence[Sequence[float]]) -> Box:
        return Box.around([(x * scale, y * scale + top) for x, y in corners])

    all_words = found.word_results if len(found.word_results) == len(found.txts) else None
    for index, (text, corners) in enumerate(zip(found.txts, found.boxes, strict=True)):
        if _ONLY_SHAPES.fullmatch(text):
            continue
        first, second, third = (complex(*corner) for corner in corners[:3])
        parts = all_words[index] if all_words else ()
        words = tuple(Piece(word, box(place), score) for word, score, place in parts if place)
        thickness = min(abs(second - first), abs(third - second)) * scale
        yield Piece(text.strip(), box(corners), float(found.scores[index]), thickness, words)


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    runs = (_centre(each.words[-1]) - _centre(each.words[0]) for each in pieces if each.words)
    levelled = cmath.rect(1, -cmath.phase(sum(runs, 0j)))

    def place(piece: Piece) -> complex:
        return _centre(piece) * levelled

    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda each: place(each).imag):
        first = rows[-1][0] if rows else None
        if first and (place(piece) - place(first)).imag < min(piece.thickness, first.thickness) / 2:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda each: place(each).real) for row in rows]


def _centre(piece: Piece) -> complex:
    return complex(*piece.box.centre)
