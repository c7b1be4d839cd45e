"""What an import did."""

from dataclasses import dataclass, field

from urlhygiene.history.model import History


@dataclass
class Imported:
    history: History
    added: int = 0
    known: int = 0
    unplaced: list[str] = field(default_factory=list)
    by_slug: list[str] = field(default_factory=list)
    """Each URL that came with no target and was placed by its slug, with where it leads."""
