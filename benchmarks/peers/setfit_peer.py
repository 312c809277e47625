"""Train and load SetFit ABSA. Runs inside SetFit's environment."""

from pathlib import Path

import numpy as np
from setfit import AbsaModel
from spacy.tokens import Doc
from worker import CountTerms, Example, run_task

# Polarity has no effect on the work done, and its encoder may be a large one.
POLARITY_SENTENCES = 40


def train(encoders: list[str], examples: list[Example], folder: Path) -> None:
    """Fit both heads on the pretrained encoders, without the contrastive phase."""
    # SetFit's documented recipe takes the small spaCy model, which is faster than its default.
    model = AbsaModel.from_pretrained(*encoders, spacy_model="en_core_web_sm", device="cpu")
    docs, candidates = model.aspect_extractor([example["text"] for example in examples])
    fit_term_filter(model, docs, candidates, examples)
    fit_polarity(model, docs[:POLARITY_SENTENCES], examples[:POLARITY_SENTENCES])
    model.save_pretrained(folder / "aspect", folder / "polarity")


def fit_term_filter(model: AbsaModel, docs: list[Doc], candidates: list[list[slice]], examples: list[Example]) -> None:
    is_term = [
        any(start < doc[words].end_char and doc[words].start_char < end for start, end, _ in example["terms"])
        for doc, runs_of_nouns, example in zip(docs, candidates, examples, strict=True)
        for words in runs_of_nouns
    ]
    vectors = model.aspect_model.encode(list(model.aspect_model.prepend_aspects(docs, candidates)))
    head = model.aspect_model.model_head.fit(vectors, is_term)
    # Each accepted candidate costs a pass of the polarity encoder, so accept as many as there are gold terms.
    gold = sum(len(example["terms"]) for example in examples)
    head.intercept_ -= np.quantile(head.decision_function(vectors), 1 - gold / len(is_term))


def fit_polarity(model: AbsaModel, docs: list[Doc], examples: list[Example]) -> None:
    spans = [
        [doc.char_span(start, end, alignment_mode="expand") for start, end, _ in example["terms"]]
        for doc, example in zip(docs, examples, strict=True)
    ]
    terms = [[slice(span.start, span.end) for span in sentence] for sentence in spans]
    polarities = [polarity for example in examples for _, _, polarity in example["terms"]]
    model.polarity_model.fit(list(model.polarity_model.prepend_aspects(docs, terms)), polarities, num_epochs=1)


def load(folder: Path) -> CountTerms:
    model = AbsaModel.from_pretrained(str(folder / "aspect"), str(folder / "polarity"), device="cpu")
    return lambda sentences: sum(map(len, model.predict(sentences)))


if __name__ == "__main__":
    run_task(train, load)
