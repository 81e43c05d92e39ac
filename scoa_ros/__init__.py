"""Find a named object in an unknown house by asking yes/no questions."""
