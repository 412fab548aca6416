"""What the rules know beyond the cluster at hand. It is small enough to send to every task."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from mdsum_udfs.refinement.boilerplate import Boilerplate
from mdsum_udfs.text.scan import scan


@dataclass(frozen=True)
class Knowledge:
    boilerplate: Boilerplate
    scraping_errors: list[str]

    @cached_property
    def errors_by_first_word(self) -> dict[int, list[list[int]]]:
        """The word hashes of each scraping error."""
        errors = defaultdict(list)
        for words in filter(None, (scan(error).hashes.tolist() for error in self.scraping_errors)):
            errors[words[0]].append(words)
        return dict(errors)

    @cached_property
    def longest_error(self) -> int:
        return max((len(words) for errors in self.errors_by_first_word.values() for words in errors), default=0)
