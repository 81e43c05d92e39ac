"""Names for the kinds of array that cross between layers."""

from typing import Any

from numpy.typing import NDArray

Floats = NDArray[Any]
Ints = NDArray[Any]
Mask = NDArray[Any]
Image = NDArray[Any]
"""Rows x columns x RGB, uint8."""
