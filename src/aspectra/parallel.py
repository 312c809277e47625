"""Working through a stream of batches on several cores, in order, with only a few batches read ahead."""

import gc
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_Batch = TypeVar("_Batch")
_Item = TypeVar("_Item")
Work = Callable[[_Batch], Iterable[_Item]]

THREAD_NAME = "aspectra"
# Two threads hardly wait for each other. More processes than this would only wait for the one that feeds them.
_LEAST_THREADS, _MOST_PROCESSES = 2, 4
# Starting the processes pays only in a long run, so threads do this many batches first.
_BATCHES_BEFORE_PROCESSES = 300
_BATCHES_FOR_A_THREAD = 16

# In a worker process: its work, and its number of threads.
_job: tuple[Work[Any, Any], int]


def usable_cores() -> int:
    import joblib  # unlike os, it knows a container's CPU quota

    return int(joblib.cpu_count())


def is_pool_thread() -> bool:
    """Whether the other cores are busy with this thread's fellows."""
    return threading.current_thread().name.startswith(THREAD_NAME)


def in_threads(work: Work[_Batch, _Item], batches: Iterable[_Batch], threads: int) -> Iterator[_Item]:
    batches = iter(batches)
    if len(first := list(islice(batches, 2))) < 2:  # a thread of its own would only add to one batch's time
        yield from chain.from_iterable(map(work, first))
    else:
        pool = ThreadPoolExecutor(threads, THREAD_NAME)
        yield from _in_order(pool, work, chain(first, batches), 2 * threads)


def on_all_cores(work: Work[_Batch, _Item], batches: Iterable[_Batch], threads: int) -> Iterator[_Item]:
    """Like ``in_threads``, but a long run goes on in worker processes, each with an unpickled copy of ``work``.

    Only one thread of a process runs Python at a time, which would leave most of a laptop's cores idle.
    """
    batches, processes = iter(batches), min(threads // _LEAST_THREADS, _MOST_PROCESSES)
    yield from in_threads(work, islice(batches, _BATCHES_BEFORE_PROCESSES), threads)
    following = list(islice(batches, 1))
    if following and processes > 1 and _may_start_processes():
        yield from _in_processes(work, chain(following, batches), processes, threads // processes)
    else:
        yield from in_threads(work, chain(following, batches), threads)


def _in_order(pool: Executor, work: Work[_Batch, _Item], batches: Iterable[_Batch], ahead: int) -> Iterator[_Item]:
    pending: deque[Future[Iterable[_Item]]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(work, batch))
            if len(pending) > ahead:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
        pool.shutdown(wait=False)  # an abandoned generator may be collected on one of the pool's own threads


def _may_start_processes() -> bool:
    """A daemon, such as a worker of ``multiprocessing.Pool``, may not. A frozen program would start itself anew."""
    from multiprocessing import current_process

    return not (current_process().daemon or hasattr(sys, "frozen"))


def _in_processes(
    work: Work[_Batch, _Item], batches: Iterator[_Batch], processes: int, threads: int
) -> Iterator[_Item]:
    # Unlike the standard library's, this pool does not run the user's script again in each process.
    from joblib.externals.loky import ProcessPoolExecutor

    # Pickled here, so that the processes load it side by side and not each while the next waits to start.
    arguments = pickle.dumps(work), threads, _lifeline()[0]
    pool = ProcessPoolExecutor(processes, initializer=_start_worker, initargs=arguments)
    tasks = iter(lambda: list(islice(batches, _BATCHES_FOR_A_THREAD * threads)), [])
    return _in_order(pool, _do_task, tasks, 2 * processes)


@cache
def _lifeline() -> "tuple[Connection, Connection]":
    """A pipe that closes when this process ends, even by a kill."""
    from multiprocessing import Pipe

    return Pipe(duplex=False)


def _start_worker(work: bytes, threads: int, lifeline: "Connection") -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and is the parent's to answer
    threading.Thread(target=end_with_parent, daemon=True).start()
    _job = pickle.loads(work), threads
    gc.freeze()  # the pool collects garbage every second


def _do_task(batches: list[Any]) -> list[Any]:
    work, threads = _job
    return list(in_threads(work, batches, threads))
