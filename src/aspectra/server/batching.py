"""Analysing the small requests of many clients together. The encoder reads all its weights in each call."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import islice
from threading import Lock
from typing import Any, NamedTuple

from aspectra.parallel import thread_pool

# What one thread takes at a time. More would hardly be faster, and would keep other clients waiting.
BATCH_TEXTS, _BATCH_CHARACTERS = 16, 6_000

Records = list[dict[str, Any]]


class _Slice(NamedTuple):
    texts: Sequence[str]
    answer: Future[Records]


class Batcher:
    """A free thread takes whatever is waiting, so nothing is ever held back for a batch to fill."""

    def __init__(self, analyze: Callable[[Sequence[str]], Records], threads: int) -> None:
        self._analyze = analyze
        self._pool = thread_pool(threads)
        self._waiting: deque[_Slice] = deque()
        self._taking = Lock()

    def submit(self, texts: Sequence[str]) -> Future[Records]:
        answer: Future[Records] = Future()
        self._waiting.append(_Slice(texts, answer))
        self._pool.submit(lambda: self._answer(self._take()))
        return answer

    def shutdown(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _take(self) -> list[_Slice]:
        taken: list[_Slice] = []
        with self._taking:
            while self._waiting and (not taken or _fit_a_batch([*taken, self._waiting[0]])):
                if (first := self._waiting.popleft()).answer.set_running_or_notify_cancel():
                    taken.append(first)
        return taken

    def _answer(self, slices: Sequence[_Slice]) -> None:
        try:
            records = iter(self._analyze([text for texts, _ in slices for text in texts]) if slices else ())
        except Exception as error:  # noqa: BLE001 (it is raised again where the answer is awaited)
            if len(slices) == 1:
                slices[0].answer.set_exception(error)
            else:  # one client's text must not fail the others
                for one in slices:
                    self._answer([one])
            return
        for texts, answer in slices:
            answer.set_result(list(islice(records, len(texts))))


def _fit_a_batch(slices: Sequence[_Slice]) -> bool:
    lengths = [len(text) for texts, _ in slices for text in texts]
    return len(lengths) <= BATCH_TEXTS and sum(lengths) <= _BATCH_CHARACTERS
