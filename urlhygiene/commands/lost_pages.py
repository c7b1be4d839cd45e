"""Records the user's word on what became of lost pages, for `move`, `retire` and `import`."""

from collections.abc import Mapping

from urlhygiene.past.identity import with_copies
from urlhygiene.record import editing
from urlhygiene.record.model import Record
from urlhygiene.record.targets import PageId, PageTarget, Target
from urlhygiene.record.values import RecordedPage
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace


def settle(record: Record, targets: Mapping[PageId, Target], stored: Record) -> Record:
    """Send each page's URLs to its target.

    A target with no past in `stored` is the same page, renamed, and so keeps its feed id.
    """
    renames: dict[Owner, PageId] = {}
    for page_id in sorted(targets, key=lambda key: (record.page(key).owner, key)):
        owner, target = record.page(page_id).owner, targets[page_id]
        heir = target.owner if isinstance(target, PageTarget) and not target.fragment else None
        if heir and stored.urls.isdisjoint(record.addresses(record.ids.get(heir))):
            if heir != owner:
                renames.setdefault(heir, page_id)
            elif heir not in record.ids:  # a rename would only undo what led to the question
                record = _with_successor(record, record.page(page_id))
    twins = {record.ids[owner]: key for owner, key in renames.items() if owner in record.ids}
    record = editing.unite(record, twins)
    renamed = {
        key: replace(record.page(key), owner=owner, has_left=False, fate=None)
        for owner, key in renames.items()
    }
    record = with_copies(record, renamed, by_user=True)
    return editing.send_pages(record, {k: t for k, t in targets.items() if k not in renamed})


def _with_successor(record: Record, page: RecordedPage) -> Record:
    heir = RecordedPage(
        page.owner, first=page.first, first_date=page.first_date, feed_ids=page.feed_ids
    )
    return record.put(pages={record.new_id(*page.owner): heir})
