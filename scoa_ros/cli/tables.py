"""Figures as text."""

from collections.abc import Mapping


def figures(values: Mapping[str, object]) -> str:
    width = max(map(len, values))
    return "\n".join(f"{name:<{width}}  {'-' if v is None else v}" for name, v in values.items())
