"""Compares folders by their paths alone."""

from pathlib import PurePath


def overlap(one: PurePath | str, other: PurePath | str) -> bool:
    """Whether they are the same, or one lies inside the other."""
    return PurePath(one).is_relative_to(other) or PurePath(other).is_relative_to(one)
