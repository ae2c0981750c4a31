import pytest


@pytest.fixture
def crib(make_crib):
    return make_crib(mode="full")
