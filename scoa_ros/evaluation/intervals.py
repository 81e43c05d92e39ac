"""How far a mean over independent trials can be trusted."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.stats import binomtest


def summarised(columns: Mapping[str, Sequence[float]]) -> dict[str, Any]:
    return {
        "metrics": {k: round(float(np.mean(v)), 3) if v else None for k, v in columns.items()},
        "intervals": {name: interval(column) for name, column in columns.items() if column},
    }


def interval(values: Sequence[float]) -> list[float]:
    """At 95%: Wilson's for successes and failures, and otherwise by a bootstrap."""
    if isinstance(values[0], bool | np.bool_):
        ends = binomtest(int(sum(values)), len(values)).proportion_ci(method="wilson")
    else:
        drawn = np.random.default_rng(0).choice(values, (1000, len(values)))
        ends = np.percentile(drawn.mean(axis=1), [2.5, 97.5])
    return [round(float(end), 3) for end in ends]
