"""The encoder and its heads in PyTorch, for training."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from aspectra.transformer.layout import FARTHEST_LINK, Columns


class Network(nn.Module):
    def __init__(self, encoder: PreTrainedModel, categories: int) -> None:
        super().__init__()
        size = encoder.config.hidden_size
        self.encoder = encoder
        self.columns = Columns.of(size, categories)
        self.tags = nn.Linear(size, 6)
        self.heads = nn.ModuleDict(
            {name: nn.Linear(size, place.stop - place.start) for name, place in self.columns._asdict().items()}
        )
        self.category_vectors = nn.Parameter(torch.zeros(categories, size))
        self.link_bias = nn.Parameter(torch.zeros(2 * FARTHEST_LINK + 2))
        # Before training, a phrase's meaning is the encoder's own mean-pooled sentence vector.
        meaning = self.heads["meaning"].state_dict()
        nn.init.eye_(meaning["weight"])
        nn.init.zeros_(meaning["bias"])
        nn.init.constant_(self.heads["unnamed"].state_dict()["bias"], -3.0)  # most slots are empty

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return each token's term and expression tag logits, and its row of scores (see ``Columns``)."""
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training and _has_bfloat16()):
            states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
            tags = self.tags(states).unflatten(-1, (2, 3))
            scores = torch.cat([head(states) for head in self.heads.values()], dim=-1)
        return tags.float(), scores.float()


def _has_bfloat16() -> bool:
    """Without these instructions bfloat16 is emulated, and slower than float32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def padded(rows: list[list[int]]) -> tuple[Tensor, Tensor]:
    """Token ids and their attention mask."""
    width = max(map(len, rows))
    ids = torch.tensor([row + [0] * (width - len(row)) for row in rows])
    return ids, torch.arange(width) < torch.tensor([len(row) for row in rows])[:, None]
