"""From a user's corpus to embeddings."""

import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from aspectra.errors import AspectraError
from aspectra.fingerprint import digest
from aspectra.formats import Reviews
from aspectra.parallel import usable_cores
from aspectra.pod.embeddings import baselines
from aspectra.pod.embeddings.corpus import Corpus
from aspectra.pod.embeddings.descent import Descent, StepFunction
from aspectra.pod.embeddings.drnlm import drnlm_step
from aspectra.pod.embeddings.model import pod_step
from aspectra.pod.embeddings.parsing import conllu_chunks, parsed_chunks
from aspectra.pod.embeddings.vectors import Embeddings
from aspectra.pod.embeddings.wdemb import wdemb_step
from aspectra.pod.settings import EmbeddingSettings
from aspectra.text.language import check_language
from aspectra.text.parsing.parser import pipeline_name, require_parser

logger = logging.getLogger(__name__)

FEWEST_TOKENS = 2_000
FEWEST_WORDS = 50
# Below this, vectors are weak, and one thread is quick enough and gives the same result each time.
_SMALL_CORPUS = 200_000
# A small corpus is read more often, up to so many tokens or passes.
_TOKENS_READ, _MOST_EPOCHS = 10_000_000, 20

_STEPS: dict[str, StepFunction] = {"pod": pod_step, "wdemb": wdemb_step, "drnlm": drnlm_step}
_BASELINES = {
    "skip-gram": baselines.word2vec,
    "cbow": baselines.word2vec,
    "depemb": baselines.depemb,
    "glove": baselines.glove,
}

# Texts to parse, or a CoNLL-U file.
Source = Reviews | Sequence[str] | Path


class CorpusTooSmall(AspectraError):
    pass


def embed_corpus(
    source: Source,
    name: str,
    changes: Mapping[str, object],
    language: str,
    seed: int,
    threads: int | None,
    folder: Path,
) -> tuple[Embeddings, int]:
    """Return the embeddings and the corpus's number of tokens. ``folder`` keeps what resuming needs."""
    settings, threads = EmbeddingSettings().changed(changes), threads or usable_cores()
    # Named after the texts themselves, which may come from standard input or from another column this time.
    folder /= digest([source] if isinstance(source, Path) else _texts(source))
    corpus = replace(parsed_corpus(source, language, threads, folder), min_count=settings.min_count)
    words = len(corpus.vocabulary.words) - 1
    if not len(corpus):
        raise CorpusTooSmall(f"{name}: holds no text.", "Name a file of reviews.")
    if len(corpus) < FEWEST_TOKENS or words < FEWEST_WORDS:
        raise CorpusTooSmall(
            f"{name}: is too small to learn from. It has {len(corpus):,} words, and {words:,} different ones that "
            f"occur {settings.min_count} times or more; the least is {FEWEST_TOKENS:,} and {FEWEST_WORDS}.",
            "Add reviews.",
        )
    if "epochs" not in changes:
        epochs = min(math.ceil(_TOKENS_READ / len(corpus)), _MOST_EPOCHS)
        settings = replace(settings, epochs=max(settings.epochs, epochs))
    logger.info("Learning vectors for %s words from %s words of text.", f"{words:,}", f"{len(corpus):,}")
    if len(corpus) < _SMALL_CORPUS:
        logger.info("That is little text. Good vectors take a million words or more.")
        threads = 1
    embeddings = learn(corpus, settings, seed, threads, folder / "descent.safetensors")
    parser = None if isinstance(source, Path) else pipeline_name(language)
    return replace(embeddings, parser=parser), len(corpus)


def parsed_corpus(source: Source, language: str, processes: int, folder: Path) -> Corpus:
    if (corpus := Corpus.open(folder)) is not None:
        return corpus
    if isinstance(source, Path):
        return Corpus.write(folder, conllu_chunks(source))
    check_language(_texts(source), len(source), language)
    require_parser(language, "Or parse the corpus with any other parser, and name its CoNLL-U file.")
    logger.info("Parsing %s texts.", f"{len(source):,}")
    return Corpus.write(folder, parsed_chunks(_texts(source), language, processes), len(source))


def _texts(source: Reviews | Sequence[str]) -> Iterator[str]:
    return (item if isinstance(item, str) else item.text for item in source)


def learn(
    corpus: Corpus, settings: EmbeddingSettings, seed: int, threads: int, checkpoint: Path | None = None
) -> Embeddings:
    if settings.method in _STEPS:
        matrices = Descent(_STEPS[settings.method], corpus, settings, seed).run(threads, checkpoint)
    else:
        matrices = {"targets": _BASELINES[settings.method](corpus, settings, seed, threads)}
    return Embeddings(corpus.vocabulary, matrices, settings)
