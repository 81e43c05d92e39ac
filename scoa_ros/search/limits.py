"""How far and how long a search goes, unless told otherwise."""

DEFAULT_RADIUS = 25.0
"""Metres."""
DEFAULT_TIME_LIMIT = 900.0
"""Seconds."""
MAX_FAILED_GOALS = 8
"""In a row. Then the robot is stuck, and the house is not searched."""
PARTIAL_EVERY = 3.0
"""Metres between the partial panoramas of a recorded drive."""
