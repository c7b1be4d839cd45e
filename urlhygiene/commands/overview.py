"""`history`: each URL that a page has had, and what it answers today."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.planning.plan import Plan
from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.record.spelling import read_owner, shown
from urlhygiene.record.targets import Anchor
from urlhygiene.redirects.model import Redirects
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace


class _Row(NamedTuple):
    url: str
    answer: str
    notes: dict[str, bool]
    """Each remark, with whether it applies."""


def describe(site: DryRun, subject: str | None) -> Iterator[str]:
    """Yield each page's name, and then a line for each of its URLs."""
    rows, latest = _rows(site, subject), site.plan.record.latest
    names = {o: shown(o, latest(o) or rows[o][0].url) if o else "(no page)" for o in rows}
    for owner in sorted(rows, key=names.__getitem__):
        yield names[owner]
        width = max(len(row.url) for row in rows[owner])
        for url, answer, notes in rows[owner]:
            noted = ", ".join(note for note, applies in notes.items() if applies)
            yield f"  {url:{width}}  {answer}{f'  ({noted})' if noted else ''}"


def _rows(site: DryRun, subject: str | None) -> dict[Owner | None, list[_Row]]:
    """Return the rows of every owner, or of those that a page's name or a URL picks."""
    plan, record, stored = site.plan, site.plan.record, site.job.stored.file.record
    rows, owners = defaultdict(list), {}
    order = {url: at for some in record.urls_of.values() for at, url in enumerate(some)}
    for entry in sorted(record.entries.values(), key=lambda e: (e.page_id, order.get(e.url, 0))):
        url, page = entry.url, entry.page
        notes = {
            "first": page is not None and page.first == url,
            "alias": entry.is_alias,
            "not yet recorded": url not in stored.urls,
        }
        owners[url] = page.owner if page else None
        rows[owners[url]].append(_Row(url, _answer(url, plan), notes))
    stored_anchors = {each.url for each in stored.anchors}
    for anchor in sorted({Anchor(each.url) for each in record.anchors}):
        notes = {"not yet recorded": anchor.url not in stored_anchors}
        row = _Row(anchor.url, _anchor_answer(anchor, plan), notes)
        rows[owners.get(anchor.page_url)].append(row)
    wanted = _owners_meant(subject, site) if subject else rows.keys()
    return {owner: some for owner, some in rows.items() if owner in wanted}


def for_export(site: DryRun, subject: str | None) -> tuple[Redirects, dict[str, str]]:
    """Every redirect and departed anchor, or those of one page, from the host's root."""
    olds = {row.url for some in _rows(site, subject).values() for row in some}
    url, redirects = site.address, site.plan.redirects
    if subject:
        redirects = Redirects([each for each in redirects.exact if each.old in olds])
    # A `location` needs our script on the page.
    plain = replace(redirects, exact=[replace(each, location=None) for each in redirects.exact])
    anchors = {
        url.rooted(f"{page.url}#{urls.escape(name)}"): url.rooted(end)
        for file, ends in site.plan.anchors.by_file.items()
        if (page := site.plan.catalog.page_of.get(file)) and (not subject or page.url in olds)
        for name, end in ends.items()
    }
    return plain.from_root(url.base), anchors


def _anchor_answer(anchor: Anchor, plan: Plan) -> str:
    resolver = plan.anchor_resolver
    spot = resolver.spot(anchor)
    if spot is None or not resolver.is_settled(spot):
        return "LOST"
    end = resolver.end(spot)
    if end == anchor.url:
        return "live"
    return f"leads to {end}" if end else "gone"


def _owners_meant(subject: str, site: DryRun) -> set[Owner | None]:
    plan, record = site.plan, site.plan.record
    recorded = {record.page(key).owner for key in record.urls_of}
    owners: set[Owner | None]
    if urls.is_url(subject):
        key = urls.ignoring_slash(site.address.parse_old(subject))
        entries = (each for each in record.entries.values() if urls.ignoring_slash(each.url) == key)
        owners = {each.page.owner if each.page else None for each in entries}
    else:
        names = set(plan.catalog.readings(subject))
        names |= {
            c.renamed.new.name for c in plan.changes if c.renamed and c.renamed.old.name in names
        }
        owners = {o for o in recorded if o.name in names or o == read_owner(subject)}
    if not owners:
        known = [*map(shown, recorded), *record.entries]
        raise UserError(f"{subject} is not in the history.{did_you_mean(subject, known)}")
    return owners


def _answer(url: str, plan: Plan) -> str:
    path, query, _ = urls.split(url)
    redirect, has_file = plan.redirects.match(path, query), path in plan.catalog.file_at
    if redirect and (redirect.old == url or not has_file):
        return f"301 to {redirect.target}" if redirect.target else "410 gone"
    return "live" if has_file and not query else "LOST"
