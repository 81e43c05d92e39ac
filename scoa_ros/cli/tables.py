"""Figures as text."""

import csv
import io
from collections.abc import Mapping, Sequence


def figures(values: Mapping[str, object]) -> str:
    width = max(map(len, values))
    return "\n".join(f"{name:<{width}}  {'-' if v is None else v}" for name, v in values.items())


def table(rows: Sequence[Mapping[str, object]]) -> str:
    lines = [list(rows[0])] if rows else []
    lines += [["-" if value is None else str(value) for value in row.values()] for row in rows]
    # A name from a file may hold a terminal's escape codes.
    lines = [[cell if cell.isprintable() else repr(cell) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    """Text that a spreadsheet would run as a formula is marked as text."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(rows[0])
    for row in rows:
        writer.writerow(
            f"'{v}" if isinstance(v, str) and v[:1] in "=+-@\t" else v for v in row.values()
        )
    return text.getvalue()
