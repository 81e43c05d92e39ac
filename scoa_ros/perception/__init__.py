"""Stitching, the 36 views, and the open-vocabulary detector."""
