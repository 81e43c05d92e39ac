"""The SCoA policy: whether to ask, what to ask, self-QA and where to go."""
