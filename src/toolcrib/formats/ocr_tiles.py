"""Feeds the text detector in tiles, since it misses small print in a large or mostly blank area.

The tiles' answers are joined before any line is drawn from them, so no line is cut.
Pixels are shaped (1, colour, row, column), in multiples of 32, and run from -1 to 1.
"""

import math
from collections.abc import Callable, Iterator
from itertools import product

import numpy
from numpy.typing import NDArray

Pixels = NDArray[numpy.float32]

_STEP = 32
_TILE, _MARGIN = 832, 64
_ROOM = 4
"""Steps of blank around the ink."""
_FAINTEST_INK = 0.1


def detect_in_tiles(detect: Callable[[Pixels], Pixels], pixels: Pixels) -> Pixels:
    """How likely each pixel is to be text."""
    likelihood = numpy.zeros((1, 1, *pixels.shape[2:]), numpy.float32)
    for rows, columns in product(*map(_spans, pixels.shape[2:])):
        if inked := _inked(pixels[..., rows, columns]):
            found = detect(numpy.ascontiguousarray(pixels[..., rows, columns][..., *inked]))
            known = likelihood[..., rows, columns][..., *inked]
            numpy.maximum(known, found, out=known)
    return likelihood


def _spans(length: int) -> Iterator[slice]:
    step = _STEP * math.ceil(length / math.ceil(length / _TILE) / _STEP)
    for start in range(0, length, step):
        yield slice(max(start - _MARGIN, 0), start + step + _MARGIN)


def _inked(tile: Pixels) -> tuple[slice, slice] | None:
    """The rows and columns that are not blank, with some room around them."""
    ink = (abs(tile - tile[..., :1, :1]) > _FAINTEST_INK).any(axis=(0, 1))
    if not ink.any():
        return None
    rows, columns = (numpy.flatnonzero(numpy.any(ink, axis)) // _STEP for axis in (1, 0))
    return (
        slice(max(rows[0] - _ROOM, 0) * _STEP, (rows[-1] + 1 + _ROOM) * _STEP),
        slice(max(columns[0] - _ROOM, 0) * _STEP, (columns[-1] + 1 + _ROOM) * _STEP),
    )
