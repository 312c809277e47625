import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

import pytest

import aspectra
from aspectra import parallel, workers

# As a user would write it, with no guard around the script's body.
ENDLESS = """
import itertools, os
from aspectra import workers
workers._BATCHES_BEFORE_PROCESSES = workers._BATCHES_WHILE_LOADING = 2
print("started", flush=True)
seen = {os.getpid()}
try:
    for pid in workers.on_all_cores(eval, itertools.repeat("[__import__('os').getpid()]"), 4):
        if pid not in seen:
            seen.add(pid)
            print(pid, flush=True)
except KeyboardInterrupt:
    print("stopped")
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and /proc")


@pytest.fixture
def soon(monkeypatch):
    monkeypatch.setattr(workers, "_BATCHES_BEFORE_PROCESSES", 1)
    monkeypatch.setattr(workers, "_BATCHES_WHILE_LOADING", 0)
    monkeypatch.syspath_prepend(Path(__file__).parents[1])  # so that a worker finds this file's functions


def with_process(batch):
    if batch == "bad":
        raise aspectra.AspectraError("It is bad.", "Add --resume.")
    if batch == "fatal" and os.getpid() != int(os.environ["PARENT"]):
        os._exit(1)
    print("noise from a library")
    return [(batch, os.getpid())]


def processes_used(threads):
    return {pid for _, pid in workers.on_all_cores(with_process, range(400), threads)}


def test_a_long_run_goes_on_in_processes_lazily_and_in_order(soon):
    read = count()
    done = list(islice(workers.on_all_cores(with_process, read, 4), 500))
    assert [batch for batch, _ in done] == list(range(500))
    assert [pid == os.getpid() for _, pid in done] == [True] * 2 + [False] * 498
    assert next(read) < 800


@pytest.mark.parametrize(("threads", "batches"), [(3, 1000), (4, 300), (8, 60), (64, 60)])
def test_a_short_run_or_one_on_few_cores_starts_no_process(threads, batches, monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    assert {pid for _, pid in workers.on_all_cores(with_process, range(batches), threads)} == {os.getpid()}


def test_a_run_that_ends_while_the_processes_load_stops_them_quietly(monkeypatch, caplog):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    assert list(workers.on_all_cores(str, range(10, 100), 8)) == list("".join(map(str, range(10, 100))))
    assert [process.returncode is None for process in started] == [False] * 4
    assert not caplog.text


@linux_only
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_worker_of_the_users_own_pool_keeps_to_threads():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert len(pool.apply(processes_used, [8])) == 1


def test_an_error_in_a_process_reaches_the_caller_after_the_earlier_work(soon):
    done = []
    with pytest.raises(aspectra.AspectraError, match=r"It is bad\. Add `resume=True`"):
        done.extend(batch for batch, _ in workers.on_all_cores(with_process, [*range(70), "bad", 71], 4))
    assert done == list(range(70))


@pytest.mark.parametrize("threads", [2, 4])
def test_an_error_in_the_input_comes_after_all_that_was_read(soon, threads):
    done = []
    with pytest.raises(ValueError, match="'bad'"):
        done.extend(batch for batch, _ in workers.on_all_cores(with_process, map(int, [*range(150), "bad"]), threads))
    assert done == list(range(150))


@pytest.mark.parametrize("python", ["gone", None])
def test_threads_do_it_all_if_no_process_can_start(soon, monkeypatch, tmp_path, python):
    monkeypatch.setattr(sys, "executable", python and str(tmp_path / python))
    assert list(workers.on_all_cores(with_process, range(400), 8)) == [(batch, os.getpid()) for batch in range(400)]


def test_the_share_of_a_worker_that_dies_is_not_lost(soon, monkeypatch, caplog):
    monkeypatch.setenv("PARENT", str(os.getpid()))
    batches = [*range(40), "fatal", *range(400)]
    assert [batch for batch, _ in workers.on_all_cores(with_process, batches, 4)] == batches
    assert caplog.text.count("A worker process has failed") == 1


def test_a_worker_imports_nothing_from_the_current_folder(soon, monkeypatch, tmp_path, caplog):
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(filter(os.path.isabs, sys.path)))
    seen = set()
    for _, pid in workers.on_all_cores(with_process, count(), 5):  # one worker may load long before the other
        assert not caplog.text
        if len(seen := seen | {pid}) == 3:
            break


def test_processes_give_what_threads_give_even_if_the_files_are_gone(soon, tmp_path, caplog):
    categories, themes = tmp_path / "categories.yaml", tmp_path / "themes.yaml"
    categories.write_text("Kitchen: soup, food\nPeople: waiter, staff")
    themes.write_text("Cold soup:\n  kind: problem\n  examples: [soup was cold]")
    options = {"categories": categories, "themes": themes}
    one, many = (aspectra.load(threads=threads, **options) for threads in (1, 4))
    one.min_confidence = many.min_confidence = 0.3
    categories.unlink()
    themes.unlink()
    texts = ["The soup was cold, but the waiter was kind. \ud83d", "Der Kellner war sehr unhöflich.", None] * 300
    results = list(many.analyze_many(texts))
    assert not caplog.text
    assert results == list(one.analyze_many(texts))
    assert [(o.category, o.theme) for o in results[-3].opinions] == [("Kitchen", "Cold soup"), ("People", None)]


def test_work_within_a_pools_thread_starts_no_further_threads(bundled, monkeypatch):
    model, names = aspectra.Model(bundled.stored, threads=2), set()
    embed = model.router.embed
    monkeypatch.setattr(model.router, "embed", lambda some: (names.add(threading.get_ident()), embed(some))[1])

    def work(batch):
        model.embed_statements([f"{batch} {number}" for number in range(100)])
        return [threading.get_ident()]

    assert set(parallel.in_threads(work, ["slow", "rude"], 1)) == names


@linux_only
@pytest.mark.parametrize("stop", ["Ctrl-C", "kill"])
def test_no_process_outlives_a_stopped_run(stop, tmp_path):
    (script := tmp_path / "script.py").write_text(ENDLESS)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, script], start_new_session=True, **pipes) as process:
        assert process.stdout.readline() == "started\n"
        started = {int(process.stdout.readline()) for _ in range(2)}
        os.killpg(process.pid, signal.SIGINT) if stop == "Ctrl-C" else process.kill()
        output = process.communicate(timeout=60)
    assert stop == "kill" or output == ("stopped\n", "")
    deadline = time.monotonic() + 30
    while any(map(is_running, started)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    """An orphan that has ended may stay listed, as a zombie."""
    with suppress(FileNotFoundError, ProcessLookupError):
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    return False
