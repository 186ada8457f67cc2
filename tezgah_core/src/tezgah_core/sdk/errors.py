"""The errors that are worded for the user."""


class TezgahError(Exception):
    """Names its cause and the next step. The command line prints it without a traceback."""

    exit_code = 1


class PayloadError(TezgahError):
    """A host sent something that cannot be read. Its call proceeds and the user is told."""


class MisuseError(TezgahError):
    """The command was given input that it cannot work on."""

    exit_code = 2
