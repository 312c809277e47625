"""Rewrite each language's commonest words in reviews: python recipes/common_words.py --data DIR"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from statement_labels import mixed_reviews, own_labels, records
from translated import translated_examples

from aspectra.text import language, split_words

ENGLISH_WORDS, OTHER_WORDS = 15_000, 5_000
# A short review is hard to place, so its words count for more.
SHORT_TEXT, SHORT_WEIGHT = 5, 5
# The translations are about laptops too, and English must not be left without their words.
ELECTRONICS = 15_000
CLEANINGS = 2

# A language, and a text's words.
Text = tuple[str, list[str]]


def texts_in(data: Path) -> Iterator[tuple[str, str]]:
    yield from ((review["language"], review["text"]) for review in mixed_reviews(data))
    yield from (
        ("en", review["text"]) for review in records(data / "unlabelled" / "electronics.jsonl.gz")[:ELECTRONICS]
    )
    written = (text for english in (True, False) for text in own_labels(data, english=english))
    yield from ((text.language, text.example.text) for text in written if text.domain == "written")
    yield from ((code, example.text) for code, example in translated_examples(data))


def ranked(texts: Iterable[Text]) -> dict[str, list[str]]:
    counts = defaultdict(Counter)
    for code, words in texts:
        counts[code].update(dict.fromkeys(words, SHORT_WEIGHT if len(words) < SHORT_TEXT else 1))
    lists = {}
    for code, counted in sorted(counts.items()):
        common = sorted((word for word in counted if counted[word] > 1), key=lambda word: (-counted[word], word))
        lists[code] = common[: ENGLISH_WORDS if code == "en" else OTHER_WORDS]
    return lists


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    texts = [(code, language.plain_words(split_words(text))) for code, text in texts_in(parser.parse_args().data)]
    texts = [(code, words) for code, words in texts if words]
    # Some of the data's reviews are filed under the wrong language, and would bring "muy" into the English list.
    for _ in range(CLEANINGS):
        lists = language.WordLists(ranked(texts))
        fits = (lists.fits(words) for _, words in texts)
        texts = [
            text for text, fit in zip(texts, fits, strict=True) if max(fit.values()) - fit[text[0]] < language.LEAD
        ]
    lines = (" ".join([code, *words]) + "\n" for code, words in ranked(texts).items())
    language.COMMON_WORDS.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
