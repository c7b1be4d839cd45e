"""What an import did."""

from dataclasses import dataclass, field

from urlhygiene.history.model import History


@dataclass
class Imported:
    history: History
    added: int = 0
    known: int = 0
    unplaced: list[str] = field(default_factory=list)
