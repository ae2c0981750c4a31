import pytest

from support.repositories import home  # noqa: F401
from support.sandboxes import sandbox  # noqa: F401


@pytest.fixture
def crib(sandbox, make_crib):  # noqa: F811
    return make_crib()
