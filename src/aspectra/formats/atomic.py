"""Output that appears under its name only when it is complete, and never in place of an input."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from aspectra.errors import AspectraError
from aspectra.formats.source import STANDARD_INPUT


def check_output(path: Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse a destination before any work is done for it."""
    if not os.path.isdir(path.parent):  # noqa: PTH112 (unlike Path's, it never raises)
        raise AspectraError(f"{path}: its folder, {path.parent}, does not exist. Create it, or choose another.")
    if not os.path.exists(path):  # noqa: PTH110
        return
    if not path.is_file():
        raise AspectraError(f"{path}: is a folder or a device. Name a file to write.")
    for source in inputs:
        with suppress(OSError):  # a missing input is its reader's to report
            status = os.fstat(sys.stdin.fileno()) if str(source) == STANDARD_INPUT else Path(source).stat()
            if os.path.samestat(status, path.stat()):
                raise AspectraError(f"{path}: is also the input, and would be overwritten. Choose another name.")


@contextmanager
def atomic_output(path: Path, inputs: Iterable[str | Path] = ()) -> Iterator[IO[bytes]]:
    """Give a file that becomes ``path`` if the block ends well. Otherwise what was there before stays."""
    check_output(path, inputs)
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.partial")
    try:
        file = partial.open("xb")
    except OSError as error:
        raise AspectraError(f"{path}: cannot be written ({error.strerror}). Choose another folder.") from error
    try:
        with file:
            with suppress(OSError):  # a private file stays private
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            partial.replace(target)
        except OSError as error:
            raise AspectraError(
                f"{path}: cannot be written ({error.strerror}). Close it in other programs, or choose another name."
            ) from error
    finally:
        partial.unlink(missing_ok=True)
