"""What an import did."""

from msgspec import Struct, field

from urlhygiene.record.model import Record


class Imported(Struct):
    record: Record
    added: int = 0
    known: int = 0
    unplaced: list[str] = field(default_factory=list)
    by_slug: list[str] = field(default_factory=list)
    """Each URL that came with no target and was placed by its slug, with where it leads."""
