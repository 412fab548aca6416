"""Has a Hugging Face model write each summary anew, from the default method's extract.

    mdsum run examples/news.jsonl -o out/bart --method examples.abstractive:rewrite

A model reads about 750 words, and a story has thousands. The extract gives it the most telling ones of all articles.
"""

import functools
import os
from dataclasses import asdict

import mdsum_spark

MODEL = os.environ.get("SUMMARY_MODEL", "facebook/bart-large-cnn")
EXTRACT_WORDS = 500
EXTRACTS_AT_ONCE = 4


@functools.cache  # once a worker, however many batches it gets
def load_model():
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    device = "cuda" if torch.cuda.is_available() else "cpu"
    return AutoTokenizer.from_pretrained(MODEL), AutoModelForSeq2SeqLM.from_pretrained(MODEL).to(device)


def rewrite(stories):
    extracts = [extract(story) for story in stories]
    batches = (extracts[start : start + EXTRACTS_AT_ONCE] for start in range(0, len(extracts), EXTRACTS_AT_ONCE))
    written = [text for batch in batches for text in generate(batch)]
    # Given nothing, the model would invent a story.
    return [text if source else "" for source, text in zip(extracts, written, strict=True)]


def extract(story):
    documents = [asdict(document) for document in story.documents]
    summary = mdsum_spark.summarize(documents, words=EXTRACT_WORDS, query=story.query, language=story.language)
    return summary.summary.replace("\n", " ")


def generate(texts):
    tokenizer, model = load_model()
    inputs = tokenizer(texts, truncation=True, max_length=1024, padding=True, return_tensors="pt").to(model.device)
    return tokenizer.batch_decode(model.generate(**inputs), skip_special_tokens=True)
