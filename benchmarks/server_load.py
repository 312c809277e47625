"""Sixteen clients on loopback send reviews to `aspectra serve`; every answer is checked against the Python API.

python benchmarks/server_load.py examples/reviews.csv [--seconds 60] [--queue 8]
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPMessage
from itertools import islice
from typing import NamedTuple

import aspectra
from aspectra.formats import read_reviews, result_to_json

CLIENTS = 16
MOST_REQUESTS_EACH = 20_000
MOST_TEXTS = 20
MOST_REVIEWS = 5000


class Answer(NamedTuple):
    status: int
    headers: HTTPMessage
    body: bytes


class Service:
    """`aspectra serve` in a process of its own, on a free port of its default address."""

    def __init__(self, *options):
        command = [sys.executable, "-m", "aspectra", "serve", "--port", "0", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        first_line = self.process.stdout.readline()
        if not (found := re.match(r"Serving on http://(127\.0\.0\.1):(\d+)", first_line)):
            self.process.kill()
            raise RuntimeError(f"the service did not start: {first_line}{self.process.communicate()[0]}")
        self.address = found[1], int(found[2])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def connect(self):
        return HTTPConnection(*self.address, timeout=60)

    def request(self, method, path, body=None):
        with closing(self.connect()) as connection:
            return exchange(connection, method, path, body)


def exchange(connection, method, path, body):
    connection.request(method, path, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    return Answer(response.status, response.headers, response.read())


def client(service, expected, deadline, seed):
    """Return the outcome, the number of texts and the seconds of each request."""
    choose, log = random.Random(seed), []
    while time.monotonic() < deadline and len(log) < MOST_REQUESTS_EACH:
        wanted = choose.choices(expected, k=choose.randint(1, MOST_TEXTS))
        started, pause = time.monotonic(), 0
        try:
            answer = service.request("POST", "/analyze", json.dumps({"texts": [result["text"] for result in wanted]}))
        except (OSError, HTTPException) as error:
            outcome = type(error).__name__
        else:
            outcome = str(answer.status)
            if answer.status == 200:
                outcome = "right" if json.loads(answer.body) == {"results": wanted} else "wrong"
            elif answer.status == 503:
                pause = int(answer.headers["Retry-After"])
        log.append((outcome, len(wanted), time.monotonic() - started))
        time.sleep(pause)
    return log


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("reviews", help=f"any input of `aspectra analyze`; its first {MOST_REVIEWS:,} are used")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--queue", help=f"the server's --queue; under {CLIENTS}, some requests get 503")
    options = parser.parse_args()

    results = aspectra.load().analyze_reviews(islice(read_reviews(options.reviews), MOST_REVIEWS))
    records = map(result_to_json, results)
    expected = [{key: record[key] for key in record.keys() - {"row", "columns"}} for record in records]
    with (
        Service(*(["--queue", options.queue] if options.queue else [])) as service,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        started = time.monotonic()
        logs = pool.map(lambda seed: client(service, expected, started + options.seconds, seed), range(CLIENTS))
        log = [entry for entries in logs for entry in entries]
        elapsed = time.monotonic() - started
        service.process.terminate()
        status = service.process.wait(60)

    outcomes = Counter({"right": 0, "wrong": 0, "503": 0})
    outcomes.update(outcome for outcome, _, _ in log)
    print(
        f"{CLIENTS} clients, {elapsed:.0f} s, 1 to {MOST_TEXTS} texts a request, drawn from {len(expected):,} reviews"
    )
    print("Answers:", ", ".join(f"{outcome} {count:,}" for outcome, count in outcomes.items()))
    print(f"Exit status after SIGTERM: {status}")
    if status or outcomes["right"] < 2 or outcomes["right"] + outcomes["503"] < len(log):
        sys.exit("FAILED")
    texts, seconds = zip(*(entry[1:] for entry in log if entry[0] == "right"), strict=True)
    centiles = statistics.quantiles(seconds, n=100, method="inclusive")
    print(f"{sum(texts) / elapsed:,.0f} reviews/s; median {centiles[49]:.3f} s, 99th centile {centiles[98]:.3f} s")


if __name__ == "__main__":
    main()
