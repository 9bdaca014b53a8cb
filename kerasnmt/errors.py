"""The one exception that reports a user's mistake."""


class InputError(ValueError):
    """A file, option or text cannot be used. The message names the cause and the mend.

    The command line prints the message alone and exits with status 2.
    """
