"""What the timing benchmarks share: distinct sentences, and running the whole command as a user would."""

import gzip
import json
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from aspectra.text import split

RELEASE = "a252e87"
# A small parent of its own: a child's peak memory starts at its parent's, and the benchmark holds PyTorch.
_MEASURE = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float


def run_aspectra(*arguments: object, source: Path | None = None) -> Run:
    """Wall time, start-up included, and peak memory. ``source`` is a folder that holds another version's package."""
    command = [sys.executable, "-S", "-c", _MEASURE, sys.executable, "-m", "aspectra", *map(str, arguments)]
    # An installed package has its bytecode.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"PYTHONPATH": str(source)} if source else {}
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    if done.returncode:
        raise SystemExit(done.stderr)
    return Run(*map(float, done.stdout.split()))


def unpack_release(folder: Path) -> Path:
    archive = folder / "release.zip"
    subprocess.run(["git", "archive", "-o", archive, RELEASE, "src"], cwd=Path(__file__).parents[1], check=True)
    shutil.unpack_archive(archive, folder)
    return folder / "src"


def distinct_sentences(corpora: Iterable[Path]) -> Iterator[str]:
    """The sentences of gzipped JSON Lines corpora, each once."""
    seen = set()
    for corpus in corpora:
        with gzip.open(corpus, "rt", encoding="utf-8") as lines:
            for review in (split(json.loads(line)["text"]) for line in lines):
                for text in (review.span(sentence).text for sentence in review.sentences):
                    if text.lower() not in seen:
                        seen.add(text.lower())
                        yield text


def write_reviews(texts: Iterable[str], path: Path) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"text": text}) + "\n" for text in texts)
    return path


def machine() -> str:
    info = Path("/proc/cpuinfo")
    entries = dict(line.partition(":")[::2] for line in info.read_text().splitlines()) if info.exists() else {}
    entries = {key.strip(): value.strip() for key, value in entries.items()}
    flags = entries.get("flags", entries.get("Features", "")).split()
    vector = [flag for flag in flags if flag in ("avx2", "avx512f", "avx_vnni", "avx512_vnni", "amx_int8", "asimddp")]
    return f"{entries.get('model name', platform.processor())}, {os.cpu_count()} cores, {' '.join(vector)}"
