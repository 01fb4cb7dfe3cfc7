"""The one error that the library raises for input a user can mend."""


class InputError(ValueError):
    """Input that cannot be used. The message is written for the user: it names the file, line and cause."""
