import pytest

from support.shop_api import serve_shop
from toolcrib.guard.approvals import Answer


@pytest.fixture
def asked():
    """What the owner was asked, and agreed to."""
    return []


@pytest.fixture
def crib(make_crib, asked):
    def agree(need):
        asked.append(need)
        return Answer.ONCE

    return make_crib(ask_owner=agree, allow_hosts=("127.0.0.1",))


@pytest.fixture
def docs(site):
    return serve_shop(site)
