import pytest

from tests.real.rig.stage import HOSTS, staged


@pytest.fixture(scope="module", params=HOSTS)
def stage(request):
    """Each host in turn, installed once for a module. A scenario takes its own `stage.repository`."""
    with staged(request.param) as made:
        yield made
