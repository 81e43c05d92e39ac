"""Rendezvous: locating a lost person, and talking them to a destination."""
