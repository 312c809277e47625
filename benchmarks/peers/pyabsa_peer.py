"""Train and load PyABSA's FAST_LCF_ATEPC. Runs inside PyABSA's environment.

PyABSA's trainer contacts its authors' servers and tunes the whole encoder. Here only the tag layer is
fitted, and saved as an ordinary PyABSA checkpoint. The polarity layers keep their random weights.
"""

from pathlib import Path

import torch
from pyabsa import AspectTermExtraction
from pyabsa.framework.configuration_class.configuration_template import ConfigManager
from pyabsa.tasks.AspectTermExtraction.dataset_utils.__lcf__.atepc_utils import simple_split_text
from pyabsa.utils.file_utils.file_utils import save_model
from sklearn.linear_model import LogisticRegression
from transformers import AutoModel, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerFast
from worker import CountTerms, Example, run_task

# PyABSA numbers tags from 1; 0 is padding.
TAGS = ["B-ASP", "I-ASP", "O", "[CLS]", "[SEP]"]
POLARITIES = ["Negative", "Neutral", "Positive"]


def train(encoders: list[str], examples: list[Example], folder: Path) -> None:
    (name,) = encoders
    encoder, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    config = english_config(name, encoder, tokenizer)
    model = config.model(encoder, config).eval()
    with torch.no_grad():
        vectors = torch.cat([word_vectors(example["text"], encoder, tokenizer) for example in examples])
        fit_tag_layer(model.classifier, vectors, [tag for example in examples for tag in word_tags(example)])
    save_model(config, model, tokenizer, f"{folder}/")


def english_config(name: str, encoder: PreTrainedModel, tokenizer: PreTrainedTokenizerFast) -> ConfigManager:
    """PyABSA's defaults for English, with the entries that its trainer would add."""
    config = AspectTermExtraction.ATEPCConfigManager.get_atepc_config_english()
    config.model = AspectTermExtraction.ATEPCModelList.FAST_LCF_ATEPC
    config.model_name = "fast_lcf_atepc"
    config.pretrained_bert = name
    config.hidden_dim = encoder.config.hidden_size
    config.sep_indices = tokenizer.sep_token_id
    config.label_list = TAGS
    config.num_labels = len(TAGS) + 1
    config.output_dim = len(POLARITIES)
    config.index_to_label = dict(enumerate(POLARITIES))
    config.label_to_index = {polarity: index for index, polarity in enumerate(POLARITIES)}
    config.device = "cpu"
    config.save_mode = 1  # weights, not a pickled model
    return config


def word_vectors(text: str, encoder: PreTrainedModel, tokenizer: PreTrainedTokenizerFast) -> torch.Tensor:
    """The vector of each word's first piece, which is what PyABSA's tag layer reads."""
    words = simple_split_text(text)
    pieces = tokenizer(words, is_split_into_words=True, return_tensors="pt")
    first_pieces = [pieces.word_ids().index(word) for word in range(len(words))]
    return encoder(**pieces).last_hidden_state[0, first_pieces]


def word_tags(example: Example) -> list[str]:
    tags, position = [], 0
    for word in simple_split_text(example["text"]):
        position = example["text"].index(word, position)
        starts = [start for start, end, _ in example["terms"] if start <= position < end]
        tags.append("O" if not starts else "B-ASP" if position in starts else "I-ASP")
        position += len(word)
    return tags


def fit_tag_layer(layer: torch.nn.Linear, vectors: torch.Tensor, tags: list[str]) -> None:
    fitted = LogisticRegression(max_iter=1000).fit(vectors.numpy(), tags)
    rows = [TAGS.index(tag) + 1 for tag in fitted.classes_]
    layer.weight.zero_()
    layer.bias.fill_(-1e4)  # no word gets a tag that was not fitted
    layer.weight[rows] = torch.tensor(fitted.coef_, dtype=torch.float32)
    layer.bias[rows] = torch.tensor(fitted.intercept_, dtype=torch.float32)


def load(folder: Path) -> CountTerms:
    extractor = AspectTermExtraction.AspectExtractor(str(folder), auto_device=False)

    def count_terms(sentences: list[str]) -> int:
        # By default PyABSA would also print and save each result, which SetFit is not timed doing.
        results = extractor.predict(sentences, save_result=False, print_result=False)
        return sum(len(result["aspect"]) for result in results)

    return count_terms


if __name__ == "__main__":
    run_task(train, load)
