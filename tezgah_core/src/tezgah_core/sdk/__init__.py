"""All that a plugin imports. Take each name from its submodule, so that a hook loads only what it uses."""

import pluggy

SDK_VERSION = 1
"""A plugin module states the version that it was built for as `TEZGAH_SDK = 1`. Any other is not run."""

hookimpl = pluggy.HookimplMarker("tezgah")
