"""A place where a deployed site can be read, and how reading it may end."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import Protocol

from urlhygiene.errors import UserError


class Answer(IntEnum):
    """Where several places give no record, the highest of their answers counts."""

    READ = auto()
    NO_RECORD = auto()
    """A plain 404, or a branch without the file."""
    UNREADABLE = auto()
    """A login page, a name that does not resolve, or a site that may not be asked."""
    OUTAGE = auto()
    """There may be a record, but it did not arrive whole and sound."""


class NoAnswerError(UserError):
    def __init__(self, answer: Answer, cause: str) -> None:
        super().__init__(cause)
        self.answer = answer


class Store(Protocol):
    def name(self, path: str) -> str:
        """Name a file for messages. Paths start with a slash, at the top of the site."""

    def read(self, path: str) -> Sequence[bytes]:
        """Return each version of a file that may be the latest. None at all if it is missing."""

    def page(self, path: str) -> bytes | None:
        """Return the page at a URL. It is empty if there is none, and None if that is unknown."""
