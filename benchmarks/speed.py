"""The whole command beside its yardsticks and peers, in one run: python benchmarks/speed.py --data DIR [--peers DIR]"""

import argparse
import tempfile
from collections import defaultdict
from itertools import islice
from pathlib import Path
from statistics import median

import encoder_loops
from commands import distinct_sentences, machine, run_aspectra, unpack_release, write_reviews

import aspectra

COMMAND = "aspectra, whole command"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--peers", type=Path, help="also time SetFit and PyABSA, installing them in this folder")
    parser.add_argument("--peer-sentences", type=int, default=400, help="the peers take minutes over all sentences")
    parser.add_argument("--sentences", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.peers:
        import peers

        peers.prepare(arguments.peers, arguments.data)

    corpus = arguments.data / "unlabelled" / "restaurants.jsonl.gz"
    sentences = list(islice(distinct_sentences([corpus]), arguments.sentences))
    model = aspectra.load()
    windows, cores = encoder_loops.token_ids(model, sentences), model.threads
    print(
        f"{machine()}\n{len(sentences)} distinct sentences, {sum(map(len, windows)) / len(sentences):.1f} tokens each"
    )

    seconds, cold_starts, megabytes = defaultdict(list), defaultdict(list), 0.0
    with tempfile.TemporaryDirectory() as scratch:
        reviews, output = write_reviews(sentences, Path(scratch, "in.jsonl")), Path(scratch, "out.jsonl")
        release, few = unpack_release(Path(scratch)), write_reviews(sentences[:9], Path(scratch, "few.jsonl"))
        for source in (release, None):  # warms caches
            run_aspectra("analyze", few, source=source)
        for _ in range(arguments.rounds):
            run = run_aspectra("analyze", reviews, "-o", output)
            megabytes = max(megabytes, run.megabytes)
            seconds[COMMAND].append(run.seconds)
            old = run_aspectra("analyze", reviews, "-o", Path(scratch, "old.jsonl"), source=release)
            seconds["0.1.0's command"].append(old.seconds)
            page = ["--report", Path(scratch, "report.html")]
            seconds["aspectra with the report"].append(run_aspectra("analyze", reviews, "-o", output, *page).seconds)
            seconds["aspectra with --threads 1"].append(
                run_aspectra("analyze", reviews, "-o", output, "--threads", 1)[0]
            )
            seconds["bare int8 encoder"].append(encoder_loops.bare_encoder_seconds(model, windows, cores))
            seconds["float32 PyTorch loop"].append(encoder_loops.pytorch_seconds(sentences, cores))
            limit, operations = encoder_loops.limit_seconds(model, windows, cores)
            seconds["limit: int8 products alone"].append(limit)
            for source in (release, None):
                cold_starts[source].append(run_aspectra("analyze", "--text", sentences[0], source=source).seconds)
    rates = {name: len(sentences) / median(times) for name, times in seconds.items()}
    notes = {COMMAND: f"{megabytes:.0f} MB", "limit: int8 products alone": f"{operations / 1e9:.0f} GOP/s"}

    if arguments.peers:
        sample = sentences[:: max(len(sentences) // arguments.peer_sentences, 1)]
        for name in peers.PEERS:
            measured = peers.measure(name, sample, arguments.peers)
            rates[name] = len(sample) / measured["seconds"]
            notes[name] = f"{measured['peak_mb']:.0f} MB; {measured['terms'] / len(sample):.2f} terms a sentence"

    print("\n| System | Sentences a second | The command is this many times as fast | Notes |\n|---|---|---|---|")
    for name, rate in rates.items():
        print(f"| {name} | {rate:.1f} | {rates[COMMAND] / rate:.2f} | {notes.get(name, '')} |")
    cold = median(cold_starts[None])
    print(f"\nOne sentence from a cold start: {cold:.2f} s, and {median(cold_starts[release]):.2f} s with 0.1.0")
    if arguments.peers:
        importing = peers.import_seconds(arguments.peers)
        print(f"Importing SetFit: {importing:.2f} s ({importing / cold:.1f} times as long)")


if __name__ == "__main__":
    main()
