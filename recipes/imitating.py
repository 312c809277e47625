"""Teaching a network to give, for each token, what a teacher with the same vocabulary and heads gives."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from aspectra.transformer.model_files import OUTSIDE, Columns, Settings
from aspectra.transformer.network import Network
from aspectra.transformer.training.progress import Progress

_LEARNING_RATE, _EMBEDDING_RATE, _WARM_UP, _STEPS_BETWEEN_SAVES = 1e-3, 1e-4, 0.02, 100
# What an error in each head counts for, beside the tags' cross-entropy. The last is for a whole window's meaning.
_STANCE, _LINK, _MEANING, _PHRASE = 0.2, 0.35, 0.6, 2.8
# In half of the rows, this share of the tokens gives way to one of its neighbours, and this share to any token.
_SWAPPED, _REPLACED, _NEIGHBOURS = 0.05, 0.01, 30

logger = logging.getLogger("aspectra.recipe")


class Batch(NamedTuple):
    """Rows of windows laid end to end. ``together`` tells, for two tokens of a row, whether they share a window."""

    ids: Tensor
    positions: Tensor
    together: Tensor

    @classmethod
    def of(cls, rows: Tensor, settings: Settings) -> "Batch":
        starts = functional.pad(rows[:, :-1] == settings.last_id, (1, 0), value=True)
        places = torch.arange(rows.shape[1], device=rows.device)
        firsts = (places * starts).cummax(1).values
        return cls(rows, places - firsts, firsts[:, :, None] == firsts[:, None, :])

    def through(self, network: Network) -> tuple[Tensor, Tensor]:
        """Each token's tag logits and scores, on the network's device."""
        with network.autocast():
            mask = torch.where(self.together[:, None], 0.0, -1e4)
            states = network.encoder(self.ids, attention_mask=mask, position_ids=self.positions).last_hidden_state
            logits, scores = network.heads_of(states)
        return logits.float(), scores.float()


def rows_of(windows: Iterable[list[int]], width: int, rng: random.Random) -> Tensor:
    """Fill each row with the longest windows that fit, so that next to nothing is padding."""
    by_length, rows = defaultdict(list), []
    for window in windows:
        by_length[len(window)].append(window)
    if max(by_length) > width:
        raise ValueError(f"a window has more than {width} tokens")
    while by_length:
        row: list[int] = []
        while fitting := [length for length in by_length if len(row) + length <= width]:
            row += by_length[length := max(fitting)].pop()
            if not by_length[length]:
                del by_length[length]
        rows.append(row + [0] * (width - len(row)))
    return torch.tensor(rng.sample(rows, len(rows)), dtype=torch.int32)


def weighed(errors: Tensor, tags: Tensor, scores: Tensor, batch: Batch, columns: Columns) -> list[Tensor]:
    """Errors in the scores that decoding reads, scaled so that a squared error in any of them is about equally bad."""
    tagged = (1.05 - tags[..., OUTSIDE].amin(-1, keepdim=True)).sqrt()
    links, meaning = slice(columns.query.start, columns.key.stop), columns.meaning
    window = batch.together.float()

    def relative(error: Tensor, right: Tensor) -> Tensor:
        return error / right.norm(dim=-1, keepdim=True)

    stances = (errors[..., columns.polarity], errors[..., columns.kind])
    return [
        *(_STANCE * tagged * (logits - logits.mean(-1, keepdim=True)) for logits in stances),
        _LINK * tagged * relative(errors[..., links], scores[..., links]),
        _MEANING * relative(errors[..., meaning], scores[..., meaning]),
        _PHRASE * relative(window @ errors[..., meaning], window @ scores[..., meaning]) / window.sum(-1, True).sqrt(),
    ]


def distance(network: Network, teacher: Network, batch: Batch) -> Tensor:
    with torch.no_grad():
        logits, scores = batch.through(teacher)
    tags, (own_logits, own_scores) = logits.softmax(-1), batch.through(network)
    errors = weighed(own_scores - scores, tags, scores, batch, network.columns)
    entropy = functional.kl_div(own_logits.log_softmax(-1), logits.log_softmax(-1), reduction="sum", log_target=True)
    return (entropy + sum(error.square().sum() for error in errors) / 2) / batch.ids.numel()


def neighbours_of(network: Network) -> Tensor:
    """For each token, those with the most similar vectors."""
    vectors = functional.normalize(network.encoder.get_input_embeddings().weight.detach())
    return torch.cat([(some @ vectors.T).topk(_NEIGHBOURS + 1).indices[:, 1:] for some in vectors.split(1024)])


def varied(batch: Batch, neighbours: Tensor, settings: Settings) -> Batch:
    """The teacher answers for any text. With words changed, the rows teach the rare ones and are never used up."""
    ids = batch.ids
    draws = torch.rand(ids.shape, device=ids.device)
    draws[::2] = 1
    draws = draws.masked_fill((ids == settings.first_id) | (ids == settings.last_id), 1)
    ids = torch.where(draws < _REPLACED + _SWAPPED, neighbours[ids, torch.randint_like(ids, _NEIGHBOURS)], ids)
    return batch._replace(ids=torch.where(draws < _REPLACED, torch.randint_like(ids, len(neighbours)), ids))


def imitate(
    network: Network, teacher: Network, rows: Tensor, settings: Settings, *, steps: int, size: int, progress: Progress
) -> None:
    """Each step takes ``size`` rows, on the device that holds them. The heads stay the teacher's."""
    for each in (network, teacher):
        each.to(rows.device).eval().requires_grad_(False)
    encoder, neighbours = network.encoder.requires_grad_(True), neighbours_of(teacher)
    matrices, vectors = ([p for p in encoder.encoder.parameters() if p.ndim == axes] for axes in (2, 1))
    optimizers = {
        torch.optim.Muon(matrices, weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw"): _LEARNING_RATE,
        torch.optim.Adam(vectors, fused=True): _LEARNING_RATE,
        torch.optim.Adam(encoder.embeddings.parameters(), fused=True): _EMBEDDING_RATE,
    }
    parts, losses = [encoder, *optimizers], []
    saved = progress.load("imitating") or {"steps": 0, "states": []}
    for part, state in zip(parts, saved["states"], strict=False):
        part.load_state_dict(state)
    for step in range(saved["steps"], steps):
        taken = rows[torch.arange(step * size, (step + 1) * size, device=rows.device) % len(rows)].long()
        loss = distance(network, teacher, varied(Batch.of(taken, settings), neighbours, settings))
        loss.backward()
        losses.append(loss.detach())
        torch.nn.utils.clip_grad_norm_(encoder.parameters(), 1.0)
        for optimizer, rate in optimizers.items():
            optimizer.param_groups[0]["lr"] = rate * min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
            optimizer.step()
            optimizer.zero_grad()
        if (step + 1) % _STEPS_BETWEEN_SAVES == 0:
            logger.info("Step %d of %d; the loss is %.4f.", step + 1, steps, torch.stack(losses).mean())
            progress.save("imitating", {"steps": step + 1, "states": [part.state_dict() for part in parts]})
            losses.clear()
    network.cpu()
