"""An input that can be read more than once, as bytes or as text: a file, a gzipped file, or a pipe."""

import gzip
import io
import logging
import os
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import IO, TextIO, cast

from aspectra.errors import AspectraError
from aspectra.formats import limits

logger = logging.getLogger(__name__)

STANDARD_INPUT = "-"
_SAMPLE_BYTES = 200_000
_BLOCK_BYTES = 4096


class Source:
    """``name`` is what messages call it, and ``suffix`` its extension in lower case, without ``.gz``."""

    def __init__(self, path: str | Path, encoding: str | None = None):
        path = Path(path)
        self.name = "standard input" if str(path) == STANDARD_INPUT else str(path)
        self.suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        self._given_encoding = encoding
        try:
            self._path = self._regular_file(path)
            with self._path.open("rb") as file:
                self._gzipped = file.read(2) == b"\x1f\x8b"
        except FileNotFoundError as error:
            raise AspectraError(f"{self.name}: no such file. Check its name and the current folder.") from error
        except OSError as error:
            raise AspectraError(
                f"{self.name}: cannot be read ({error.strerror}). Name a file that you may read."
            ) from error
        if self._gzipped:
            self._check_gzip()

    def open_bytes(self) -> IO[bytes]:
        return cast(IO[bytes], gzip.open(self._path)) if self._gzipped else self._path.open("rb")

    @contextmanager
    def open_text(self) -> Iterator[TextIO]:
        """Line ends come as they are in the file; a byte-order mark is left out."""
        with self.open_bytes() as file:
            try:
                text = io.TextIOWrapper(file, self.encoding, newline="")
            except LookupError as error:
                raise AspectraError(
                    f"--encoding {self.encoding}: no such encoding. Use a name like utf-8, utf-16 or cp1252."
                ) from error
            try:
                if text.read(1) != "\ufeff":
                    text.seek(0)
                yield text
            except UnicodeError as error:
                raise AspectraError(
                    f"{self.name}: not valid {self.encoding}{_surroundings(error)}. "
                    "Name its encoding with --encoding (such as cp1252), or save it again as UTF-8."
                ) from error

    def lines(self) -> Iterator[str]:
        with self.open_text() as text:
            for number, line in enumerate(iter(partial(text.readline, limits.RECORD_CHARACTERS + 1), ""), start=1):
                if len(line) > limits.RECORD_CHARACTERS:
                    raise AspectraError(
                        f"{self.name}, line {number}: longer than the limit of {limits.RECORD_CHARACTERS:,} "
                        "characters. Put one review on each line."
                    )
                yield line

    def head(self, characters: int) -> str:
        with self.open_text() as text:
            return text.read(characters)

    @cached_property
    def encoding(self) -> str:
        if self._given_encoding:
            return self._given_encoding
        import chardet

        sample = self._telling_bytes()
        encoding = chardet.detect(
            sample,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            prefer_superset=True,
            compat_names=False,
        )["encoding"]
        if encoding is None:
            raise AspectraError(
                f"{self.name}: does not look like text. Save it as CSV or xlsx, or name its encoding with --encoding."
            )
        if not encoding.startswith("utf") and not sample.isascii():
            logger.info("%s: read as %s. If accents look wrong, use --encoding.", self.name, encoding)
        return encoding

    def _telling_bytes(self) -> bytes:
        """A file may be plain ASCII for megabytes before its first accent, so the sample starts near that."""
        with self.open_bytes() as file:
            blocks = iter(partial(file.read, _BLOCK_BYTES), b"")
            file.seek(next((index for index, block in enumerate(blocks) if not block.isascii()), 0) * _BLOCK_BYTES)
            return file.read(_SAMPLE_BYTES)

    def _regular_file(self, path: Path) -> Path:
        if str(path) == STANDARD_INPUT:
            return self._copy_of(sys.stdin.buffer)
        if path.is_file():
            return path
        with path.open("rb") as pipe:
            return self._copy_of(pipe)

    def _copy_of(self, pipe: IO[bytes]) -> Path:
        descriptor, name = tempfile.mkstemp(prefix="aspectra-")
        weakref.finalize(self, _remove, Path(name))
        with os.fdopen(descriptor, "wb") as copy:
            shutil.copyfileobj(pipe, copy)
        return Path(name)

    def _check_gzip(self) -> None:
        try:
            with self.open_bytes() as file:
                unpacked = file.seek(limits.GZIP_BYTES + 1)  # stops at the end, having checked the CRC
        except (OSError, EOFError, zlib.error) as error:
            raise AspectraError(f"{self.name}: damaged gzip ({error}). Download or pack it again.") from error
        if unpacked > limits.GZIP_BYTES:
            raise AspectraError(
                f"{self.name}: unpacks to more than the limit of {limits.GZIP_BYTES:,} bytes. Unpack it first."
            )


def _remove(copy: Path) -> None:
    with suppress(OSError):  # Windows refuses while an interrupted reader has it open
        copy.unlink()


def _surroundings(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    return f" near {error.object[max(0, error.start - 30) : error.end + 10]!r}".replace("near b", "near ", 1)
