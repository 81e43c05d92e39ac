"""The benchmarks by name. Each has `episodes` and `training`."""

from scoa_ros.benchmarks import cvdn, reverie

BENCHMARKS = {"cvdn": cvdn, "reverie": reverie}
