"""A network with its vocabulary: made from an encoder or a model folder, and exported to a model folder."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors.numpy
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers import logging as transformers_logging

from aspectra.errors import AspectraError
from aspectra.models.storage import MANIFEST, Manifest, StoredModel, blaming, json_bytes, read_model
from aspectra.transformer.export import traced
from aspectra.transformer.export.graph import ARCHITECTURES, build_graph
from aspectra.transformer.export.quantising import fitted_to
from aspectra.transformer.export.weights import recover
from aspectra.transformer.inference.runtime import open_session, run_traced
from aspectra.transformer.model_files import (
    ENCODER_FILE,
    GRAPH_FILE,
    SETTINGS_FILE,
    TABLES_FILE,
    TOKENIZER_FILE,
    Array,
    Settings,
)
from aspectra.transformer.network import BY_CATEGORY, Network, set_widths

SMALL_WIDTH = 384
_WINDOW = 128
_MOST_PARAMETERS = 500_000_000
_TABLES = ("category_vectors", "link_bias")
_CONFIG_KEYS = (
    "model_type",
    "vocab_size",
    "hidden_size",
    "intermediate_size",
    "num_hidden_layers",
    "num_attention_heads",
    "max_position_embeddings",
    "type_vocab_size",
    "layer_norm_eps",
    "pad_token_id",
    "widths",
)
# On CPUs the fused attention kernel has a slow backward pass, and drawing dropout masks is slow too.
_ENCODER_OPTIONS: dict[str, Any] = {"attn_implementation": "eager", "attention_probs_dropout_prob": 0.0}


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """``manifest`` is None while the heads are untrained. Export needs ``samples``, some typical windows."""

    network: Network
    tokenizer_json: str
    settings: Settings
    manifest: Manifest | None = None
    samples: Sequence[list[int]] = ()
    epoch: int = 0
    resumed: bool = False


def open_checkpoint(source: str | Path) -> Checkpoint:
    """Open an aspectra model folder, an encoder's folder, or an encoder on the Hugging Face hub."""
    if not (Path(source) / MANIFEST).exists():
        return _from_encoder(str(source))
    stored = read_model(Path(source))
    if stored.manifest.method != "transformer":
        raise AspectraError(f"{source}: is a {stored.manifest.method} model.", "Start from a transformer model.")
    with blaming(Path(source)):
        return from_stored(stored)


def _from_encoder(name: str) -> Checkpoint:
    # Or it reports the unused pooler as a surprise.
    transformers_logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers_logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        config = AutoConfig.from_pretrained(name, **_ENCODER_OPTIONS)
        tokenizer = AutoTokenizer.from_pretrained(name)
        if config.is_encoder_decoder or None in (tokenizer.cls_token_id, tokenizer.sep_token_id):
            raise AspectraError(
                f"{name}: is a {config.model_type} model, not a text encoder.", "Name one such as BERT or RoBERTa."
            )
        if not tokenizer.is_fast:
            raise AspectraError(
                f"{name}: its tokenizer runs only in Python, so a model folder cannot hold it.",
                "Name an encoder that has a tokenizer.json, such as roberta-base.",
            )
        encoder = AutoModel.from_pretrained(name, config=config, dtype=torch.float32)
    except (ImportError, OSError, ValueError) as error:
        cause = _first_line(error)
        raise AspectraError(f"{name}: the encoder cannot be loaded ({cause}).", "Check --encoder.") from error
    if encoder.num_parameters() > _MOST_PARAMETERS:
        raise AspectraError(f"{name}: is too large for the 2 GB that an ONNX file can hold.", "Use a smaller encoder.")
    # Larger encoders have outlying activations, which fixed int8 scales would blur.
    fused = config.model_type in ARCHITECTURES and config.hidden_act == "gelu" and config.hidden_size <= SMALL_WIDTH
    # RoBERTa keeps two positions for itself.
    window = min(_WINDOW, getattr(config, "max_position_embeddings", 512) - 2)
    ids = tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.unk_token_id or 0
    settings = Settings(*ids, window=window, spells_emoji=True, tags_pieces=True, fused=fused)
    return Checkpoint(Network(encoder, categories=0), tokenizer.backend_tokenizer.to_str(), settings)


def check_exportable(checkpoint: Checkpoint, name: str | Path) -> None:
    """Try the export before training, which may take hours, and at a length that the tracing does not see."""
    if checkpoint.settings.fused or checkpoint.manifest:
        return
    try:
        session = open_session(traced.trace_graph(checkpoint.network.cpu(), checkpoint.settings.window), fused=False)
        next(run_traced(session, [[checkpoint.settings.first_id] * checkpoint.settings.window]))
    except Exception as error:  # PyTorch and ONNX Runtime have no common class of error
        raise AspectraError(
            f"{name}: this encoder cannot be exported to ONNX ({_first_line(error)}).", "Name another one."
        ) from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def from_stored(stored: StoredModel) -> Checkpoint:
    """Take an exported model back into PyTorch."""
    config = AutoConfig.for_model(**stored.json(ENCODER_FILE) | _ENCODER_OPTIONS)
    encoder = AutoModel.from_config(config)  # type: ignore[no-untyped-call]
    if widths := getattr(config, "widths", None):
        set_widths(encoder, widths)
    network = Network(encoder, len(stored.manifest.categories))
    settings = Settings(**stored.json(SETTINGS_FILE))
    rows = {name: len(value) for name, value in network.state_dict().items()}
    parameters = recover(stored.files[GRAPH_FILE], rows, "" if settings.fused else traced.PREFIX)
    parameters |= safetensors.numpy.load(stored.files[TABLES_FILE])
    # Format 1 has no statement tags, no head for kinds, and maybe none for a sentence's categories.
    fresh = network.state_dict()
    state = {name: value for name, value in fresh.items() if name.startswith(("heads.mentioned", "heads.kind"))}
    state |= {name: torch.tensor(value) for name, value in parameters.items()}
    state |= {name: torch.cat([state[name], fresh[name][len(state[name]) :]]) for name in ("tags.weight", "tags.bias")}
    network.load_state_dict(state)
    return Checkpoint(network, stored.files[TOKENIZER_FILE].decode(), settings, stored.manifest)


def with_categories(start: Checkpoint, names: Sequence[str], vectors: torch.Tensor) -> Network:
    """Resize the heads for another set of categories, keeping what was learnt about those in both sets."""
    network = Network(start.network.encoder, len(names))
    old, new = start.network.state_dict(), network.state_dict()
    by_category = {name for name in new if name == "category_vectors" or name.startswith(BY_CATEGORY)}
    for name in new.keys() - by_category:
        new[name].copy_(old[name])
    new["category_vectors"].copy_(vectors)
    known = start.manifest.categories if start.manifest else ()
    for index, category in enumerate(names):
        for name in by_category if category in known else ():
            new[name].view(len(names), -1)[index] = old[name].view(len(known), -1)[known.index(category)]
    return network


def tables_of(network: Network) -> dict[str, Array]:
    """The parameters that decoding uses outside the graph."""
    return {name: network.state_dict()[name].cpu().numpy() for name in _TABLES}


def export(checkpoint: Checkpoint, manifest: Manifest) -> StoredModel:
    network = checkpoint.network.cpu()
    if checkpoint.settings.fused:
        config = {key: value for key, value in network.encoder.config.to_dict().items() if key in _CONFIG_KEYS}
        parameters, ranges = fitted_to(network, checkpoint.samples)
        graph = build_graph(parameters, config, ranges)
    else:
        config = json.loads(network.encoder.config.to_json_string())
        graph = traced.trace_graph(network, checkpoint.settings.window)
    files = {
        GRAPH_FILE: graph,
        TABLES_FILE: safetensors.numpy.save(tables_of(network)),
        TOKENIZER_FILE: json.dumps(json.loads(checkpoint.tokenizer_json), separators=(",", ":")).encode(),
        ENCODER_FILE: json_bytes(config),
        SETTINGS_FILE: json_bytes(asdict(checkpoint.settings)),
    }
    return StoredModel(manifest, files)
