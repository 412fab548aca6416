"""A sentence of a document, before it is known whether a summary may use it."""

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
    needs: "Candidate | None" = None  # the earlier one without which it cannot be understood
