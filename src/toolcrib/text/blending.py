"""One score from likeness of meaning and from shared words. Each finds what the other misses."""

from collections.abc import Mapping, Sequence

from toolcrib.text.ranking import rank

LEAST_SIMILARITY = 0.15
_KEYWORD_BONUS = 0.1
_KEYWORD_MATCHES = 200


def blended(
    query: str, texts: Sequence[str], similarities: Mapping[int, float]
) -> list[tuple[int, float]]:
    """The positions of the texts that bear on `query`, each with a score, best first.

    `similarities` is by position, and may leave out any or all.
    """
    scores = blend(rank(query, texts, _KEYWORD_MATCHES), similarities)
    return sorted(scores.items(), key=lambda pair: (-pair[1], pair[0]))


def blend(by_words: Sequence[int], similarities: Mapping[int, float]) -> dict[int, float]:
    """Scores for what bears on a query. `by_words` is what shares words with it, best first."""
    scores = {at: each for at, each in similarities.items() if each >= LEAST_SIMILARITY}
    for place, at in enumerate(by_words):
        scores[at] = similarities.get(at, LEAST_SIMILARITY) + _KEYWORD_BONUS / (1 + place / 2)
    return scores
