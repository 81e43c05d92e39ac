"""Poses, transform history, camera models, grids and scans."""
