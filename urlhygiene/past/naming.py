"""What the history calls each page today, once the past has been played through."""

from collections.abc import Sequence
from itertools import count

from urlhygiene.past.ledger import Ledger, Meaning
from urlhygiene.past.lineage import Life, Lineage
from urlhygiene.record.model import Line
from urlhygiene.record.target import PageTarget
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace


class OwnerNames:
    """Today's owner for each page. One that is gone gives way to the page that has its file."""

    def __init__(self, lineage: Lineage, ledger: Ledger, meanings: Sequence[Meaning]) -> None:
        self._alive, self._recorded_as = lineage.alive, ledger.recorded_as
        self._compared = set(lineage.gone)
        self.text_ids: dict[Owner, str] = {}
        self._gone: dict[Life, Owner] = {}
        self._taken: set[Owner] = set()
        rows = [(m.line.entry, m.line.entry.owner, m.page.final()) for m in meanings if m.page]
        self._with_lines = {(page, o.language) for e, o, page in rows if o and not e.settled}
        # Those that the lock already knows to be gone keep their names, so they choose first.
        known = [(e, o, page) for e, o, page in rows if o and (o.superseded or e.settled)]
        for entry, owner, page in sorted(known, key=lambda row: not row[1].superseded):
            if not page.is_alive and page not in self._gone:
                self._name(page, owner, entry.settled)

    def line(self, meaning: Meaning) -> Line:
        (entry, first, posts), others = meaning.line, meaning.others

        def today(owner: Owner) -> Owner:
            return self.of(others[owner].final(), owner) if owner in others else owner

        owner, target = entry.owner, entry.target
        if owner and meaning.page:
            owner = self.of(meaning.page.final(), owner)
        if isinstance(target, PageTarget):
            target = replace(target, owner=today(target.owner))
        if (owner, target) != (entry.owner, entry.target):
            entry = replace(entry, owner=owner, target=target)
        return Line(entry, first, tuple(map(today, posts)))

    def of(self, page: Life, like: Owner) -> Owner:
        """The owner for a page, in the language of another."""
        if page.is_alive:
            owner = like.named(page.path)
        else:
            name = self._gone.get(page) or self._name(page, Owner(page.path), False)
            owner = name._replace(language=like.language)
        if page.text_id and not (page.is_alive and owner in self.text_ids):
            self.text_ids[owner] = page.text_id
        return owner

    def _name(self, page: Life, name: Owner, is_settled: bool) -> Owner:
        must_give_way = self._must_give_way(page, name, is_settled)
        name = name._replace(language="")
        if must_give_way:
            free = (name._replace(superseded=number) for number in count(1))
            name = next(each for each in free if each not in self._taken)
        self._gone[page] = name
        self._taken.add(name)
        return name

    def _must_give_way(self, page: Life, name: Owner, is_settled: bool) -> bool:
        holder = None if name.superseded else self._alive.get(name.name)
        if holder is None:
            return name._replace(language="") in self._taken and page.text_id is not None
        has_moved_in = self._recorded_as.get(holder, holder.path) != holder.path
        if is_settled and page not in self._compared:  # it may be back, which is judged later
            return has_moved_in or (holder, name.language) in self._with_lines
        return has_moved_in or page.text_id is not None
