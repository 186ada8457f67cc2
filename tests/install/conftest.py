import pytest

from tests.install.homes import Home


@pytest.fixture
def home(machine):
    return Home(machine)
