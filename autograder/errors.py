"""The errors that staff are expected to meet."""


class SetupError(Exception):
    """A fault in the grader's set-up or in a staff file. The message says how to fix it.

    `option` is the command's flag that would answer it, which only the command line shows.
    """

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


class Stale(SetupError):
    """What staff saw when they decided is no longer so."""
