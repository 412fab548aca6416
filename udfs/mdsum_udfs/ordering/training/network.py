"""An ordinary Hugging Face pair model, started and run in the way that learns most for each CPU second."""

from typing import Any

import torch
import transformers
from torch.nn import functional

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.models.torch_network import silence_libraries
from mdsum_udfs.ordering.training.batches import Batch
from mdsum_udfs.ordering.training.recipes import Recipe

# The mean of the tokens is shorter than the first token's own state, to which it is added.
_POOLING_GAIN = 3


def start_model(recipe: Recipe) -> tuple[Any, Any]:
    """The model and its tokenizer."""
    silence_libraries()
    try:
        config = transformers.AutoConfig.from_pretrained(recipe.base_model, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot load --base-model {recipe.base_model}: {str(error).splitlines()[0]}") from None
    if config.model_type not in ("bert", "albert"):
        raise UsageError(f"--base-model must be a BERT or an ALBERT, but {recipe.base_model} is a {config.model_type}")
    model = _start_albert(recipe, config) if config.model_type == "albert" else _start_bert(recipe, config)
    return model, transformers.AutoTokenizer.from_pretrained(recipe.base_model, trust_remote_code=False)


def _start_albert(recipe: Recipe, config: Any) -> Any:
    """Only the head learns: the layers share one set of weights, which already knows order."""
    model = transformers.AlbertForSequenceClassification.from_pretrained(
        recipe.base_model,
        dtype=torch.float32,
        num_labels=2,
        classifier_dropout_prob=recipe.dropout,
        hidden_act=config.hidden_act.replace("gelu_new", "gelu_pytorch_tanh"),  # the same function, fused
    )
    model.albert.requires_grad_(False).pooler.requires_grad_(True)
    torch.nn.init.zeros_(model.classifier.weight)
    return model


def _start_bert(recipe: Recipe, config: Any) -> Any:
    is_cut = recipe.layers is not None and config.num_hidden_layers > recipe.layers
    model = transformers.BertForNextSentencePrediction.from_pretrained(
        recipe.base_model,
        dtype=torch.float32,
        num_hidden_layers=recipe.layers if is_cut else config.num_hidden_layers,
        hidden_dropout_prob=recipe.dropout,
        attention_probs_dropout_prob=recipe.dropout,
    )
    if is_cut:
        _start_as_mean_pooling(model)
    if recipe.frozen_layers is not None:
        model.bert.embeddings.requires_grad_(False)
        model.bert.encoder.layer[:-2][: recipe.frozen_layers].requires_grad_(False)
    return model


@torch.no_grad()  # type: ignore[misc,unused-ignore]
def _start_as_mean_pooling(model: Any) -> None:
    """Midway through a BERT the first token knows little of the others, so the last layer starts as their mean."""
    layer = model.bert.encoder.layer[-1]
    identity = torch.eye(model.config.hidden_size)
    attention = layer.attention
    gains = {attention.self.value: 1, attention.output.dense: _POOLING_GAIN, model.bert.pooler.dense: 0.5}
    for linear in (attention.self.query, layer.output.dense, *gains):
        linear.weight.copy_(gains[linear] * identity if linear in gains else torch.zeros_like(linear.weight))
        linear.bias.zero_()
    attention.output.LayerNorm.reset_parameters()
    layer.output.LayerNorm.reset_parameters()


def log_odds(model: Any, batch: Batch) -> torch.Tensor:
    ids, segments, mask = (torch.from_numpy(array).to(model.device) for array in batch[:3])
    if model.config.model_type == "bert":
        logits = _bert_logits(model, ids, segments, mask).float()
    else:
        logits = model(input_ids=ids, token_type_ids=segments, attention_mask=mask).logits.float()
    return logits[:, 0] - logits[:, 1]


def _bert_logits(model: Any, ids: torch.Tensor, segments: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """The model's own result. The head reads only the first token, so the last layer works out no other."""
    states = model.bert.embeddings(input_ids=ids, token_type_ids=segments)
    *layers, last = model.bert.encoder.layer
    for layer in layers:
        states = _transform(layer, states, states, mask)
    return model.cls(model.bert.pooler(_transform(last, states[:, :1], states, mask)))


def _transform(layer: Any, wanted: torch.Tensor, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    attention = layer.attention.self
    query, key, value = (
        projected.unflatten(2, (attention.num_attention_heads, -1)).transpose(1, 2)
        for projected in (attention.query(wanted), attention.key(states), attention.value(states))
    )
    dropout = attention.dropout.p if layer.training else 0
    mixed = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None], dropout)
    attended = layer.attention.output(mixed.transpose(1, 2).flatten(2), wanted)
    return layer.output(layer.intermediate(attended), attended)


def loss_of(scores: torch.Tensor, batch: Batch, recipe: Recipe) -> torch.Tensor:
    true_row = torch.from_numpy(batch.true_row).to(scores.device)
    is_true = true_row == torch.arange(len(scores), device=scores.device)
    classified = functional.binary_cross_entropy_with_logits(scores, is_true.float())
    contrasted = functional.softplus(scores - scores[true_row])[~is_true].mean()
    return classified + recipe.contrast * contrasted


def prefers_true_order(scores: torch.Tensor, batch: Batch) -> list[bool]:
    true_rows = torch.from_numpy(batch.true_row).unique()
    return (scores[true_rows] > scores[true_rows + 1]).tolist()
