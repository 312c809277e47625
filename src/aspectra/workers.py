"""Worker processes for a long run. One process runs Python on one thread at a time, which would leave cores idle.

The pools of the standard library run the user's script again in each process, and joblib's hangs when a worker dies at
the wrong moment. A child on two pipes does neither, and ends by itself when its parent does.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import chain, islice
from queue import SimpleQueue
from typing import IO

from aspectra.parallel import Batch, Item, Work, in_threads

logger = logging.getLogger(__name__)

# Two threads hardly wait for each other. More processes than this would only wait for the one that feeds them.
_LEAST_THREADS_EACH, _MOST_THREADS_EACH, _MOST_PROCESSES = 2, 4, 4
# Processes pay only in a long run. They start after so many batches, divided by the cores that threads leave idle.
_BATCHES_BEFORE_PROCESSES, _CORES_THAT_THREADS_FILL, _MOST_IDLE_CORES = 300, 3, 5
# Threads go on with about as many batches as they can do while a process loads its model.
_BATCHES_WHILE_LOADING = 80
_BATCHES_FOR_A_THREAD = 16
_ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
_FAILED = "A worker process has failed, so this one takes over its share."


def on_all_cores(work: Work[Batch, Item], batches: Iterable[Batch], threads: int) -> Iterator[Item]:
    """Like ``in_threads``, but a long run goes on in worker processes, each with an unpickled copy of ``work``."""
    errors: list[Exception] = []

    def readable() -> Iterator[Batch]:
        try:
            yield from batches
        except Exception as error:  # noqa: BLE001 (it is raised after the batches that were read ahead of it)
            errors.append(error)

    if threads >= 2 * _LEAST_THREADS_EACH and _may_start_processes():
        yield from _with_processes(work, readable(), min(threads, _MOST_PROCESSES * _MOST_THREADS_EACH))
    else:
        yield from in_threads(work, readable(), threads)
    if errors:
        raise errors[0]


def _with_processes(work: Work[Batch, Item], batches: Iterator[Batch], threads: int) -> Iterator[Item]:
    processes = min(threads // _LEAST_THREADS_EACH, _MOST_PROCESSES)
    free: SimpleQueue[_Worker] = SimpleQueue()

    def load(worker: _Worker, own_threads: int) -> None:
        worker.ask((work, own_threads), [])  # it answers the empty task once it has loaded
        free.put(worker)

    def first_batches() -> Iterator[Batch]:
        idle_cores = min(threads - _CORES_THAT_THREADS_FILL, _MOST_IDLE_CORES)
        yield from islice(batches, _BATCHES_BEFORE_PROCESSES // idle_cores)
        if not (following := list(islice(batches, 1))):
            return
        try:
            for number in range(processes):
                stack.callback((worker := _Worker()).stop)
                threading.Thread(target=load, args=[worker, (threads + number) // processes]).start()
        except OSError:
            logger.warning(_FAILED)
            yield from chain(following, batches)
        else:
            yield from chain(following, islice(batches, _BATCHES_WHILE_LOADING))

    def delegate(task: list[Batch]) -> Iterable[Item]:
        worker = free.get()
        answer = worker.ask(task)
        free.put(worker)
        # Doing a failed worker's task here loses nothing, and raises any error where the caller can catch it.
        return in_threads(work, task, threads) if answer is None else list(pickle.loads(answer))

    with ExitStack() as stack:
        yield from in_threads(work, first_batches(), threads)
        tasks = iter(lambda: list(islice(batches, _BATCHES_FOR_A_THREAD * (threads // processes))), [])
        yield from in_threads(delegate, tasks, processes + 1)  # one more, to feed a worker while its answer is read


def _may_start_processes() -> bool:
    """A worker in the user's own pool has its share of the cores, and a frozen program would start itself anew."""
    from multiprocessing import parent_process

    return bool(sys.executable) and not (parent_process() or hasattr(sys, "frozen"))


class _Worker:
    def __init__(self) -> None:
        self._stopped = False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],  # -P, so that nothing is imported from the current folder
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,  # Ctrl-C is the parent's to answer
        )

    def ask(self, *messages: object) -> bytes | None:
        """The pickled results of the last message, a task, or None if the process has failed."""
        assert self._process.stdin and self._process.stdout
        try:
            for message in messages:
                _send(message, self._process.stdin)
            return bytes(pickle.load(self._process.stdout))
        except Exception:  # noqa: BLE001 (a broken pipe, a cut answer, or something that cannot be pickled)
            if self._stopped:
                return pickle.dumps([])
            if self._process.returncode is None:
                logger.warning(_FAILED)
                self._end()
            return None

    def stop(self) -> None:
        self._stopped = True
        self._end()

    def _end(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # leaving it closes the pipes
            self._process.wait()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # or whatever a library prints would be taken for an answer
    work, threads = pickle.load(sys.stdin.buffer)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        _send(pickle.dumps(list(in_threads(work, pickle.load(sys.stdin.buffer), threads))), answers)


if __name__ == "__main__":
    _serve()
