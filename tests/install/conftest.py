import os
import site
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.install.homes import Home


@pytest.fixture
def home(machine):
    return Home(machine)


@pytest.fixture
def own_python(machine):
    """A second environment, which sees this one's packages. What a test installs there touches no other."""
    folder = machine.home.with_name("venv")
    venv.create(folder, symlinks=os.name != "nt")
    packages = folder / os.path.relpath(sysconfig.get_path("purelib"), sys.prefix)
    (packages / "outer.pth").write_text(f"import site; site.addsitedir({site.getsitepackages()[0]!r})\n")

    def tezgah(*arguments, **options) -> subprocess.CompletedProcess:
        return machine.run(folder / "bin/python", "-m", "tezgah_core.cli", *arguments, **options)

    def link(name, entry_point, source):
        """As an editable install does."""
        (packages / f"{name}.pth").write_text(f"{source}\n")
        metadata = packages / f"tezgah_hosts_{name}-0.1.0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Name: tezgah-hosts-{name}\nVersion: 0.1.0\n")
        (metadata / "entry_points.txt").write_text(f"[tezgah.hosts]\n{name} = {entry_point}\n")

    machine.env.update(TEZGAH_WORKER="0", PIP_NO_INDEX="1")
    tezgah.link, tezgah.python, tezgah.packages = link, folder / "bin/python", packages
    return tezgah
