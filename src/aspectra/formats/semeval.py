"""The XML of SemEval 2014, 2015 and 2016."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse

from aspectra.errors import AspectraError
from aspectra.formats.lookup import LabelError, find_span, parse_polarity
from aspectra.records import Opinion


def read_sentences(path: Path) -> Iterator[tuple[str, tuple[Opinion, ...]]]:
    sentences = (element for _, element in iterparse(str(path)) if element.tag == "sentence")
    for number, sentence in enumerate(sentences, start=1):
        text = sentence.findtext("text") or ""
        labels = [label for label in sentence.iter() if label.tag in ("Opinion", "aspectTerm", "aspectCategory")]
        try:
            yield text, tuple(_opinion(text, label) for label in labels)
        except LabelError as error:
            raise AspectraError(f"{path}, sentence {number}: {error}") from error


def _opinion(text: str, label: Element) -> Opinion:
    target = label.get("target") or label.get("term") or "NULL"
    term = None if target == "NULL" else find_span(text, target, int(label.get("from", "0")))
    return Opinion(term, None, label.get("category"), parse_polarity(label.get("polarity", "")))
