"""The bundled model on sources that it never saw: python benchmarks/accuracy.py --data DIR"""

import argparse
import json
from pathlib import Path

import aspectra
from aspectra.evaluation import evaluate_model
from aspectra.formats import read_labels

TEST_SETS = {
    "SemEval 2016 restaurants": ["semeval/2016/EN_REST_SB1_TEST.xml.gold"],
    "DMASTE book and grocery": ["labelled/dmaste/book/dev.txt", "labelled/dmaste/grocery/dev.txt"],
    "SemEval 2014 restaurants": ["semeval/2014/Restaurants_Test_Gold.xml"],
    "SemEval 2014 laptops": ["semeval/2014/Laptops_Test_Gold.xml"],
}
CASES = Path(__file__).parent.parent / "tests" / "data" / "cases.jsonl"


def passes(model: aspectra.Model, case: dict) -> bool:
    """Every expected opinion is there, and no other positive or negative term (or opinion, if none is expected)."""
    opinions = [o for o in model.analyze(case["text"]).opinions if o.polarity != "neutral"]
    found = {(o.term.start, o.term.end, o.polarity) if o.term else (None, None, o.polarity) for o in opinions}
    expected = {(e["start"], e["end"], e["polarity"]) for e in case["expect"]}
    return expected <= found and all(start is None and expected for start, _, _ in found - expected)


def failed_cases(model: aspectra.Model) -> tuple[list[dict], int]:
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    return [case for case in cases if not passes(model, case)], len(cases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    model = aspectra.load(arguments.model)
    print("| Test set | Gold terms | Terms: P / R / F1 | With polarity: P / R / F1 | Polarity on gold terms |")
    print("|---|---|---|---|---|")
    for name, files in TEST_SETS.items():
        scores = evaluate_model([example for file in files for example in read_labels(arguments.data / file)], model)
        cells = [
            "{precision:.1f} / {recall:.1f} / {f1:.1f}".format(**scores[key]) for key in ("terms", "term_polarity")
        ]
        print(f"| {name} | {scores['terms']['gold']} | {' | '.join(cells)} | {scores['polarity']['accuracy']:.1f} |")
    failed, total = failed_cases(model)
    print(f"\nHard cases: {total - len(failed)} of {total}.")
    for case in failed:
        print(f"  failed ({case['kind']}): {case['text'][-80:]!r}")


if __name__ == "__main__":
    main()
