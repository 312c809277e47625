"""Teaching a network to give, for each token, what a teacher with the same vocabulary and heads gives."""

import logging
import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from aspectra.transformer.inference.method import Run
from aspectra.transformer.model_files import OUTSIDE, Columns
from aspectra.transformer.network import Network, padded
from aspectra.transformer.training.progress import Progress

# Windows of one length, so that nothing is padding.
Batch = list[list[int]]

_BATCH_TOKENS, _BATCHES_PER_STEP, _STEPS_BETWEEN_SAVES = 512, 10, 100
_LEARNING_RATE, _WARM_UP = 1e-3, 0.02
# What an error in each head counts for, beside the tags' cross-entropy. The last is for a whole window's meaning.
_STANCE, _LINK, _MEANING, _PHRASE = 0.25, 0.5, 1.0, 4.0

logger = logging.getLogger("aspectra.recipe")


def batches_of(windows: Sequence[list[int]], rng: random.Random) -> list[Batch]:
    by_length = defaultdict(list)
    for window in rng.sample(windows, len(windows)):
        by_length[len(window)].append(window)
    batches = [
        alike[first : first + _BATCH_TOKENS // length]
        for length, alike in by_length.items()
        for first in range(0, len(alike), _BATCH_TOKENS // length)
    ]
    return rng.sample(batches, len(batches))


def weighed(scores: Tensor, tags: Tensor, columns: Columns) -> Tensor:
    """The scores that decoding reads, scaled so that a squared error in any of them is about equally bad."""
    tagged = (1.05 - tags[..., OUTSIDE].amin(-1, keepdim=True)).sqrt()
    stances = [
        scores[..., head] - scores[..., head].mean(-1, keepdim=True) for head in (columns.polarity, columns.kind)
    ]
    links = functional.normalize(torch.cat([scores[..., columns.query], scores[..., columns.key]], -1), dim=-1)
    meaning = scores[..., columns.meaning]
    parts = [
        *(_STANCE * tagged * logits for logits in stances),
        _LINK * tagged * links,
        _MEANING * functional.normalize(meaning, dim=-1),
        _PHRASE * functional.normalize(meaning.mean(1), dim=-1),
    ]
    return torch.cat([part.flatten() for part in parts])


def distance(network: Network, teacher: Run, batch: Batch) -> Tensor:
    tags, scores = (torch.from_numpy(np.array(part)) for part in zip(*teacher(batch), strict=True))
    logits, own = network(*padded(batch))
    error = weighed(own, tags, network.columns) - weighed(scores, tags, network.columns)
    return functional.kl_div(logits.log_softmax(-1), tags, reduction="sum") + error.square().sum() / 2


def imitate(network: Network, teacher: Run, batches: Sequence[Batch], progress: Progress) -> None:
    """The heads and the embeddings stay the teacher's."""
    layers = network.eval().requires_grad_(False).encoder.encoder.requires_grad_(True)
    matrices, vectors = ([p for p in layers.parameters() if p.ndim == axes] for axes in (2, 1))
    optimizers = [
        torch.optim.Muon(matrices, weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(vectors, fused=True),
    ]
    parts, steps, losses = [layers, *optimizers], len(batches) // _BATCHES_PER_STEP, []
    saved = progress.load("imitating") or {"steps": 0, "states": []}
    for part, state in zip(parts, saved["states"], strict=False):
        part.load_state_dict(state)
    for step in range(saved["steps"], steps):
        for batch in batches[step::steps]:
            loss = distance(network, teacher, batch) / _BATCH_TOKENS
            loss.backward()
            losses.append(loss.item())
        torch.nn.utils.clip_grad_norm_(layers.parameters(), 1.0)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
            optimizer.step()
            optimizer.zero_grad()
        if (step + 1) % _STEPS_BETWEEN_SAVES == 0:
            logger.info("Step %d of %d; the loss is %.4f.", step + 1, steps, np.mean(losses))
            progress.save("imitating", {"steps": step + 1, "states": [part.state_dict() for part in parts]})
            losses.clear()
