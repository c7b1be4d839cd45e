"""A site's past, as a state to start from and the steps that lead from it to today."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from urlhygiene.changes.state import Text
from urlhygiene.history.model import Line


class UrlRules(Protocol):
    """The settings of one moment. Settings that give the same URLs are the same object."""

    def urls(self, path: str, text: Text) -> Sequence[str]:
        """The URLs that a source could take, best first. None for a draft."""

    def former_urls(self, path: str, text: Text) -> Sequence[str]:
        """The same by the first edition of the slug rules, if that prefers another."""

    def give_same_urls(self, path: str, one: Text, other: Text) -> bool: ...


class Lock(NamedTuple):
    """One version of the history file."""

    format: int | None = None
    """None if there was no such file."""
    lines: Sequence[Line] = ()
    forgotten: Collection[str] = ()


@dataclass(frozen=True)
class Step:
    files: Mapping[str, str | None]
    """The id of the new text of each source that changed, or None if it was deleted."""
    rules: UrlRules
    lock: Lock
    is_published: bool = False
    merged_locks: Sequence[Lock] = ()
    """Those of the branches that this step merged."""


class Past(Protocol):
    @property
    def steps(self) -> Sequence[Step]:
        """Oldest first. The first one adds every source of the state to start from."""

    @property
    def is_whole(self) -> bool:
        """Whether `last_versions` knows of every deletion."""

    def text(self, text_id: str) -> Text: ...

    def last_versions(self, paths: Collection[str]) -> Mapping[str, str]:
        """For sources that were deleted before the first step, the id of their last text."""
