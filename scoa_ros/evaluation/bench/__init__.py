"""`scoa bench`: speed and memory."""
