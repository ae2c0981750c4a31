"""A PowerPoint presentation's text, slide by slide, with tables, charts and speaker notes."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import pptx
from pptx.shapes.group import GroupShape

from toolcrib.formats.packages import open_package, table_row
from toolcrib.text.places import place_mark


def slides_text(stream: BinaryIO) -> Iterator[str]:
    open_package(stream).close()
    for number, slide in enumerate(pptx.Presentation(stream).slides, 1):
        lines = list(_shape_lines(slide.shapes))
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes is not None and notes.text.strip():
            lines.append(f"Notes: {notes.text}")
        text = "".join(f"{line}\n" for line in lines if line.strip())
        # A vertical tab stands for a line break within a paragraph.
        yield place_mark("slide", number) + text.replace("\v", "\n")


def _shape_lines(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _shape_lines(shape.shapes)
        elif shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            yield from (table_row(cell.text for cell in row.cells) for row in shape.table.rows)
        elif getattr(shape, "has_chart", False):
            yield from _chart_lines(shape.chart)


def _chart_lines(chart: Any) -> Iterator[str]:
    yield f"Chart: {chart.chart_title.text_frame.text if chart.has_title else ''}".strip()
    try:
        for plot in chart.plots:
            yield table_row(["", *plot.categories])
            for series in plot.series:
                values = ("" if value is None else f"{value:.15g}" for value in series.values)
                yield table_row([series.name, *values])
    except (ValueError, NotImplementedError):
        yield "[The figures of this kind of chart can't be read.]"
