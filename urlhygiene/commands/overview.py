"""`history`: each URL that a page has had, and what it answers today."""

from enum import Enum, auto
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.planning.plan import Plan
from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.record.model import Entry
from urlhygiene.record.spelling import read_owner, shown
from urlhygiene.record.targets import Anchor
from urlhygiene.redirects.model import Redirect, Redirects
from urlhygiene.site.owner import Owner
from urlhygiene.support.values import replace


class Standing(Enum):
    LIVE = auto()
    LOST = auto()


class UrlRow(NamedTuple):
    entry: Entry
    answer: Redirect | Standing
    is_first: bool
    is_recorded: bool


def overview(site: DryRun, subject: str | None = None) -> dict[Owner | None, list[UrlRow]]:
    """The rows of every owner, or of those that a page's name or a URL picks."""
    record, recorded = site.plan.record, site.job.stored.file.record.urls
    wanted = _owners_meant(subject, site) if subject else None
    rows: dict[Owner | None, list[UrlRow]] = {}
    owners = {
        url: entry.page.owner if entry.page else None for url, entry in record.entries.items()
    }
    order = {url: at for some in record.urls_of.values() for at, url in enumerate(some)}
    for entry in sorted(record.entries.values(), key=lambda e: (e.page_id, order.get(e.url, 0))):
        if wanted is None or owners[entry.url] in wanted:
            is_first = entry.page is not None and entry.page.first == entry.url
            row = UrlRow(entry, _answer(entry.url, site.plan), is_first, entry.url in recorded)
            rows.setdefault(owners[entry.url], []).append(row)
    stored = {anchor.url for anchor in site.job.stored.file.record.anchors}
    for url in sorted({anchor.url for anchor in record.anchors}):
        owner = owners.get(Anchor(url).page_url)
        if wanted is None or owner in wanted:
            row = UrlRow(Entry(url), _anchor_answer(Anchor(url), site.plan), False, url in stored)
            rows.setdefault(owner, []).append(row)
    return rows


def for_export(site: DryRun, subject: str | None) -> tuple[Redirects, dict[str, str]]:
    """Every redirect and departed anchor, or those of one page, from the host's root."""
    olds = {row.entry.url for some in overview(site, subject).values() for row in some}
    url, redirects = site.job.site.url, site.plan.redirects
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


def _anchor_answer(anchor: Anchor, plan: Plan) -> Redirect | Standing:
    resolver = plan.anchor_resolver
    spot = resolver.spot(anchor)
    if spot is None or not resolver.is_settled(spot):
        return Standing.LOST
    end = resolver.end(spot)
    return Standing.LIVE if end == anchor.url else Redirect(anchor.url, end)


def _owners_meant(subject: str, site: DryRun) -> set[Owner | None]:
    plan, record = site.plan, site.plan.record
    recorded = {record.page(key).owner for key in record.urls_of}
    owners: set[Owner | None]
    if urls.is_url(subject):
        key = urls.ignoring_slash(site.job.site.url.parse_old(subject))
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


def _answer(url: str, plan: Plan) -> Redirect | Standing:
    path, query, _ = urls.split(url)
    redirect, has_file = plan.redirects.match(path, query), path in plan.catalog.file_at
    if redirect and (redirect.old == url or not has_file):
        return redirect
    return Standing.LIVE if has_file and not query else Standing.LOST
