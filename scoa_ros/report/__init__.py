"""One run as a self-contained web page."""
