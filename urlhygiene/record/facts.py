"""Facts with revision numbers, so that any two copies of a table can be joined."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Revision(NamedTuple):
    """A user's decision outranks whatever builds have seen since the decision before it.

    So it wins even if it is made on a laptop that has not heard of the latest deploys.
    """

    decisions: int = 0
    sightings: int = 0

    @property
    def is_decision(self) -> bool:
        return self.decisions > 0 and self.sightings == 0

    def next(self, *, by_user: bool = False) -> "Revision":
        if by_user:
            return Revision(self.decisions + 1, 0)
        return Revision(self.decisions, self.sightings + 1)

    def __str__(self) -> str:
        return f"{self.decisions}.{self.sightings}" if self.decisions else str(self.sightings)

    @staticmethod
    @lru_cache
    def parse(word: str) -> "Revision":
        """Raises `ValueError` for anything but `3` or `1.3`."""
        decisions, _, sightings = word.rpartition(".")
        if not (decisions + sightings).isdecimal() or len(word) > 20:
            raise ValueError(word)
        return Revision(int(decisions or 0), int(sightings))


FIRST = Revision().next()


class Fact(NamedTuple, Generic[V]):
    revision: Revision
    value: V


Table = Mapping[K, Fact[V]]


def newest(facts: Iterable[tuple[K, Fact[V]]], start: Table[K, V] | None = None) -> Table[K, V]:
    """Return the fact with the highest revision for each key.

    Two branches can write one key at one revision. The values then break the tie, so that the
    order of the copies never matters.
    """
    table = dict(start or {})
    for key, fact in facts:
        known = table.setdefault(key, fact)
        if known is not fact and known != fact and _rank(fact) > _rank(known):
            table[key] = fact
    return table


def _rank(fact: Fact[V]) -> tuple[Revision, str]:
    return fact.revision, repr(fact.value)


def updated(table: Table[K, V], values: Mapping[K, V] | None, *, by_user: bool) -> Table[K, V]:
    """Return the table with each value that is new at its key's next revision.

    The user's word is new too where it repeats a build's, which another build could overrule.
    """
    changes = {
        key: Fact((known.revision if known else Revision()).next(by_user=by_user), value)
        for key, value in (values or {}).items()
        if (known := table.get(key)) is None
        or known.value != value
        or (by_user and not known.revision.is_decision)
    }
    return {**table, **changes} if changes else table


def value_of(table: Table[K, V], key: K) -> V | None:
    return fact.value if (fact := table.get(key)) else None
