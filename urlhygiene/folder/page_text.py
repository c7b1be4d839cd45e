"""A built page as a `Text`, for a site whose sources we do not read."""

from collections.abc import Sequence
from functools import cached_property

from urlhygiene.html.main_text import main_content
from urlhygiene.html.passages import Passage, passages
from urlhygiene.matching.text import LinedText


class PageText(LinedText, frozen=True, dict=True):
    parts: tuple[Passage, ...]
    fallback_title: str

    @classmethod
    def of(cls, page: str, title: str) -> "PageText":
        """`title` is that of the head, which counts if the content has no top heading."""
        parts = tuple(each for each in passages(main_content(page)) if not each.is_inline)
        whole = "\n".join(f"{part.id}\t{part.heading}\t{part.body}" for part in parts)
        return cls(whole, parts, title)

    @cached_property
    def body(self) -> str:
        return "\n".join(line for part in self.parts for line in (part.heading, part.body))

    @property
    def prose(self) -> Sequence[str]:
        return [line for part in self.parts for line in part.body.split("\n")]

    @cached_property
    def title(self) -> str:
        return next((part.heading for part in self.parts if part.level == 1), self.fallback_title)

    @property
    def date(self) -> str:
        return ""
