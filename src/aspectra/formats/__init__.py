"""Reading reviews and labels, and writing results."""

from aspectra.formats.labels import read_labels

__all__ = ["read_labels"]
