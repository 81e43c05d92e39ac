"""The agent, the loop that carries out its decisions, and the record of a search."""
