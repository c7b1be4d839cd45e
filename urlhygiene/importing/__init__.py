"""`import`: takes old URLs from other tools, hosts and sites into the record."""

from collections.abc import Sequence
from typing import NamedTuple

from urlhygiene.record.model import Record


class Imported(NamedTuple):
    record: Record
    added: int
    known: int
    unplaced: list[str]
    by_slug: Sequence[str] = ()
    """Each URL that came with no target and was placed by its slug, with where it leads."""
