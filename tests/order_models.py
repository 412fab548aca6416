"""An invented language in which order can be learnt in seconds, and a BERT small enough to learn it."""

import random
from pathlib import Path

STORED_MODEL = Path(__file__).parent / "data" / "order-model"
STORED_CHECKPOINT = Path(__file__).parent / "data" / "order-checkpoint.safetensors"
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
_WHO = ["council", "union", "court", "crew", "board", "school", "bank", "club"]
_DID = ["approved", "delayed", "opened", "closed", "checked", "moved"]
_WHAT = ["bridge", "harbour", "budget", "ferry", "market", "library", "clinic", "railway"]


def week(seed):
    """A sentence for each day."""
    pick = random.Random(seed).choice
    return [f"The {pick(_WHO)} {pick(_DID)} the {pick(_WHAT)} on {day}." for day in DAYS]


def write_untrained_bert(folder, layers=2):
    import torch
    import transformers

    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "the",
        "on",
        ".",
        *map(str.lower, DAYS),
        *_WHO,
        *_DID,
        *_WHAT,
    ]
    vocabulary = {word: number for number, word in enumerate(words)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=True).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2, "max_position_embeddings": 80}
    config = transformers.BertConfig(vocab_size=len(words), num_hidden_layers=layers, initializer_range=0.2, **sizes)
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)
