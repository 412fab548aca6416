"""A sentence of a document, before it is known whether a summary may use it."""

import math
from dataclasses import dataclass


@dataclass(slots=True, eq=False)
class Candidate:
    text: str
    document: int
    start: int
    end: int
    paragraph: int
    tokens: list[str]
    length: int
    quoted: list[range]
    has_unpaired_quote: bool
    flaw: str | None = None
    doubt: float = -math.inf  # the sentence model's log-odds of furniture, where 0 leaves it out
    needs: "Candidate | None" = None  # the earlier one without which it cannot be understood
