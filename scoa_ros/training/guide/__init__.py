"""`scoa train guide`."""
