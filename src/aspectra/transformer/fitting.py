"""The training loop."""

import logging
import random
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor
from torch.nn import functional

from aspectra.errors import AspectraError
from aspectra.records import Example
from aspectra.transformer.checkpoint import Checkpoint, with_categories
from aspectra.transformer.losses import Loss
from aspectra.transformer.network import Network, padded
from aspectra.transformer.targets import Target, example_targets, phrase_target
from aspectra.transformer.windows import Windower

logger = logging.getLogger(__name__)

_WARM_UP = 0.06
_HEAD_RATE = 1e-3
_SAMPLES = 100
_SECONDS_BETWEEN_NOTICES = 60
_PHRASES_PER_WINDOW = 0.25


@dataclass(frozen=True, slots=True)
class Schedule:
    learning_rate: float
    batch_tokens: int
    seed: int
    # The head for opinions without words starts far from saying yes, and a few labels must move it all the way.
    unnamed_learning_rate: float = 1e-2
    # What a category means, where its name alone says too little.
    descriptions: Mapping[str, str] = field(default_factory=dict)


def fit(
    start: Checkpoint, epochs: Sequence[Sequence[Example]], categories: Sequence[str], schedule: Schedule
) -> Iterator[Checkpoint]:
    """Train on each epoch's examples in turn, yielding before the first epoch and after each.

    The checkpoints share one network, so export one before asking for the next.
    """
    torch.manual_seed(schedule.seed)
    chance = random.Random(schedule.seed)
    windower = Windower(start.tokenizer_json, start.settings)
    targets = [_with_phrases(examples, windower, chance) for examples in epochs]

    flat = [target for epoch in targets for group in epoch for target in group]
    phrases = {text for t in flat for text in (t.phrase, *(p.phrase for p in t.opinions)) if text}
    anchors = _meanings(start.network, windower, phrases)
    described = [schedule.descriptions.get(name, re.sub(r"[#_]", " ", name)) for name in categories]
    meanings = _meanings(start.network, windower, described)
    category_anchors = {name: meanings[text] for name, text in zip(categories, described, strict=True)}
    vectors = torch.stack([*category_anchors.values()]) if categories else start.network.category_vectors[:0]
    if start.manifest and categories and anchors:
        # Trained vectors have shed what all opinions share. A new one that kept it would win every comparison.
        common = functional.normalize(torch.stack([*anchors.values()]).mean(0), dim=0)
        vectors = vectors - torch.outer(vectors @ common, common)
    samples = [target.ids for target in random.Random(schedule.seed).sample(flat, min(len(flat), _SAMPLES))]
    checkpoint = replace(start, network=with_categories(start, categories, vectors.detach()), samples=samples)
    yield checkpoint

    network = checkpoint.network
    loss = Loss(network, category_anchors, anchors)
    batches = [_batches(epoch, schedule.batch_tokens, chance) for epoch in targets]
    steps = sum(map(len, batches))
    optimizer = _optimizer(network, schedule)
    rate = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps), 1.0)
    )
    noticed = time.monotonic()
    for epoch in batches:
        network.train()
        for batch in epoch:
            # A fixed divisor gives each token the same weight in a full batch and in a short one.
            torch.autograd.backward(loss(batch) * 20 / schedule.batch_tokens)
            if not torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0, foreach=True).isfinite():
                raise AspectraError(f"Training diverged at the rate {schedule.learning_rate}. Lower --learning-rate.")
            optimizer.step()
            optimizer.zero_grad()
            rate.step()
            if time.monotonic() - noticed > _SECONDS_BETWEEN_NOTICES:
                logger.info("Step %d of %d.", rate.last_epoch, steps)
                noticed = time.monotonic()
        yield checkpoint


def _with_phrases(examples: Sequence[Example], windower: Windower, chance: random.Random) -> list[list[Target]]:
    targets = [group for example in examples for group in example_targets(example, windower)]
    placed = [placed for group in targets for target in group for placed in target.opinions]
    terms = sorted({p.opinion.term.text.lower() for p in placed if p.opinion.term})
    words = sorted({word for example in examples for word in example.text.lower().split() if word.isalpha()})
    kinds = [terms, words, sorted({p.phrase for p in placed if p.phrase})]
    each = int(len(targets) * _PHRASES_PER_WINDOW / len(kinds))
    phrases = [phrase for kind in kinds for phrase in chance.sample(kind, min(each, len(kind)))]
    return targets + [[phrase_target(phrase, windower)] for phrase in phrases]


@torch.no_grad()
def _meanings(network: Network, windower: Windower, phrases: Iterable[str]) -> dict[str, Tensor]:
    network.eval()
    encoded = sorted(((windower.phrase(phrase), phrase) for phrase in phrases), key=lambda pair: (len(pair[0]), pair))
    meanings: dict[str, Tensor] = {}
    for first in range(0, len(encoded), 256):
        rows, texts = zip(*encoded[first : first + 256], strict=True)
        ids, mask = padded(list(rows))
        scores = network(ids, mask)[1][:, :, network.columns.meaning]
        meanings.update(zip(texts, functional.normalize((scores * mask[:, :, None]).sum(1), dim=-1), strict=True))
    return meanings


def _batches(groups: Sequence[list[Target]], tokens: int, chance: random.Random) -> list[list[Target]]:
    """Put windows of like length together, so that little of a batch is padding. A group is never split."""
    batches: list[list[Target]] = []
    for group in sorted(groups, key=lambda group: (max(len(target.ids) for target in group), chance.random())):
        if not batches or (len(batches[-1]) + len(group)) * max(len(target.ids) for target in group) > tokens:
            batches.append([])
        batches[-1] += group
    chance.shuffle(batches)
    return batches


def _optimizer(network: Network, schedule: Schedule) -> torch.optim.Optimizer:
    # Frozen word vectors halve the optimiser's work, and words that the labels lack keep their place among the rest.
    network.encoder.get_input_embeddings().requires_grad_(False)
    rates = {
        "encoder.": schedule.learning_rate,
        "heads.unnamed.": schedule.unnamed_learning_rate,
        "link_bias": 10 * _HEAD_RATE,
    }
    groups = [
        {"params": [parameter], "lr": next((rates[part] for part in rates if name.startswith(part)), _HEAD_RATE)}
        for name, parameter in network.named_parameters()
        if parameter.requires_grad
    ]
    return torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
