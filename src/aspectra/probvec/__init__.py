"""Falk's (2017) detector of aspect categories, built on words' probability vectors over the classes."""
