"""Optional libraries. A missing one is told with the command that installs it."""

from collections.abc import Iterator
from contextlib import contextmanager

from toolcrib.errors import SetupError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an extra's libraries in this."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SetupError(
            f"This needs the {extra} extra ({error.name} is missing). In toolcrib's folder, the "
            f'owner can run `pip install ".[{extra}]"` or `uv sync --extra {extra}`.'
        ) from None
