"""The `scoa` command."""
