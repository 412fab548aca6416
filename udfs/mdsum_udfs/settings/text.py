from dataclasses import dataclass

from mdsum_udfs.core.languages import language_code
from mdsum_udfs.settings.option import Section, option


@dataclass(frozen=True, kw_only=True)
class TextOptions(Section):
    """Text preparation"""

    language: str | None = option(
        None, "language of the stories that name none, such as fr; by default it is identified"
    )
    filters: bool = option(True, "leave out captions, bylines and other sentences unfit for a summary", paper=False)

    def check(self) -> None:
        if self.language is not None:
            language_code(self.language)
