"""Finds the tools that fit a goal, by its likeness to their descriptions and to known requests."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from toolcrib.core.catalogue import Catalogue
from toolcrib.core.tool import Tool
from toolcrib.core.wordings import generalised, wordings
from toolcrib.settings import Settings
from toolcrib.text.ranking import rank

if TYPE_CHECKING:
    from toolcrib.models.embedding import Embedder, Vectors

_NEIGHBOURS = 200
_LONGEST_GOAL = 1000
# Of the kernel ridge regression. Chosen by leaving each known request out in turn.
_SHARPNESS, _RIDGE = 2.0, 0.3
_WEIGHT_OF_NEAREST = 0.5


class Fit(NamedTuple):
    use: str
    """A tool's name, or that and a way to use it, as `file_write/append`."""
    score: float
    likeness: float
    """Of the nearest text, from 0 to 1."""
    nearest: str


class Finder:
    def __init__(self, catalogue: Catalogue, settings: Settings) -> None:
        self._catalogue = catalogue
        self._settings = settings
        known = [(use, text) for use, texts in wordings().items() for text in texts]
        for tool in catalogue:
            described = f"{tool.name.replace('_', ' ')}: {tool.summary}"
            texts = filter(None, (described, tool.keywords, *tool.examples))
            known += [(tool.name, text) for text in texts]
        self._uses = [use for use, _ in known]
        self._texts = [generalised(text) for _, text in known]

    @cached_property
    def embedder(self) -> Embedder | None:
        from toolcrib.models.embedding import embedder

        return embedder(self._settings)

    def tools(self, goal: str, limit: int) -> list[Tool]:
        fits = self.fits(goal, lambda use: not use.startswith("none/"))
        names = [goal[:100], *(fit.use.partition("/")[0] for fit in fits)]
        found = {tool.name: tool for tool in map(self._catalogue.lookup, names) if tool}
        return list(found.values())[:limit]

    def fits(self, goal: str, is_possible: Callable[[str], bool]) -> list[Fit]:
        """The possible uses that have any likeness to `goal`, best first."""
        possible = set(filter(is_possible, set(self._uses)))
        rows = [row for row, use in enumerate(self._uses) if use in possible]
        goal = generalised(goal[:_LONGEST_GOAL])
        if not (goal and rows):
            return []
        weighed = self._by_meaning(goal, rows) if self.embedder else self._by_keyword(goal, rows)
        fits: dict[str, Fit] = {}
        for row, likeness, weight in weighed:
            use = self._uses[row]
            first = Fit(use, likeness * _WEIGHT_OF_NEAREST, likeness, self._texts[row])
            fit = fits.get(use, first)
            fits[use] = fit._replace(score=fit.score + weight)
        return sorted(fits.values(), key=lambda fit: -fit.score)

    @cached_property
    def _vectors(self) -> Vectors:
        assert self.embedder
        return self.embedder.saved_vectors(self._texts)

    def _by_meaning(self, goal: str, rows: list[int]) -> list[tuple[int, float, float]]:
        """The nearest rows, each with its likeness and its share in explaining the goal.

        Shares tell apart requests that have one subject and different aims, as likeness can't.
        """
        import numpy

        assert self.embedder
        likeness = self._vectors @ self.embedder.vector(goal)
        nearest = numpy.array(rows)[numpy.argsort(-likeness[rows])[:_NEIGHBOURS]]
        vectors = self._vectors[nearest]
        kernel = numpy.exp(_SHARPNESS * (vectors @ vectors.T - 1))
        kernel += _RIDGE * numpy.eye(len(nearest), dtype=kernel.dtype)
        shares = numpy.linalg.solve(kernel, numpy.exp(_SHARPNESS * (likeness[nearest] - 1)))
        return list(zip(nearest.tolist(), likeness[nearest].tolist(), shares.tolist(), strict=True))

    def _by_keyword(self, goal: str, rows: list[int]) -> list[tuple[int, float, float]]:
        best = rank(goal, (self._texts[row] for row in rows), _NEIGHBOURS)
        return [
            (rows[at], 1 / (1 + place / 10), 0.1 / (1 + place)) for place, at in enumerate(best)
        ]
