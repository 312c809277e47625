"""How much English, Spanish and Dutch the English model skips: python benchmarks/language.py --data DIR"""

import argparse
from pathlib import Path

from aspectra.formats import read_reviews
from aspectra.text import split
from aspectra.text.language import other_language

GROUPS = {
    "English SemEval sentences": "semeval/201[456]/*.xml*",
    "Reviews in the exports": "exports/*",
    "Spanish SemEval sentences": "semeval/2016/es/*.xml",
    "Dutch SemEval sentences": "semeval/2016/nl/*.xml",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    for name, pattern in GROUPS.items():
        texts = [review.text for path in data.glob(pattern) for review in read_reviews(path)]
        skipped = [text for text in texts if other_language(split(text), "en")]
        print(f"{name}: {len(skipped):,} of {len(texts):,} skipped ({len(skipped) / len(texts):.2%})")
        if len(skipped) < 40:  # few enough to read, and so to see which are English
            print("".join(f"    {text[:100]!r}\n" for text in skipped), end="")


if __name__ == "__main__":
    main()
