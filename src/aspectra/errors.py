"""Errors meant for users."""

from collections.abc import Iterator
from contextlib import contextmanager


class AspectraError(Exception):
    """The input or the call is wrong. The message names the place, the cause and the remedy."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise AspectraError(
            f"{purpose} needs {error.name}, which is not installed. "
            f'In aspectra\'s source folder, run: pip install ".[{extra}]"'
        ) from error
