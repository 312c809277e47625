"""The folder in which a long training run keeps what it needs to resume."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib import metadata
from itertools import chain
from pathlib import Path

from aspectra.errors import AspectraError


def checkpoints_beside(output: Path) -> Path:
    return output.resolve().with_name(f"{output.resolve().name}.checkpoints")


@contextmanager
def folder_or_temporary(folder: Path | None) -> Iterator[Path]:
    with nullcontext(folder) if folder else tempfile.TemporaryDirectory(prefix="aspectra-") as chosen:
        yield Path(chosen)


@contextmanager
def workspace(checkpoints: str | Path, asked: Iterable[object]) -> Iterator[Path]:
    """Give a folder that outlives an interruption, and that only a run with the same ``asked`` finds again.

    A path in ``asked`` stands for the content of its file or folder.
    """
    folder = Path(checkpoints) / _digest(chain([metadata.version("aspectra")], asked))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        yield folder
    except AspectraError:  # the same call would fail again
        _remove(folder)
        raise
    _remove(folder)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder)
    with suppress(OSError):  # it holds another run's folder, or the user's own files
        folder.parent.rmdir()


def _digest(asked: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in asked:
        if not isinstance(part, Path):
            digest.update(ascii(part).encode())
            continue
        for path in filter(Path.is_file, [part, *sorted(part.glob("*"))]):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
