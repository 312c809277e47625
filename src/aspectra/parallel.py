"""Working through a stream of batches on several cores, lazily and in order."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Batch = TypeVar("Batch")
Item = TypeVar("Item")
Work = Callable[[Batch], Iterable[Item]]

_this_thread = threading.local()


def usable_cores() -> int:
    import joblib  # unlike os, it knows a container's CPU quota

    return int(joblib.cpu_count())


def thread_pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, "aspectra", initializer=lambda: setattr(_this_thread, "pooled", True))


def is_pool_thread() -> bool:
    """Whether the other cores are busy with this thread's fellows."""
    return hasattr(_this_thread, "pooled")


def in_threads(work: Work[Batch, Item], batches: Iterable[Batch], threads: int) -> Iterator[Item]:
    """Two batches for each thread are read ahead."""
    batches = iter(batches)
    if len(first := list(islice(batches, 2))) < 2:  # a thread of its own would only add to one batch's time
        yield from chain.from_iterable(map(work, first))
        return
    pending: deque[Future[Iterable[Item]]] = deque()
    pool = thread_pool(threads)
    try:
        for batch in chain(first, batches):
            pending.append(pool.submit(work, batch))
            if len(pending) > 2 * threads:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        # No waiting: an abandoned generator may be collected on one of the pool's own threads.
        pool.shutdown(wait=False, cancel_futures=True)
