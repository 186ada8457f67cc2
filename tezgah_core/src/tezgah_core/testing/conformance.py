"""The conformance kit. `tezgah hosts check` runs all of it; in pytest, parametrize a test over `CHECKS`:

@pytest.mark.parametrize("check", CHECKS, ids=str)
def test_conforms(check):
    check.run("acme")
"""

from __future__ import annotations

import os
from collections.abc import Callable

from attrs import frozen

from tezgah_core.runtime.plugins import Plugins, installed
from tezgah_core.testing import verb_checks, wiring_checks
from tezgah_core.testing.stage import staged
from tezgah_core.testing.trial import Trial


@frozen
class Check:
    _steps: Callable[[Trial], None]

    def __str__(self) -> str:
        return self._steps.__name__

    @property
    def title(self) -> str:
        return self._steps.__doc__ or str(self)

    def run(self, host: str, plugins: Plugins | None = None) -> None:
        """In a throwaway home. Raises `NonconformanceError`, or whatever the host raised."""
        plugins = plugins or installed()
        with staged(os.environ) as stage:
            self._steps(Trial(plugins, plugins.host(host), stage))


CHECKS = tuple(map(Check, (*verb_checks.CHECKS, *wiring_checks.CHECKS)))
