"""Runs that keep their finished work beside the output, so that a later run can go on from there."""

from aspectra.resumable.fingerprint import fingerprint
from aspectra.resumable.run import Run, open_run

__all__ = ["Run", "fingerprint", "open_run"]
