"""`history`: each URL that a page has had, and what it answers today."""

from enum import Enum, auto
from typing import NamedTuple

from urlhygiene import urls
from urlhygiene.build.dry_run import DryRun
from urlhygiene.build.planning import Plan
from urlhygiene.errors import UserError, did_you_mean
from urlhygiene.record.anchors import Anchor
from urlhygiene.record.format import read_owner, spell_owner
from urlhygiene.record.model import Entry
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
    history = site.plan.history
    recorded = {entry.url for entry in site.job.file.history.entries}
    wanted = _owners_meant(subject, site) if subject else None
    rows: dict[Owner | None, list[UrlRow]] = {}
    for entry in history.entries:
        if wanted is None or entry.owner in wanted:
            is_first = entry.owner is not None and history.firsts.get(entry.owner) == entry.url
            row = UrlRow(entry, _answer(entry.url, site.plan), is_first, entry.url in recorded)
            rows.setdefault(entry.owner, []).append(row)
    owners = {entry.url: entry.owner for entry in history.entries}
    stored = {anchor.url for anchor in site.job.file.history.anchors}
    for url in sorted({anchor.url for anchor in history.anchors}):
        owner = owners.get(Anchor(url).page_url)
        if wanted is None or owner in wanted:
            row = UrlRow(
                Entry(url, owner), _anchor_answer(Anchor(url), site.plan), False, url in stored
            )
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
    plan, history = site.plan, site.plan.history
    if subject.startswith("/") or urls.is_external(subject):
        key = urls.ignoring_slash(site.job.site.url.parse_old(subject))
        owners = {e.owner for e in history.entries if urls.ignoring_slash(e.url) == key}
    else:
        names = set(plan.catalog.readings(subject))
        names |= {rename.new.name for rename in plan.changes.renamed if rename.old.name in names}
        owners = {o for o in history.by_owner if o.name in names or o == read_owner(subject)}
    if not owners:
        known = [*map(spell_owner, history.by_owner), *(entry.url for entry in history.entries)]
        raise UserError(f"{subject} is not in the history.{did_you_mean(subject, known)}")
    return owners


def _answer(url: str, plan: Plan) -> Redirect | Standing:
    path, query, _ = urls.split(url)
    redirect, has_file = plan.redirects.match(path, query), path in plan.catalog.file_at
    if redirect and (redirect.old == url or not has_file):
        return redirect
    return Standing.LIVE if has_file and not query else Standing.LOST
