"""The two ways in which work ends early with a message for the user."""


class ScoaError(Exception):
    """Something the user can fix. The message names the cause and the fix."""


class CancelledError(Exception):
    """Raised by a robot or a person to end a search. The message says why."""
