"""A site's past, as a state to start from and the steps that lead from it to today."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from msgspec import Struct, field

from urlhygiene.matching.sections import Section
from urlhygiene.matching.state import Text
from urlhygiene.record.anchors import Anchor
from urlhygiene.record.model import Line


class UrlRules(Protocol):
    """The settings of one moment. Settings that give the same URLs are the same object."""

    def urls(self, path: str, text: Text) -> Sequence[str]:
        """The URLs that a source could take, best first. None for a draft."""

    def former_urls(self, path: str, text: Text) -> Sequence[str]:
        """The same by earlier rules, which hold for a page that is where they put it."""

    def date(self, path: str, text: Text) -> str:
        """The date that a post's feed id holds, if it holds one."""

    def sections(self, path: str, text: Text) -> Sequence[Section]: ...

    def has_same_head(self, path: str, one: Text, other: Text) -> bool: ...

    def give_same_urls(self, path: str, one: Text, other: Text) -> bool: ...


class Lock(NamedTuple):
    """One version of the history file."""

    format: int | None = None
    """None if there was no such file."""
    lines: Sequence[Line] = ()
    forgotten: Collection[str] = ()
    anchors: Collection[Anchor] = ()


class Step(Struct, frozen=True):
    files: Mapping[str, str | None]
    """The id of the new text of each source that changed, or None if it was deleted."""
    rules: UrlRules
    lock: Lock
    is_published: bool = False
    merged_locks: Sequence[Lock] = ()
    """Those of the branches that this step merged."""
    assets: Mapping[str, str | None] = field(default_factory=dict)
    """Like `files`, for the other files in the folders of the sources."""
    is_mainline: bool = False
    """Whether it is on the default branch, with or without a lock."""
    is_plain: bool = False
    """Whether each file is known to hold the same page as before."""


class Past(Protocol):
    @property
    def steps(self) -> Sequence[Step]:
        """Oldest first. The first one adds every source of the state to start from."""

    @property
    def is_whole(self) -> bool:
        """Whether `last_versions` knows of every deletion."""

    def text(self, text_id: str) -> Text: ...

    def data(self, text_id: str) -> bytes: ...

    def content_ids(self, files: Mapping[str, str]) -> Mapping[str, str]:
        """For files with their ids, ids that are equal where the content is."""

    def last_versions(self, paths: Collection[str]) -> Mapping[str, str]:
        """For sources that were deleted before the first step, the id of their last text."""
