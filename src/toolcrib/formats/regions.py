"""A part of a picture, as people name it."""

import re

from toolcrib.errors import ToolError

_SPANS = {
    "left": (0, 0, 0.5),
    "right": (0, 0.5, 1),
    "top": (1, 0, 0.5),
    "upper": (1, 0, 0.5),
    "bottom": (1, 0.5, 1),
    "lower": (1, 0.5, 1),
}
_NUMBERS = re.compile(r"(\d+)[ ,x]+(\d+)[ ,x]+(\d+)[ ,x]+(\d+)")
_GEOMETRY = re.compile(r"(\d+)x(\d+)\+(\d+)\+(\d+)")


def region_in(size: tuple[int, int], region: str) -> tuple[int, int, int, int]:
    """Its left, top, right and bottom, cut to the picture."""
    region = region.strip("[]() ").lower()[:100]
    if numbers := _NUMBERS.fullmatch(region):
        x, y, width, height = map(int, numbers.groups())
    elif geometry := _GEOMETRY.fullmatch(region):
        width, height, x, y = map(int, geometry.groups())
    else:
        return _named(size, region)
    right, bottom = min(x + width, size[0]), min(y + height, size[1])
    if right <= x or bottom <= y:
        raise ToolError(
            f"The region {region} is empty, or outside the {size[0]}x{size[1]} picture."
        )
    return x, y, right, bottom


def _named(size: tuple[int, int], region: str) -> tuple[int, int, int, int]:
    words = set(re.split(r"[\s_-]+", region)) - {"the", "half", "corner"}
    middle = words & {"centre", "center", "middle"}
    if not words or words - middle - set(_SPANS):
        raise ToolError(
            f"{region!r} is not a region. Give x,y,width,height in pixels, or a part such as "
            "top left, bottom or centre."
        )
    spans = [(0.25, 0.75) if middle else (0.0, 1.0)] * 2
    for axis, start, end in (_SPANS[word] for word in sorted(words - middle)):
        spans[axis] = start, end
    (left, right), (top, bottom) = ([int(at * size[axis]) for at in spans[axis]] for axis in (0, 1))
    return left, top, max(right, left + 1), max(bottom, top + 1)
