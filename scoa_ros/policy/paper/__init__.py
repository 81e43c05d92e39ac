"""The `paper` configuration: SCoA as published. docs/paper.md numbers its equations."""
