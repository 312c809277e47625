"""Rebuild the bundled model: python recipes/bundled_model.py --data DIR --work FOLDER

Release 0.1.0's model is both the start and the teacher of terms and expressions. It learns statements from the data's
labels and those in labels/, and is then pruned. Each stage is kept in FOLDER, so the same command resumes. It holds
pickles, so use no folder but your own, and empty it after a change.
"""

import argparse
import logging
import pickle
import random
import subprocess
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import TypeVar

import torch
from corpus import Corpus, fingerprints, without
from distilling import plain_excerpts, plain_reviews, to_complete
from imitating import Batch, imitate, rows_of
from meanings import ENCODER, Meanings
from pruning import prune
from statement_labels import Labelled, given_labels, own_labels
from terse import terse
from turned import turned

from aspectra.formats import atomic_output
from aspectra.models.categories import read_categories
from aspectra.models.storage import (
    BUNDLED_MODEL,
    MANIFEST,
    Manifest,
    StoredModel,
    check_destination,
    json_bytes,
    read_model,
    write_model,
)
from aspectra.records import LAYERS, Example
from aspectra.text import split
from aspectra.transformer.inference.method import load
from aspectra.transformer.inference.windows import Windower
from aspectra.transformer.model_files import SETTINGS_FILE, Settings
from aspectra.transformer.network import device_named
from aspectra.transformer.training.calibration import fit_curves
from aspectra.transformer.training.checkpoint import Checkpoint, export, from_stored, open_checkpoint
from aspectra.transformer.training.fitting import Epoch, Schedule, fit
from aspectra.transformer.training.progress import Progress
from aspectra.transformer.training.targets import Lesson, example_of
from aspectra.transformer.training.teaching import lessons

TEACHER = "a252e87:src/aspectra/bundled"
SEED = 0
GENERAL = {category.name: category.description for category in read_categories("general")}
MODEL = Manifest("transformer", LAYERS, tuple(GENERAL), ("positive", "negative", "neutral"), "en")
EPOCHS, LEARNING_RATE, BATCH_TOKENS = 4, 2e-4, 1024
# An epoch holds half of the texts with statements, and this share of each set with terms: less of the noisier ones.
SHARES = {"memd": 0.7, "dmaste": 0.55, "oats": 0.07, "phones": 0.2, "mams": 0.2}
# And so many plain reviews, statements by themselves, generated sentences and terse reviews.
PLAIN, PHRASES, GENERATED, TERSE = 1_500, 12_000, 900, 700
# The last stage: this share of an epoch, with so many judgements that their frame turns round.
LAST_SHARE, TURNED, LAST_RATE = 0.5, 1_500, 3e-5
# The share of the heads' and neurons' time that pruning keeps, and the most tokens in a random phrase.
KEPT_SHARE, SNIPPET = 0.42, 10
# Counted in rows of windows: what pruning looks at, and a step of the imitation. And the windows that set the rounding.
PRUNING_ROWS, STEP_ROWS, IMITATION_STEPS, ROUNDING_WINDOWS = 640, 64, 3_600, 1_000
READING = {"window": 72, "packed": True, "spells_emoji": True, "mentioned_threshold": None}
# Chosen on the development splits. The threshold for `other` serves both complete sets of categories and partial ones.
PREDICTION = {
    "statement_bias": 1.3,
    "unnamed_threshold": 0.6,
    "category_threshold": 0.45,
    "trained_category_threshold": None,
}
# In calibration. The sets with terms are larger, but mark few complaints that are told as events.
STATEMENT_WEIGHT = 4
# A shorter sentence, such as "Great app", stands in many reviews by chance.
_DISTINCTIVE = 30

logger = logging.getLogger("aspectra.recipe")
_Stage = TypeVar("_Stage")


def main(recipe: "type[Recipe]", description: str) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder with labelled/, statements/ and the rest")
    parser.add_argument("--work", type=Path, required=True, help="a folder for the teacher and the checkpoints")
    parser.add_argument("--output", type=Path, default=recipe.output)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("aspectra").setLevel(logging.INFO)
    check_destination(arguments.output)
    write_model(recipe(arguments.data, arguments.work).finished(), arguments.output)


class Recipe:
    output = BUNDLED_MODEL
    model = MODEL
    # Which part of the statements' development split calibrates it.
    english = True

    def __init__(self, data: Path, work: Path) -> None:
        work.mkdir(parents=True, exist_ok=True)
        self.data, self.work = data, work
        self.corpus = self.kept("corpus", lambda: Corpus.read(data))
        self.development = [text.example for text in given_labels(data, "dev", english=self.english)]
        unseen = (*given_labels(data, "dev"), *given_labels(data, "dev", english=self.english))
        held_out = {key for text in unseen for key in fingerprints(text.example.text)}
        self.reserved = self.corpus.reserved | {key for key in held_out if len(key) > _DISTINCTIVE}

    def kept(self, name: str, make: Callable[[], _Stage]) -> _Stage:
        if not (path := self.work / f"{name}.pickle").exists():
            stage = make()
            with atomic_output(path) as file:
                pickle.dump(stage, file)
            logger.info("Finished: %s.", name)
        return pickle.loads(path.read_bytes())

    def teacher(self) -> Path:
        if not ((folder := self.work / "teacher") / MANIFEST).exists():
            folder.mkdir(exist_ok=True)
            for name in sorted(_git("ls-tree", "--name-only", TEACHER).decode().split(), key=MANIFEST.__eq__):
                (folder / name).write_bytes(_git("show", f"{TEACHER}/{name}"))
        return folder

    def labels(self) -> list[Labelled]:
        return self.kept("labels", lambda: self.usable([*given_labels(self.data, "train"), *own_labels(self.data)]))

    def usable(self, texts: list[Labelled]) -> list[Labelled]:
        return [text for text in texts if without([text.example], self.reserved) and text.example.text.strip()]

    def lessons(self) -> tuple[list[Lesson], list[Lesson]]:
        """The labelled texts and some plain reviews, with what the teacher says of them."""

        def teach() -> tuple[list[Lesson], list[Lesson]]:
            teacher = load(read_model(self.teacher()))
            plain = plain_excerpts(self.data, EPOCHS * PLAIN, self.reserved, random.Random(SEED))
            return list(lessons(teacher, list(map(to_complete, self.labels())))), list(lessons(teacher, plain))

        return self.kept("lessons", teach)

    def epochs(self) -> list[Epoch]:
        rng, (labelled, plain), labels = random.Random(SEED), self.lessons(), self.labels()
        examples = [text.example for text in labels]
        # The texts written for the hard kinds are few, so they count twice.
        written = [text.example for text in labels if text.domain == "written"]
        phrases = rng.sample(sorted(self.meanings().gists), EPOCHS * PHRASES)
        rng.shuffle(labelled)
        return [
            [
                *labelled[epoch % 2 :: 2],
                *rng.sample(written, len(written) // 2),
                *plain[epoch::EPOCHS],
                *phrases[epoch::EPOCHS],
                *self.corpus.epoch(SHARES, GENERATED, rng),
                *without(terse(examples, TERSE, rng), self.reserved),
            ]
            for epoch in range(EPOCHS)
        ]

    def meanings(self) -> Meanings:
        return Meanings(self.labels(), self.work / "meanings.pickle")

    def fitted(self, start: Checkpoint, epochs: list[Epoch], rate: float, stage: str) -> Checkpoint:
        torch.manual_seed(SEED)
        start = replace(start, settings=replace(start.settings, curves={}, **READING))
        schedule = Schedule(rate, BATCH_TOKENS, SEED, descriptions=GENERAL, meanings=self.meanings())
        *_, last = fit(start, epochs, MODEL.categories, schedule, Progress(self.work / f"{stage}-progress"))
        return replace(last, manifest=MODEL)

    def draft(self) -> StoredModel:
        def train() -> StoredModel:
            return export(self.fitted(open_checkpoint(self.teacher()), self.epochs(), LEARNING_RATE, "draft"), MODEL)

        return self.kept("draft", train)

    def wide(self) -> StoredModel:
        """The draft takes "used to be great" for praise, as real reviews seldom leave it at that."""

        def train() -> StoredModel:
            rng, examples = random.Random(SEED), [text.example for text in self.labels()]
            usual, hard = self.epochs()[0], without(turned(examples, TURNED, rng), self.reserved)
            epoch = [*rng.sample(usual, int(LAST_SHARE * len(usual))), *hard]
            return export(self.fitted(from_stored(self.draft()), [epoch], LAST_RATE, "wide"), MODEL)

        return self.kept("wide", train)

    def student(self) -> Checkpoint:
        """The wide model without its least useful heads and neurons, taught to answer as it does."""

        def cut(rows: torch.Tensor) -> Checkpoint:
            torch.manual_seed(SEED)
            start = from_stored(self.wide())
            prune(start.network, [Batch.of(some.long(), start.settings) for some in rows.split(8)], KEPT_SHARE)
            return start

        def train() -> Checkpoint:
            windows = self.kept("windows", lambda: self.windows(load(self.wide()).windower))
            rows = self.kept("rows", lambda: rows_of(windows, READING["window"], random.Random(SEED)))
            start, teacher = self.kept("cut", lambda: cut(rows[:PRUNING_ROWS])), from_stored(self.wide()).network
            torch.manual_seed(SEED)
            imitate(
                start.network,
                teacher,
                rows.to(device_named(None)),
                start.settings,
                steps=IMITATION_STEPS,
                size=STEP_ROWS,
                progress=Progress(self.work / "narrow-progress"),
            )
            return replace(start, samples=random.Random(SEED).sample(windows, ROUNDING_WINDOWS))

        return self.kept("narrow", train)

    def windows(self, windower: Windower) -> list[list[int]]:
        """What the narrow model imitates on: the texts that the wide one learnt from, plain reviews, and phrases."""
        rng, examples = random.Random(SEED), [text.example for text in self.labels()]
        taught = [example_of(item) for epoch in self.epochs() for item in epoch if not isinstance(item, str)]
        texts = {example.text for example in (*taught, *without(turned(examples, 10 * TURNED, rng), self.reserved))}
        texts |= plain_reviews(self.data, self.reserved, rng)
        documents = [split(text).sentences for text in sorted(texts)]
        # A sentence is also read without its neighbours, as in a review that has no other.
        documents += [[rng.choice(sentences)] for sentences in documents if len(sentences) > 1]
        windows = [window.ids for sentences in documents for window in windower.windows(sentences)]
        gists = self.meanings().gists
        phrases = {*gists, *(gist for of_phrase in gists.values() for gist in of_phrase)}
        first, last = windows[0][0], windows[0][-1]
        # Any few words may be a statement, or the description of a category.
        starts = ((window[1:-1], rng.randrange(len(window) - 2)) for window in windows)
        snippets = [[first, *ids[start : start + rng.randint(1, SNIPPET)], last] for ids, start in starts]
        distinct = dict.fromkeys(map(tuple, (*windows, *map(windower.phrase, sorted(phrases)), *snippets)))
        return list(map(list, rng.sample(list(distinct), len(distinct))))

    def record(self) -> dict[str, object]:
        sizes = {source: len(examples) for source, examples in self.corpus.training.items()}
        return {
            "encoder": ENCODER,
            "teacher": "0.1.0",
            "seed": SEED,
            "texts": sizes | {"statements": len(self.labels())},
        }

    def judged(self) -> list[Example]:
        return [*self.corpus.judged, *self.development * STATEMENT_WEIGHT]

    def finished(self) -> StoredModel:
        """Calibrate the exported model, since that is the one whose confidence users see."""
        student = self.student()
        settings = replace(student.settings, curves={}, **PREDICTION)
        stored, judged = export(student, replace(self.model, training=self.record())), self.judged()
        found = load(_with(stored, settings)).extract([split(example.text) for example in judged])
        return _with(stored, replace(settings, curves=fit_curves(judged, found, {})))


def _with(stored: StoredModel, settings: Settings) -> StoredModel:
    return replace(stored, files={**stored.files, SETTINGS_FILE: json_bytes(asdict(settings))})


def _git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=Path(__file__).parents[1], capture_output=True, check=True).stdout


if __name__ == "__main__":
    main(Recipe, __doc__)
