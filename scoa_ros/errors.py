"""The one error that users are meant to read."""


class ScoaError(Exception):
    """Something the user can fix. The message names the cause and the fix."""
