"""ROUGE that equals `rouge-score` or ROUGE-1.5.5, at compiled speed."""

from collections.abc import Sequence
from typing import Any

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings import Settings


def rouge(
    prediction: str | Sequence[str | None] | None,
    references: str | Sequence[str] | Sequence[Sequence[str]],
    settings: Settings | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Score a prediction against one reference or several. Lines are sentences.

    Returns a row of the scores table: `rouge1_p`, `rouge1_r`, `rouge1_f` and so on, `length`, `redundancy`, `empty`,
    `tokenizer` and `reference_count`. Given a list of predictions, and a reference or a list of them for each, it
    returns an array under each key, and is many times faster than a call for each. Options are those of `Settings`,
    such as `rouge="perl"`.
    """
    # Imported here, since loading Numba takes longer than most commands that merely import this package.
    from mdsum_udfs.evaluation.rouge.scoring import score_pairs

    settings = Settings.of(settings, **options)
    if prediction is None or isinstance(prediction, str):
        columns = score_pairs([prediction], [_listed(references, "the prediction")], settings)
        return {name: values.tolist()[0] for name, values in columns.items()}
    if isinstance(references, str) or len(prediction) != len(references):
        count = 1 if isinstance(references, str) else len(references)
        raise UsageError(f"there are {len(prediction)} predictions, but references for {count}")
    # pandas marks a missing text with NaN, which is the only float that differs from itself.
    texts = [None if text != text else text for text in prediction]
    if not all(text is None or isinstance(text, str) for text in texts):
        raise UsageError("each prediction must be one string, with a sentence a line")
    return score_pairs(texts, [_listed(each, f"prediction {at}") for at, each in enumerate(references)], settings)


def _listed(references: Any, owner: str) -> list[str]:
    listed = list(references) if hasattr(references, "__iter__") and not isinstance(references, str) else [references]
    if not listed or not all(isinstance(reference, str) for reference in listed):
        raise UsageError(f"{owner} needs a reference text, or a list of them")
    return listed
