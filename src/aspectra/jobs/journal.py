"""Finished results, appended as JSON Lines, from which a stopped run goes on and the output is written."""

import json
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain
from typing import IO

from aspectra.formats import write_json_lines
from aspectra.records import OPINION_FIELDS, Opinion, Result, Review, Span

Analyze = Callable[[Iterable[Review]], Iterator[Result]]
_SPANS = [part.name for part in OPINION_FIELDS if part.type is Span]


class Journal:
    """``file`` is open for reading and appending."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def __iter__(self) -> Iterator[Result]:
        """The results so far."""
        yield from map(_restored, self.lines())

    def lines(self) -> Iterator[bytes]:
        self._file.seek(0)
        return iter(self._file.readline, b"")

    def complete(self, reviews: Iterable[Review], analyze: Analyze) -> Generator[Result, None, None]:
        """Yield every review's result: first those in the journal, then new ones, which are added to it."""
        unread, sound_bytes = iter(reviews), 0
        self._file.seek(0)
        for line, review in zip(self._file, unread, strict=False):
            result = _result_for(review, line)
            if result is None:
                unread = chain([review], unread)
                break
            sound_bytes += len(line)
            yield result
        self._file.truncate(sound_bytes)
        self._file.seek(0, os.SEEK_END)
        for result in analyze(unread):
            write_json_lines((result,), self._file)
            yield result


def _result_for(review: Review, line: bytes) -> Result | None:
    """None for a line that is damaged, cut short, or of another review."""
    try:
        result = _restored(line)
    except (KeyError, TypeError, ValueError):
        return None
    return result if line.endswith(b"\n") and Review(result.row, result.text, result.columns) == review else None


def _restored(line: bytes) -> Result:
    """``read_results`` would not do: it tidies and repairs, and this must be exact."""
    record = json.loads(line.decode())
    text, opinions = record["text"], []
    spans: dict[tuple[int, int], Span] = {}  # the opinions of a sentence share one copy of it, however long it is
    for entry in record["opinions"]:
        for name in _SPANS:
            if offsets := entry[name]:
                ends = offsets["start"], offsets["end"]
                entry[name] = spans[ends] = spans.get(ends) or Span.of(text, *ends)
        opinions.append(Opinion(**entry))
    return Result(
        record["row"], text, tuple(opinions), record["columns"], record.get("skipped"), record.get("language")
    )
