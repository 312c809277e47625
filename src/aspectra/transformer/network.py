"""The encoder and its heads in PyTorch, for training."""

from collections.abc import Sequence
from contextlib import nullcontext

import numpy as np
import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from aspectra.errors import AspectraError
from aspectra.transformer.model_files import FARTHEST_LINK, TAGGED, Columns

# The heads with a slot for each category, as prefixes of their parameters' names.
BY_CATEGORY = ("heads.unnamed", "heads.mentioned")


class Dropout(nn.Dropout):
    """On a CPU, PyTorch spends a large part of a step drawing these masks. NumPy draws one byte for each far faster."""

    def forward(self, states: Tensor) -> Tensor:
        if not (self.training and self.p and states.is_cpu):
            return super().forward(states)
        dropped, seed = round(self.p * 256), int(torch.randint(2**62, ()))
        draws = np.random.default_rng(seed).integers(256, size=states.shape, dtype=np.uint8)
        return states * (torch.from_numpy(draws >= dropped).to(states.dtype) * (256 / (256 - dropped)))


class Network(nn.Module):
    def __init__(self, encoder: PreTrainedModel, categories: int) -> None:
        super().__init__()
        size = encoder.config.hidden_size
        if hasattr(encoder, "pooler"):
            encoder.pooler = None  # type: ignore[assignment]
        for name, module in list(encoder.named_modules()):
            if type(module) is nn.Dropout:
                encoder.set_submodule(name, Dropout(module.p).train(module.training))
        self.encoder = encoder
        self.columns = Columns.of(size, categories)
        self.tags = nn.Linear(size, 3 * len(TAGGED))
        self.heads = nn.ModuleDict(
            {name: nn.Linear(size, place.stop - place.start) for name, place in self.columns._asdict().items()}
        )
        self.category_vectors = nn.Parameter(torch.zeros(categories, size))
        self.link_bias = nn.Parameter(torch.zeros(2 * FARTHEST_LINK + 2))
        # Before training, a phrase's meaning is the encoder's own mean-pooled sentence vector.
        meaning = self.heads["meaning"].state_dict()
        nn.init.eye_(meaning["weight"])
        nn.init.zeros_(meaning["bias"])
        for name in ("unnamed", "mentioned"):
            nn.init.constant_(self.heads[name].state_dict()["bias"], -3.0)  # most slots are empty

    def forward(self, ids: Tensor, mask: Tensor, *, exact: bool = False) -> tuple[Tensor, Tensor]:
        """Return each token's tag logits, and its row of scores (see ``Columns``).

        Arguments and results are on the CPU, wherever the network is. Unless ``exact``, it may run in bfloat16.
        """
        device = self.tags.weight.device
        with nullcontext() if exact else self.autocast():
            states = self.encoder(input_ids=ids.to(device), attention_mask=mask.to(device)).last_hidden_state
            tags, scores = self.heads_of(states)
        return tags.float().cpu(), scores.float().cpu()

    def autocast(self) -> torch.autocast:
        device = self.tags.weight.device
        return torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device))

    def heads_of(self, states: Tensor) -> tuple[Tensor, Tensor]:
        return self.tags(states).unflatten(-1, (len(TAGGED), 3)), torch.cat(
            [h(states) for h in self.heads.values()], dim=-1
        )

    def freeze(self, layers: int) -> None:
        """Word vectors never train: the optimiser's work halves, and words that the labels lack keep their place."""
        depth = self.encoder.config.num_hidden_layers
        # An encoder such as ALBERT runs one layer many times, and has no lower layers to freeze.
        stack = next((m for m in self.encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == depth), None)
        self.encoder.requires_grad_(not (layers and stack))
        self.encoder.get_input_embeddings().requires_grad_(False)
        if stack:
            stack[layers:].requires_grad_(True)


def set_widths(encoder: PreTrainedModel, widths: Sequence[Sequence[int]]) -> None:
    """Give each layer of a pruned BERT its own width of attention and number of neurons, with untrained weights."""
    size = encoder.config.hidden_size
    encoder.config.widths = widths
    for number, (attention, neurons) in enumerate(widths):
        shapes = dict.fromkeys((f"attention.self.{part}" for part in ("query", "key", "value")), (size, attention))
        shapes |= {"attention.output.dense": (attention, size)}
        shapes |= {"intermediate.dense": (size, neurons), "output.dense": (neurons, size)}
        for name, shape in shapes.items():
            encoder.set_submodule(f"encoder.layer.{number}.{name}", nn.Linear(*shape))


def device_named(name: str | None) -> torch.device:
    """By default a GPU, if PyTorch sees one."""
    gpu = torch.accelerator.current_accelerator(check_available=True)
    numbered = [f"{gpu.type}:{index}" for index in range(torch.accelerator.device_count())] if gpu else []
    known = [gpu.type, *numbered, "cpu"] if gpu else ["cpu"]
    if name is not None and name not in known:
        raise AspectraError(f"PyTorch sees no device {name!r} here.", f"Give --device one of: {', '.join(known)}.")
    return torch.device(name or known[0])


def _has_bfloat16(device: torch.device) -> bool:
    """Without these instructions bfloat16 is emulated, and slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def padded(rows: list[list[int]]) -> tuple[Tensor, Tensor]:
    """Token ids and their attention mask."""
    width = max(map(len, rows))
    ids = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    return ids, torch.arange(width) < torch.tensor([len(row) for row in rows])[:, None]
