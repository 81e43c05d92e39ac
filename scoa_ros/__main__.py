"""`python -m scoa_ros` is the `scoa` command."""

import sys

from scoa_ros.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
