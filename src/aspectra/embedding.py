"""Learn word vectors from unlabelled reviews, and write them as a model folder."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from aspectra.errors import needs_extra
from aspectra.formats import Reviews, read_reviews
from aspectra.formats.word_vectors import VECTORS_FILE, word2vec_text
from aspectra.pod.settings import EmbeddingSettings
from aspectra.storage import EMBEDDINGS, Manifest, StoredModel, check_destination, write_model
from aspectra.text.conllu import is_conllu
from aspectra.text.language import check_language
from aspectra.workspace import checkpoints_beside, workspace


def embed(
    corpus: str | Path,
    output: str | Path,
    method: str = "pod",
    *,
    settings: Mapping[str, object] | None = None,
    language: str = "en",
    seed: int = 0,
    threads: int | None = None,
    text_columns: Sequence[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> None:
    """``corpus`` is a file of reviews, or parses in CoNLL-U. After an interruption, the same call resumes."""
    corpus, output, changes = Path(corpus), Path(output), {**(settings or {}), "method": method}
    EmbeddingSettings().changed(changes).refuse_unused(changes)
    check_destination(output)
    with needs_extra("classic", "Learning word vectors"):
        from aspectra.pod.learning import embed_corpus
    reviews = None if is_conllu(corpus) else read_reviews(corpus, text_columns, encoding, sheet)
    if reviews is not None:
        check_language((review.text for review in reviews), len(reviews), language)
    with workspace(checkpoints_beside(output), _asked(corpus, reviews, changes, language, seed)) as folder:
        source = corpus if reviews is None else reviews
        embeddings, tokens = embed_corpus(source, str(corpus), changes, language, seed, threads, folder)
        manifest = Manifest(
            EMBEDDINGS, (), (), (), language, {"seed": seed, "tokens": tokens, **asdict(embeddings.settings)}
        )
        text = word2vec_text(embeddings.vocabulary.words, embeddings.vectors)
        write_model(StoredModel(manifest, embeddings.files() | {VECTORS_FILE: text}), output)


def _asked(corpus: Path, reviews: Reviews | None, *options: object) -> Iterator[object]:
    """The texts themselves, not their file: it may be standard input, or be read by another column."""
    yield from options
    yield from [corpus] if reviews is None else (review.text for review in reviews)
