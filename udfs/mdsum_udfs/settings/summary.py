from dataclasses import dataclass
from typing import Any, Literal, get_args

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.user_code import HOW_TO_NAME, UserCode, is_user_code
from mdsum_udfs.settings.option import Section, option

MethodName = Literal[
    "coverage", "synonym-graph", "paragraph-clusters", "lead", "lexrank", "textrank", "sumbasic", "klsum", "oracle"
]
METHODS: tuple[MethodName, ...] = get_args(MethodName)


def _method(value: Any) -> Any:
    if not (value in METHODS or is_user_code(value)):
        raise UsageError(
            f"--method cannot be {value!r}: choose from {', '.join(METHODS)}, or name your own as {HOW_TO_NAME}"
        )
    return value


@dataclass(frozen=True, kw_only=True)
class SummaryOptions(Section):
    """Summaries"""

    method: UserCode = option(
        "coverage", f"MODULE:FUNCTION of your own, or {', '.join(METHODS)}", parse=_method, paper="synonym-graph"
    )
    words: int | None = option(None, "hard limit on a summary's words", minimum=1)
    sentences: int | None = option(None, "sentences in a summary, where the story has enough", minimum=1)
    characters: int | None = option(None, "hard limit on a summary's characters", minimum=1)
    query: str | None = option(None, "a question to answer, for stories that have none")

    @property
    def user_functions(self) -> list[UserCode]:
        """The user's own method and rules."""
        return [code for code in (self.method, *getattr(self, "rule", ())) if is_user_code(code)]

    def check(self) -> None:
        if sum(limit is not None for limit in (self.words, self.sentences, self.characters)) > 1:
            raise UsageError("give only one of --words, --sentences and --characters")
