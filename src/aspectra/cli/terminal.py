"""Drawing in a terminal, where text from a file must stay text."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console, RenderableType
from rich.text import Text

_Item = TypeVar("_Item")
# Control codes, the marks that reorder text, and halves of emoji.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def literal(text: str, style: str = "") -> Text:
    """Text that Rich will not read as markup, nor the terminal as commands. Its length stays the same."""
    printable = _UNPRINTABLE.sub(" ", text)
    encoding = sys.stdout.encoding or "utf-8"
    return Text(printable.encode(encoding, "replace").decode(encoding), style)


def show(view: RenderableType) -> None:
    Console(highlight=False).print(view)


@contextmanager
def progress(items: Iterator[_Item], total: int) -> Iterator[Iterator[_Item]]:
    """Pass the items through, with a bar on standard error if that is a terminal."""
    if total < 2 or not sys.stderr.isatty():
        yield items
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = ("Analysing", BarColumn(), MofNCompleteColumn(), "reviews", TimeRemainingColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=4
    ) as bar:
        task = bar.add_task("", total=total)

        def counted() -> Iterator[_Item]:
            for item in items:
                yield item
                bar.advance(task)

        yield counted()
