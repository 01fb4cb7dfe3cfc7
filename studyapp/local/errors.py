"""The error for an installation that cannot start."""


class SetupError(Exception):
    """Something on this machine stops Readtrace from running. The message says what to do."""
